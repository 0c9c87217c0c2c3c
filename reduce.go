package lanes

import (
	"math/bits"
	"strconv"
	"unsafe"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/support"
)

// Count returns the number of elements of mask that are set.
func Count(mask []bool) int { return int(sumWideUint8(base(mask), int64(len(mask)))) }

// Hamming returns the number of bits in which a and b differ.
func Hamming[T Integer](a, b []T) int {
	if len(b) != len(a) {
		panic(unequal("Hamming", "a b", len(a), len(b)))
	}
	x, y := support.View[uint8](a), support.View[uint8](b)
	if backend.Active() == backend.Generic {
		return differingBitsByWords(x, y)
	}
	return differingBits(x, y)
}

// differingBitsByWords is for machines without vectors, where a word is the most that one step counts.
func differingBitsByWords(a, b []uint8) int {
	whole := len(a) &^ 7
	total := differingBits(a[whole:], b[whole:])
	x, y := support.View[[8]uint8](a[:whole]), support.View[[8]uint8](b[:whole])
	for i := range x {
		total += bits.OnesCount64(word(&x[i]) ^ word(&y[i]))
	}
	return total
}

// word is one load where Go knows that any alignment will do. Package binary would bring in reflect.
func word(b *[8]uint8) uint64 {
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// MinOf stores in dst, for each element, the least of a and the rest, as Go's min does.
func MinOf[T Number](dst, a []T, rest ...[]T) { foldSlices("MinOf", false, dst, a, rest) }

// MaxOf stores in dst, for each element, the greatest of a and the rest, as Go's max does.
func MaxOf[T Number](dst, a []T, rest ...[]T) { foldSlices("MaxOf", true, dst, a, rest) }

// foldBytes is how much of dst foldSlices finishes at a time, so that it stays in the first cache.
const foldBytes = 8 << 10

// foldSlices takes a bool, since the slices would escape through a function value.
func foldSlices[T Number](function string, greatest bool, dst, a []T, rest [][]T) {
	if len(a) != len(dst) {
		panic(unequal(function, "dst a", len(dst), len(a)))
	}
	tangled, isInput := base(a) != base(dst) && overlaps(dst, a), false
	for i, b := range rest {
		if len(b) != len(dst) {
			panic(unequal(function, "dst rest["+strconv.Itoa(i)+"]", len(dst), len(b)))
		}
		if base(b) == base(dst) {
			isInput = true
		} else if overlaps(dst, b) {
			tangled = true
		}
	}
	switch {
	case len(rest) == 0:
		copy(dst, a)
		return
	case tangled:
		out := make([]T, len(dst))
		foldSlices(function, greatest, out, a, rest)
		copy(dst, out)
		return
	case len(rest) <= 2:
		bestOfThree(greatest, dst, a, rest[0], rest[len(rest)-1])
		return
	}
	// Neither the order of the inputs nor a repeat changes the result.
	for start := 0; start < len(dst); {
		end := start + min(len(dst)-start, foldBytes/int(unsafe.Sizeof(a[0])))
		out, best := dst[start:end], a[start:end]
		if isInput {
			bestOfThree(greatest, out, out, best, best)
			best = out
		}
		for i := 0; i < len(rest); i += 2 {
			bestOfThree(greatest, out, best, rest[i][start:end], rest[min(i+1, len(rest)-1)][start:end])
			best = out
		}
		start = end
	}
}

func bestOfThree[T Number](greatest bool, dst, a, b, c []T) {
	if greatest {
		maxOfThree(dst, a, b, c)
	} else {
		minOfThree(dst, a, b, c)
	}
}
