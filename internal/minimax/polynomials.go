package main

import (
	"math/big"

	"github.com/lanes/lanes/internal/exact"
)

type function = func(x *big.Float) *big.Float

// A polynomial describes the P in f(x) ≈ head(x) + x^power * P(x), or in
// f(x) ≈ head(x) + x^power * P(x²) if it is even.
type polynomial struct {
	Name, Formula string
	f             function
	head          []float64 // coefficients, lowest first
	power         int
	even          bool
	lo, hi        float64  // the range of x
	terms         [2]int   // for float32 and float64
	tolerance     function // what errors are relative to, if not f
}

// Ranges reach a little past the ideal ones, because a reduction's quotient is rounded.
var polynomials = []polynomial{
	{
		Name: "expPoly", Formula: "e^x = 1 + x + x²P(x)",
		f: exact.Exp, head: []float64{1, 1}, power: 2, lo: -0.3466, hi: 0.3466, terms: [2]int{5, 10},
	},
	{
		Name: "exp2Poly", Formula: "2^x = 1 + xP(x)",
		f: exact.Exp2, head: []float64{1}, power: 1, lo: -0.5, hi: 0.5, terms: [2]int{6, 11},
	},
	{
		Name: "exp2RestPoly", Formula: "2^x = 1 + 0.6875x + xP(x)",
		f: exact.Exp2, head: []float64{1, 0.6875}, power: 1, lo: -0.5001, hi: 0.5001, terms: [2]int{6, 11},
	},
	{
		Name: "exp10RestPoly", Formula: "10^x = 1 + 2.3125x + xP(x)",
		f: exact.Exp10, head: []float64{1, 2.3125}, power: 1, lo: -0.1506, hi: 0.1506, terms: [2]int{6, 11},
	},
	{
		Name: "expm1Poly", Formula: "e^x - 1 = x + x²/2 + x³P(x)",
		f: exact.Expm1, head: []float64{0, 1, 0.5}, power: 3, lo: -0.3466, hi: 0.3466, terms: [2]int{5, 10},
	},
	{
		Name: "sinhPoly", Formula: "sinh x = x + x³P(x²)",
		f: exact.Sinh, head: []float64{0, 1}, power: 3, even: true, hi: 0.3466, terms: [2]int{2, 5},
	},
	{
		Name: "coshPoly", Formula: "cosh x = 1 + x²P(x²)",
		f: exact.Cosh, head: []float64{1}, power: 2, even: true, hi: 0.3466, terms: [2]int{3, 5},
	},
	{
		Name: "cothPoly", Formula: "x coth x = 1 + x²P(x²)",
		f: xCothX, head: []float64{1}, power: 2, even: true, hi: 0.55, terms: [2]int{3, 7},
	},
	{
		Name: "logPoly", Formula: "2 atanh x = 2x + x³P(x²)",
		f: atanhTimes(2), head: []float64{0, 2}, power: 3, even: true, hi: 0.1716, terms: [2]int{3, 7},
	},
	{
		Name: "log1pPoly", Formula: "2 atanh x = 2x + x³P(x²)",
		f: atanhTimes(2), head: []float64{0, 2}, power: 3, even: true, hi: 0.2, terms: [2]int{3, 7},
	},
	{
		Name: "powLogPoly", Formula: "3 atanh x = 3x + x³ + x⁵P(x²)",
		f: atanhTimes(3), head: []float64{0, 3, 0, 1}, power: 5, even: true, hi: 0.1716, terms: [2]int{3, 8},
	},
	{
		Name: "sinPoly", Formula: "sin x = x + x³P(x²)",
		f: exact.Sin, head: []float64{0, 1}, power: 3, even: true, hi: 0.79, terms: [2]int{3, 6},
	},
	{
		Name: "cosPoly", Formula: "cos x = 1 + x²P(x²)",
		f: exact.Cos, head: []float64{1}, power: 2, even: true, hi: 0.79, terms: [2]int{4, 7},
	},
	{
		Name: "tanPoly", Formula: "tan x = x + x³P(x²)",
		f: exact.Tan, head: []float64{0, 1}, power: 3, even: true, hi: 0.7854, terms: [2]int{7, 15},
	},
	{
		Name: "asinPoly", Formula: "asin x = x + x³P(x²)",
		f: exact.Asin, head: []float64{0, 1}, power: 3, even: true, hi: 0.5, terms: [2]int{5, 12},
	},
	{
		Name: "atanPoly", Formula: "atan x = x + x³P(x²)",
		f: exact.Atan, head: []float64{0, 1}, power: 3, even: true, hi: 1, terms: [2]int{9, 20},
	},
	{
		Name: "cbrtPoly", Formula: "∛x = P(x)",
		f: exact.Cbrt, lo: 0.7071, hi: 1.4143, terms: [2]int{3, 7},
	},
	{
		Name: "erfPoly", Formula: "erf x = x + xP(x²)",
		f: exact.Erf, head: []float64{0, 1}, power: 1, even: true, hi: 1, terms: [2]int{7, 12},
	},
	{
		Name: "erfTailPoly", Formula: "erf(1+x) = 1 - P(x)⁴",
		f: erfTail, hi: 5, terms: [2]int{9, 21}, tolerance: erfTailTolerance,
	},
	{
		Name: "erfcPoly", Formula: "e^(a²) (1 + 1.75a) erfc a = 1 + tP(x), where t = x + 1/2 = a/(a+3)",
		f: erfcRest, lo: -0.5, hi: 0.402, terms: [2]int{11, 23}, tolerance: func(x *big.Float) *big.Float { return exact.Div(exact.New(1), erfcT(x)) },
	},
	{
		Name: "atanhPoly", Formula: "atanh x = x + x³P(x²)",
		f: atanhTimes(1), head: []float64{0, 1}, power: 3, even: true, hi: 0.5, terms: [2]int{6, 13},
	},
	{
		Name: "sinPiPoly", Formula: "sin πx = 3x + xP(x²)",
		f: exact.SinPi, head: []float64{0, 3}, power: 1, even: true, hi: 0.25, terms: [2]int{4, 7},
	},
	{
		Name: "cosPiPoly", Formula: "cos πx = 1 + x²P(x²)",
		f: exact.CosPi, head: []float64{1}, power: 2, even: true, hi: 0.25, terms: [2]int{4, 7},
	},
}

