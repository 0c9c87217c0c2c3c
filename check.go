package lanes

import (
	"strconv"
	"strings"
	"unsafe"
)

// A misuse is the value of a panic. Its text is built without package fmt, which
// every program would then link.
type misuse struct{ function, text string }

func (e *misuse) Error() string { return "lanes." + e.function + ": " + e.text }

// RuntimeError makes it a [runtime.Error], as an index out of range is.
func (*misuse) RuntimeError() {}

func length(name string, n int) string { return "len(" + name + ") = " + strconv.Itoa(n) }

// unequal reports the first of the lengths that differs from lengths[0]. Spaces part the names of their slices.
//
//go:noinline
func unequal(function, names string, lengths ...int) error {
	name, i := strings.Fields(names), 1
	for lengths[i] == lengths[0] {
		i++
	}
	return &misuse{function, length(name[0], lengths[0]) + ", but " + length(name[i], lengths[i])}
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
	p, q := uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return max(p, q) < min(p+uintptr(len(a))*unsafe.Sizeof(a[0]), q+uintptr(len(b))*unsafe.Sizeof(b[0]))
}

// overtakes reports whether a kernel that goes forwards could change an element
// of src, which is as long as dst, before it reads it. It may be true of empty slices.
func overtakes[D, S any](dst []D, src []S) bool {
	n := uintptr(len(dst))
	// The lead of dst must be 0 or less, or past the end. With elements of another size, they must be apart.
	lead := uintptr(unsafe.Pointer(unsafe.SliceData(dst))) - uintptr(unsafe.Pointer(unsafe.SliceData(src)))
	if unsafe.Sizeof(dst[0]) == unsafe.Sizeof(src[0]) {
		return lead-1 < n*unsafe.Sizeof(dst[0])-1
	}
	return lead+(n*unsafe.Sizeof(dst[0])-1) < n*(unsafe.Sizeof(dst[0])+unsafe.Sizeof(src[0]))-1
}

// clone is a call, so that the rare copy takes little room where a function is inlined.
//
//go:noinline
func clone[T any](s []T) []T { return append([]T(nil), s...) }

// apart returns src or, if it overlaps dst at all, a copy.
func apart[D, S any](dst []D, src []S) []S {
	if overlaps(dst, src) {
		return append([]S(nil), src...)
	}
	return src
}
