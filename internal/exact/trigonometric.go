package exact

import (
	"math"
	"math/big"
)

var (
	halfPi = result().Set(HalfPi)

	// sinSeries is sin(x) / x and cosSeries is cos(x), both in x².
	sinSeries = newSeries(24, func(i float64) (num, den float64) { return -1, 2 * i * (2*i + 1) })
	cosSeries = newSeries(24, func(i float64) (num, den float64) { return -1, 2 * i * (2*i - 1) })
)

// reduce returns r and n mod 4, where x = r + n*π/2 and |r| <= π/4.
func reduce(x *big.Float) (r *big.Float, quadrant uint) {
	// No float64 is within 2^-64 of a multiple of π/2.
	bits := uint(max(x.MantExp(nil), 0) + 64 + Precision)
	turns := new(big.Float).SetPrec(bits).Set(TwoOverPi)
	turns.Mul(turns, x)
	n, _ := new(big.Float).Add(turns, withSign(half, x)).Int(nil)
	return Mul(Sub(turns, new(big.Float).SetInt(n)), halfPi), 2*n.Bit(1) + n.Bit(0)
}

// sinInQuadrant returns sin(r + quadrant*π/2).
func sinInQuadrant(r *big.Float, quadrant uint) *big.Float {
	switch {
	case quadrant&2 != 0:
		return Neg(sinInQuadrant(r, quadrant&1))
	case quadrant&1 != 0:
		return cosSeries.at(Mul(r, r))
	}
	return Mul(r, sinSeries.at(Mul(r, r)))
}

// Sin returns the sine of x.
func Sin(x *big.Float) *big.Float { return sinInQuadrant(reduce(x)) }

// Cos returns the cosine of x.
func Cos(x *big.Float) *big.Float {
	r, quadrant := reduce(x)
	return sinInQuadrant(r, quadrant+1)
}

// SinPi returns the sine of πx. A zero has the sign of x, as IEEE 754 says.
func SinPi(x *big.Float) *big.Float { return withSign(sinOfHalves(x, 0), x) }

// CosPi returns the cosine of πx. A zero is positive.
func CosPi(x *big.Float) *big.Float { return sinOfHalves(x, 1) }

// sinOfHalves returns sin(π|x| + quadrant*π/2), or +0.
func sinOfHalves(x *big.Float, quadrant uint) *big.Float {
	halves := Scale(Abs(x), 1)
	n, _ := Add(halves, half).Int(nil)
	r := Mul(Sub(halves, new(big.Float).SetInt(n)), halfPi)
	if quadrant += 2*n.Bit(1) + n.Bit(0); r.Sign() == 0 {
		return New([]float64{0, 1, 0, -1}[quadrant%4])
	}
	return sinInQuadrant(r, quadrant)
}

// Tan returns the tangent of x.
func Tan(x *big.Float) *big.Float {
	r, quadrant := reduce(x)
	return Div(sinInQuadrant(r, quadrant), sinInQuadrant(r, quadrant+1))
}

// Atan2 returns the angle of the point (x, y), which is not the origin.
func Atan2(y, x *big.Float) *big.Float {
	// Turn the point back by a guess. The angle left is so small that it equals its tangent.
	guess := New(math.Copysign(math.Atan2(Float64(y), Float64(x)), Float64(y)))
	sin, cos := Sin(guess), Cos(guess)
	return Add(guess, Div(Sub(Mul(y, cos), Mul(x, sin)), Add(Mul(x, cos), Mul(y, sin))))
}

// Atan returns the arctangent of x.
func Atan(x *big.Float) *big.Float { return Atan2(x, one) }

// Asin returns the arcsine of x.
func Asin(x *big.Float) *big.Float { return Atan2(x, otherLeg(x)) }

// Acos returns the arccosine of x.
func Acos(x *big.Float) *big.Float { return Atan2(otherLeg(x), x) }

// otherLeg returns Sqrt(1 - x²).
func otherLeg(x *big.Float) *big.Float { return Sqrt(Mul(Sub(one, x), Add(one, x))) }
