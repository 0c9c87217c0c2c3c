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
	first, n, step := a[0], T(len(a)), len(a)>>2
	mean := first + T((a[step]-first+(a[2*step]-first)+(a[3*step]-first))/4)
	for guessed := true; ; guessed = false {
		// The residue would be 0 if the mean were exact, and corrects for its error.
		var residue, squares T
		for _, x := range a {
			d := x - mean
			residue += d
			squares += T(d * d)
		}
		// A guess will do if the correction cancels no more than one bit.
		excess := T(residue / n * residue)
		if !guessed || excess <= squares-excess && scalar.IsFinite(squares) {
			return max(squares-excess, 0) / n
		}
		mean += residue / n
	}
}

// Softmax stores in dst the exponentials of a, scaled to a sum of 1, without
// overflow. An element of -Inf gives 0. If the greatest is not finite, all give NaN.
func Softmax[T Float](dst, a []T) {
	if len(dst) == 0 {
		return
	}
	top := ReduceMax(a[:len(dst)])
	for i := range dst {
		dst[i] = scalar.Exp(a[i] - top)
	}
	scale := 1 / Sum(dst)
	for i := range dst {
		dst[i] *= scale
	}
}
