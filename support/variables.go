package support

import "unsafe"

// A routine may have the value of a package-level variable built into it. These tests come before each call of it.

// Holds reports whether the variable at p has the given bytes.
func Holds[T any](p *T, bytes string) bool {
	return unsafe.String((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)) == bytes
}

// Lists reports whether the elements of s have the given bytes, with no room after them.
func Lists[T any](s []T, bytes string) bool {
	return len(s) == cap(s) && unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(s[0])) == bytes
}

// Misses reports whether a write to s, up to its capacity, is sure to leave the size bytes at p alone.
func Misses[T any](s []T, p unsafe.Pointer, size uintptr) bool {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(s)))
	return uintptr(p)-start >= uintptr(cap(s))*unsafe.Sizeof(s[0]) && start-uintptr(p) >= size
}

// SameFunc reports whether f is the top-level function g.
func SameFunc[F any](f, g F) bool { return As[unsafe.Pointer](f) == As[unsafe.Pointer](g) }
