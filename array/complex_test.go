package array_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/array"
	"github.com/lanes/lanes/internal/lanetest"
)

var (
	inf = math.Inf(1)
	nan = math.NaN()
)

func from[T array.Float](z ...complex128) *array.Vector[T] {
	var parts []T
	for _, z := range z {
		parts = append(parts, T(real(z)), T(imag(z)))
	}
	return complexOf(parts...)
}

func element[T array.Float](v *array.Vector[T], i int) complex128 {
	return complex(float64(v.Values()[2*i]), float64(v.Values()[2*i+1]))
}

// complexOperations gives each element-wise operation that has a kernel of its own.
func complexOperations[T array.Float]() map[string]func(v, a, b *array.Vector[T]) *array.Vector[T] {
	type V = array.Vector[T]
	all := map[string]func(v, a, b *V) *V{"Mul": (*V).MulOf, "Div": (*V).DivOf}
	for name, f := range map[string]func(v, a *V) *V{"Conj": (*V).ConjOf, "Abs": (*V).AbsOf, "Sqrt": (*V).SqrtOf, "Exp": (*V).ExpOf, "Log": (*V).LogOf} {
		all[name] = func(v, a, _ *V) *V { return f(v, a) }
	}
	return all
}

func TestSpecialValues(t *testing.T) {
	inBothPrecisions(t, testSpecialValues[float32], testSpecialValues[float64])
}

// The rows are those of C99's G.6. Each function also commutes with Conj.
func testSpecialValues[T array.Float](t *testing.T) {
	c, pi := func(re, im float64) complex128 { return complex(re, im) }, math.Pi
	rows := map[string][][2]complex128{
		"Abs": {{c(3, 4), 5}, {c(negativeZero, 0), 0}, {c(-inf, nan), c(inf, 0)}, {c(nan, inf), c(inf, 0)}, {c(nan, 1), c(nan, 0)}},
		"Sqrt": {
			{0, 0}, {c(negativeZero, 0), 0}, {-4, 2i}, {4, 2}, {2i, 1 + 1i}, {-3 + 4i, 1 + 2i},
			{c(1, inf), c(inf, inf)}, {c(-inf, inf), c(inf, inf)}, {c(nan, inf), c(inf, inf)},
			{c(-inf, 1), c(0, inf)}, {c(inf, 1), c(inf, 0)}, {c(-inf, nan), c(nan, inf)}, {c(inf, nan), c(inf, nan)},
			{c(1, nan), c(nan, nan)}, {c(0, nan), c(nan, nan)}, {c(nan, 1), c(nan, nan)}, {c(nan, 0), c(nan, nan)}, {c(nan, nan), c(nan, nan)},
		},
		"Exp": {
			{0, 1}, {c(negativeZero, 0), 1}, {c(inf, 0), c(inf, 0)}, {1e4, c(inf, 0)}, {c(nan, 0), c(nan, 0)},
			{c(-inf, 2), c(negativeZero, 0)}, {c(inf, 2), c(-inf, inf)}, {c(-inf, inf), 0}, {c(-inf, nan), 0},
			{c(inf, inf), c(inf, nan)}, {c(inf, nan), c(inf, nan)},
			{c(1, inf), c(nan, nan)}, {c(1, nan), c(nan, nan)}, {c(nan, 1), c(nan, nan)}, {c(nan, nan), c(nan, nan)},
		},
		"Log": {
			{0, c(-inf, 0)}, {c(negativeZero, 0), c(-inf, pi)}, {1, 0}, {-1, c(0, pi)}, {1i, c(0, pi/2)},
			{c(1, inf), c(inf, pi/2)}, {c(-inf, 1), c(inf, pi)}, {c(inf, 1), c(inf, 0)}, {c(-inf, inf), c(inf, 3*pi/4)}, {c(inf, inf), c(inf, pi/4)},
			{c(-inf, nan), c(inf, nan)}, {c(nan, inf), c(inf, nan)}, {c(1, nan), c(nan, nan)}, {c(nan, 0), c(nan, nan)}, {c(nan, nan), c(nan, nan)},
		},
	}
	operations := complexOperations[T]()
	lanetest.EachBackend(t, func(t *testing.T) {
		for name, rows := range rows {
			for _, row := range rows {
				mirrored := cmplx.Conj(row[1])
				if name == "Abs" {
					mirrored = row[1]
				}
				z := from[T](slices.Repeat([]complex128{row[0], cmplx.Conj(row[0])}, 9)...)
				want := from[T](slices.Repeat([]complex128{row[1], mirrored}, 9)...)
				requireSame(t, want, operations[name](z, z, z), "%s%v", name, row[0])
			}
		}
	})
}

