package lanes_test

import (
	"reflect"
	"sync"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/scalar"
)

// subjects lists every function for every type. A lane that Go has no operator
// for is defined by package scalar, as the Go compiler builds it. That has its
// own tests against separate definitions.
var subjects = sync.OnceValue(func() (all []*subject) {
	for _, add := range []func(*[]*subject){
		integers[int8], integers[uint8], integers[int16], integers[uint16],
		integers[int32], integers[uint32], integers[int64], integers[uint64],
		floats[float32], floats[float64],
		smallIntegers[int8], smallIntegers[uint8], smallIntegers[int16], smallIntegers[uint16], masks, halves,
	} {
		add(&all)
	}
	return all
})

// A catalog collects the subjects of one type.
type catalog[T lanes.Number] struct{ all *[]*subject }

// add takes a function and its definition, which have one signature.
func (c catalog[T]) add(name string, outputs int, fn, definition any, more ...reflect.Type) *subject {
	s := &subject{
		name: name, types: append([]reflect.Type{reflect.TypeFor[T]()}, more...),
		fn: reflect.ValueOf(fn), definition: reflect.ValueOf(definition), outputs: outputs,
	}
	*c.all = append(*c.all, s)
	return s
}

func tabulate[T any](dst []T, element func(i int) T) {
	for i := range dst {
		dst[i] = element(i)
	}
}

func mapped[D, S any](lane func(S) D) func([]D, []S) {
	return func(dst []D, a []S) { tabulate(dst, func(i int) D { return lane(a[i]) }) }
}

func (c catalog[T]) unary(name string, lane func(T) T, fn func(dst, a []T)) {
	c.add(name, 1, fn, mapped(lane))
}

func (c catalog[T]) predicate(name string, lane func(T) bool, fn func(dst []bool, a []T)) {
	c.add(name, 1, fn, mapped(lane))
}

func (c catalog[T]) binary(name string, lane func(a, b T) T, fn func(dst, a, b []T), right func(dst, a []T, s T), left func(dst []T, s T, a []T)) {
	forms := []*subject{
		c.add(name, 1, fn, func(dst, a, b []T) { tabulate(dst, func(i int) T { return lane(a[i], b[i]) }) }),
		c.add(name+"Scalar", 1, right, func(dst, a []T, s T) { tabulate(dst, func(i int) T { return lane(a[i], s) }) }),
	}
	if left != nil {
		forms = append(forms, c.add("Scalar"+name, 1, left, func(dst []T, s T, a []T) { tabulate(dst, func(i int) T { return lane(s, a[i]) }) }))
	}
	for _, s := range forms {
		if (name == "Div" || name == "Rem") && T(1)/2 == 0 {
			s.special = map[int]flavour{2: nonzero}
		}
	}
}

func (c catalog[T]) ternary(name string, lane func(a, b, c T) T, fn func(dst, a, b, c []T)) {
	c.add(name, 1, fn, func(dst, a, b, c []T) { tabulate(dst, func(i int) T { return lane(a[i], b[i], c[i]) }) })
}

func (c catalog[T]) relation(name string, lane func(a, b T) bool, fn func(dst []bool, a, b []T), right func(dst []bool, a []T, s T)) {
	c.add(name, 1, fn, func(dst []bool, a, b []T) { tabulate(dst, func(i int) bool { return lane(a[i], b[i]) }) })
	c.add(name+"Scalar", 1, right, func(dst []bool, a []T, s T) { tabulate(dst, func(i int) bool { return lane(a[i], s) }) })
}

