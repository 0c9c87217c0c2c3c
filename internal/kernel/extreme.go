package kernel

import (
	"math"
	"unsafe"
)

// least returns the minimum of a, which is not empty.
//
//kernel:export
func least[T Number](a []T) T {
	lo := a[0]
	for _, x := range a {
		lo = min(lo, x)
	}
	return lo
}

// greatest returns the maximum of a, which is not empty.
//
//kernel:export
func greatest[T Number](a []T) T {
	hi := a[0]
	for _, x := range a {
		hi = max(hi, x)
	}
	return hi
}

// extremes returns the minimum and the maximum of a, which is not empty.
//
//kernel:export
func extremes[T Number](a []T) (lo, hi T) {
	lo, hi = a[0], a[0]
	for _, x := range a {
		lo, hi = min(lo, x), max(hi, x)
	}
	return lo, hi
}

// ArgMin returns the first index of the [ReduceMin] of a, or -1 if a is empty.
// So the first NaN wins, and -0 is less than +0.
func ArgMin[T Number](a []T) int {
	return indexOfBest(a, func(x, y T) T { return min(x, y) })
}

// ArgMax returns the first index of the [ReduceMax] of a, or -1 if a is empty.
// So the first NaN wins, and +0 is greater than -0.
func ArgMax[T Number](a []T) int {
	return indexOfBest(a, func(x, y T) T { return max(x, y) })
}

// searchBytes is the size of a block that is cheap to search a second time.
const searchBytes = 8 << 10

// indexOfBest reduces one block at a time, which is faster than keeping an index
// for each lane, and then searches only the block that last improved the result.
func indexOfBest[T Number](a []T, better func(x, y T) T) int {
	if len(a) == 0 {
		return -1
	}
	block := searchBytes / int(unsafe.Sizeof(a[0]))
	best, from := a[0], 0
	for start := 0; start < len(a); start += block {
		next := best
		for _, x := range a[start:min(start+block, len(a))] {
			next = better(next, x)
		}
		if isNaN(next) {
			return indexFrom(a, start, isNaN)
		}
		if !sameBits(next, best) {
			best, from = next, start
		}
	}
	return indexFrom(a, from, func(x T) bool { return sameBits(x, best) })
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