// class sorts numbers as C99's G.5.1 does.
func class(z complex128) string {
	switch {
	case cmplx.IsInf(z):
		return "inf"
	case cmplx.IsNaN(z):
		return "nan"
	case z == 0:
		return "0"
	}
	return "finite"
}

func TestInfiniteProductsAndQuotients(t *testing.T) {
	inBothPrecisions(t, testInfinities[float32], testInfinities[float64])
}

func testInfinities[T array.Float](t *testing.T) {
	rules := map[string]string{
		"inf * finite": "inf", "finite * inf": "inf", "inf * inf": "inf", "inf * 0": "nan", "0 * inf": "nan",
		"nan * finite": "nan", "finite * 0": "0",
		"inf / finite": "inf", "inf / 0": "inf", "finite / 0": "inf", "finite / inf": "0", "0 / inf": "0", "0 / finite": "0",
		"0 / 0": "nan", "inf / inf": "nan", "nan / finite": "nan", "finite / nan": "nan",
	}
	parts := []float64{0, lanetest.FromBits[float64](1 << 63), -2, float64(lanetest.FromBits[T](1)), float64(largest[T]()), inf, -inf, nan}
	if testing.Short() {
		parts = parts[3:]
	}
	var zs, ws []complex128
	for i := range len(parts) * len(parts) * len(parts) * len(parts) {
		n := len(parts)
		zs, ws = append(zs, complex(parts[i%n], parts[i/n%n])), append(ws, complex(parts[i/n/n%n], parts[i/n/n/n]))
	}
	z, w := from[T](zs...), from[T](ws...)
	for operator, got := range map[string]*array.Vector[T]{" * ": clone(z).Mul(w), " / ": clone(z).Div(w)} {
		for i := range zs {
			if want, ok := rules[class(zs[i])+operator+class(ws[i])]; ok && want != class(element(got, i)) {
				require.Fail(t, fmt.Sprint(zs[i], operator, ws[i], " = ", element(got, i)), "want %s", want)
			}
		}
	}
}

func largest[T array.Float]() T { return lanetest.FromBits[T](lanetest.Bits(T(inf)) - 1) }

func TestSameBitsEverywhere(t *testing.T) {
	inBothPrecisions(t, testSameBits[float32], testSameBits[float64])
}

// An element's result depends on neither the back end, its position nor its
// neighbours, and no kernel strays outside its slices.
func testSameBits[T array.Float](t *testing.T) {
	n, step := 400, 1
	if testing.Short() {
		n, step = 80, 23
	}
	mixed := func(seed uint64) *array.Vector[T] { // ordinary for a while, and then not
		return complexOf(append(lanetest.Ordinary[T](seed, n), lanetest.Random[T](seed, n)...)...)
	}
	a, b := mixed(1), mixed(2)
	guards := [3]lanetest.Guard[T]{lanetest.NewGuard[T](t, 2*n), lanetest.NewGuard[T](t, 2*n), lanetest.NewGuard[T](t, 2*n)}
	guarded := func(i int, place func(lanetest.Guard[T], []T) []T, v *array.Vector[T]) *array.Vector[T] {
		return array.Wrap(place(guards[i], v.Values())).Resize(0).CopyOf(v)
	}
	for name, f := range complexOperations[T]() {
		want := array.NewComplex[T](n)
		for i := range n {
			f(want.Range(i, 1), a.Range(i, 1), b.Range(i, 1))
		}
		lanetest.EachBackend(t, func(t *testing.T) {
			requireSame(t, want, f(new(array.Vector[T]), a, b), name)
			inPlace := clone(a)
			requireSame(t, want, f(inPlace, inPlace, b), name)
			requireSame(t, want, f(inPlace.CopyOf(b), a, inPlace), name)
			for length := 0; length <= 70; length += step {
				for _, place := range []func(lanetest.Guard[T], []T) []T{lanetest.Guard[T].AtStart, lanetest.Guard[T].AtEnd} {
					start := max(n/2-length+length%3, 0)
					x, y := guarded(0, place, a.Range(start, length)), guarded(1, place, b.Range(start, length))
					requireSame(t, want.Range(start, length), f(guarded(2, place, x), x, y), "%s of %d", name, length)
				}
			}
		})
	}
}

