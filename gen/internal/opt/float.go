package opt

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

func (s simplifier) float(v *ir.Value) *ir.Value {
	if w := s.fuseExact(v); w != nil {
		return w
	}
	if v.Op != ir.Add && v.Op != ir.Mul && v.Op != ir.Div {
		return nil
	}
	bits, ok := v.Args[1].ConstBits()
	if !ok {
		return nil
	}
	c := v.Kind().Float(bits)
	switch fraction, exponent := math.Frexp(c); {
	case v.Op == ir.Add && c == 0 && math.Signbit(c), v.Op != ir.Add && c == 1:
		return v.Args[0]
	case v.Op == ir.Mul && c == 2:
		return s.Op(ir.Add, v.Args[0], v.Args[0])
	case v.Op == ir.Div && math.Abs(fraction) == 0.5 && -100 < exponent && exponent < 100:
		return s.Op(ir.Mul, v.Args[0], s.Float(v.Type, 1/c))
	}
	return nil
}

// fuseExact fuses the first of two products of float32s in float64, as in multiplying vectors of complex64. No such product rounds.
func (s simplifier) fuseExact(v *ir.Value) *ir.Value {
	isWidened := func(x *ir.Value) bool {
		if x.Op == ir.Splat {
			x = x.Args[0]
		}
		return x.Op == ir.Convert && x.Args[0].Kind() == ir.Float32
	}
	isExact := func(x *ir.Value) bool { return x.Op == ir.Mul && isWidened(x.Args[0]) && isWidened(x.Args[1]) }
	if v.Op != ir.Add && v.Op != ir.Sub || v.Kind() != ir.Float64 || !v.Type.IsVector() || !isExact(v.Args[0]) || !isExact(v.Args[1]) {
		return nil
	}
	addend := v.Args[1]
	if v.Op == ir.Sub {
		addend = s.Op(ir.Neg, addend)
	}
	return s.Op(ir.MulAdd, v.Args[0].Args[0], v.Args[0].Args[1], addend)
}

// exactOnFloat32 is the operations that give a float32 back when they are given float32s in float64.
var exactOnFloat32 = []ir.Op{ir.Neg, ir.Abs, ir.Min, ir.Max, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundToEven, "Round", ir.Select}

// inFloat32 does without float64 where package math made the source use it for no gain.
func (s simplifier) inFloat32(v *ir.Value) *ir.Value {
	if len(v.Args) == 0 || v.Args[len(v.Args)-1].Kind() != ir.Float64 {
		return nil
	}
	if v.Op != ir.Convert && !v.Op.Is(ir.Compares) && !slices.Contains(exactOnFloat32, v.Op) {
		return nil
	}
	isWidened := func(x *ir.Value) bool { return x.Op == ir.Convert && x.Args[0].Kind() == ir.Float32 }
	fits := func(bits uint64) bool { x := ir.Float64.Float(bits); return float64(float32(x)) == x }
	if !slices.ContainsFunc(v.Args, isWidened) {
		return nil
	}
	args := slices.Clone(v.Args)
	for i, arg := range args {
		switch {
		case arg.Kind() == ir.Bool:
		case isWidened(arg):
			args[i] = arg.Args[0]
		case arg.Op == ir.Const && !slices.ContainsFunc(arg.Bits, func(bits uint64) bool { return !fits(bits) }):
			args[i] = s.Convert(ir.Float32, arg)
		default:
			return nil
		}
	}
	if v.Op == ir.Convert {
		return s.Emit(ir.Convert, v.Type, v.Aux, args...)
	}
	return s.Convert(v.Kind(), s.Op(v.Op, args...))
}

// unclamped is the float that v bounds on one side, if a conversion to the integer kind k does as much.
func unclamped(v *ir.Value, k ir.Kind) *ir.Value {
	if !v.Kind().IsFloat() || !k.IsInteger() || k.Size() > 2 {
		return nil
	}
	op, x, bound := v.Op, v, v
	switch {
	case v.Op == ir.Min || v.Op == ir.Max:
		x, bound = v.Args[0], v.Args[1]
	case v.Op == ir.Select && v.Args[0].Op == ir.Less && slices.Contains(v.Args[0].Args, v.Args[1]) && slices.Contains(v.Args[0].Args, v.Args[2]):
		op, x, bound = terse.If(v.Args[0].Args[0] == v.Args[1], ir.Min, ir.Max), v.Args[2], v.Args[1]
	}
	bits, ok := bound.ConstBits()
	if c := v.Kind().Float(bits); ok && (op == ir.Min && c >= float64(k.Max()) || op == ir.Max && c <= float64(k.Min())) {
		return x
	}
	return nil
}

// plainExtreme drops the test by which math.Min and math.Max let an infinity beat a NaN, if one operand is a number.
func plainExtreme(cond, infinity, extreme *ir.Value) *ir.Value {
	if extreme.Op != ir.Min && extreme.Op != ir.Max || !extreme.Kind().IsFloat() || cond.Op != ir.Equal ||
		cond.Args[0] != extreme.Args[0] || !cond.Args[1].Same(infinity) {
		return nil
	}
	other, isConst := extreme.Args[1].ConstBits()
	end, _ := infinity.ConstBits()
	if k := extreme.Kind(); isConst && !math.IsNaN(k.Float(other)) && math.IsInf(k.Float(end), terse.If(extreme.Op == ir.Min, -1, 1)) {
		return extreme
	}
	return nil
}
