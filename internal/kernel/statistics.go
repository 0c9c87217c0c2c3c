package kernel

import (
	"math"

	"github.com/lanes/lanes/scalar"
)

// Mean returns the [Sum] of a, divided by its length. It is NaN if a is empty.
func Mean[T Float](a []T) T { return Sum(a) / T(len(a)) }

// Variance returns the mean squared distance of the elements of a from their
// mean: the variance of a population. It is accurate for data far from zero,
// and is NaN if a is empty.
func Variance[T Float](a []T) T {
	if len(a) == 0 {
		return T(math.NaN())
	}
	// Distances from an element are small even where the elements are large.
	first, n := a[0], T(len(a))
	var offsets T
	for _, x := range a {
		offsets += x - first
	}
	mean := first + offsets/n

	// The residue would be 0 if the mean were exact, and corrects for its error.
	var residue, squares T
	for _, x := range a {
		d := x - mean
		residue += d
		squares += T(d * d)
	}
	return max(squares-T(residue/n*residue), 0) / n
}

// Softmax stores in dst the exponentials of a, scaled to a sum of 1, without
// overflow. An element of -Inf gives 0. If the greatest is not finite, all give NaN.
func Softmax[T Float](dst, a []T) {
	if len(dst) == 0 {
		return
	}
	top := Greatest(a[:len(dst)])
	for i := range dst {
		dst[i] = scalar.Exp(a[i] - top)
	}
	scale := 1 / Sum(dst)
	for i := range dst {
		dst[i] *= scale
	}
}
