package scalar_test

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
	"github.com/lanes/lanes/scalar"
)

// asTernary gives a lane-wise function three arguments, and 1 or 0 for a bool.
func asTernary[T scalar.Number](f any) func(a, b, c T) T {
	switch f := f.(type) {
	case func(T) T:
		return func(a, _, _ T) T { return f(a) }
	case func(T, T) T:
		return func(a, b, _ T) T { return f(a, b) }
	case func(T) bool:
		return func(a, _, _ T) T { return oneIf[T](f(a)) }
	}
	return f.(func(T, T, T) T)
}

func oneIf[T scalar.Number](b bool) T {
	if b {
		return 1
	}
	return 0
}

// checkFuncs compares each lane-wise function, but for the math ones, with its definition
// and with OpenCL's results. The test is named for OpenCL's element type.
func checkFuncs[T scalar.Number](t *testing.T, funcs lanetest.Lanes[T], definitions map[string]func(a, b, c T) T) {
	t.Helper()
	a, b := everyPair[T]()
	c := lanetest.Random[T](3, len(a))
	file := "integer"
	if T(1)/2 != 0 {
		file = "float"
	}
	tables := lanetest.OpenCL(t, file)

	elems := intrinsic.Numbers.Elems()
	elem := elems[slices.IndexFunc(elems, func(e intrinsic.Elem) bool { return e.String() == reflect.TypeFor[T]().Kind().String() })]
	for _, op := range intrinsic.All() {
		name := op.Name
		if !op.LaneWise() || op.Group == intrinsic.Math || !op.Types.Has(elem) || op.HasOperator(elem) {
			continue
		}
		require.NotNil(t, funcs[name], "%s has no function in package lanetest", name)
		call := asTernary[T](funcs[name])
		require.NotNil(t, definitions[name], "%s has no definition to test it against", name)
		for i := range a {
			if want, got := definitions[name](a[i], b[i], c[i]), call(a[i], b[i], c[i]); !lanetest.Same(want, got) {
				t.Fatalf("%s(%v, %v, %v) = %v, want %v", name, a[i], b[i], c[i], got, want)
			}
		}

		for _, table := range tables {
			if table.Type == path.Base(t.Name()) && slices.Contains(strings.Split(op.OpenCL, ", "), table.Op) {
				checkOpenCLTable(t, op, table, call)
			}
		}
	}
}

func checkOpenCLTable[T scalar.Number](t *testing.T, op intrinsic.Record, table *lanetest.Table, call func(a, b, c T) T) {
	t.Helper()
	for i, result := range table.Result {
		var args [3]T
		for j, column := range table.Args {
			args[j] = lanetest.FromBits[T](column[i])
		}
		want, got := lanetest.FromBits[T](result), call(args[0], args[1], args[2])
		if op.Result == intrinsic.Bool {
			want = oneIf[T](result != 0)
		}
		eitherZero := (table.Op == "fmin" || table.Op == "fmax") && args[0] == 0 && args[1] == 0 && got == 0
		if !lanetest.Same(want, got) && !eitherZero {
			t.Fatalf("%s%v = %v, but OpenCL gives %v", op.Name, args[:len(table.Args)], got, want)
		}
	}
}
