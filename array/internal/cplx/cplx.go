// Package cplx holds the complex kernels of package array. They work on slices
// of floats in which real and imaginary parts alternate.
//
// The slices of a call have one length, unless the function says otherwise, and
// dst is the same as each source or apart from it. Infinities, NaN and signed
// zeros follow Annex G of C99.
package cplx

import (
	"github.com/lanes/lanes/array/internal/products"
	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/support"
)

// A Function is a function of one complex number.
type Function uint8

// The functions.
const (
	Conj Function = iota
	Abs           // with an imaginary part of 0
	Sqrt
	Exp
	Log
)

// Apply stores f of each element of a in dst.
func Apply[T float](f Function, dst, a []T) {
	if isSingle[T]() {
		applyFloat32(f, singles(dst), singles(a))
	} else {
		applyFloat64(f, doubles(dst), doubles(a))
	}
}

// Mul stores the products of a and b in dst.
func Mul[T float](dst, a, b []T) {
	if len(dst) == 0 {
		return
	}
	done, inPlace := 0, &dst[0] == &a[0] || &dst[0] == &b[0]
	switch {
	case backend.Active() == backend.Generic: // The fast path is no faster in plain Go.
	case isSingle[T]():
		done = products.Float32(singles(dst), singles(a), singles(b), inPlace)
	default:
		done = products.Float64(doubles(dst), doubles(a), doubles(b), inPlace)
	}
	switch {
	case done == len(dst):
	case isSingle[T]():
		mulFloat32(singles(dst[done:]), singles(a[done:]), singles(b[done:]))
	default:
		mulFloat64(doubles(dst[done:]), doubles(a[done:]), doubles(b[done:]))
	}
}

// Div stores the quotients of a and b in dst.
func Div[T float](dst, a, b []T) {
	if isSingle[T]() {
		divFloat32(singles(dst), singles(a), singles(b))
	} else {
		divFloat64(doubles(dst), doubles(a), doubles(b))
	}
}

// Sum returns the sum of a, taken in float64.
func Sum[T float](a []T) complex128 {
	if isSingle[T]() {
		return complex(sumFloat32(singles(a)))
	}
	return complex(sumFloat64(doubles(a)))
}

// Dot returns the sum of the products of the conjugate of a with b, taken in float64.
func Dot[T float](a, b []T) complex128 {
	if len(a) == 0 {
		return 0
	}
	var z number[float64]
	var done int
	if isSingle[T]() {
		z.re, z.im, done = products.DotFloat32(singles(a), singles(b))
	} else {
		z.re, z.im, done = products.DotFloat64(doubles(a), doubles(b))
	}
	if !z.isFinite() { // The kernels leave out the rare branch of mul.
		z, done = number[float64]{}.times(-1), 0
	}
	for i := done / 2; i < len(a)/2; i++ {
		term := mul(conj(at(a, i).double()), at(b, i).double())
		z.re, z.im = z.re+term.re, z.im+term.im
	}
	return complex(z.re, z.im)
}

// DotReal is [Dot] for a real x, which has half as many floats as b.
func DotReal[T float](x, b []T) complex128 {
	if isSingle[T]() {
		return complex(dotRealFloat32(singles(x), singles(b)))
	}
	return complex(dotRealFloat64(doubles(x), doubles(b)))
}

func singles[T float](s []T) []float32 { return support.View[float32](s) }
func doubles[T float](s []T) []float64 { return support.View[float64](s) }
