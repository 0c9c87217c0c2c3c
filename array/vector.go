package array

import (
	"math"
	"slices"
	"unsafe"

	"github.com/lanes/lanes"
)

// Float is the set of the types of a vector's numbers, or of their parts.
type Float interface{ float32 | float64 }

// A Vector is a resizable vector of real or complex numbers, or a range of one.
// The zero value is an empty real vector.
//
// Storage that a vector allocates is aligned to 64 bytes. Goroutines may read a
// vector at once, or write to ranges of it that are apart.
type Vector[T Float] struct {
	n      int // the length, in elements
	values []T
	kind   kind

	// A range has no values or kind of its own. It looks up its owner's at each
	// use, so it never refers to storage that the owner has left.
	owner *Vector[T]
	index int
}

// A kind is the binary logarithm of the number of floats in an element.
type kind uint8

const (
	realKind kind = iota
	complexKind
)

// floats returns the number of floats in n elements.
func (k kind) floats(n int) int { return n << (k & 1) }

// elements returns the number of elements that n floats make.
func (k kind) elements(n int) int { return n >> (k & 1) }

const (
	alignment = 64
	maxBytes  = min(math.MaxInt, 1<<47) - 2*alignment // what make accepts
)

// New returns a real vector of n zeros.
func New[T Float](n int) *Vector[T] { return new(Vector[T]).resize("New", n) }

// NewComplex returns a complex vector of n zeros.
func NewComplex[T Float](n int) *Vector[T] {
	return (&Vector[T]{kind: complexKind}).resize("NewComplex", n)
}

// Of returns a real vector that holds a copy of values.
func Of[T Float](values ...T) *Vector[T] { return new(Vector[T]).CopyOf(Wrap(values)) }

// OfComplex64 returns a complex vector that holds a copy of values.
func OfComplex64(values ...complex64) *Vector[float32] {
	return new(Vector[float32]).CopyOf(WrapComplex64(values))
}

// OfComplex128 returns a complex vector that holds a copy of values.
func OfComplex128(values ...complex128) *Vector[float64] {
	return new(Vector[float64]).CopyOf(WrapComplex128(values))
}

// Wrap returns a real vector whose storage is values, without a copy. The vector
// never touches the capacity past len(values): if it needs more, it moves to
// storage of its own.
func Wrap[T Float](values []T) *Vector[T] {
	return &Vector[T]{n: len(values), values: slices.Clip(values)}
}

// WrapComplex64 is [Wrap] for a complex vector.
func WrapComplex64(values []complex64) *Vector[float32] {
	return &Vector[float32]{n: len(values), values: recast[float32](values), kind: complexKind}
}

// WrapComplex128 is [Wrap] for a complex vector.
func WrapComplex128(values []complex128) *Vector[float64] {
	return &Vector[float64]{n: len(values), values: recast[float64](values), kind: complexKind}
}

// ViewComplex64 returns the [Vector.Values] of v, which must be complex, without a copy.
func ViewComplex64(v *Vector[float32]) []complex64 {
	return recast[complex64](v.require("ViewComplex64", complexKind))
}

// ViewComplex128 returns the [Vector.Values] of v, which must be complex, without a copy.
func ViewComplex128(v *Vector[float64]) []complex128 {
	return recast[complex128](v.require("ViewComplex128", complexKind))
}

// recast returns the memory of s as elements of another type.
func recast[D, S Float | complex64 | complex128](s []S) []D {
	if len(s) == 0 {
		return nil // What an empty slice points to may be too small for a D.
	}
	return unsafe.Slice((*D)(unsafe.Pointer(&s[0])), uintptr(len(s))*unsafe.Sizeof(s[0])/unsafe.Sizeof(D(0)))
}

// Len returns the number of elements. A complex number is one element.
func (v *Vector[T]) Len() int { return v.n }

// IsComplex reports whether the elements are complex.
func (v *Vector[T]) IsComplex() bool { return v.whole().kind == complexKind }

// Values returns the storage of v, in which real and imaginary parts alternate
// if v is complex. It stays the storage until v changes its length or kind.
func (v *Vector[T]) Values() []T { return slices.Clip(v.read("Values").values) }

