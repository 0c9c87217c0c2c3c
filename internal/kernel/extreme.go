package kernel

import (
	"math"
	"unsafe"
)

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

// ArgMin returns the first index of the [ReduceMin] of a, or -1 if a is empty.
// So the first NaN wins, and -0 is less than +0.
//
//library:screened
func ArgMin[T Number](a []T) int {
	return indexOfBest(a, func(best T, block []T) T { return min(best, ReduceMin(block)) })
}

// ArgMax returns the first index of the [ReduceMax] of a, or -1 if a is empty.
// So the first NaN wins, and +0 is greater than -0.
//
//library:screened
func ArgMax[T Number](a []T) int {
	return indexOfBest(a, func(best T, block []T) T { return max(best, ReduceMax(block)) })
}

// searchBytes is the size of a block that is cheap to search a second time.
const searchBytes = 8 << 10

// indexOfBest reduces one block at a time, which is faster than keeping an index
// for each lane, and then searches only the block that last improved the result.
func indexOfBest[T Number](a []T, improve func(best T, block []T) T) int {
	if len(a) == 0 {
		return -1
	}
	block := searchBytes / int(unsafe.Sizeof(a[0]))
	best, from := a[0], 0
	for start := 0; start < len(a); start += block {
		next := improve(best, a[start:min(start+block, len(a))])
		if isNaN(next) {
			return indexFrom(a, start, isNaN)
		}
		if !sameBits(next, best) {
			best, from = next, start
		}
	}
	return indexFrom(a, from, func(x T) bool { return sameBits(x, best) })
}

// Find returns the first index of the bits of x in a, or -1.
func Find[T Float](a []T, x T) int {
	return indexFrom(a, 0, func(y T) bool { return sameBits(x, y) })
}

func indexFrom[T Number](a []T, start int, wanted func(T) bool) int {
	for i := start; i < len(a); i++ {
		if wanted(a[i]) {
			return i
		}
	}
	return -1
}

func isNaN[T Number](x T) bool { return isFloat[T]() && x != x }

// sameBits is ==, but tells -0 from +0.
func sameBits[T Number](x, y T) bool {
	switch {
	case !isFloat[T]():
		return x == y
	case unsafe.Sizeof(x) == 4:
		return math.Float32bits(float32(x)) == math.Float32bits(float32(y))
	}
	return math.Float64bits(float64(x)) == math.Float64bits(float64(y))
}
