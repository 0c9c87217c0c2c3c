// Package laneops holds what generated vector types have in common. It is
// public because such types can live in any module; only generated code should
// call it.
//
// Each name argument is the caller's name, for messages. The checks panic with
// an error, and are small enough to inline.
package laneops

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/support"
)

// misuse puts off formatting until the message is wanted.
type misuse struct {
	name, format string
	got, limit   int
}

func (e misuse) Error() string { return e.name + ": " + fmt.Sprintf(e.format, e.got, e.limit) }

// CheckLen panics if a slice of the given length cannot hold a vector.
func CheckLen(name string, length, lanes int) {
	if length < lanes {
		panic(misuse{name, "len(s) = %d, but the vector has %d lanes", length, lanes})
	}
}

// CheckWhole panics unless a slice of the given length holds whole vectors.
func CheckWhole(name string, length, lanes int) {
	if length%lanes != 0 {
		panic(misuse{name, "len(s) = %d, which is not a multiple of %d", length, lanes})
	}
}

// CheckLane returns i, and panics unless 0 <= i < lanes.
func CheckLane(name string, i, lanes int) int {
	if uint(i) >= uint(lanes) {
		panic(misuse{name, badLane, i, lanes})
	}
	return i
}

const badLane = "lane %d is out of range for %d lanes"

// BadLanes is the error of a method that was given up to four lane numbers, not all
// below Len. It leaves finding the first to Error, so that the method can inline.
type BadLanes struct {
	Name  string
	Len   int
	Lanes [4]int
}

func (e BadLanes) Error() string {
	i := slices.IndexFunc(e.Lanes[:], func(lane int) bool { return uint(lane) >= uint(e.Len) })
	return misuse{e.Name, badLane, e.Lanes[i], e.Len}.Error()
}

// CheckSlide panics unless 0 <= n <= lanes.
func CheckSlide(name string, n, lanes int) {
	if uint(n) > uint(lanes) {
		panic(misuse{name, "n = %d, but it must be from 0 to %d", n, lanes})
	}
}

// CheckAligned panics unless alignment is a power of two that divides the address p.
func CheckAligned(name string, p unsafe.Pointer, alignment int) {
	if alignment <= 0 || alignment&(alignment-1) != 0 {
		panic(fmt.Errorf("%s: alignment = %d, which is not a power of two", name, alignment))
	}
	if past := int(uintptr(p) & uintptr(alignment-1)); past != 0 {
		panic(misuse{name, "s starts %d bytes past a multiple of alignment = %d", past, alignment})
	}
}

// Gather sets dst[i] to table[indices[i]], and panics if an index is out of range.
func Gather[T scalar.Number, U scalar.Unsigned](name string, dst, table []T, indices []U) {
	for i, j := range indices {
		if uint64(j) >= uint64(len(table)) {
			panic(BadIndices[U]{name, len(table), [4]U{j}})
		}
		dst[i] = table[j]
	}
}

// Scatter sets table[indices[i]] to src[i], in order. It first panics if an index is out of range.
func Scatter[T scalar.Number, U scalar.Unsigned](name string, table, src []T, indices []U) {
	for _, j := range indices {
		if uint64(j) >= uint64(len(table)) {
			panic(BadIndices[U]{name, len(table), [4]U{j}})
		}
	}
	for i, j := range indices {
		table[j] = src[i]
	}
}

// CopyMasked sets dst[i] to src[i] for each bit i of set. It first panics unless all are below length.
func CopyMasked[T scalar.Number](name string, dst, src []T, length int, set uint64) {
	if last := bits.Len64(set) - 1; last >= length {
		panic(misuse{name, "lane %d is set, but len(s) = %d", last, length})
	}
	for ; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(set)
		dst[i] = src[i]
	}
}

// BadIndices is as [BadLanes], for indices into a table.
type BadIndices[U scalar.Unsigned] struct {
	Name    string
	Len     int
	Indices [4]U
}

func (e BadIndices[U]) Error() string {
	i := slices.IndexFunc(e.Indices[:], func(j U) bool { return uint64(j) >= uint64(e.Len) })
	return fmt.Sprintf("%s: index %d is out of range for len(table) = %d", e.Name, uint64(e.Indices[i]), e.Len)
}

// BigEndian reports whether a lane has its high byte first.
const BigEndian = cpu.IsBigEndian

// Reshape fills dst with the bytes of src, taking lanes to be little-endian.
func Reshape[D, S scalar.Unsigned](dst []D, src []S) {
	to, from := unsafe.Sizeof(dst[0]), unsafe.Sizeof(src[0])
	d, s := bytesOf(dst), bytesOf(src)
	if !BigEndian {
		copy(d, s)
		return
	}
	for i := range uintptr(len(d)) {
		d[i^(to-1)] = s[i^(from-1)]
	}
}

func bytesOf[T scalar.Unsigned](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}

// Bit returns 1 for true and 0 for false.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Pack returns set[i] in bit i. The length of set is a multiple of 8.
func Pack(set []bool) (packed uint64) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&set[0])), len(set))
	for i := 0; i < len(bytes); i += 8 {
		// The product collects the low bit of each byte in its top byte.
		packed |= binary.LittleEndian.Uint64(bytes[i:]) * 0x0102040810204080 >> 56 << i
	}
	return packed
}

// Lookup returns table[i], or 0 if there is no such entry.
func Lookup(table *[16]uint8, i uint8) uint8 { return table[i%16] & -uint8(Bit(i < 16)) }

// AsZeroDivisor replaces the panic of a slice function that divides with Go's
// own, which small types and kernels raise. It must be deferred.
func AsZeroDivisor() {
	if recover() != nil {
		panic(support.DivisionError())
	}
}

// The first version of a generated float type calls these from its gob methods. A struct that
// embeds such a type loses its other fields, so the type fails to build, and the error quotes the tag.
var (
	Encode struct {
		_ bool `stale:"run go generate"`
	}
	Decode = Encode
)
