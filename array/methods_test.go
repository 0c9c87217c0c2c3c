package array_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/array"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
)

// laneDefinitions gives one lane of each element-wise row of the table.
func laneDefinitions[T array.Float]() map[string]func(x ...T) T {
	all := map[string]func(x ...T) T{}
	for name, f := range lanetest.FloatLanes[T]() {
		switch f := f.(type) {
		case func(T) T:
			all[name] = func(x ...T) T { return f(x[0]) }
		case func(T, T) T:
			all[name] = func(x ...T) T { return f(x[0], x[1]) }
		case func(T, T, T) T:
			all[name] = func(x ...T) T { return f(x[0], x[1], x[2]) }
		}
	}
	return all
}

// reductions gives the rows of the table that return one number.
func reductions[T array.Float]() map[string]func(x ...[]T) T {
	return map[string]func(x ...[]T) T{
		"Sum":       func(x ...[]T) T { return lanes.Sum(x[0]) },
		"Product":   func(x ...[]T) T { return lanes.Product(x[0]) },
		"ReduceMin": func(x ...[]T) T { return slices.Min(x[0]) },
		"ReduceMax": func(x ...[]T) T { return slices.Max(x[0]) },
		"Norm":      func(x ...[]T) T { return lanes.Norm(x[0]) },
		"Dot":       func(x ...[]T) T { return lanes.Dot(x[0], x[1]) },
		"Distance":  func(x ...[]T) T { return lanes.Distance(x[0], x[1]) },
	}
}

var (
	onBothParts  = []string{"Neg", "Floor", "Ceil", "Trunc", "Round", "RoundToEven"}
	takesComplex = append([]string{"Add", "Sub", "Mul", "Div", "Abs", "Sqrt", "Exp", "Log", "Norm", "Distance"}, onBothParts...)
)

func TestEveryRowOfTheTable(t *testing.T) {
	inBothPrecisions(t, testEveryRow[float32], testEveryRow[float64])
}

func testEveryRow[T array.Float](t *testing.T) {
	definitions, reduce := laneDefinitions[T](), reductions[T]()
	others := map[string]func(*testing.T){
		"SinCos": testSinCos[T], "Normalize": testNormalize[T],
		"MinOf": func(t *testing.T) { testVariadic(t, "Min", (*array.Vector[T]).MinOf, slices.Min[[]T]) },
		"MaxOf": func(t *testing.T) { testVariadic(t, "Max", (*array.Vector[T]).MaxOf, slices.Max[[]T]) },
	}
	for _, op := range intrinsic.All() {
		if !op.Packages.Has(intrinsic.InArray) || op.Withdrawn {
			continue
		}
		for _, variant := range op.Variants() {
			t.Run(variant.Name, func(t *testing.T) {
				switch {
				case definitions[op.Name] != nil:
					testForms(t, variant, definitions[op.Name])
					testKinds[T](t, op, variant)
				case reduce[op.Name] != nil:
					testReduction(t, op, reduce[op.Name])
				default:
					require.NotNil(t, others[op.Name], "%s has no definition to test it against", op.Name)
					others[op.Name](t)
				}
			})
		}
	}
}

// call invokes a method by name, and returns its result.
func call[T array.Float](t *testing.T, v *array.Vector[T], name string, args ...any) any {
	method := reflect.ValueOf(v).MethodByName(name)
	require.True(t, method.IsValid(), "Vector has no method %s", name)
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		in[i] = reflect.ValueOf(arg)
	}
	return method.Call(in)[0].Interface()
}

// arguments returns what vector makes for each argument that is one, and 1.5 plus its position for a scalar.
func arguments[T array.Float](variant intrinsic.Variant, vector func(i int) *array.Vector[T]) (args []any, first int) {
	for i, arg := range variant.Args {
		if arg.Length == intrinsic.One {
			args = append(args, T(i)+1.5)
		} else {
			args = append(args, vector(i))
		}
	}
	return args, slices.IndexFunc(variant.Args, func(a intrinsic.Arg) bool { return a.Length == intrinsic.Full })
}

