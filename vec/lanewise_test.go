package vec_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
	"github.com/lanes/lanes/scalar"
)

// laneFuncs holds, by name, one lane of each lane-wise
// operation. Package scalar has its own tests against separate definitions.
type laneFuncs[T scalar.Number] map[string]any

func numberLanes[T scalar.Number](more map[string]any) laneFuncs[T] {
	maps.Copy(more, map[string]any{
		"Add": func(a, b T) T { return a + b }, "Sub": func(a, b T) T { return a - b },
		"Mul": func(a, b T) T { return a * b }, "Div": func(a, b T) T { return a / b },
		"Min": func(a, b T) T { return min(a, b) }, "Max": func(a, b T) T { return max(a, b) },
		"Neg": func(a T) T { return -a }, "Abs": scalar.Abs[T], "Clamp": scalar.Clamp[T],
		"Equal": func(a, b T) bool { return a == b }, "NotEqual": func(a, b T) bool { return a != b },
		"Less": func(a, b T) bool { return a < b }, "LessEqual": func(a, b T) bool { return a <= b },
		"Greater": func(a, b T) bool { return a > b }, "GreaterEqual": func(a, b T) bool { return a >= b },
	})
	return more
}

func integerLanes[T scalar.Integer]() laneFuncs[T] {
	return numberLanes[T](map[string]any{
		"Rem": func(a, b T) T { return a % b }, "Not": func(a T) T { return ^a },
		"And": func(a, b T) T { return a & b }, "Or": func(a, b T) T { return a | b },
		"Xor": func(a, b T) T { return a ^ b }, "AndNot": func(a, b T) T { return a &^ b },
		"BitSelect": scalar.BitSelect[T], "ShiftLeft": scalar.ShiftLeft[T], "ShiftRight": scalar.ShiftRight[T],
		"RotateLeft": scalar.RotateLeft[T], "RotateRight": scalar.RotateRight[T], "AbsDiff": scalar.AbsDiff[T],
		"AddSaturated": scalar.AddSaturated[T], "SubSaturated": scalar.SubSaturated[T],
		"Average": scalar.Average[T], "AverageFloor": scalar.AverageFloor[T], "MulHigh": scalar.MulHigh[T],
		"MulHighAdd": scalar.MulHighAdd[T], "MulAddSaturated": scalar.MulAddSaturated[T],
		"LeadingZeros": scalar.LeadingZeros[T], "TrailingZeros": scalar.TrailingZeros[T],
		"OnesCount": scalar.OnesCount[T], "ReverseBytes": scalar.ReverseBytes[T],
	})
}

func floatLanes[T scalar.Float]() laneFuncs[T] {
	return numberLanes[T](map[string]any{
		"Rem": scalar.Rem[T], "Sqrt": scalar.Sqrt[T], "MulAdd": scalar.MulAdd[T], "Floor": scalar.Floor[T],
		"Ceil": scalar.Ceil[T], "Trunc": scalar.Trunc[T], "Round": scalar.Round[T], "RoundToEven": scalar.RoundToEven[T],
		"Fract": scalar.Fract[T], "Copysign": scalar.Copysign[T], "MinNumber": scalar.MinNumber[T],
		"MaxNumber": scalar.MaxNumber[T], "Dim": scalar.Dim[T], "Sign": scalar.Sign[T], "Step": scalar.Step[T],
		"Lerp": scalar.Lerp[T], "Smoothstep": scalar.Smoothstep[T], "IsNaN": scalar.IsNaN[T], "IsInf": scalar.IsInf[T],
		"IsFinite": scalar.IsFinite[T], "IsNormal": scalar.IsNormal[T], "Signbit": scalar.Signbit[T],
		"Exp": scalar.Exp[T], "Exp2": scalar.Exp2[T], "Exp10": scalar.Exp10[T], "Expm1": scalar.Expm1[T],
		"Log": scalar.Log[T], "Log2": scalar.Log2[T], "Log10": scalar.Log10[T], "Log1p": scalar.Log1p[T],
		"Sin": scalar.Sin[T], "Cos": scalar.Cos[T], "SinCos": scalar.SinCos[T], "Tan": scalar.Tan[T],
		"Asin": scalar.Asin[T], "Acos": scalar.Acos[T], "Atan": scalar.Atan[T], "Atan2": scalar.Atan2[T],
		"Sinh": scalar.Sinh[T], "Cosh": scalar.Cosh[T], "Tanh": scalar.Tanh[T], "Pow": scalar.Pow[T],
		"Cbrt": scalar.Cbrt[T], "Hypot": scalar.Hypot[T], "Erf": scalar.Erf[T], "Rsqrt": scalar.Rsqrt[T],
		"Sigmoid": scalar.Sigmoid[T],
	})
}

var table = intrinsic.All()

func (s subject[T]) checkLaneWise(funcs laneFuncs[T]) {
	for _, op := range table {
		if op.LaneWise() && op.Types.Has(s.elem) && !op.Withdrawn {
			require.NotNil(s, funcs[op.Name], "%s has no function in integerLanes or floatLanes", op.Name)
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
