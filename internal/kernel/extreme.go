package kernel

import "github.com/lanes/lanes/scalar"

// ReduceMin returns the least element of a, as Go's min does: a NaN wins, and -0
// is less than +0. It panics if a is empty.
//
//library:nonempty
//library:short
//library:screened
func ReduceMin[T Number](a []T) T {
	lo := a[0]
	for _, x := range a {
		lo = min(lo, x)
	}
	return lo
}

// ReduceMax returns the greatest element of a, as Go's max does: a NaN wins, and
// +0 is greater than -0. It panics if a is empty.
//
//library:nonempty
//library:short
//library:screened
func ReduceMax[T Number](a []T) T {
	hi := a[0]
	if isFloat[T]() { // On x86, min takes fewer instructions than max.
		hi = -hi
		for _, x := range a {
			hi = min(hi, -x)
		}
		return -hi
	}
	for _, x := range a {
		hi = max(hi, x)
	}
	return hi
}

// MinMax returns the [ReduceMin] and the [ReduceMax] of a, in one pass. It panics if a is empty.
//
//library:nonempty
//library:short
//library:screened
func MinMax[T Number](a []T) (lo, hi T) {
	lo, hi = a[0], a[0]
	for _, x := range a {
		lo, hi = min(lo, x), max(hi, x)
	}
	return lo, hi
}

// MinOfThree stores in dst the least of a, b and c.
func MinOfThree[T Number](dst, a, b, c []T) {
	for i := range dst {
		dst[i] = min(a[i], b[i], c[i])
	}
}

// MaxOfThree stores in dst the greatest of a, b and c.
func MaxOfThree[T Number](dst, a, b, c []T) {
	for i := range dst {
		dst[i] = max(a[i], b[i], c[i])
	}
}

// FindBits returns the first index of x in a, or -1.
func FindBits[T Key](a []T, x T) int { return firstWhere(a, func(y T) bool { return y == x }) }

// FindNaN returns the first index of a NaN in a, or -1.
func FindNaN[T Float](a []T) int { return firstWhere(a, scalar.IsNaN[T]) }

// FindAtLeast returns the first index of an element that is at least bar, or -1.
func FindAtLeast[T Number](a []T, bar T) int {
	return firstWhere(a, func(x T) bool { return x >= bar })
}

func firstWhere[T Number](a []T, wanted func(T) bool) int {
	for i, x := range a {
		if wanted(x) {
			return i
		}
	}
	return -1
}
