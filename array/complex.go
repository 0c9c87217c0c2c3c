package array

import (
	"math/cmplx"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/array/internal/cplx"
	"github.com/lanes/lanes/scalar"
)

// Conj is [Vector.ConjOf] in place.
func (v *Vector[T]) Conj() *Vector[T] { return v.ConjOf(v) }

// ConjOf sets v to the complex conjugate of a, which is a itself if that is real, and returns v.
func (v *Vector[T]) ConjOf(a *Vector[T]) *Vector[T] {
	if a.IsComplex() {
		return v.apply("Conj", cplx.Conj, a)
	}
	copy(v.unary("Conj", a))
	return v
}

// Real is [Vector.RealOf] in place.
func (v *Vector[T]) Real() *Vector[T] { return v.RealOf(v) }

// RealOf sets v to the real parts of a, as a real vector, and returns v.
func (v *Vector[T]) RealOf(a *Vector[T]) *Vector[T] {
	if a.IsComplex() {
		return v.pick("Real", 0, a)
	}
	copy(v.unary("Real", a))
	return v
}

// Imag is [Vector.ImagOf] in place.
func (v *Vector[T]) Imag() *Vector[T] { return v.ImagOf(v) }

// ImagOf sets v to the imaginary parts of a, as a real vector, and returns v.
func (v *Vector[T]) ImagOf(a *Vector[T]) *Vector[T] {
	if a.IsComplex() {
		return v.pick("Imag", 1, a)
	}
	dst, _ := v.unary("Imag", a)
	clear(dst)
	return v
}

// ComplexOf sets v to the complex vector with the parts re and im, which are real, and returns v.
func (v *Vector[T]) ComplexOf(re, im *Vector[T]) *Vector[T] {
	x, y := re.with("Complex", im)
	dst := v.reshape("Complex", len(x), complexKind)
	x, y = detached(dst, x), detached(dst, y)
	var buffer [2 * block]T
	for start, end := range blocksBackward(len(x)) {
		wide := buffer[:2*(end-start)]
		lanes.Interleave(wide, x[start:end], y[start:end])
		copy(dst[2*start:], wide)
	}
	return v
}

// SumComplex returns the sum of the elements of v. A complex vector is summed
// in float64, and a real one gives its [Vector.Sum].
func (v *Vector[T]) SumComplex() complex128 {
	x := v.read("SumComplex")
	if x.kind == realKind {
		return complex(float64(lanes.Sum(x.values)), 0)
	}
	return cplx.Sum(x.values)
}

// DotComplex returns the inner product of v and b: the sum of the products of
// the conjugate of v with b. It works in float64, unless both are real, when it
// gives their [Vector.Dot].
func (v *Vector[T]) DotComplex(b *Vector[T]) complex128 {
	x, y := v.readWith("DotComplex", b)
	switch {
	case x.kind == complexKind && y.kind == complexKind:
		return cplx.Dot(x.values, y.values)
	case y.kind == complexKind:
		return cplx.DotReal(x.values, y.values)
	case x.kind == complexKind:
		return cmplx.Conj(cplx.DotReal(y.values, x.values))
	}
	return complex(float64(lanes.Dot(x.values, y.values)), 0)
}

// apply sets v to f of a, which is complex.
func (v *Vector[T]) apply(op string, f cplx.Function, a *Vector[T]) *Vector[T] {
	dst, z := v.parts(op, a)
	cplx.Apply(f, dst, detached(dst, z))
	return v
}

// pick sets v to one part of each element of a, which is complex.
func (v *Vector[T]) pick(op string, part int, a *Vector[T]) *Vector[T] {
	z := a.read(op).values
	dst := v.reshape(op, len(z)/2, realKind)
	z = detached(dst, z)
	var parts [2][block]T
	for start := 0; start < len(dst); start += block {
		n := min(block, len(dst)-start)
		lanes.Deinterleave(parts[0][:n], parts[1][:n], z[2*start:2*(start+n)])
		copy(dst[start:], parts[part][:n])
	}
	return v
}

// complexDistance is Distance where v or b is complex.
func (v *Vector[T]) complexDistance(b *Vector[T]) T {
	z, x := v.readWith("Distance", b)
	if z.kind == x.kind {
		return lanes.Distance(z.values, x.values)
	}
	if z.kind == realKind {
		z, x = x, z
	}
	var distance float64
	var zeros [block]T
	var buffer [2 * block]T
	for start, end := range blocksBackward(x.len()) {
		wide := buffer[:2*(end-start)]
		lanes.Interleave(wide, x.values[start:end], zeros[:end-start])
		part := float64(lanes.Distance(z.values[2*start:2*end], wide))
		if scalar.IsNaN(part) {
			return T(part) // Hypot would let an infinity hide it.
		}
		distance = scalar.Hypot(distance, part)
	}
	return T(distance)
}
