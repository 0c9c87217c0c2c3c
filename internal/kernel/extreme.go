package kernel

import (
	"math"
	"unsafe"
)

// Least returns the minimum of a, which is not empty.
func Least[T Number](a []T) T {
	if comparesBits(a) {
		x, y := extremesByBits(a)
		return min(x, y)
	}
	lo := a[0]
	for _, x := range a {
		lo = min(lo, x)
	}
	return lo
}

// Greatest returns the maximum of a, which is not empty.
func Greatest[T Number](a []T) T {
	if comparesBits(a) {
		x, y := extremesByBits(a)
		return max(x, y)
	}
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

// Extremes returns the minimum and the maximum of a, which is not empty.
func Extremes[T Number](a []T) (lo, hi T) {
	if comparesBits(a) {
		x, y := extremesByBits(a)
		return min(x, y), max(x, y)
	}
	lo, hi = a[0], a[0]
	for _, x := range a {
		lo, hi = min(lo, x), max(hi, x)
	}
	return lo, hi
}

// comparesBits reports whether extremesByBits is the faster way. Not every target
// has the minimum of 64-bit integers.
func comparesBits[T Number](a []T) bool {
	return isFloat[T]() && unsafe.Sizeof(T(0)) == 4 && len(a) >= 256
}

// extremesByBits returns the two extremes of float32 values, in either order, or
// else a NaN as one of them. It takes two integer instructions a vector, where
// keeping the rules for NaN and -0 in floats takes x86 three for each extreme.
// Among floats of one sign, the bits grow with the magnitude, and NaNs come last.
func extremesByBits[T Number](a []T) (x, y T) {
	float := func(bits uint32) T { return T(math.Float32frombits(bits)) }
	oneSign := func(p, q uint32) bool { return int32(p^q) >= 0 }
	if oneSign(bitRange(a[:16])) {
		if nearest, farthest := bitRange(a); oneSign(nearest, farthest) {
			return float(nearest), float(farthest)
		}
	}
	positive, negative := int32(0), uint32(0)
	for _, x := range a {
		bits := math.Float32bits(float32(x))
		positive, negative = max(positive, int32(bits)), max(negative, bits)
	}
	return float(uint32(positive)), float(negative)
}

func bitRange[T Number](a []T) (lo, hi uint32) {
	lo = math.MaxUint32
	for _, x := range a {
		bits := math.Float32bits(float32(x))
		lo, hi = min(lo, bits), max(hi, bits)
	}
	return lo, hi
}

// ArgMin returns the first index of the [ReduceMin] of a, or -1 if a is empty.
// So the first NaN wins, and -0 is less than +0.
func ArgMin[T Number](a []T) int {
	return indexOfBest(a, func(best T, block []T) T { return min(best, Least(block)) })
}

// ArgMax returns the first index of the [ReduceMax] of a, or -1 if a is empty.
// So the first NaN wins, and +0 is greater than -0.
func ArgMax[T Number](a []T) int {
	return indexOfBest(a, func(best T, block []T) T { return max(best, Greatest(block)) })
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
