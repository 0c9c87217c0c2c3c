package array_test

import (
	"flag"
	"math"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/array"
)

type vector = array.Vector[float32]

func TestZeroValue(t *testing.T) {
	var v vector
	require.Zero(t, v.Len())
	require.False(t, v.IsComplex())
	require.Empty(t, v.Floor().Add(&v).Range(0, 0).Exp().Values())
	require.Equal(t, []float32{0, 1, 0}, []float32{v.Sum(), v.Product(), v.Norm()})
	require.Zero(t, v.SumComplex())
	require.PanicsWithError(t, "lanes.ReduceMin: a is empty", func() { v.ReduceMin() })
	require.Equal(t, []float32{-3, 2, -1}, v.FloorOf(array.Of[float32](-2.8, 2.8, -1)).Values())
}

func TestOfCopiesAndWrapShares(t *testing.T) {
	s, z, w := []float32{1, 2, 3, 4}, []complex64{1 + 2i}, []complex128{3 + 4i}
	array.Of(s...).Neg()
	array.OfComplex64(z...).Neg()
	array.OfComplex128(w...).Neg()
	require.Equal(t, []any{float32(1), complex64(1 + 2i), 3 + 4i}, []any{s[0], z[0], w[0]})

	require.Same(t, &z[0], &array.ViewComplex64(array.WrapComplex64(z).Conj())[0])
	require.Same(t, &w[0], &array.ViewComplex128(array.WrapComplex128(w).Conj())[0])
	require.Equal(t, []any{complex64(1 - 2i), 3 - 4i}, []any{z[0], w[0]})

	v := array.Wrap(s[:2]).Neg()
	require.Equal(t, []float32{9, 8, 10}, v.Resize(3).AddScalar(10).Values())
	require.Equal(t, []float32{-1, -2, 3, 4}, s, "growing leaves the slice, and its spare capacity, alone")
}

func TestViews(t *testing.T) {
	v := array.OfComplex64(1+2i, 3+4i, 5+6i)
	require.Equal(t, []float32{1, 2, 3, 4, 5, 6}, v.Values())
	require.Equal(t, []complex64{3 + 4i}, array.ViewComplex64(v.Range(1, 1)))
	require.Empty(t, array.ViewComplex64(v.Range(3, 0)))
	require.Empty(t, array.ViewComplex128(array.OfComplex128()))
	require.Equal(t, 2, cap(v.Range(1, 1).Values()), "append must not reach the next element")
	require.PanicsWithError(t, "array.ViewComplex64: is defined only on complex vectors, but was given a real one of length 2",
		func() { array.ViewComplex64(array.New[float32](2)) })
}

func TestResize(t *testing.T) {
	requireSame(t, array.Of[float32](1, 0, 0), array.Of[float32](1, 2, 3).Resize(1).Resize(3))
	requireSame(t, array.Of[float32](1, 0, 0, 0), array.Of[float32](1, 2, 3).Resize(1).Resize(4))
	requireSame(t, array.OfComplex64(1+2i, 0), array.OfComplex64(1+2i, 3+4i).Resize(1).Resize(2))
	require.True(t, array.OfComplex64(1).Resize(0).IsComplex())
	require.Less(t, testing.AllocsPerRun(1, func() {
		var v vector
		for n := range 2000 {
			v.Resize(n)
		}
	}), 30.0)
}

func TestStorageIsAligned(t *testing.T) {
	var grown vector
	for n := 1; n < 200; n += 3 {
		s := make([]float32, n+1)[1:]
		for _, v := range []*vector{
			array.New[float32](n), array.NewComplex[float32](n), array.Of(s...), array.OfComplex64(make([]complex64, n)...),
			grown.Resize(n), array.Wrap(s).Resize(n + 1), new(vector).SqrtOf(array.Wrap(s)), array.Wrap(s).Mul(array.NewComplex[float32](n)),
		} {
			require.Zero(t, uintptr(unsafe.Pointer(&v.Values()[0]))%64)
		}
	}
}

