// Package arrays holds the cases for package array.
package arrays

import (
	"math"
	"math/cmplx"
	"reflect"

	"github.com/tphakala/simd/c128"
	"github.com/tphakala/simd/c64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/cmplxs"

	"github.com/lanes/lanes/array"
	"github.com/lanes/lanes/bench/internal/trial"
)

// Real returns each operation on real vectors, beside its slice function.
func Real() []trial.Case { return append(realCases[float32](), realCases[float64]()...) }

// Complex returns each operation that has a complex meaning.
func Complex() []trial.Case {
	return append(
		complexCases(array.WrapComplex64, []peer[complex64]{
			{"Add", "tphakala", c64.Add}, {"Sub", "tphakala", c64.Sub}, {"Mul", "tphakala", c64.Mul},
			{"Conj", "tphakala", func(dst, a, _ []complex64) { c64.Conj(dst, a) }},
			{"Abs", "tphakala", func(dst, a, _ []complex64) { c64.Abs(trial.View[float32](dst)[:len(a)], a) }},
			{"DotComplex", "tphakala", func(dst, a, b []complex64) { dst[0] = c64.DotProductConj(b, a) }},
			{"DotComplex", "gonum", func(dst, a, b []complex64) { dst[0] = gonum.Implementation{}.Cdotc(len(a), a, 1, b, 1) }},
			{"Norm", "gonum", func(dst, a, _ []complex64) { dst[0] = complex(gonum.Implementation{}.Scnrm2(len(a), a, 1), 0) }},
		}),
		complexCases(array.WrapComplex128, []peer[complex128]{
			{"Add", "tphakala", c128.Add}, {"Sub", "tphakala", c128.Sub}, {"Mul", "tphakala", c128.Mul},
			{"Conj", "tphakala", func(dst, a, _ []complex128) { c128.Conj(dst, a) }},
			{"Abs", "tphakala", func(dst, a, _ []complex128) { c128.Abs(trial.View[float64](dst)[:len(a)], a) }},
			{"DotComplex", "tphakala", func(dst, a, b []complex128) { dst[0] = c128.DotProductConj(b, a) }},
			{"Add", "gonum", func(dst, a, b []complex128) { cmplxs.AddTo(dst, a, b) }},
			{"Sub", "gonum", func(dst, a, b []complex128) { cmplxs.SubTo(dst, a, b) }},
			{"Mul", "gonum", func(dst, a, b []complex128) { cmplxs.MulTo(dst, a, b) }},
			{"Div", "gonum", func(dst, a, b []complex128) { cmplxs.DivTo(dst, a, b) }},
			{"SumComplex", "gonum", func(dst, a, _ []complex128) { dst[0] = cmplxs.Sum(a) }},
			{"DotComplex", "gonum", func(dst, a, b []complex128) { dst[0] = cmplxs.Dot(a, b) }},
			{"Norm", "gonum", func(dst, a, _ []complex128) { dst[0] = complex(cmplxs.Norm(a, 2), 0) }},
		})...)
}

type complexNumber interface{ complex64 | complex128 }

// A peer's function writes a reduction to dst[0], and Abs as reals to the start of dst.
type peer[C complexNumber] struct {
	op, name string
	f        func(dst, a, b []C)
}

func complexCases[T float32 | float64, C complexNumber](wrap func([]C) *array.Vector[T], peers []peer[C]) []trial.Case {
	var cases []trial.Case
	for _, o := range complexOperations[T, C]() {
		c := trial.Program(o.name, 1000, 0, func(x *trial.Operands) []trial.Entrant {
			domain := trial.Domain{Lo: -2, Hi: 4}
			a, b := trial.View[C](trial.Input[T](x, "a", 2*x.N, domain)), trial.View[C](trial.Input[T](x, "b", 2*x.N, domain))
			parts := trial.Output[T](x, "dst", 2*x.N)
			dst := trial.View[C](parts)
			v, va, vb := wrap(dst), wrap(a), wrap(b)
			all := []trial.Entrant{
				trial.Calls(trial.Ours, "", func() { o.ours(dst, v, va, vb) }),
				trial.Calls(trial.Plain, "", func() { o.plain(dst, a, b) }),
			}
			for _, p := range peers {
				if p.op == o.name {
					all = append(all, trial.Entrant{Role: trial.Peer, Name: p.name, Bind: func(x *trial.Operands) trial.Run {
						if p.op == "Abs" {
							x.BeforeCheck(func() { spread(parts) })
						}
						return trial.Calls(trial.Peer, p.name, func() { p.f(dst, a, b) }).Bind(x)
					}})
				}
			}
			return all
		})
		c.Type = reflect.TypeFor[C]().Name()
		cases = append(cases, c)
	}
	return cases
}

