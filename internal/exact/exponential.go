package exact

import (
	"math"
	"math/big"
)

var (
	ln2, ln10 = result().Set(Ln2), result().Set(Ln10)

	// expm1Series is (e^x - 1) / x.
	expm1Series = newSeries(40, func(i float64) (num, den float64) { return 1, i + 1 })
	// erfSeries is erf(x) * e^(x²) * √π / 2x, in x². No terms cancel.
	erfSeries = newSeries(400, func(i float64) (num, den float64) { return 2, 2*i + 1 })
	erfScale  = Sqrt(Scale(TwoOverPi, 1))
)

// Exp returns e^x. It clamps x to ±2000, which is far beyond the range of a float64.
func Exp(x *big.Float) *big.Float {
	const limit = 2000
	f := Float64(x)
	if math.Abs(f) > limit {
		return Exp(New(math.Copysign(limit, f)))
	}
	n := math.Round(f / math.Ln2)
	r := Sub(x, Mul(New(n), ln2))
	return Scale(Add(one, Mul(r, expm1Series.at(r))), int(n))
}

// Expm1 returns e^x - 1.
func Expm1(x *big.Float) *big.Float {
	if math.Abs(Float64(x)) < 0.5 {
		return Mul(x, expm1Series.at(x))
	}
	return Sub(Exp(x), one)
}

// Exp2 returns 2^x.
func Exp2(x *big.Float) *big.Float { return Exp(Mul(x, ln2)) }

// Exp10 returns 10^x.
func Exp10(x *big.Float) *big.Float { return Exp(Mul(x, ln10)) }

// Log1p returns Log(1 + x).
func Log1p(x *big.Float) *big.Float {
	if math.Abs(Float64(x)) > 0.5 {
		return Log(Add(one, x))
	}
	// One step of Halley's method triples the 50 bits of the guess.
	y := New(math.Log1p(Float64(x)))
	e := Expm1(y)
	return Add(y, Scale(Div(Sub(x, e), Add(two, Add(x, e))), 1))
}

// Log returns the natural logarithm of x.
func Log(x *big.Float) *big.Float {
	if x.Sign() == 0 {
		return New(math.Inf(-1))
	}
	m := result()
	k := x.MantExp(m)
	if Float64(m) < 0.7 {
		m, k = Scale(m, 1), k-1
	}
	return Add(Mul(New(float64(k)), ln2), Log1p(Sub(m, one)))
}

// Log2 returns the binary logarithm of x.
func Log2(x *big.Float) *big.Float { return Div(Log(x), ln2) }

// Log10 returns the decimal logarithm of x.
func Log10(x *big.Float) *big.Float { return Div(Log(x), ln10) }

// Pow returns x^y. If x is negative, y must be an integer.
func Pow(x, y *big.Float) *big.Float {
	p := Exp(Mul(y, Log(Abs(x))))
	if x.Sign() < 0 && !Scale(y, -1).IsInt() {
		return Neg(p)
	}
	return p
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x *big.Float) *big.Float {
	e := Expm1(Abs(x))
	return withSign(Scale(Add(e, Div(e, Add(e, one))), -1), x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x *big.Float) *big.Float {
	e := Exp(x)
	return Scale(Add(e, Div(one, e)), -1)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x *big.Float) *big.Float {
	e := Expm1(Scale(x, 1))
	return Div(e, Add(e, two))
}

// Sigmoid returns 1 / (1 + e^-x).
func Sigmoid(x *big.Float) *big.Float { return Div(one, Add(one, Exp(Neg(x)))) }

// Erf returns the error function of x.
func Erf(x *big.Float) *big.Float {
	if math.Abs(Float64(x)) > 9.5 { // 1 - erf(9.5) < 2^-134
		return withSign(one, x)
	}
	w := Mul(x, x)
	return Mul(Mul(erfScale, x), Mul(Exp(Neg(w)), erfSeries.at(w)))
}

// Erfc returns 1 - Erf(x), to about 100 bits.
func Erfc(x *big.Float) *big.Float {
	if Float64(x) < 4 {
		return Sub(one, Erf(x))
	}
	// Laplace's continued fraction has converged long before this depth.
	denominator := x
	for i := 100.0; i > 0; i-- {
		denominator = Add(x, Div(New(i/2), denominator))
	}
	return Div(Mul(Scale(erfScale, -1), Exp(Neg(Mul(x, x)))), denominator)
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x *big.Float) *big.Float {
	square := Mul(x, x)
	return withSign(Log1p(Add(Abs(x), Div(square, Add(one, Sqrt(Add(square, one)))))), x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x *big.Float) *big.Float { return Asinh(Sqrt(Mul(Sub(x, one), Add(x, one)))) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x *big.Float) *big.Float { return Scale(Sub(Log1p(x), Log1p(Neg(x))), -1) }

// withSign returns y, negated if x is negative.
func withSign(y, x *big.Float) *big.Float { return Mul(y, New(float64(x.Sign()))) }
