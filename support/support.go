// Package support holds what the code that gen writes needs at run time. It is
// public because that code lives in other modules. Nothing else should call it.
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