// Mul has a fast path that must notice a single overflow, wherever it is.
func TestOneOverflowAmongOrdinaryProducts(t *testing.T) {
	inBothPrecisions(t, testOneOverflow[float32], testOneOverflow[float64])
}

func testOneOverflow[T array.Float](t *testing.T) {
	const n = 45
	lanetest.EachBackend(t, func(t *testing.T) {
		for i := range n {
			z, want := from[T](slices.Repeat([]complex128{1 + 2i}, n)...), from[T](slices.Repeat([]complex128{-3 + 4i}, n)...)
			z.Range(i, 1).CopyOf(complexOf(largest[T](), largest[T]()))
			want.Range(i, 1).CopyOf(from[T](complex(0, inf)))
			requireSame(t, want, new(array.Vector[T]).MulOf(z, z), "at %d", i)
			requireSame(t, want, z.Mul(z), "in place, at %d", i)
		}
	})
}

func TestRealWithComplex(t *testing.T) {
	inBothPrecisions(t, testRealWithComplex[float32], testRealWithComplex[float64])
}

// A real operand has no imaginary part, as in C99's G.5.
func testRealWithComplex[T array.Float](t *testing.T) {
	type V = array.Vector[T]
	const n = 300
	z, x := complexOf(lanetest.Random[T](1, 2*n)...), array.Of(lanetest.Random[T](2, n)...)
	for name, c := range map[string]struct {
		vector func(v *V) *V
		scalar func(v *V, s T) *V
		want   func(re, im, x T) (T, T)
	}{
		"z+x": {func(v *V) *V { return v.Add(x) }, (*V).AddScalar, func(re, im, x T) (T, T) { return re + x, im }},
		"x+z": {func(v *V) *V { return clone(x).Add(v) }, (*V).ScalarAdd, func(re, im, x T) (T, T) { return x + re, im }},
		"z-x": {func(v *V) *V { return v.Sub(x) }, (*V).SubScalar, func(re, im, x T) (T, T) { return re - x, im }},
		"x-z": {func(v *V) *V { return clone(x).Sub(v) }, (*V).ScalarSub, func(re, im, x T) (T, T) { return x - re, -im }},
		"z*x": {func(v *V) *V { return v.Mul(x) }, (*V).MulScalar, func(re, im, x T) (T, T) { return re * x, im * x }},
		"x*z": {func(v *V) *V { return clone(x).Mul(v) }, (*V).ScalarMul, func(re, im, x T) (T, T) { return x * re, x * im }},
		"z/x": {func(v *V) *V { return v.Div(x) }, (*V).DivScalar, func(re, im, x T) (T, T) { return re / x, im / x }},
		"x/z": {func(v *V) *V { return clone(x).Div(v) }, (*V).ScalarDiv, func(re, im, x T) (T, T) {
			q := complexOf(x, 0).Div(complexOf(re, im)).Values()
			return q[0], q[1]
		}},
	} {
		want := func(x func(i int) T) *V {
			parts := slices.Clone(z.Values())
			for i := range n {
				parts[2*i], parts[2*i+1] = c.want(parts[2*i], parts[2*i+1], x(i))
			}
			return complexOf(parts...)
		}
		requireSame(t, want(func(i int) T { return x.Values()[i] }), c.vector(clone(z)), name)
		requireSame(t, want(func(int) T { return -3 }), c.scalar(clone(z), -3), name)
	}
}

