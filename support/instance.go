package support

import "unsafe"

// Alike reports whether T has the size and kind of U. The test folds away in each
// instance of a generic kernel, and the linker drops the routines of the others.
func Alike[T, U Number]() bool {
	return unsafe.Sizeof(T(0)) == unsafe.Sizeof(U(0)) && (T(1)/2 == 0) == (U(1)/2 == 0) && (T(0)-1 < 0) == (U(0)-1 < 0)
}

// Is reports whether T is U itself.
func Is[T, U any]() bool {
	var (
		t T
		u U
	)
	_, same := any(&t).(*U)
	return unsafe.Sizeof(t) == unsafe.Sizeof(u) && same
}
