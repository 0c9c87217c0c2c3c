package cplx

import (
	"math"

	"github.com/lanes/lanes/scalar"
)

// An unbounded is fraction * 2^exponent: a finite float64 that cannot overflow
// or underflow. The exponent is a float, since AVX2 is poor at 64-bit integers.
type unbounded struct{ fraction, exponent float64 }

const (
	fractionBits = 52
	exponentMask = 0x7ff << fractionBits
	bias         = 1023
	integerBase  = 0x1p52 // Adding it leaves a small integer in the low bits.
)

// unbound returns x with a fraction of 0, or of a magnitude in [1, 2).
func unbound(x float64) unbounded {
	offset := float64(integerBase + bias)
	if scalar.Abs(x) < 0x1p-1022 {
		x, offset = float64(x*0x1p64), offset+64
	}
	bits := math.Float64bits(x)
	u := unbounded{
		math.Float64frombits(bits&^exponentMask | bias<<fractionBits),
		math.Float64frombits(bits&exponentMask>>fractionBits|math.Float64bits(integerBase)) - offset,
	}
	if x == 0 {
		u = unbounded{x, -1e4} // below any product of others
	}
	return u
}

// unboundedProducts returns a*b + c*d, for values that come from [unbound].
func unboundedProducts(a, b, c, d unbounded) unbounded {
	first, second := a.exponent+b.exponent, c.exponent+d.exponent
	top := max(first, second)
	align := func(x, exponent float64) float64 { return float64(x * powerOfTwo(max(exponent-top, -200))) }
	return unbounded{sumOfProducts(align(a.fraction, first), b.fraction, align(c.fraction, second), d.fraction), top}
}

func (u unbounded) neg() unbounded { return unbounded{-u.fraction, u.exponent} }

// over returns u / d, which may overflow or underflow.
func (u unbounded) over(d unbounded) float64 {
	n := scalar.Clamp(u.exponent-d.exponent, -2000, 2000)
	half := scalar.Floor(float64(n * 0.5))
	return float64(float64(u.fraction/d.fraction*powerOfTwo(half)) * powerOfTwo(n-half))
}

// powerOfTwo returns 2^n, which must be normal.
func powerOfTwo(n float64) float64 {
	return math.Float64frombits(math.Float64bits(n+(integerBase+bias)) << fractionBits)
}