func TestBadLengths(t *testing.T) {
	v := array.OfComplex64(1, 2)
	for _, n := range []int{-1, math.MinInt, math.MaxInt, math.MaxInt/2 + 1, math.MaxInt / 4} {
		for op, f := range map[string]func(){
			"New": func() { array.New[float32](n) }, "NewComplex": func() { array.NewComplex[float64](n) }, "Resize": func() { v.Resize(n) },
		} {
			func() {
				defer func() {
					err, ok := recover().(*array.SizeError)
					require.True(t, ok, "%s(%d)", op, n)
					require.Equal(t, &array.SizeError{Op: op, Len: n, Max: err.Max}, err)
				}()
				f()
			}()
		}
	}
	requireSame(t, array.OfComplex64(1, 2), v)
}

func TestBadRanges(t *testing.T) {
	v, z := array.Of[float32](1, 2, 3), array.OfComplex64(1, 2, 3)
	for _, r := range [][2]int{{-1, 1}, {0, 4}, {2, 2}, {4, 0}, {1, -1}, {1, math.MaxInt}, {math.MaxInt, math.MaxInt}, {math.MinInt, 0}} {
		for _, of := range []*vector{v, z, array.New[float32](9).Range(2, 3)} {
			requireRefusal(t, &array.RangeError{Op: "Range", Index: r[0], N: r[1], Len: 3}, func() { of.Range(r[0], r[1]).Neg() }, of)
		}
	}
	requireRefusal(t, &array.LengthError{Op: "Resize", Len: 2, Want: 1}, func() { v.Range(0, 2).Resize(1) }, v)
	requireRefusal(t, &array.KindError{Op: "Floor", Len: 3, Complex: true, Result: true}, func() { z.Range(0, 3).FloorOf(v) }, z)
	requireRefusal(t, &array.KindError{Op: "Real", Len: 3, Complex: true, Result: true}, func() { z.Range(0, 3).Real() }, z)
	requireRefusal(t, &array.LengthError{Op: "Mul", Len: 2, Want: 3}, func() { v.Mul(z.Range(0, 2)) }, v)
}

func TestRangeFollowsItsVector(t *testing.T) {
	v := array.Of[float32](1, 2, 3, 4)
	r := v.Range(1, 3).Range(1, 2)
	v.Resize(1000)
	r.Neg()
	require.Equal(t, []float32{1, 2, -3, -4, 0}, v.Values()[:5], "it follows to new storage")

	v.Resize(3)
	other := array.Of[float32](5, 6)
	for op, f := range map[string]func(){
		"Neg": func() { r.Neg() }, "Add": func() { other.Add(r) }, "Copy": func() { r.CopyOf(other) },
		"Values": func() { r.Values() }, "Sum": func() { r.Sum() }, "Resize": func() { r.Resize(2) },
	} {
		requireRefusal(t, &array.RangeError{Op: op, Index: 2, N: 2, Len: 3}, f, v, other)
	}

	v.CopyOf(array.OfComplex64(1i, 2i, 3i, 4i))
	requireSame(t, array.OfComplex64(3i, 4i), r)
}

func TestErrorTexts(t *testing.T) {
	for want, err := range map[string]error{
		"array.Range: a range of length 4 at index 2 does not fit a vector of length 5":       &array.RangeError{Op: "Range", Index: 2, N: 4, Len: 5},
		"array.Add: a vector or range has length 7, but must have length 8":                   &array.LengthError{Op: "Add", Len: 7, Want: 8},
		"array.New: the length -1 is not between 0 and 9":                                     &array.SizeError{Op: "New", Len: -1, Max: 9},
		"array.Min: is defined only on real vectors, but was given a complex one of length 3": &array.KindError{Op: "Min", Len: 3, Complex: true},
		"array.Mul: a real range of length 3 cannot hold a complex result":                    &array.KindError{Op: "Mul", Len: 3, Result: true},
		"array.SinCos: the two results overlap":                                               &array.OverlapError{Op: "SinCos"},
	} {
		require.EqualError(t, err, want)
	}
}