func numbers[T lanes.Number](c catalog[T]) {
	c.binary("Add", func(a, b T) T { return a + b }, lanes.Add[T], lanes.AddScalar[T], lanes.ScalarAdd[T])
	c.binary("Sub", func(a, b T) T { return a - b }, lanes.Sub[T], lanes.SubScalar[T], lanes.ScalarSub[T])
	c.binary("Mul", func(a, b T) T { return a * b }, lanes.Mul[T], lanes.MulScalar[T], lanes.ScalarMul[T])
	c.binary("Div", func(a, b T) T { return a / b }, lanes.Div[T], lanes.DivScalar[T], lanes.ScalarDiv[T])
	c.binary("Min", func(a, b T) T { return min(a, b) }, lanes.Min[T], lanes.MinScalar[T], nil)
	c.binary("Max", func(a, b T) T { return max(a, b) }, lanes.Max[T], lanes.MaxScalar[T], nil)
	c.unary("Neg", func(a T) T { return -a }, lanes.Neg[T])
	c.unary("Abs", scalar.Abs[T], lanes.Abs[T])
	c.ternary("Clamp", scalar.Clamp[T], lanes.Clamp[T])
	c.relation("Equal", func(a, b T) bool { return a == b }, lanes.Equal[T], lanes.EqualScalar[T])
	c.relation("NotEqual", func(a, b T) bool { return a != b }, lanes.NotEqual[T], lanes.NotEqualScalar[T])
	c.relation("Less", func(a, b T) bool { return a < b }, lanes.Less[T], lanes.LessScalar[T])
	c.relation("LessEqual", func(a, b T) bool { return a <= b }, lanes.LessEqual[T], lanes.LessEqualScalar[T])
	c.relation("Greater", func(a, b T) bool { return a > b }, lanes.Greater[T], lanes.GreaterScalar[T])
	c.relation("GreaterEqual", func(a, b T) bool { return a >= b }, lanes.GreaterEqual[T], lanes.GreaterEqualScalar[T])
	c.ternary("MinOf", func(a, b, c T) T { return min(a, b, c) }, func(dst, a, b, c []T) { lanes.MinOf(dst, a, b, c) })
	c.ternary("MaxOf", func(a, b, c T) T { return max(a, b, c) }, func(dst, a, b, c []T) { lanes.MaxOf(dst, a, b, c) })
	c.add("ClampScalar", 1, lanes.ClampScalar[T], func(dst, a []T, lo, hi T) { tabulate(dst, func(i int) T { return min(max(a[i], lo), hi) }) })
	c.add("AddScaled", 1, lanes.AddScaled[T], func(dst, a, b []T, s T) { tabulate(dst, func(i int) T { return a[i] + T(b[i]*s) }) })
	c.add("Fill", 1, lanes.Fill[T], func(dst []T, s T) { tabulate(dst, func(int) T { return s }) })
	c.add("Iota", 1, lanes.Iota[T], func(dst []T, s T) { tabulate(dst, func(i int) T { return s + T(i) }) })
	c.add("IfElse", 1, lanes.IfElse[T], func(dst, a []T, mask []bool, b []T) {
		tabulate(dst, func(i int) T {
			if mask[i] {
				return a[i]
			}
			return b[i]
		})
	})
	for _, add := range []func(catalog[T]){
		convert[int8, T], convert[uint8, T], convert[int16, T], convert[uint16, T], convert[int32, T], convert[uint32, T],
		convert[int64, T], convert[uint64, T], convert[float32, T], convert[float64, T], reductions[T], movements[T],
		orderings[T], matrices[T],
	} {
		add(c)
	}
}

func convert[D, S lanes.Number](c catalog[S]) {
	c.add("Convert", 1, lanes.Convert[D, S], mapped(scalar.Convert[D, S]), reflect.TypeFor[D]())
}

func saturate[D, S lanes.Integer](c catalog[S]) {
	c.add("Saturate", 1, lanes.Saturate[D, S], mapped(scalar.Saturate[D, S]), reflect.TypeFor[D]())
}

func halves(all *[]*subject) {
	catalog[float32]{all}.add("Float32ToFloat16", 1, lanes.Float32ToFloat16[uint16, float32], mapped(scalar.Float32ToFloat16))
	catalog[float32]{all}.add("Float32ToBFloat16", 1, lanes.Float32ToBFloat16[uint16, float32], mapped(scalar.Float32ToBFloat16))
	catalog[uint16]{all}.add("Float16ToFloat32", 1, lanes.Float16ToFloat32[float32, uint16], mapped(scalar.Float16ToFloat32))
	catalog[uint16]{all}.add("BFloat16ToFloat32", 1, lanes.BFloat16ToFloat32[float32, uint16], mapped(scalar.BFloat16ToFloat32))
}

