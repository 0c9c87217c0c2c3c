// Package support holds what the code that gen writes needs at run time. It is
// public because that code lives in other modules. Nothing else should call it.
package support

import (
	"unsafe"

	"github.com/lanes/lanes/scalar"
)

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

// Truncate is [scalar.Convert] to int or uint, whose size depends on the machine.
func Truncate[D int | uint, S scalar.Float](x S) D {
	switch signed, wide := ^D(0) < 0, unsafe.Sizeof(D(0)) == 8; {
	case signed && wide:
		return D(scalar.Convert[int64](x))
	case signed:
		return D(scalar.Convert[int32](x))
	case wide:
		return D(scalar.Convert[uint64](x))
	}
	return D(scalar.Convert[uint32](x))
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
