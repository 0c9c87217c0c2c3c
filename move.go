package lanes

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/lanes/lanes/support"
)

// Reverse stores the elements of a in dst, in reverse order.
func Reverse[T Number](dst, a []T) {
	if len(a) != len(dst) || clashes(dst, a) {
		a = admit("Reverse", "dst", dst, "a", a)
	}
	if half := len(dst) / 2; base(dst) == base(a) {
		swapReversed(dst[:half], dst[len(dst)-half:])
	} else {
		copyReversed(dst, a)
	}
}

// Interleave stores a[0], b[0], a[1], b[1] and so on in dst, which is twice as long as each.
func Interleave[T Number](dst, a, b []T) {
	checkPairs("Interleave", "a", len(a), "b", len(b), "dst", len(dst))
	zip(support.View[[2]T](dst), apart(dst, a), apart(dst, b))
}

// Deinterleave stores a[0], a[2] and so on in even, and a[1], a[3] and so on in
// odd. Each is half as long as a, and they must not overlap each other.
func Deinterleave[T Number](even, odd, a []T) {
	checkPairs("Deinterleave", "even", len(even), "odd", len(odd), "a", len(a))
	if overlaps(even, odd) {
		panic(overlapping("Deinterleave", "even", "odd"))
	}
	unzip(even, odd, support.View[[2]T](apart(odd, apart(even, a))))
}

func checkPairs(function, first string, m int, second string, n int, whole string, total int) {
	if n != m {
		panic(unequal(function, first, m, second, n))
	}
	if total != 2*m {
		panic(&misuse{function, length(whole, total) + ", which is not twice " + length(first, m)})
	}
}

// Compress stores the elements of a where mask is set at the front of dst, in
// order, and returns their number. The mask is as long as a, and dst at least as
// long as that number. The rest of dst stays as it is.
func Compress[T Number](dst, a []T, mask []bool) int {
	if len(mask) != len(a) {
		panic(unequal("Compress", "a", len(a), "mask", len(mask)))
	}
	if len(dst) < len(a) {
		if n := Count(mask); len(dst) < n {
			panic(&misuse{"Compress", length("dst", len(dst)) + ", but mask has " + strconv.Itoa(n) + " elements set"})
		}
	}
	if dst = dst[:min(len(dst), len(a))]; base(dst) != base(a) && overlaps(dst, a) {
		a = apart(dst, a)
	}
	if overlaps(dst, mask) {
		mask = apart(dst, mask)
	}
	if len(a) >= 256 {
		end := looseEnd(mask)
		n := filterLoosely(dst, a[:end], mask)
		return n + filter(dst[n:], a[end:], mask[end:])
	}
	return filter(dst, a, mask)
}

// looseEnd returns the length of a front part of mask, perhaps empty, after which
// enough is set to overwrite what filterLoosely spoils.
func looseEnd(mask []bool) int {
	const spoiled, shortestTail = 8, 64
	for tail := shortestTail; tail <= len(mask)/4; tail *= 4 {
		if end := (len(mask) - tail) &^ (shortestTail - 1); Count(mask[end:]) >= spoiled {
			return end
		}
	}
	return 0
}

// Gather stores table[indices[i]] in each dst[i]. The table has any length. If an
// index is out of range, Gather panics before it writes anything.
func Gather[T Number, I Integer | ~int](dst, table []T, indices []I) {
	if len(indices) != len(dst) || clashes(dst, indices) {
		indices = admit("Gather", "dst", dst, "indices", indices)
	}
	if len(dst) == 0 {
		return
	}
	table = apart(dst, table)
	switch k := kindOf[I](); {
	case k&(isInt8|isUint8) != 0:
		pick(dst, checkIndices[uint8](indices, len(table)), table)
	case k&(isInt16|isUint16) != 0:
		pick(dst, checkIndices[uint16](indices, len(table)), table)
	case k&(isInt64|isUint64) != 0:
		pick(dst, support.View[int64](checkIndices[uint64](indices, len(table))), table)
	case k == isInt32 || len(table) <= math.MaxInt32: // Gather instructions take signed indices.
		pick(dst, support.View[int32](checkIndices[uint32](indices, len(table))), table)
	default:
		pick(dst, checkIndices[uint32](indices, len(table)), table)
	}
}

// checkIndices panics unless all indices are from 0 to n-1. It returns them as
// U, the unsigned type of their size, in which a negative one is the greatest.
func checkIndices[U Integer, I Integer | ~int](indices []I, n int) []U {
	unsigned := support.View[U](indices)
	if top := greatest(unsigned); I(top) >= 0 && uint64(top) < uint64(n) {
		return unsigned
	}
	i := 0
	for uint64(indices[i]) < uint64(n) {
		i++
	}
	index := strconv.FormatUint(uint64(indices[i]), 10)
	if indices[i] < 0 {
		index = strconv.FormatInt(int64(indices[i]), 10)
	}
	panic(&misuse{"Gather", "indices[" + strconv.Itoa(i) + "] = " + index + ", but " + length("table", n)})
}

// PackBits stores mask[i] in bit i%8 of dst[i/8], as Apache Arrow does, and zeros
// in the rest of the last byte. The length of dst is (len(mask) + 7) / 8.
func PackBits(dst []uint8, mask []bool) {
	checkPacked("PackBits", "dst", len(dst), "mask", len(mask))
	bytesToBits(dst, support.View[uint8](apart(dst, mask)))
}

// UnpackBits stores bit i%8 of bits[i/8] in each dst[i]. The length of bits is (len(dst) + 7) / 8.
func UnpackBits(dst []bool, bits []uint8) {
	checkPacked("UnpackBits", "bits", len(bits), "dst", len(dst))
	bitsToBytes(support.View[uint8](dst), apart(dst, bits))
}

func checkPacked(function, packed string, bytes int, mask string, n int) {
	if want := int((uint(n) + 7) / 8); bytes != want {
		panic(&misuse{function, length(packed, bytes) + ", but " + length(mask, n) + " takes " + strconv.Itoa(want) + " bytes"})
	}
}

// MakeAligned returns n zeros whose address is a multiple of alignment, a power
// of two, in bytes. They are on the heap, where Go never moves them. The capacity is n.
//
//go:noinline
func MakeAligned[T Number](n, alignment int) []T {
	if alignment <= 0 || alignment&(alignment-1) != 0 {
		panic(&misuse{"MakeAligned", "alignment = " + strconv.Itoa(alignment) + ", which is not a power of two"})
	}
	size := int(unsafe.Sizeof(T(0)))
	if n < 0 || n > (math.MaxInt-alignment)/size-1 {
		panic(&misuse{"MakeAligned", "n = " + strconv.Itoa(n) + " is out of range"})
	}
	// The spare element keeps the address of an empty result within the array.
	room := make([]T, n+alignment/size+1)
	skip := int(-uintptr(base(room))&uintptr(alignment-1)) / size
	return unsafe.Slice(&room[skip], n) // Reslicing to no capacity would not move the address.
}