func xCothX(x *big.Float) *big.Float { return exact.Div(x, exact.Tanh(x)) }

func atanhTimes(factor float64) function {
	return func(x *big.Float) *big.Float { return exact.Mul(exact.New(factor), exact.Atanh(x)) }
}

func erfTail(x *big.Float) *big.Float {
	one := exact.New(1)
	return exact.Sqrt(exact.Sqrt(exact.Sub(one, exact.Erf(exact.Add(one, x)))))
}

// erfTailTolerance is the change in P that would change P⁴ by 1, at its present slope.
// Where P is tiny the slope is overstated, so that 1 - P⁴ ends at exactly 1.
func erfTailTolerance(x *big.Float) *big.Float {
	p := exact.Add(erfTail(x), exact.New(0x1p-14))
	return exact.Div(exact.New(0.25), exact.Mul(p, exact.Mul(p, p)))
}

func erfcT(x *big.Float) *big.Float { return exact.Add(x, exact.New(0.5)) }

func erfcRest(x *big.Float) *big.Float {
	one, t := exact.New(1), erfcT(x)
	a := exact.Div(exact.Mul(exact.New(3), t), exact.Sub(one, t))
	scaled := exact.Mul(exact.Exp(exact.Mul(a, a)), exact.Erfc(a))
	return exact.Div(exact.Sub(exact.Mul(scaled, exact.Add(one, exact.Mul(exact.New(1.75), a))), one), t)
}

// samples returns what P should be across its range.
func (p polynomial) samples() []sample {
	var head []*big.Float
	for _, c := range p.head {
		head = append(head, exact.New(c))
	}
	var samples []sample
	for _, x := range chebyshevGrid(p.lo, p.hi, 400) {
		y, factor := p.f(x), exact.New(1)
		for range p.power {
			factor = exact.Mul(factor, x)
		}
		tolerance := y
		if p.tolerance != nil {
			tolerance = p.tolerance(x)
		}
		s := sample{x, exact.Div(exact.Sub(y, exact.Horner(head, x)), factor), exact.Abs(exact.Div(factor, tolerance))}
		if p.even {
			s.x = exact.Mul(x, x)
		}
		samples = append(samples, s)
	}
	return samples
}