// operations has one or more of each path from a method to a kernel.
var operations = []func(v, a, b *vector) *vector{
	(*vector).AddOf, (*vector).SubOf, (*vector).MulOf, (*vector).DivOf,
	func(v, a, _ *vector) *vector { return v.CopyOf(a) },
	func(v, a, _ *vector) *vector { return v.FloorOf(a) },
	func(v, a, _ *vector) *vector { return v.SqrtOf(a) },
	func(v, a, _ *vector) *vector { return v.ConjOf(a) },
	func(v, a, _ *vector) *vector { return v.RealOf(a) },
	func(v, a, _ *vector) *vector { return v.ImagOf(a) },
	func(v, a, _ *vector) *vector { return v.NormalizeOf(a) },
	func(v, a, _ *vector) *vector { return v.MulScalarOf(a, 3) },
	func(v, a, _ *vector) *vector { return v.ScalarSubOf(3, a) },
	func(v, a, _ *vector) *vector { return v.ScalarDivOf(3, a) },
	func(v, a, b *vector) *vector {
		if a.IsComplex() || b.IsComplex() {
			return v.MulOf(b, a)
		}
		return v.ComplexOf(a, b)
	},
}

// However the receiver and the sources share memory, and whether or not the
// receiver changes its length or kind, the result is that of separate copies.
func TestSourcesAreReadFirst(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.checks", map[bool]string{true: "100", false: "3000"}[testing.Short()]))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.SampledFrom([]int{0, 1, 5, 33, 128, 300}).Draw(t, "n")
		slack := rapid.SampledFrom([]int{0, 1, 7, 200}).Draw(t, "slack")
		v := ordinary[float32](1, n+slack, rapid.Bool().Draw(t, "complex"))
		if rapid.Bool().Draw(t, "spare capacity") {
			v.Resize(3 * v.Len()).Resize(n + slack)
		}
		place := rapid.IntRange(0, slack)
		source := rapid.Custom(func(t *rapid.T) *vector {
			switch rapid.IntRange(0, 3).Draw(t, "source") {
			case 0:
				return ordinary[float32](2, n, rapid.Bool().Draw(t, "complex"))
			case 1:
				return array.Wrap(v.Values()[place.Draw(t, "offset"):][:n])
			}
			return v.Range(place.Draw(t, "index"), n)
		})
		a, b := source.Draw(t, "a"), source.Draw(t, "b")
		f := operations[rapid.IntRange(0, len(operations)-1).Draw(t, "operation")]
		want := f(new(vector), clone(a), clone(b))
		if want.IsComplex() != v.IsComplex() || rapid.Bool().Draw(t, "whole") {
			requireSame(t, want, f(v, a, b))
			return
		}
		index, whole := place.Draw(t, "to"), clone(v)
		whole.Range(index, n).CopyOf(want)
		f(v.Range(index, n), a, b)
		requireSame(t, whole, v)
	})
}

func TestNoAllocation(t *testing.T) {
	const n = 150
	x, z, v, w := ordinary[float32](1, n, false), ordinary[float32](2, n, true), array.NewComplex[float32](n), array.New[float32](n)
	require.Zero(t, testing.AllocsPerRun(2, func() {
		for _, f := range operations {
			f(v, x, x)
			f(v, z, z)
			f(v, z, x)
			f(v.CopyOf(x), v, z)
			f(v.CopyOf(z), v, v)
		}
		v.Resize(0).FloorOf(x.Range(1, 99)).Range(2, 50).Range(1, 9).Exp().Add(x.Range(0, 9)).Sum()
		v.CopyOf(z).Range(1, 9).MulOf(z.Range(2, 9), x.Range(3, 9)).Log().DotComplex(z.Range(0, 9))
		v.MinOf(x.Range(0, 9), x.Range(1, 9), x.Range(2, 9)).Max(x.Range(3, 9)).SinCos(w.Range(0, 9))
		array.Wrap(x.Values()).Distance(array.WrapComplex64(array.ViewComplex64(z)))
	}))
}