func integers[T lanes.Integer](all *[]*subject) {
	c := catalog[T]{all}
	numbers(c)
	c.binary("Rem", func(a, b T) T { return a % b }, lanes.Rem[T], lanes.RemScalar[T], lanes.ScalarRem[T])
	c.binary("And", func(a, b T) T { return a & b }, lanes.And[T], lanes.AndScalar[T], lanes.ScalarAnd[T])
	c.binary("Or", func(a, b T) T { return a | b }, lanes.Or[T], lanes.OrScalar[T], lanes.ScalarOr[T])
	c.binary("Xor", func(a, b T) T { return a ^ b }, lanes.Xor[T], lanes.XorScalar[T], lanes.ScalarXor[T])
	c.binary("AndNot", func(a, b T) T { return a &^ b }, lanes.AndNot[T], lanes.AndNotScalar[T], lanes.ScalarAndNot[T])
	c.unary("Not", func(a T) T { return ^a }, lanes.Not[T])
	c.binary("ShiftLeft", scalar.ShiftLeft[T], lanes.ShiftLeft[T], lanes.ShiftLeftScalar[T], lanes.ScalarShiftLeft[T])
	c.binary("ShiftRight", scalar.ShiftRight[T], lanes.ShiftRight[T], lanes.ShiftRightScalar[T], lanes.ScalarShiftRight[T])
	c.binary("RotateLeft", scalar.RotateLeft[T], lanes.RotateLeft[T], lanes.RotateLeftScalar[T], lanes.ScalarRotateLeft[T])
	c.binary("RotateRight", scalar.RotateRight[T], lanes.RotateRight[T], lanes.RotateRightScalar[T], lanes.ScalarRotateRight[T])
	c.binary("SubSaturated", scalar.SubSaturated[T], lanes.SubSaturated[T], lanes.SubSaturatedScalar[T], lanes.ScalarSubSaturated[T])
	c.binary("AbsDiff", scalar.AbsDiff[T], lanes.AbsDiff[T], lanes.AbsDiffScalar[T], nil)
	c.binary("AddSaturated", scalar.AddSaturated[T], lanes.AddSaturated[T], lanes.AddSaturatedScalar[T], nil)
	c.binary("Average", scalar.Average[T], lanes.Average[T], lanes.AverageScalar[T], nil)
	c.binary("AverageFloor", scalar.AverageFloor[T], lanes.AverageFloor[T], lanes.AverageFloorScalar[T], nil)
	c.binary("MulHigh", scalar.MulHigh[T], lanes.MulHigh[T], lanes.MulHighScalar[T], nil)
	c.ternary("BitSelect", scalar.BitSelect[T], lanes.BitSelect[T])
	c.ternary("MulHighAdd", scalar.MulHighAdd[T], lanes.MulHighAdd[T])
	c.ternary("MulAddSaturated", scalar.MulAddSaturated[T], lanes.MulAddSaturated[T])
	c.unary("LeadingZeros", scalar.LeadingZeros[T], lanes.LeadingZeros[T])
	c.unary("TrailingZeros", scalar.TrailingZeros[T], lanes.TrailingZeros[T])
	c.unary("OnesCount", scalar.OnesCount[T], lanes.OnesCount[T])
	c.unary("ReverseBytes", scalar.ReverseBytes[T], lanes.ReverseBytes[T])
	c.add("Hamming", 0, lanes.Hamming[T], hamming[T])
	for _, add := range []func(catalog[T]){
		saturate[int8, T], saturate[uint8, T], saturate[int16, T], saturate[uint16, T],
		saturate[int32, T], saturate[uint32, T], saturate[int64, T], saturate[uint64, T],
	} {
		add(c)
	}
}

