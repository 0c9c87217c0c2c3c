package cplx

import (
	"math"

	"github.com/lanes/lanes/scalar"
)

func abs[T float](z number[T]) number[T] { return number[T]{scalar.Hypot(z.re, z.im), 0} }

// moderate returns the magnitudes of the parts of z, the greater first, scaled
// so that it can be squared. Their modulus times root² is that of z, and
// logScale is the logarithm of root².
func moderate[T float](z number[T]) (large, small, root, logScale T) {
	large, small = scalar.Abs(z.re), scalar.Abs(z.im)
	if small > large {
		large, small = small, large
	}
	scale, root, logScale := T(1), T(1), T(0)
	if large > byPrecision[T](0x1p50, 0x1p400) {
		scale, root = byPrecision[T](0x1p-100, 0x1p-700), byPrecision[T](0x1p50, 0x1p350)
		logScale = byPrecision[T](100*math.Ln2, 700*math.Ln2)
	}
	if large < byPrecision[T](0x1p-50, 0x1p-400) {
		scale, root = byPrecision[T](0x1p100, 0x1p700), byPrecision[T](0x1p-50, 0x1p-350)
		logScale = byPrecision[T](-100*math.Ln2, -700*math.Ln2)
	}
	return T(large * scale), T(small * scale), root, logScale
}

// sqrt finds the greater part of the root first, by a sum in which nothing cancels.
func sqrt[T float](z number[T]) number[T] {
	large, small, root, _ := moderate(z)
	x := small
	if scalar.Abs(z.re) >= scalar.Abs(z.im) {
		x = large
	}
	modulus := scalar.Sqrt(scalar.MulAdd(large, large, T(small*small)))
	greater := T(scalar.Sqrt(T((x+modulus)*0.5)) * root)
	if scalar.IsInf(z.re) {
		greater = infinity[T]()
	}
	lesser := scalar.Abs(z.im) / (greater + greater)
	if greater == 0 {
		lesser = 0
	}
	if scalar.IsInf(z.im) {
		greater, lesser = infinity[T](), infinity[T]()
	}
	if z.re < 0 {
		return number[T]{lesser, scalar.Copysign(greater, z.im)}
	}
	return number[T]{greater, scalar.Copysign(lesser, z.im)}
}

func exp[T float](z number[T]) number[T] {
	sin, cos := scalar.SinCos(z.im)
	w, x := number[T]{cos, sin}, z.re
	// e^x may overflow where its product with a sine does not, so take it in steps.
	step, expStep := byPrecision[T](80, 700), byPrecision[T](5.54062238439351e34, 1.0142320547350045e304)
	if x > step {
		w, x = w.times(expStep), x-step
	}
	if x > step {
		w, x = w.times(expStep), x-step
	}
	w = w.times(scalar.Exp(x))
	if scalar.IsInf(z.re) && !scalar.IsFinite(z.im) {
		w.re = z.re
		if z.re < 0 {
			w = number[T]{0, scalar.Copysign(0, z.im)}
		}
	}
	if z.im == 0 {
		w.im = z.im
	}
	return w
}

func log[T float](z number[T]) number[T] {
	large, small, _, logScale := moderate(z)
	p, pErr := twoProduct(large, large)
	q, qErr := twoProduct(small, small)
	squares, sumErr := twoSum(p, q)
	var correction T
	if squares > 0.5 && squares < 2 {
		// Near the unit circle, the result may lie wholly in the rounding errors.
		errs, errsErr := twoSum(pErr, qErr)
		excess := squares - 1 + sumErr + errs + errsErr
		squares = 1 + excess
		correction = (excess - (squares - 1)) / squares
	}
	re := scalar.MulAdd(scalar.Log(squares)+correction, 0.5, logScale)
	if z.isInf() {
		re = infinity[T]()
	}
	return number[T]{re, scalar.Atan2(z.im, z.re)}
}
