// Package accuracy measures the errors of the math functions, in units in the
// last place (ULP) of the exact result. Their tests and the sweep command share it.
package accuracy

import (
	"math"
	"math/big"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/exact"
	"github.com/lanes/lanes/scalar"
)

// A Function is a math function with what is needed to judge it.
// One of a single argument ignores y.
type Function[T scalar.Float] struct {
	Name   string
	Binary bool
	Scalar func(x, y T) T
	Slice  func(dst, x, y []T)

	exact func(x, y *big.Float) *big.Float
	// special gives C99's result where an argument is zero or not finite, and NaN outside the domain.
	special func(x, y float64) float64
}

// Functions returns every math function but SinCos, which gives the results of Sin and Cos.
func Functions[T scalar.Float]() []Function[T] {
	return []Function[T]{
		unary("Exp", scalar.Exp[T], lanes.Exp[T], exact.Exp, math.Exp),
		unary("Exp2", scalar.Exp2[T], lanes.Exp2[T], exact.Exp2, math.Exp2),
		unary("Exp10", scalar.Exp10[T], lanes.Exp10[T], exact.Exp10, func(x float64) float64 { return math.Pow(10, x) }),
		unary("Expm1", scalar.Expm1[T], lanes.Expm1[T], exact.Expm1, math.Expm1),
		unary("Log", scalar.Log[T], lanes.Log[T], exact.Log, math.Log),
		unary("Log2", scalar.Log2[T], lanes.Log2[T], exact.Log2, math.Log2),
		unary("Log10", scalar.Log10[T], lanes.Log10[T], exact.Log10, math.Log10),
		unary("Log1p", scalar.Log1p[T], lanes.Log1p[T], exact.Log1p, math.Log1p),
		unary("Sin", scalar.Sin[T], lanes.Sin[T], exact.Sin, math.Sin),
		unary("Cos", scalar.Cos[T], lanes.Cos[T], exact.Cos, math.Cos),
		unary("Tan", scalar.Tan[T], lanes.Tan[T], exact.Tan, math.Tan),
		unary("Asin", scalar.Asin[T], lanes.Asin[T], exact.Asin, math.Asin),
		unary("Acos", scalar.Acos[T], lanes.Acos[T], exact.Acos, math.Acos),
		unary("Atan", scalar.Atan[T], lanes.Atan[T], exact.Atan, math.Atan),
		unary("Sinh", scalar.Sinh[T], lanes.Sinh[T], exact.Sinh, math.Sinh),
		unary("Cosh", scalar.Cosh[T], lanes.Cosh[T], exact.Cosh, math.Cosh),
		unary("Tanh", scalar.Tanh[T], lanes.Tanh[T], exact.Tanh, math.Tanh),
		unary("Cbrt", scalar.Cbrt[T], lanes.Cbrt[T], exact.Cbrt, math.Cbrt),
		unary("Erf", scalar.Erf[T], lanes.Erf[T], exact.Erf, math.Erf),
		unary("Rsqrt", scalar.Rsqrt[T], lanes.Rsqrt[T], exact.Rsqrt, func(x float64) float64 { return 1 / math.Sqrt(x) }),
		unary("Sigmoid", scalar.Sigmoid[T], lanes.Sigmoid[T], exact.Sigmoid, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }),
		{"Atan2", true, scalar.Atan2[T], lanes.Atan2[T], exact.Atan2, math.Atan2},
		{"Pow", true, scalar.Pow[T], lanes.Pow[T], exact.Pow, math.Pow},
		{"Hypot", true, scalar.Hypot[T], lanes.Hypot[T], exact.Hypot, math.Hypot},
		unary("Asinh", scalar.Asinh[T], lanes.Asinh[T], exact.Asinh, math.Asinh),
		unary("Acosh", scalar.Acosh[T], lanes.Acosh[T], exact.Acosh, math.Acosh),
		unary("Atanh", scalar.Atanh[T], lanes.Atanh[T], exact.Atanh, math.Atanh),
		unary("Erfc", scalar.Erfc[T], lanes.Erfc[T], exact.Erfc, math.Erfc),
		unary("SinPi", scalar.SinPi[T], lanes.SinPi[T], exact.SinPi, math.Sin),
		unary("CosPi", scalar.CosPi[T], lanes.CosPi[T], exact.CosPi, math.Cos),
	}
}

func unary[T scalar.Float](
	name string, lane func(T) T, slice func(dst, x []T), exact func(*big.Float) *big.Float, special func(float64) float64,
) Function[T] {
	return Function[T]{
		Name:    name,
		Scalar:  func(x, _ T) T { return lane(x) },
		Slice:   func(dst, x, _ []T) { slice(dst, x) },
		exact:   func(x, _ *big.Float) *big.Float { return exact(x) },
		special: func(x, _ float64) float64 { return special(x) },
	}
}