func testForms[T array.Float](t *testing.T, variant intrinsic.Variant, lane func(...T) T) {
	const n, before, after = 21, 3, 2
	source := func(i int) *array.Vector[T] {
		return array.Of(append(lanetest.Random[T](uint64(i), n-5), lanetest.Ordinary[T](uint64(i), 5)...)...)
	}
	padded := func(v *array.Vector[T]) *array.Vector[T] {
		return array.Of(slices.Concat(slices.Repeat([]T{7}, before), v.Values(), slices.Repeat([]T{9}, after))...)
	}
	vectors, first := arguments(variant, source)
	ranges, _ := arguments(variant, func(i int) *array.Vector[T] { return padded(source(i)).Range(before, n) })
	want := array.New[T](n)
	for i := range n {
		var x []T
		for _, arg := range vectors {
			if v, ok := arg.(*array.Vector[T]); ok {
				arg = v.Values()[i]
			}
			x = append(x, arg.(T))
		}
		want.Values()[i] = lane(x...)
	}

	check := func(form string, v *array.Vector[T], name string, args []any) {
		require.Same(t, v, call(t, v, name, args...), form)
		requireSame(t, want, v, form)
	}
	for _, v := range []*array.Vector[T]{{}, array.New[T](n), array.New[T](2 * n), array.NewComplex[T](n)} {
		check("from a source", v, variant.Name+"Of", vectors)
	}
	whole := padded(array.New[T](n))
	check("range to range", whole.Range(before, n), variant.Name+"Of", ranges)
	requireSame(t, padded(want), whole)

	rest := slices.Delete(slices.Clone(vectors), first, first+1)
	check("in place", source(first), variant.Name, rest)
	whole = padded(source(first))
	check("on a range", whole.Range(before, n), variant.Name, rest)
	requireSame(t, padded(want), whole)

	empty, _ := arguments(variant, func(int) *array.Vector[T] { return new(array.Vector[T]) })
	want.Resize(0)
	check("from nothing", array.NewComplex[T](n), variant.Name+"Of", empty)
}

// testKinds makes each argument in turn complex, or too short.
func testKinds[T array.Float](t *testing.T, op intrinsic.Record, variant intrinsic.Variant) {
	const n = 4
	v, name := ordinary[T](1, n, false), variant.Name+"Of"
	for odd, arg := range variant.Args {
		if arg.Length == intrinsic.One {
			continue
		}
		args, first := arguments(variant, func(i int) *array.Vector[T] { return ordinary[T](uint64(i), n, i == odd) })
		switch {
		case slices.Contains(onBothParts, op.Name):
			parts := new(array.Vector[T])
			call(t, parts, name, array.Of(args[0].(*array.Vector[T]).Values()...))
			requireSame(t, complexOf(parts.Values()...), call(t, clone(v), name, args...).(*array.Vector[T]))
		case slices.Contains(takesComplex, op.Name):
			require.True(t, call(t, clone(v), name, args...).(*array.Vector[T]).IsComplex())
			requireRefusal(t, &array.KindError{Op: variant.Name, Len: n, Result: true}, func() { call(t, v.Range(0, n), name, args...) }, v)
		default:
			requireRefusal(t, &array.KindError{Op: variant.Name, Len: n, Complex: true}, func() { call(t, v, name, args...) }, v)
		}

		args, _ = arguments(variant, func(int) *array.Vector[T] { return array.New[T](n) })
		short := &array.LengthError{Op: variant.Name, Len: n - 1, Want: n}
		requireRefusal(t, short, func() { call(t, v.Range(0, n-1), name, args...) }, v)
		if odd != first {
			args[odd] = array.New[T](n - 1)
			requireRefusal(t, short, func() { call(t, v, name, args...) }, v)
		}
	}
}

