// Package vectorize turns loops of flat code into vector code. It works in three steps, each a package:
//
//   - legality finds whether the iterations of a loop can run side by side, and under which tests;
//   - plan makes candidate plans for a target, and chooses among them and scalar code by their cost;
//   - widen carries a plan out.
//
// All three build on region, which knows how values differ from lane to lane. Package recipe
// supplies each with what it needs to know of a kind of recurrence, and reshape rewrites
// the loops that would otherwise stay scalar code. This package runs the steps, says
// what became of each loop, and decides which float sums take the fixed order. See docs/planner.md.
package vectorize