// spread turns the reals in the first half of parts into complex numbers.
func spread[T float32 | float64](parts []T) {
	for i := len(parts)/2 - 1; i >= 0; i-- {
		parts[2*i], parts[2*i+1] = parts[i], 0
	}
}

type operation[T float32 | float64, C complexNumber] struct {
	name  string
	ours  func(dst []C, v, a, b *array.Vector[T])
	plain func(dst, a, b []C)
}

func complexOperations[T float32 | float64, C complexNumber]() []operation[T, C] {
	type vector = *array.Vector[T]
	// These functions cost far more than the indirect call.
	each := func(f func(complex128) complex128) func(dst, a, _ []C) {
		return func(dst, a, _ []C) {
			for i, z := range a {
				dst[i] = C(f(complex128(z)))
			}
		}
	}
	return []operation[T, C]{
		{"Add", func(_ []C, v, a, b vector) { v.AddOf(a, b) }, func(dst, a, b []C) {
			for i := range dst {
				dst[i] = a[i] + b[i]
			}
		}},
		{"Sub", func(_ []C, v, a, b vector) { v.SubOf(a, b) }, func(dst, a, b []C) {
			for i := range dst {
				dst[i] = a[i] - b[i]
			}
		}},
		{"Mul", func(_ []C, v, a, b vector) { v.MulOf(a, b) }, func(dst, a, b []C) {
			for i := range dst {
				dst[i] = a[i] * b[i]
			}
		}},
		{"Div", func(_ []C, v, a, b vector) { v.DivOf(a, b) }, func(dst, a, b []C) {
			for i := range dst {
				dst[i] = a[i] / b[i]
			}
		}},
		{"Neg", func(_ []C, v, a, _ vector) { v.NegOf(a) }, func(dst, a, _ []C) {
			for i := range dst {
				dst[i] = -a[i]
			}
		}},
		{"Conj", func(_ []C, v, a, _ vector) { v.ConjOf(a) }, func(dst, a, _ []C) {
			for i := range dst {
				dst[i] = C(cmplx.Conj(complex128(a[i])))
			}
		}},
		{"Abs", func(_ []C, v, a, _ vector) { v.AbsOf(a) }, each(func(z complex128) complex128 { return complex(cmplx.Abs(z), 0) })},
		{"Sqrt", func(_ []C, v, a, _ vector) { v.SqrtOf(a) }, each(cmplx.Sqrt)},
		{"Exp", func(_ []C, v, a, _ vector) { v.ExpOf(a) }, each(cmplx.Exp)},
		{"Log", func(_ []C, v, a, _ vector) { v.LogOf(a) }, each(cmplx.Log)},
		{"SumComplex", func(dst []C, _, a, _ vector) { dst[0] = C(a.SumComplex()) }, func(dst, a, _ []C) {
			var sum C
			for _, z := range a {
				sum += z
			}
			dst[0] = sum
		}},
		{"DotComplex", func(dst []C, _, a, b vector) { dst[0] = C(a.DotComplex(b)) }, func(dst, a, b []C) {
			var sum complex128
			for i, z := range a {
				sum += cmplx.Conj(complex128(z)) * complex128(b[i])
			}
			dst[0] = C(sum)
		}},
		{"Norm", func(dst []C, _, a, _ vector) { dst[0] = C(complex(float64(a.Norm()), 0)) }, func(dst, a, _ []C) {
			sum := 0.0
			for _, z := range a {
				z := complex128(z)
				sum += real(z)*real(z) + imag(z)*imag(z)
			}
			dst[0] = C(complex(math.Sqrt(sum), 0))
		}},
	}
}
