package vec_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
	"github.com/lanes/lanes/scalar"
)

var table = intrinsic.All()

func (s subject[T]) checkLaneWise(funcs lanetest.Lanes[T]) {
	for _, op := range table {
		if op.LaneWise() && op.Types.Has(s.elem) && !op.Withdrawn {
			require.NotNil(s, funcs[op.Name], "%s has no function in package lanetest", op.Name)
			for _, v := range op.Variants() {
				s.checkVariant(op, v, reflect.ValueOf(funcs[op.Name]))
			}
		}
	}
}

func (s subject[T]) checkVariant(op intrinsic.Record, v intrinsic.Variant, laneFunc reflect.Value) {
	var columns [][]T
	var receiver []T
	var args []any
	for i, arg := range v.Args {
		column := s.random()
		if i == 1 && !s.elem.IsFloat() && (op.Name == "Div" || op.Name == "Rem") {
			column = tabulate(s.n, func(i int) T { return column[i] + oneIf[T](column[i] == 0) })
		}
		switch {
		case arg.Length == intrinsic.One:
			column = slices.Repeat(column[:1], s.n)
			args = append(args, column[0])
		case receiver == nil:
			receiver = column
		default:
			args = append(args, column)
		}
		columns = append(columns, column)
	}

	for k, got := range s.call(v.Name, receiver, args...) {
		want := tabulate(s.n, func(i int) uint64 {
			lane := laneFunc.Call(tabulate(len(columns), func(j int) reflect.Value { return reflect.ValueOf(columns[j][i]) }))[k]
			if lane.Kind() == reflect.Bool {
				return oneIf[uint64](lane.Bool())
			}
			return bitsOf(lane)[0]
		})
		if !slices.Equal(want, bitsOf(got)) {
			s.Fatalf("%s of %v = %v, want the bits %#x", v.Name, columns, got, want)
		}
	}
}

func oneIf[T scalar.Number](b bool) T {
	if b {
		return 1
	}
	return 0
}

var goNames = map[string]string{
	"char": "Int8", "uchar": "Uint8", "short": "Int16", "ushort": "Uint16", "int": "Int32", "uint": "Uint32",
	"long": "Int64", "ulong": "Uint64", "float": "Float32", "double": "Float64", "half": "Half",
}

// methodsFor returns the methods that, called in turn, compute an OpenCL table, and their error in ULPs.
func (s subject[T]) methodsFor(t *lanetest.Table) ([]string, uint64) {
	convert := "ConvertTo" + goNames[t.ResultType]
	if t.Op == "convert_sat" && !s.elem.IsFloat() {
		return []string{"SaturateTo" + goNames[t.ResultType]}, 0
	}
	if rounding, ok := map[string]string{"convert_sat_rte": "RoundToEven", "convert_sat_rtn": "Floor", "convert_sat_rtp": "Ceil"}[t.Op]; ok {
		return []string{rounding, convert}, 0
	}
	i := slices.IndexFunc(table, func(op intrinsic.Record) bool { return slices.Contains(strings.Split(op.OpenCL, ", "), t.Op) })
	require.GreaterOrEqual(s, i, 0, "no row for %s", t.Op)
	if table[i].Group == intrinsic.Conversion {
		return []string{convert}, 0
	}
	return []string{table[i].Name}, uint64(table[i].MaxULP)
}

func (s subject[T]) checkOpenCL(tables []*lanetest.Table) {
	for _, t := range tables {
		if t.Type != s.family {
			continue
		}
		methods, ulps := s.methodsFor(t)
		last := methods[len(methods)-1]
		if !s.has(last) {
			require.False(s, s.n <= 16 && s.builtIn(), "%v has no %s", s.typ, last)
			continue
		}
		step := s.n
		if testing.Short() {
			step = 100
		}
		for start := 0; start < len(t.Result); start += step {
			window := func(column []uint64) []uint64 {
				return tabulate(s.n, func(i int) uint64 { return column[(start+i)%len(column)] })
			}
			a := lanetest.Column[T](window(t.Args[0]))
			if len(methods) == 2 {
				a = lanetest.Column[T](bitsOf(s.call(methods[0], a)[0]))
			}
			args := tabulate(len(t.Args)-1, func(j int) any { return window(t.Args[j+1]) })
			s.compareWithOpenCL(t, ulps, s.call(last, a, args...)[0], window(t.Result), start)
		}
	}
}

func (s subject[T]) compareWithOpenCL(t *lanetest.Table, ulps uint64, result reflect.Value, want []uint64, start int) {
	got := bitsOf(result)
	if isMask(result.Type()) {
		want = tabulate(s.n, func(i int) uint64 { return want[i] & 1 })
	} else {
		want = bitsOf(build(result.Type(), want))
	}
	for i := range got {
		eitherZero := (t.Op == "fmin" || t.Op == "fmax") && lanetest.FromBits[T](got[i]|want[i]) == 0
		halfNaNs := t.ResultType == "half" && min(got[i]&0x7fff, want[i]&0x7fff) > 0x7c00
		if max(got[i], want[i])-min(got[i], want[i]) > ulps && !eitherZero && !halfNaNs {
			s.Fatalf("%v, row %d: got %#x, want %#x", t, start+i, got[i], want[i])
		}
	}
}