func testReduction[T array.Float](t *testing.T, op intrinsic.Record, definition func(...[]T) T) {
	a, b := ordinary[T](1, 90, false).DivScalar(40), ordinary[T](2, 90, false)
	reduce := func(a, b *array.Vector[T]) any { return call(t, a, op.Name, []any{b}[:len(op.Args)-1]...) }
	require.Equal(t, definition(a.Values(), b.Values()), reduce(a, b))
	require.Equal(t, definition(a.Values()[3:73], b.Values()[10:80]), reduce(a.Range(3, 70), b.Range(10, 70)))
	if !slices.Contains(takesComplex, op.Name) {
		z := array.NewComplex[T](90)
		requireRefusal[T](t, &array.KindError{Op: op.Name, Len: 90, Complex: true}, func() { reduce(z, b) })
	}
	if len(op.Args) == 2 {
		requireRefusal[T](t, &array.LengthError{Op: op.Name, Len: 0, Want: 90}, func() { reduce(a, b.Range(1, 0)) })
	}
}

func testVariadic[T array.Float](t *testing.T, name string, of func(v, a *array.Vector[T], rest ...*array.Vector[T]) *array.Vector[T], lane func([]T) T) {
	const n = 9
	for _, count := range []int{1, 3, 40} {
		// The sources are overlapping ranges of the receiver, which shrinks.
		v, want := ordinary[T](1, n+count, false), array.New[T](n)
		var sources []*array.Vector[T]
		for i := range count {
			sources = append(sources, v.Range(i+1, n))
		}
		for i := range n {
			want.Values()[i] = lane(v.Values()[i+1:][:count])
		}
		requireSame(t, want, of(v, sources[0], sources[1:]...))
	}
	v := array.Of[T](1, 2)
	requireRefusal(t, &array.LengthError{Op: name, Len: 2, Want: 1}, func() { of(v, v.Range(0, 1), v.Range(1, 1), v) }, v)
	requireRefusal(t, &array.KindError{Op: name, Len: 2, Complex: true}, func() { of(v, v, v, array.NewComplex[T](2)) }, v)
}

func testSinCos[T array.Float](t *testing.T) {
	a := ordinary[T](1, 20, false)
	wantSin, wantCos := clone(a).Sin(), clone(a).Cos()
	check := func(sin, cos *array.Vector[T]) {
		requireSame(t, wantSin, sin)
		requireSame(t, wantCos, cos)
	}
	var sin, cos array.Vector[T]
	check(sin.SinCosOf(&cos, a), &cos)
	check(clone(a).SinCos(cos.Resize(3)), &cos)
	check(sin.SinCosOf(cos.CopyOf(a), &cos), &cos)
	both := array.New[T](40)
	check(both.Range(0, 20).SinCosOf(both.Range(20, 20), both.Range(10, 20).CopyOf(a)), both.Range(20, 20))

	overlap, empty := &array.OverlapError{Op: "SinCos"}, new(array.Vector[T])
	requireRefusal(t, overlap, func() { empty.SinCosOf(empty, a) }, empty)
	requireRefusal(t, overlap, func() { both.SinCosOf(both.Range(20, 20), a) }, both)
	requireRefusal(t, overlap, func() { both.Range(0, 20).SinCosOf(both.Range(19, 20), a) }, both)
	requireRefusal(t, overlap, func() { both.SinCosOf(array.Wrap(both.Values()[5:]), a) }, both)
	requireRefusal(t, &array.LengthError{Op: "SinCos", Len: 3, Want: 20}, func() { empty.SinCosOf(both.Range(0, 3), a) }, empty, both)
}

func testNormalize[T array.Float](t *testing.T) {
	requireSame(t, array.Of[T](0.6, -0.8), array.Of[T](3, -4).Normalize())
	requireSame(t, complexOf[T](0.5, 0.5, -0.5, 0.5), new(array.Vector[T]).NormalizeOf(complexOf[T](2, 2, -2, 2)))
	v := array.Of[T](9, 3, -4)
	v.Range(1, 2).Normalize()
	requireSame(t, array.Of[T](9, 0.6, -0.8), v)
}
