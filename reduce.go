package lanes

import (
	"strconv"
	"unsafe"

	"github.com/lanes/lanes/support"
)

const empty = "a is empty"

// ReduceMin returns the least element of a, as Go's min does: a NaN wins, and -0
// is less than +0. It panics if a is empty.
func ReduceMin[T Number](a []T) T {
	if len(a) == 0 {
		panic(&misuse{"ReduceMin", empty})
	}
	return least(a)
}

// ReduceMax returns the greatest element of a, as Go's max does: a NaN wins, and
// +0 is greater than -0. It panics if a is empty.
func ReduceMax[T Number](a []T) T {
	if len(a) == 0 {
		panic(&misuse{"ReduceMax", empty})
	}
	return greatest(a)
}

// MinMax returns the [ReduceMin] and the [ReduceMax] of a, in one pass. It panics if a is empty.
func MinMax[T Number](a []T) (lo, hi T) {
	if len(a) == 0 {
		panic(&misuse{"MinMax", empty})
	}
	return extremes(a)
}

// Count returns the number of elements of mask that are set.
func Count(mask []bool) int { return int(sumWideUint8(base(mask), int64(len(mask)))) }

// Hamming returns the number of bits in which a and b differ.
func Hamming[T Integer](a, b []T) int {
	if len(b) != len(a) {
		panic(unequal("Hamming", "a", len(a), "b", len(b)))
	}
	return differingBits(support.View[uint8](a), support.View[uint8](b))
}

// MinOf stores in dst, for each element, the least of a and the rest, as Go's min does.
func MinOf[T Number](dst, a []T, rest ...[]T) { foldSlices("MinOf", false, dst, a, rest) }

// MaxOf stores in dst, for each element, the greatest of a and the rest, as Go's max does.
func MaxOf[T Number](dst, a []T, rest ...[]T) { foldSlices("MaxOf", true, dst, a, rest) }

// foldBytes is how much of dst foldSlices finishes at a time, so that it stays in the first cache.
const foldBytes = 8 << 10

// foldSlices takes a bool, since the slices would escape through a function value.
func foldSlices[T Number](function string, greatest bool, dst, a []T, rest [][]T) {
	a = admit(function, "dst", dst, "a", a)
	out := dst
	for i, b := range rest {
		if len(b) != len(dst) {
			panic(unequal(function, "dst", len(dst), "rest["+strconv.Itoa(i)+"]", len(b)))
		}
		if base(out) == base(dst) && clashes(dst, b) {
			out = make([]T, len(dst))
		}
	}
	// An input that is also the output must be among the first two. Neither
	// the order of the inputs nor a repeat changes the result.
	second := a
	for i, b := range rest {
		if i == 0 || base(b) == base(out) {
			second = b
		}
	}
	combine := func(dst, a, b []T) {
		if greatest {
			Max(dst, a, b)
		} else {
			Min(dst, a, b)
		}
	}
	block := foldBytes / int(unsafe.Sizeof(a[0]))
	for start := 0; start < len(out); start += block {
		end := start + min(block, len(out)-start)
		combine(out[start:end], a[start:end], second[start:end])
		for _, b := range rest {
			if base(b) != base(second) {
				combine(out[start:end], out[start:end], b[start:end])
			}
		}
	}
	if base(out) != base(dst) {
		copy(dst, out)
	}
}
