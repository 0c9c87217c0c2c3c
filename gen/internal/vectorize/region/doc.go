// Package region analyses code that several lanes run together: which blocks run under which
// masks, and whether each value is uniform, steps evenly from lane to lane, or varies. It also
// counts, before a loop starts, the iterations in which a test of its counters holds.
package region
