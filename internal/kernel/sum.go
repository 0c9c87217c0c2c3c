package kernel

import (
	"unsafe"

	"github.com/lanes/lanes/scalar"
)

// noTerms is where a sum starts. On floats it is -0, which changes no term.
func noTerms[T Number]() T {
	var zero T
	return -zero
}

// Sum returns the sum of the elements of a, or 0 if there are none. Integers
// wrap, and floats are added in the fixed order.
//
//library:short
func Sum[T Wrapping](a []T) T {
	if len(a) == 0 {
		return 0
	}
	total := noTerms[T]()
	for _, x := range a {
		total += x
	}
	return total
}

// Product returns the product of the elements of a, or 1 if there are none.
// Integers wrap, and floats are multiplied in the fixed order.
//
//library:short
func Product[T Wrapping](a []T) T {
	total := T(1)
	for _, x := range a {
		total *= x
	}
	return total
}

// Dot returns the [Sum] of the products a[i] * b[i], each of which is rounded.
//
//library:short
func Dot[T Wrapping](a, b []T) T {
	if len(a) == 0 {
		return 0
	}
	total := noTerms[T]()
	for i, x := range a {
		total += T(x * b[i])
	}
	return total
}

// PrefixSum stores a[0] + ... + a[i] in each dst[i]. Floats are added in turn,
// as a plain loop adds them.
//
//library:short
func PrefixSum[T Wrapping](dst, a []T) {
	total := noTerms[T]()
	for i := range dst {
		total += a[i]
		dst[i] = total
	}
}

// wideBlock is a number of 16-bit terms whose sum an int32 always holds.
const wideBlock = 1 << 15

// SumWide returns the exact sum of the elements of a.
func SumWide[T Small](a []T) int64 {
	var total int64
	if unsafe.Sizeof(T(0)) == 1 {
		for _, x := range a {
			total += int64(x)
		}
		return total
	}
	for start := 0; start < len(a); start += wideBlock {
		var part int32
		for _, x := range a[start:min(start+wideBlock, len(a))] {
			part += int32(x)
		}
		total += int64(part)
	}
	return total
}

// DotWide returns the exact sum of the products a[i] * b[i].
func DotWide[T Small](a, b []T) int64 {
	var total int64
	for start := 0; start < len(a); start += wideBlock {
		end := min(start+wideBlock, len(a))
		total += blockDot(a[start:end], b[start:end])
	}
	return total
}

// blockDot is DotWide for one block, in lanes of no more than 32 bits.
func blockDot[T Small](a, b []T) int64 {
	var whole, high int32
	if unsafe.Sizeof(T(0)) == 1 {
		for i, x := range a {
			whole += int32(x) * int32(b[i])
		}
		return int64(whole)
	}
	// Whole wraps, but the products' upper halves tell what it has lost.
	for i, x := range a {
		whole += int32(x) * int32(b[i])
		high += int32(scalar.MulHigh(x, b[i]))
	}
	return int64(high)<<16 + int64(uint32(whole-high<<16))
}
