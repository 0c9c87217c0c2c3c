package scalar

import "math"

// Exp returns e^x, within 1 ULP.
func Exp[T Float](x T) T {
	z, r := reduceLn2(x, rounder[T]())
	return scale(expReduced(r), z)
}

// Exp2 returns 2^x, within 1 ULP. It is exact at integers.
func Exp2[T Float](x T) T {
	z := T(x) + rounder[T]()
	r := T(x) - (z - rounder[T]())
	return scale(MulAdd(r, exp2Poly(r), 1), z)
}

// Exp10 returns 10^x, within 1 ULP.
func Exp10[T Float](x T) T {
	hi, lo := log10Of2Parts[T]()
	z := MulAdd(x, math.Ln10/math.Ln2, rounder[T]())
	n := z - rounder[T]()
	r := MulAdd(n, -lo, MulAdd(n, -hi, x))
	head, tail := productSum(r, 2.3125, 1)
	return scale(head+MulAdd(r, exp10RestPoly(r), tail), z)
}

// Expm1 returns e^x - 1, within 1 ULP even when x is near 0.
func Expm1[T Float](x T) T {
	hi, lo := ln2Parts[T]()
	z := MulAdd(x, math.Log2E, biasedRounder[T]())
	n := z - biasedRounder[T]()
	r, rLo := MulAdd(n, -hi, x), T(n*-lo)

	// e^(r+rLo) = 1 + r + rest. Subtracting 1 can cancel two bits, so r stays exact.
	u := MulAdd(T(r*r), expm1Poly(r), T(r*0.5))
	rest := MulAdd(r, u, MulAdd(rLo, MulAdd(r, u, r), rLo))
	s := powerOfTwo(z)
	head, tail := productSum(s, r, s-1)
	y := head + MulAdd(s, rest, tail)
	if !(Abs(x) < byPrecision[T](16, 36)) { // s-1 is not exact
		y = expm1Far(r, rest, n)
	}
	return Copysign(y, x)
}

// expm1Far returns (1 + r + rest) * 2^n - 1, where 2^n is far from 1.
func expm1Far[T Float](r, rest, n T) T {
	// The 1 is taken from the low bits of a large result, and last from a small one.
	var before, after T
	if n < 0 {
		after = 1
	} else if n < 100 {
		before = powerOfTwo(biasedRounder[T]() - n)
	}
	head := 1 + r
	return scaleFar(head+((1-head)+r+(rest-before)), n) - after
}

// Sigmoid returns 1 / (1 + e^-x), within 2 ULP.
func Sigmoid[T Float](x T) T {
	z, r := reduceLn2(-atMost(x, 40), biasedRounder[T]())
	s := powerOfTwo(z)
	y := 1 / MulAdd(T(s*r), MulAdd(r, expPoly(r), 1), s+1)
	if x < byPrecision[T](-16, -36) { // s+1 is not exact
		e := Exp(x)
		y = MulAdd(-e, e, e)
	}
	return y
}

// reduceLn2 returns z = n + base and r, where x = r + n ln 2 and base is a rounder.
func reduceLn2[T Float](x, base T) (z, r T) {
	hi, lo := ln2Parts[T]()
	z = MulAdd(x, math.Log2E, base)
	n := z - base
	return z, MulAdd(n, -lo, MulAdd(n, -hi, x))
}

// expReduced returns e^r, for |r| <= (ln 2)/2.
func expReduced[T Float](r T) T { return MulAdd(r, MulAdd(r, expPoly(r), 1), 1) }

// scale returns p * 2^n, for p in [1/2, 2) and z = n + rounder.
func scale[T Float](p, z T) T {
	y := addExponent(p, z)
	if n := z - rounder[T](); nearRangeLimit(n) {
		y = scaleFar(p, n)
	}
	return y
}

// nearRangeLimit reports whether n is NaN, or p * 2^n might not be normal for p in [1/2, 2).
func nearRangeLimit[T Float](n T) bool { return !(Abs(n) < byPrecision[T](126, 1022)) }

// scaleFar returns p * 2^n, for p in [1/2, 2) and any n. It ignores p when n
// is far out of range, as a reduction then leaves nothing of use.
func scaleFar[T Float](p, n T) T {
	base := biasedRounder[T]()
	half := MulAdd(n, 0.5, base)
	y := T(T(p*powerOfTwo(half)) * powerOfTwo(n-(half-base)+base))
	limit := T(1.5 * maxExponent[T]())
	if n > limit {
		y = infinity[T]()
	}
	if n < -limit {
		y = 0
	}
	return y
}

// atMost is min(x, limit) in one instruction, for a limit that is neither NaN nor zero.
func atMost[T Float](x, limit T) T {
	if x > limit {
		return limit
	}
	return x
}