func floats[T lanes.Float](all *[]*subject) {
	c := catalog[T]{all}
	numbers(c)
	statistics(c)
	c.binary("Rem", scalar.Rem[T], lanes.Rem[T], lanes.RemScalar[T], lanes.ScalarRem[T])
	c.binary("Copysign", scalar.Copysign[T], lanes.Copysign[T], lanes.CopysignScalar[T], lanes.ScalarCopysign[T])
	c.binary("Dim", scalar.Dim[T], lanes.Dim[T], lanes.DimScalar[T], lanes.ScalarDim[T])
	c.binary("Step", scalar.Step[T], lanes.Step[T], lanes.StepScalar[T], lanes.ScalarStep[T])
	c.binary("Atan2", scalar.Atan2[T], lanes.Atan2[T], lanes.Atan2Scalar[T], lanes.ScalarAtan2[T])
	c.binary("Pow", scalar.Pow[T], lanes.Pow[T], lanes.PowScalar[T], lanes.ScalarPow[T])
	c.binary("MinNumber", scalar.MinNumber[T], lanes.MinNumber[T], lanes.MinNumberScalar[T], nil)
	c.binary("MaxNumber", scalar.MaxNumber[T], lanes.MaxNumber[T], lanes.MaxNumberScalar[T], nil)
	c.binary("Hypot", scalar.Hypot[T], lanes.Hypot[T], lanes.HypotScalar[T], nil)
	c.ternary("MulAdd", scalar.MulAdd[T], lanes.MulAdd[T])
	c.ternary("Lerp", scalar.Lerp[T], lanes.Lerp[T])
	c.ternary("Smoothstep", scalar.Smoothstep[T], lanes.Smoothstep[T])
	c.predicate("IsNaN", scalar.IsNaN[T], lanes.IsNaN[T])
	c.predicate("IsInf", scalar.IsInf[T], lanes.IsInf[T])
	c.predicate("IsFinite", scalar.IsFinite[T], lanes.IsFinite[T])
	c.predicate("IsNormal", scalar.IsNormal[T], lanes.IsNormal[T])
	c.predicate("Signbit", scalar.Signbit[T], lanes.Signbit[T])
	c.unary("Sqrt", scalar.Sqrt[T], lanes.Sqrt[T])
	c.unary("Floor", scalar.Floor[T], lanes.Floor[T])
	c.unary("Ceil", scalar.Ceil[T], lanes.Ceil[T])
	c.unary("Trunc", scalar.Trunc[T], lanes.Trunc[T])
	c.unary("Round", scalar.Round[T], lanes.Round[T])
	c.unary("RoundToEven", scalar.RoundToEven[T], lanes.RoundToEven[T])
	c.unary("Fract", scalar.Fract[T], lanes.Fract[T])
	c.unary("Sign", scalar.Sign[T], lanes.Sign[T])
	c.unary("Exp", scalar.Exp[T], lanes.Exp[T])
	c.unary("Exp2", scalar.Exp2[T], lanes.Exp2[T])
	c.unary("Exp10", scalar.Exp10[T], lanes.Exp10[T])
	c.unary("Expm1", scalar.Expm1[T], lanes.Expm1[T])
	c.unary("Log", scalar.Log[T], lanes.Log[T])
	c.unary("Log2", scalar.Log2[T], lanes.Log2[T])
	c.unary("Log10", scalar.Log10[T], lanes.Log10[T])
	c.unary("Log1p", scalar.Log1p[T], lanes.Log1p[T])
	c.unary("Sin", scalar.Sin[T], lanes.Sin[T])
	c.unary("Cos", scalar.Cos[T], lanes.Cos[T])
	c.unary("Tan", scalar.Tan[T], lanes.Tan[T])
	c.unary("Asin", scalar.Asin[T], lanes.Asin[T])
	c.unary("Acos", scalar.Acos[T], lanes.Acos[T])
	c.unary("Atan", scalar.Atan[T], lanes.Atan[T])
	c.unary("Sinh", scalar.Sinh[T], lanes.Sinh[T])
	c.unary("Cosh", scalar.Cosh[T], lanes.Cosh[T])
	c.unary("Tanh", scalar.Tanh[T], lanes.Tanh[T])
	c.unary("Cbrt", scalar.Cbrt[T], lanes.Cbrt[T])
	c.unary("Erf", scalar.Erf[T], lanes.Erf[T])
	c.unary("Rsqrt", scalar.Rsqrt[T], lanes.Rsqrt[T])
	c.unary("Sigmoid", scalar.Sigmoid[T], lanes.Sigmoid[T])
	c.unary("Asinh", scalar.Asinh[T], lanes.Asinh[T])
	c.unary("Acosh", scalar.Acosh[T], lanes.Acosh[T])
	c.unary("Atanh", scalar.Atanh[T], lanes.Atanh[T])
	c.unary("Erfc", scalar.Erfc[T], lanes.Erfc[T])
	c.unary("SinPi", scalar.SinPi[T], lanes.SinPi[T])
	c.unary("CosPi", scalar.CosPi[T], lanes.CosPi[T])
	c.add("SinCos", 2, lanes.SinCos[T], func(sin, cos, a []T) {
		mapped(scalar.Sin[T])(sin, a)
		mapped(scalar.Cos[T])(cos, a)
	})
}
