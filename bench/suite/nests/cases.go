package nests

import (
	_ "embed"
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/bench/internal/twin"
)

//go:embed c/nests.c
var twins twin.File

// Cases returns each nest as a kernel, as plain Go and as C.
func Cases() []trial.Case {
	var cases []trial.Case
	for _, n := range []int{64, 256} {
		cases = append(cases,
			flat("ProductIJK", n, ProductIJK, productIJK),
			flat("ProductIKJ", n, ProductIKJ, productIKJ),
			flat("ProductJIK", n, ProductJIK, productJIK),
			flat("ProductJKI", n, ProductJKI, productJKI),
			flat("ProductKIJ", n, ProductKIJ, productKIJ),
			flat("ProductKJI", n, ProductKJI, productKJI),
			ofRows("ProductRowsIJK", n, ProductRowsIJK, productRowsIJK),
			ofRows("ProductRowsIKJ", n, ProductRowsIKJ, productRowsIKJ),
		)
	}
	return append(cases, twins.Case("FFT", 1024, 0, transform), twins.Case("Biquads", 1024, 0, filterBank))
}

type (
	flatProduct = func(c, a, b []float32, n int)
	rowsProduct = func(c, a, b [][]float32)
)

func matrices(x *trial.Operands) (c, a, b []float32) {
	cells, signed := x.N*x.N, trial.Domain{Lo: -1, Hi: 1}
	return trial.Output[float32](x, "c", cells), trial.Input[float32](x, "a", cells, signed), trial.Input[float32](x, "b", cells, signed)
}

func flat(name string, n int, kernel, source flatProduct) trial.Case {
	return twins.Case(name, n, 0, func(x *trial.Operands) twin.Calls {
		c, a, b := matrices(x)
		return twin.Call(kernel, source, func(f flatProduct) { f(c, a, b, n) }, c, a, b, n)
	})
}

func ofRows(name string, n int, kernel, source rowsProduct) trial.Case {
	return twins.Case(name, n, 0, func(x *trial.Operands) twin.Calls {
		flatC, flatA, flatB := matrices(x)
		c, a, b := twin.Rows(flatC, n), twin.Rows(flatA, n), twin.Rows(flatB, n)
		return twin.Call(kernel, source, func(f rowsProduct) { f(c, a, b) }, c, a, b, n)
	})
}

func transform(x *trial.Operands) twin.Calls {
	out, in := trial.View[complex64](trial.Output[float32](x, "out", 2*x.N)), trial.View[complex64](twin.Sound[float32](x, "in", 2*x.N, 1))
	twiddles := twin.Drawn(x, "twiddles", x.N/2, func(_ *rand.Rand, k int) complex64 {
		return complex64(cmplx.Rect(1, -2*math.Pi*float64(k)/float64(x.N)))
	})
	return twin.Call(FFT, fft, func(f func(_, _, _ []complex64)) { f(out, in, twiddles) }, out, in, twiddles, x.N)
}

func filterBank(x *trial.Operands) twin.Calls {
	const bands, fields = 16, 7
	trial.Filled(x, "bank", bands*fields, func(s []float32) {
		for k := range bands {
			trial.View[Biquad](s)[k] = bandPass(0.05 * math.Pow(1.28, float64(k)))
		}
	})
	bank := trial.View[Biquad](trial.Output[float32](x, "bank", bands*fields))
	out, in := trial.Output[float32](x, "out", bands*x.N), twin.Sound[float32](x, "in", x.N, 1)
	return twin.Call(Biquads, biquads, func(f func(_, _ []float32, _ []Biquad)) { f(out, in, bank) }, out, in, x.N, bank, bands)
}

// bandPass returns a filter about a third of an octave wide. Its centre is in radians a sample.
func bandPass(centre float64) Biquad {
	const quality = 4
	sin, cos := math.Sincos(centre)
	alpha := sin / (2 * quality)
	gain := float32(alpha / (1 + alpha))
	return Biquad{B0: gain, B2: -gain, A1: float32(-2 * cos / (1 + alpha)), A2: float32((1 - alpha) / (1 + alpha))}
}
