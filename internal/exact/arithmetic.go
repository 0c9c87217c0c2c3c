// Package exact evaluates the elementary functions on math/big, to about 120
// correct bits. It is what the math functions are fitted to and measured against.
//
// Functions return new values and leave their arguments alone. Arguments must
// be finite and inside the function's domain.
package exact

import (
	"math"
	"math/big"
)

// Precision is the number of bits to which results are rounded.
const Precision = 128

var one, two, half = New(1), New(2), New(0.5)

func result() *big.Float { return new(big.Float).SetPrec(Precision) }

// New returns x, which must not be NaN.
func New(x float64) *big.Float { return result().SetFloat64(x) }

// Float64 returns the float64 nearest to x.
func Float64(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

// Add returns x + y.
func Add(x, y *big.Float) *big.Float { return result().Add(x, y) }

// Sub returns x - y.
func Sub(x, y *big.Float) *big.Float { return result().Sub(x, y) }

// Mul returns x * y.
func Mul(x, y *big.Float) *big.Float { return result().Mul(x, y) }

// Div returns x / y.
func Div(x, y *big.Float) *big.Float { return result().Quo(x, y) }

// Neg returns -x.
func Neg(x *big.Float) *big.Float { return result().Neg(x) }

// Abs returns |x|.
func Abs(x *big.Float) *big.Float { return result().Abs(x) }

// Scale returns x * 2^n.
func Scale(x *big.Float, n int) *big.Float { return new(big.Float).SetMantExp(x, n) }

// Sqrt returns the square root of x.
func Sqrt(x *big.Float) *big.Float { return result().Sqrt(x) }

// Rsqrt returns 1 / Sqrt(x).
func Rsqrt(x *big.Float) *big.Float { return Div(one, Sqrt(x)) }

// Hypot returns Sqrt(x² + y²).
func Hypot(x, y *big.Float) *big.Float { return Sqrt(Add(Mul(x, x), Mul(y, y))) }

// Cbrt returns the cube root of x, which is not zero and fits a float64.
func Cbrt(x *big.Float) *big.Float {
	// One step of Halley's method triples the 50 bits of the guess.
	y := New(math.Cbrt(Float64(x)))
	cube := Mul(y, Mul(y, y))
	return Add(y, Mul(y, Div(Sub(x, cube), Add(Scale(cube, 1), x))))
}

// A series holds the coefficients of a power series, lowest first.
type series []*big.Float

// newSeries returns n coefficients: 1, and then each the one before it times ratio(i).
func newSeries(n int, ratio func(i float64) (num, den float64)) series {
	s := series{one}
	for i := 1; i < n; i++ {
		num, den := ratio(float64(i))
		s = append(s, Div(Mul(s[i-1], New(num)), New(den)))
	}
	return s
}

// at sums the series, up to the first term that is too small to matter.
func (s series) at(x *big.Float) *big.Float {
	logX := math.Log2(math.Abs(Float64(x)))
	n := 1
	for float64(s[n].MantExp(nil))+float64(n)*logX > -Precision {
		n++
	}
	return Horner(s[:n], x)
}

// Horner returns c[0] + c[1]*x + c[2]*x² + ...
func Horner(c []*big.Float, x *big.Float) *big.Float {
	sum, product := result(), result()
	for i := len(c) - 1; i >= 0; i-- {
		sum.Add(product.Mul(sum, x), c[i])
	}
	return sum
}
