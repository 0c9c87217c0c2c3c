package cplx

import "github.com/lanes/lanes/scalar"

// Each operation has a short main path, and one test that sends unusual numbers
// to a branch that vector code skips when no lane takes it.

func conj[T float](z number[T]) number[T] { return number[T]{z.re, -z.im} }

// product is the schoolbook formula. It does not fuse, so z*w is w*z and z*conj(z) is real.
func product[T float](z, w number[T]) number[T] {
	return number[T]{T(z.re*w.re) - T(z.im*w.im), T(z.re*w.im) + T(z.im*w.re)}
}

func mul[T float](z, w number[T]) number[T] {
	p := product(z, w)
	if !scalar.IsFinite(p.re + p.im) {
		p = repairProduct(p, z, w)
	}
	return p
}

// repairProduct returns z*w, given their product p, in which a term may have overflowed.
func repairProduct[T float](p, z, w number[T]) number[T] {
	down, up := byPrecision[T](0x1p-65, 0x1p-513), byPrecision[T](0x1p65, 0x1p513)
	switch {
	case z.isFinite() && w.isFinite():
		// Scaling may flush a small part to 0, so a finite part of p is better.
		scaled := product(z.times(down), w.times(down)).times(up).times(up)
		if !scalar.IsFinite(p.re) {
			p.re = scaled.re
		}
		if !scalar.IsFinite(p.im) {
			p.im = scaled.im
		}
	case !p.isInf() && (z.isInf() || w.isInf()):
		p = product(asFactor(z), asFactor(w)).times(infinity[T]())
	}
	return p
}

// asFactor returns a finite number that points as z does, for a product that is infinite.
func asFactor[T float](z number[T]) number[T] {
	if z.isInf() {
		return z.direction()
	}
	if scalar.IsNaN(z.re) {
		z.re = 0
	}
	if scalar.IsNaN(z.im) {
		z.im = 0
	}
	return z
}

// divSingle works in float64, where the products are exact and in range.
func divSingle(z32, w32 number[float32]) number[float32] {
	z, w := z32.double(), w32.double()
	squares := float64(w.re*w.re) + float64(w.im*w.im)
	q := product(z, conj(w)).times(1 / squares)
	if !scalar.IsFinite(q.re + q.im) {
		q = divSpecial(z, w)
	}
	return number[float32]{float32(q.re), float32(q.im)}
}

func divDouble(z, w number[float64]) number[float64] {
	squares := scalar.MulAdd(w.re, w.re, float64(w.im*w.im))
	re, im := sumOfProducts(z.re, w.re, z.im, w.im), sumOfProducts(z.im, w.re, -z.re, w.im)
	q := number[float64]{re / squares, im / squares}
	// Below tiny, the error term of a product may have underflowed.
	const tiny = 0x1p-900
	if squares < tiny || scalar.Abs(re) < tiny || scalar.Abs(im) < tiny || !scalar.IsFinite(re+im+squares) {
		q = divUnbounded(z, w)
		if !z.isFinite() || !w.isFinite() || w.re == 0 && w.im == 0 {
			q = divSpecial(z, w)
		}
	}
	return q
}

// divUnbounded returns z/w, for finite numbers of any magnitude and a w that is not 0.
func divUnbounded(z, w number[float64]) number[float64] {
	a, b, c, d := unbound(z.re), unbound(z.im), unbound(w.re), unbound(w.im)
	squares := unboundedProducts(c, c, d, d)
	return number[float64]{unboundedProducts(a, c, b, d).over(squares), unboundedProducts(b, c, a.neg(), d).over(squares)}
}

// divSpecial returns z/w, where w is 0 or some part is not finite.
func divSpecial(z, w number[float64]) number[float64] {
	inf := infinity[float64]()
	switch {
	case w.re == 0 && w.im == 0:
		return z.times(scalar.Copysign(inf, w.re))
	case z.isInf() && w.isFinite():
		return product(z.direction(), conj(w)).times(inf)
	case z.isFinite() && w.isInf():
		q := product(z, conj(w.direction()))
		return number[float64]{scalar.Copysign(0, q.re), scalar.Copysign(0, q.im)}
	}
	return number[float64]{}.times(inf) // NaN
}
