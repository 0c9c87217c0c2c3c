// Package support holds what the code that gen writes needs at run time. It is
// public because that code lives in other modules. Nothing else should call it.
// Standalone kernels get copies of its functions, so those keep to the library of Go 1.20.
package support

import "unsafe"

// Var returns x. It keeps the Go compiler from treating x as a constant, where
// that would turn an overflow or a panic into a compile-time error.
func Var[T any](x T) T { return x }

// Select returns a if set, and otherwise b.
func Select[T any](set bool, a, b T) T {
	if set {
		b = a
	}
	return b
}

// View returns the memory of s as a slice of as many whole D as it holds.
func View[D, S any](s []S) []D {
	var (
		d    D
		elem S
	)
	n := uintptr(len(s)) * unsafe.Sizeof(elem) / unsafe.Sizeof(d)
	return unsafe.Slice((*D)(unsafe.Pointer(unsafe.SliceData(s))), n)
}

// As returns the memory of x as a D. Code for one instance of a generic kernel
// uses it where it knows that the two types are alike, and Go does not.
func As[D, S any](x S) D { return *(*D)(unsafe.Pointer(&x)) }

// Set converts x to the type of the first argument, for a type that has no name where it is needed.
func Set[D, S Number](_ D, x S) D { return D(x) }

const (
	worthwhile = 64      // turns that repay entering vector code and leaving it
	mostDebt   = 1 << 10 // so that a change in the data is soon felt
)

// Debt returns what vector code has cost a loop beyond what it has saved, in iterations,
// now that it has run so many more before it handed one back.
func Debt(before, turns int) int {
	return min(max(before+worthwhile-min(turns, 4*mostDebt), -mostDebt), mostDebt)
}

// Retreat is [Debt] for vector code that has found after so many turns that the data does not suit it.
// Those turns were a loss, unless they were too many for it to have been failing all along.
func Retreat(before, turns int) int {
	before = max(before, 0)
	if turns > 4*worthwhile+2*before {
		return worthwhile / 4
	}
	return min(4*before+max(turns, worthwhile/2), mostDebt)
}

// Pause returns how many iterations Go runs before a loop tries vector code again.
func Pause(debt int) int { return 1 + 8*max(debt, 0) }

// Advance returns the index that is n after index, or end if that is sooner.
func Advance[T Number](index, end T, n int) T {
	if uint64(end-index) <= uint64(n) {
		return end
	}
	return index + T(n)
}

// Bytes returns the bytes of s, without a copy. They must not be written.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Box returns x in a struct. Converting that to one with a tag tests the type of x, and the error of a mismatch quotes the tag.
func Box[T any](x T) struct{ V T } { return struct{ V T }{x} }