func TestParts(t *testing.T) {
	re, im := ordinary[float32](1, 300, false), ordinary[float32](2, 300, false)
	z := new(vector).ComplexOf(re, im)
	for i, got := range array.ViewComplex64(z) {
		require.Equal(t, complex(re.Values()[i], im.Values()[i]), got)
	}
	requireSame(t, re, clone(z).Real())
	requireSame(t, im, clone(z).Imag())
	requireSame(t, clone(im).Neg(), clone(z).Conj().Imag())
	requireSame(t, clone(re).Add(im), clone(z).Add(new(vector).ComplexOf(im, re)).Imag())
	requireSame(t, clone(re).Sub(im), clone(z).Sub(new(vector).ComplexOf(im, re)).Real())
	requireSame(t, re, clone(re).Conj().Real())
	requireSame(t, array.New[float32](300), clone(re).Imag())
}

func TestComplexReductions(t *testing.T) {
	inBothPrecisions(t, testComplexReductions[float32], testComplexReductions[float64])
}

func testComplexReductions[T array.Float](t *testing.T) {
	promoted := func(v *array.Vector[T], i int) complex128 {
		if v.IsComplex() {
			return element(v, i)
		}
		return complex(float64(v.Values()[i]), 0)
	}
	inexact := map[int][2]complex128{}
	lanetest.EachBackend(t, func(t *testing.T) {
		for _, n := range []int{0, 1, 7, 8, 41, 300} {
			for kinds := range 4 {
				// Small integers add exactly in any order.
				a, b := ordinary[T](1, n+2, kinds&1 != 0).Floor().Range(2, n), ordinary[T](2, n, kinds&2 != 0).Floor()
				var sum, dot, squares, apart complex128
				for i := range n {
					x, y := promoted(a, i), promoted(b, i)
					sum, dot = sum+x, dot+cmplx.Conj(x)*y
					squares, apart = squares+cmplx.Conj(x)*x, apart+cmplx.Conj(x-y)*(x-y)
				}
				require.Equal(t, sum, a.SumComplex())
				require.Equal(t, dot, a.DotComplex(b))
				require.Equal(t, T(math.Sqrt(real(squares))), a.Norm())
				require.InDelta(t, math.Sqrt(real(apart)), float64(a.Distance(b)), 1e-3)
			}
			a, b := ordinary[T](3, n, true), ordinary[T](4, n, true)
			got := [2]complex128{a.SumComplex(), a.DotComplex(b)}
			if _, ok := inexact[n]; !ok {
				inexact[n] = got
			}
			require.Equal(t, inexact[n], got, "the back ends differ")
		}
	})
}

func TestReductionsAtExtremes(t *testing.T) {
	for _, scale := range []float64{0x1p124, 0x1p-140} {
		z := from[float32](complex(6*scale, 8*scale), complex(12*scale, 0))
		require.Equal(t, complex(18*scale, 8*scale), z.SumComplex())
		require.Equal(t, complex(244*scale*scale, 0), z.DotComplex(z))
		require.Equal(t, float32(10*scale), z.Range(0, 1).Norm())
		require.Equal(t, float32(8*scale), array.Of(float32(6*scale)).Distance(z.Range(0, 1)))
	}
	huge := array.OfComplex128(0x3p1000 + 0x4p1000i)
	require.Equal(t, 0x5p1000, huge.Norm())
	require.Equal(t, complex(inf, 0), huge.DotComplex(huge))
}

func TestDotComplexKeepsZeros(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		for _, n := range []int{3, 8, 41} {
			v := ordinary[float64](5, n, true)
			require.Zero(t, imag(v.DotComplex(v)))

			// Each term's imaginary part is 1*-0 - 0*1.
			ones := array.OfComplex128(slices.Repeat([]complex128{1}, n)...)
			require.True(t, math.Signbit(imag(ones.DotComplex(new(array.Vector[float64]).ConjOf(ones)))))
		}
	})
}