// Resize gives v the length n, and returns v. It keeps the elements that fit,
// and adds zeros. A range cannot change its length.
func (v *Vector[T]) Resize(n int) *Vector[T] { return v.resize("Resize", n) }

func (v *Vector[T]) resize(op string, n int) *Vector[T] {
	old := v.read(op)
	values := v.reshape(op, n, old.kind)
	if len(values) > len(old.values) {
		if cap(values) != cap(old.values) {
			copy(values, old.values)
		} else {
			clear(values[len(old.values):])
		}
	}
	return v
}

// Range returns the n elements of v from index on, as a vector that shares them.
// It panics with a [*RangeError] if they are not all there.
//
// An operation on a range never changes its length or kind. A range stands for
// those positions of v whatever becomes of v: it follows v to new storage, and is
// complex when v is. While v is too short for it, using it panics with a [*RangeError].
func (v *Vector[T]) Range(index, n int) *Vector[T] {
	// This must stay small enough to inline, so that the result is on the caller's stack.
	if index|n < 0 || n > v.n-index {
		panic(&RangeError{"Range", index, n, v.n})
	}
	return &Vector[T]{n: n, owner: v.whole(), index: v.index + index}
}

// whole returns v, or the vector that it is a range of.
func (v *Vector[T]) whole() *Vector[T] {
	if v.owner != nil {
		return v.owner
	}
	return v
}

// CopyOf sets v to a copy of a, and returns v.
func (v *Vector[T]) CopyOf(a *Vector[T]) *Vector[T] {
	copy(v.parts("Copy", a))
	return v
}

// A span is the elements that a vector or a range has at one moment.
type span[T Float] struct {
	values []T
	kind   kind
}

func (s span[T]) len() int { return s.kind.elements(len(s.values)) }

// lookUp returns the elements of v, unless it is a range that no longer fits.
func (v *Vector[T]) lookUp(op string) (span[T], error) {
	o := v.owner
	if o == nil {
		return span[T]{v.values, v.kind}, nil
	}
	if v.index+v.n > o.n {
		return span[T]{}, &RangeError{op, v.index, v.n, o.n}
	}
	return span[T]{o.values[o.kind.floats(v.index):o.kind.floats(v.index+v.n)], o.kind}, nil
}

// read is lookUp, with a panic for the error.
func (v *Vector[T]) read(op string) span[T] {
	s, err := v.lookUp(op)
	if err != nil {
		panic(err)
	}
	return s
}

// require returns the floats of v, which must be of kind k.
func (v *Vector[T]) require(op string, k kind) []T {
	s := v.read(op)
	if s.kind != k {
		panic(&KindError{Op: op, Len: s.len(), Complex: s.kind == complexKind})
	}
	return s.values
}

func floatSize[T Float]() int { return int(unsafe.Sizeof(T(0))) }

func maxLen[T Float](k kind) int { return k.elements(maxBytes / floatSize[T]()) }

// refusal tells why v cannot hold n elements of kind k, or returns nil.
func (v *Vector[T]) refusal(op string, n int, k kind) error {
	s, err := v.lookUp(op)
	switch {
	case err != nil:
		return err
	case n < 0 || n > maxLen[T](k):
		return &SizeError{op, n, maxLen[T](k)}
	case v.owner != nil && n != v.n:
		return &LengthError{op, v.n, n}
	case v.owner != nil && k != s.kind:
		return &KindError{Op: op, Len: v.n, Complex: s.kind == complexKind, Result: true}
	}
	return nil
}

// reshape gives v n elements of kind k, and returns their floats for the caller
// to set. It writes to no storage, so sources that were read before stay valid.
func (v *Vector[T]) reshape(op string, n int, k kind) []T {
	if s := v.read(op); s.kind == k && v.n == n {
		return s.values
	}
	if err := v.refusal(op, n, k); err != nil {
		panic(err)
	}
	size := k.floats(n)
	if room := cap(v.values); size > room {
		// Growing by half makes a run of small Resizes take linear time.
		v.values = lanes.MakeAligned[T](max(size, room+min(room/2, maxLen[T](realKind)-room)), alignment)
	}
	v.values = v.values[:size]
	v.n, v.kind = n, k
	return v.values
}
