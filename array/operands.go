package array

import (
	"slices"
	"unsafe"
)

// reals is the quick way to the floats of v. It inlines, and returns none if v is
// complex or a range that no longer fits. The methods below then say why.
func (v *Vector[T]) reals() []T {
	o := v.owner
	if o == nil {
		if v.kind != realKind {
			return nil
		}
		return v.values[:len(v.values):len(v.values)]
	}
	start, end := uint(v.index), uint(v.index+v.n)
	if o.kind != realKind || end > uint(len(o.values)) {
		return nil
	}
	return o.values[start:end:end]
}

// complexes is reals for a complex vector.
func (v *Vector[T]) complexes() []T {
	o := v.whole()
	if o.kind != complexKind || v.index+v.n > o.n {
		return nil
	}
	return o.values[2*v.index : 2*(v.index+v.n)]
}

// The next methods turn a receiver and its sources into the arguments of a slice
// function. Each checks every source before it reshapes the receiver, since a
// source may be the receiver or a range of it.

// parts is for an operation that treats real and imaginary parts alike.
func (v *Vector[T]) parts(op string, a *Vector[T]) (dst, x []T) {
	s := a.read(op)
	return v.reshape(op, s.len(), s.kind), s.values
}

func (v *Vector[T]) unary(op string, a *Vector[T]) (dst, x []T) {
	x = a.require(op, realKind)
	return v.reshape(op, len(x), realKind), x
}

func (v *Vector[T]) binary(op string, a, b *Vector[T]) (dst, x, y []T) {
	x, y = a.with(op, b)
	return v.reshape(op, len(x), realKind), x, y
}

func (v *Vector[T]) ternary(op string, a, b, c *Vector[T]) (dst, x, y, z []T) {
	x, y = a.with(op, b)
	_, z = a.with(op, c)
	return v.reshape(op, len(x), realKind), x, y, z
}

// fewSources is how many more sources than one a variadic operation takes without allocating.
const fewSources = 16

// variadic appends the floats of rest to others.
func (v *Vector[T]) variadic(op string, a *Vector[T], rest []*Vector[T], others [][]T) (dst, x []T, _ [][]T) {
	if x = a.reals(); len(x) == 0 {
		x = a.require(op, realKind)
	}
	for _, b := range rest {
		y := b.reals()
		if len(y) == 0 || len(y) != len(x) {
			_, y = a.with(op, b)
		}
		others = append(others, y)
	}
	if dst = v.reals(); len(dst) == 0 || len(dst) != len(x) {
		dst = v.reshape(op, len(x), realKind)
	}
	return dst, x, others
}

// twoResults is for an operation that writes to w as well as v.
func (v *Vector[T]) twoResults(op string, w, a *Vector[T]) (first, second, x []T) {
	x = a.require(op, realKind)
	for _, result := range [...]*Vector[T]{v, w} {
		if err := result.refusal(op, len(x), realKind); err != nil {
			panic(err)
		}
	}
	if v == w.whole() || w == v.whole() || overlaps(v.reused(op, len(x)), w.reused(op, len(x))) {
		panic(&OverlapError{op})
	}
	return v.reshape(op, len(x), realKind), w.reshape(op, len(x), realKind), x
}

// reused returns what n real elements would take of the present storage of v.
func (v *Vector[T]) reused(op string, n int) []T {
	if values := v.read(op).values; n <= cap(values) {
		return values[:n]
	}
	return nil
}

// with returns the floats of v and w, which must be real and of one length.
func (v *Vector[T]) with(op string, w *Vector[T]) (x, y []T) {
	x, y = v.require(op, realKind), w.require(op, realKind)
	if len(y) != len(x) {
		panic(&LengthError{op, len(y), len(x)})
	}
	return x, y
}

// readWith returns the elements of v and w, which must be of one length.
func (v *Vector[T]) readWith(op string, w *Vector[T]) (x, y span[T]) {
	x, y = v.read(op), w.read(op)
	if y.len() != x.len() {
		panic(&LengthError{op, y.len(), x.len()})
	}
	return x, y
}

func address[T Float](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

func overlaps[T Float](a, b []T) bool {
	size := unsafe.Sizeof(a[0])
	return max(address(a), address(b)) < min(address(a)+uintptr(len(a))*size, address(b)+uintptr(len(b))*size)
}

// detached returns src, or a copy if it overlaps dst and does not start where dst does.
func detached[T Float](dst, src []T) []T {
	if address(dst) != address(src) && overlaps(dst, src) {
		return slices.Clone(src)
	}
	return src
}
