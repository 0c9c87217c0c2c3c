// Package widen carries out a plan. A [Skeleton] of vector loops goes in front of the scalar
// one, and each [Pass] through the body runs several iterations, with branches as masks. A pass stores
// nothing until it knows that no lane exits or panics, and otherwise gives up to the scalar loop.
// The package also widens the definitions of derived operations, as a [Body].
package widen
