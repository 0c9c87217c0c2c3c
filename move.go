package lanes

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/lanes/lanes/support"
)

// Reverse stores the elements of a in dst, in reverse order.
func Reverse[T Number](dst, a []T) {
	func() {
		if len(a) != len(dst) {
			panic(unequal("Reverse", "dst a", len(dst), len(a)))
		}
		if half := len(dst) / 2; base(dst) == base(a) {
			swapReversed(dst[:half], dst[len(dst)-half:])
		} else {
			copyReversed(dst, apart(dst, a))
		}
	}()
}

// Interleave stores a[0], b[0], a[1], b[1] and so on in dst, which is twice as long as each.
func Interleave[T Number](dst, a, b []T) {
	func() {
		if len(b) != len(a) || len(dst) != 2*len(a) {
			panic(unpaired("Interleave", "a", "b", "dst", len(a), len(b), len(dst)))
		}
		zip(support.View[[2]T](dst), apart(dst, a), apart(dst, b))
	}()
}

// Deinterleave stores a[0], a[2] and so on in even, and a[1], a[3] and so on in
// odd. Each is half as long as a, and they must not overlap each other.
func Deinterleave[T Number](even, odd, a []T) {
	func() {
		if len(odd) != len(even) || len(a) != 2*len(even) {
			panic(unpaired("Deinterleave", "even", "odd", "a", len(even), len(odd), len(a)))
		}
		if overlaps(even, odd) {
			panic(overlapping("Deinterleave", "even", "odd"))
		}
		unzip(even, odd, support.View[[2]T](apart(odd, apart(even, a))))
	}()
}

func unpaired(function, first, second, whole string, m, n, total int) error {
	if n != m {
		return unequal(function, first+" "+second, m, n)
	}
	return &misuse{function, length(whole, total) + ", which is not twice " + length(first, m)}
}

// Compress stores the elements of a where mask is set at the front of dst, in
// order, and returns their number. The mask is as long as a, and dst at least as
// long as that number. The rest of dst stays as it is.
func Compress[T Number](dst, a []T, mask []bool) int {
	if len(mask) != len(a) {
		panic(unequal("Compress", "a mask", len(a), len(mask)))
	}
	if len(dst) < len(a) {
		if n := Count(mask); len(dst) < n {
			panic(&misuse{"Compress", length("dst", len(dst)) + ", but mask has " + strconv.Itoa(n) + " elements set"})
		}
	}
	if dst = dst[:min(len(dst), len(a))]; base(dst) != base(a) {
		a = apart(dst, a)
	}
	mask = apart(dst, mask)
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
	func() {
		if len(indices) != len(dst) {
			panic(unequal("Gather", "dst indices", len(dst), len(indices)))
		}
		if overtakes(dst, indices) {
			indices = clone(indices)
		}
		if overlaps(dst, table) {
			table = clone(table)
		}
		if len(indices) >= shortGather && gatherInRange(dst, table, indices) {
			return
		}
		for i, index := range indices {
			if uint64(index) >= uint64(len(table)) {
				panic(badIndex(i, index, len(table)))
			}
		}
		for i, index := range indices[:len(dst)] {
			dst[i] = table[index]
		}
	}()
}

// shortGather is the length from which Gather gains by its two calls of assembly.
const shortGather = 24

// gatherInRange is Gather, but reports a bad index by returning false.
func gatherInRange[T Number, I Integer | ~int](dst, table []T, indices []I) bool {
	switch k := kindOf[I](); {
	case k&(isInt8|isUint8) != 0:
		return pickInRange[uint8, uint8](dst, table, indices)
	case k&(isInt16|isUint16) != 0:
		return pickInRange[uint16, uint16](dst, table, indices)
	case k&(isInt64|isUint64) != 0:
		return pickInRange[uint64, int64](dst, table, indices)
	case k == isInt32 || len(table) <= math.MaxInt32: // Gather instructions take signed indices.
		return pickInRange[uint32, int32](dst, table, indices)
	}
	return pickInRange[uint32, uint32](dst, table, indices)
}

// pickInRange checks the indices as U, the unsigned type of their size, in which
// a negative one is the greatest. It then gathers with them as P.
func pickInRange[U, P Integer, T Number, I Integer | ~int](dst, table []T, indices []I) bool {
	if top := ReduceMax(support.View[U](indices)); I(top) < 0 || uint64(top) >= uint64(len(table)) {
		return false
	}
	pick(dst, support.View[P](indices), table)
	return true
}

func badIndex[I Integer | ~int](i int, index I, n int) error {
	text := strconv.FormatUint(uint64(index), 10)
	if index < 0 {
		text = strconv.FormatInt(int64(index), 10)
	}
	return &misuse{"Gather", "indices[" + strconv.Itoa(i) + "] = " + text + ", but " + length("table", n)}
}

// PackBits stores mask[i] in bit i%8 of dst[i/8], as Apache Arrow does, and zeros
// in the rest of the last byte. The length of dst is (len(mask) + 7) / 8.
func PackBits(dst []uint8, mask []bool) {
	if len(dst) != packedLen(mask) {
		panic(unpackable("PackBits", "dst", len(dst), "mask", mask))
	}
	bytesToBits(dst, support.View[uint8](apart(dst, mask)))
}

// UnpackBits stores bit i%8 of bits[i/8] in each dst[i]. The length of bits is (len(dst) + 7) / 8.
func UnpackBits(dst []bool, bits []uint8) {
	if len(bits) != packedLen(dst) {
		panic(unpackable("UnpackBits", "bits", len(bits), "dst", dst))
	}
	bitsToBytes(support.View[uint8](dst), apart(dst, bits))
}

func packedLen(mask []bool) int { return int((uint(len(mask)) + 7) / 8) }

func unpackable(function, packed string, bytes int, name string, mask []bool) error {
	return &misuse{function, length(packed, bytes) + ", but " + length(name, len(mask)) + " takes " + strconv.Itoa(packedLen(mask)) + " bytes"}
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
