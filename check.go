package lanes

import (
	"strconv"
	"unsafe"
)

// A misuse is the value of a panic. Its text is built without package fmt, which
// every program would then link.
type misuse struct{ function, text string }

func (e *misuse) Error() string { return "lanes." + e.function + ": " + e.text }

// RuntimeError makes it a [runtime.Error], as an index out of range is.
func (*misuse) RuntimeError() {}

func length(name string, n int) string { return "len(" + name + ") = " + strconv.Itoa(n) }

//go:noinline
func unequal(function, first string, m int, second string, n int) error {
	return &misuse{function, length(first, m) + ", but " + length(second, n)}
}

//go:noinline
func overlapping(function, first, second string) error {
	return &misuse{function, first + " and " + second + " overlap"}
}

//go:noinline
func dividedByZero(function, divisor string, i int64) error {
	return &misuse{function, "integer divide by zero: " + divisor + " is 0 for element " + strconv.FormatInt(i, 10)}
}

// overlaps reports whether a and b share any memory.
func overlaps[A, B any](a []A, b []B) bool {
	p, q := uintptr(base(a)), uintptr(base(b))
	return max(p, q) < min(p+uintptr(len(a))*unsafe.Sizeof(a[0]), q+uintptr(len(b))*unsafe.Sizeof(b[0]))
}

// clashes reports whether storing an element of dst could change another of src,
// which has the same length. It may be true of empty slices.
func clashes[D, S any](dst []D, src []S) bool {
	d, s, n := unsafe.Sizeof(dst[0]), unsafe.Sizeof(src[0]), uintptr(len(dst))
	distance := uintptr(unsafe.Pointer(unsafe.SliceData(dst))) - uintptr(unsafe.Pointer(unsafe.SliceData(src)))
	return distance+(n*d-1) < n*(d+s)-1 && (distance != 0 || d != s)
}

// admit is the slow path of an element-wise function. It panics if src has the
// wrong length, and returns src or, if that clashes with dst, a copy.
//
//go:noinline
func admit[D, S any](function, dstName string, dst []D, srcName string, src []S) []S {
	if len(src) != len(dst) {
		panic(unequal(function, dstName, len(dst), srcName, len(src)))
	}
	if clashes(dst, src) {
		return apart(dst, src)
	}
	return src
}

// apart returns src or, if it overlaps dst at all, a copy.
func apart[D, S any](dst []D, src []S) []S {
	if overlaps(dst, src) {
		return append([]S(nil), src...)
	}
	return src
}
