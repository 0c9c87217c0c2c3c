package scalar

import "math"

// Sinh returns the hyperbolic sine of x, within 2 ULP.
func Sinh[T Float](x T) T {
	// With a = r + n ln 2, sinh a = sinh(n ln 2) cosh r + cosh(n ln 2) sinh r.
	a := Abs(x)
	base := biasedRounder[T]() - 1
	z, r := reduceLn2(a, base)
	up, down := powerOfTwo(z), powerOfTwo(base-(z-base))
	sinh, cosh := up-down, up+down
	w := T(r * r)
	rest := MulAdd(T(cosh*r), sinhPoly(w), T(sinh*coshPoly(w)))
	y := sinh + MulAdd(cosh, r, T(w*rest))
	if a > byPrecision[T](86, 707) { // down is not normal
		y = scaleFar(expReduced(r), z-biasedRounder[T]())
	}
	return flipSign(y, x)
}

// Cosh returns the hyperbolic cosine of x, within 2 ULP.
func Cosh[T Float](x T) T {
	z, r := reduceLn2(Abs(x), rounder[T]()-1)
	half := scale(expReduced(r), z)
	return half + 0.25/half
}

// Tanh returns the hyperbolic tangent of x, within 2 ULP.
func Tanh[T Float](x T) T {
	// Let a = r + (n/2) ln 2, with n = 0 if a is small, and 1 + c = r coth r.
	// Then tanh a is a(1 - c/(1+c)) if a is small, and otherwise 1 - 2/(e^2a + 1),
	// where e^2a = 2^n (1+c+r)/(1+c-r). Both come to the same one division.
	a := atMost(Abs(x), 20)
	base := biasedRounder[T]()
	small := a < 0.55
	z := base
	if !small {
		z = MulAdd(a, 2*math.Log2E, base)
	}
	r := MulAdd(z-base, -math.Ln2/2, a)
	w := T(r * r)
	p := cothPoly(w)
	head := Copysign(1, x)
	if small {
		head, r = x, 1
	}
	// The denominator is built on the numerator, whose rounding error then nearly cancels.
	s, numerator := powerOfTwo(z), MulAdd(-w, p, r-1)
	return MulAdd(numerator/MulAdd(MulAdd(s, -0.5, -0.5), numerator, T(s*r)), head, head)
}

// Erf returns the error function of x, within 2 ULP.
func Erf[T Float](x T) T {
	a := Abs(x)
	var y T
	if a < 1 {
		y = MulAdd(a, erfPoly(T(a*a)), a)
	} else {
		p := erfTailPoly(atMost(a, byPrecision[T](4, 6)) - 1)
		square := T(p * p)
		y = MulAdd(-square, square, 1)
	}
	return flipSign(y, x)
}

// Erfc returns 1 - Erf(x), within 2 ULP even where that is tiny.
func Erfc[T Float](x T) T {
	// erfc a = e^(-a²) (1+p) / d, where d = 1 + 1.75a leaves a p that is small for every a.
	a := atMost(Abs(x), byPrecision[T](10.5, 27.5))
	t := a / (a + 3)
	p := T(t * erfcPoly(t-0.5))
	d, dLo := productSum(1.75, a, 1)
	q := 1 / d

	// The errors of q and of a² join the exponent, which is r + n ln 2. The power of two is lifted to stay normal.
	const lift = 100
	hi, lo := ln2Parts[T]()
	square, squareLo := exactProduct(a, a)
	base := biasedRounder[T]() + lift
	z := MulAdd(square, -math.Log2E, base)
	n := z - base
	r := MulAdd(n, -hi, -square) + MulAdd(n, -lo, MulAdd(-q, dLo, MulAdd(-q, d, 1))-squareLo)
	e := MulAdd(T(r*r), expPoly(r), r)

	y := T(T(MulAdd(q, MulAdd(p, 1+e, e), q)*powerOfTwo(z)) * (1.0 / (1 << lift)))
	if x < 0 {
		y = 2 - y
	}
	return y
}
