package x86

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// The derived operations on floats that x86 does better than their bodies.
const (
	minNumber ir.Op = "MinNumber"
	maxNumber ir.Op = "MaxNumber"
)

var floatStems = map[ir.Op]string{ir.Add: "VADD", ir.Sub: "VSUB", ir.Mul: "VMUL", ir.Div: "VDIV"}

// roundings has the immediates of VROUND and VRNDSCALE.
var roundings = map[ir.Op]int{ir.RoundToEven: 8, ir.Floor: 9, ir.Ceil: 10, ir.Trunc: 11}

// lowerFloat lowers a lane-wise operation on floats, scalar or vector.
func (s *selector) lowerFloat(v *ir.Value) *expr {
	t, a := v.Type, s.val(v.Args[0])
	if e := s.updateSome(v); e != nil {
		return e
	}
	if stem, ok := floatStems[v.Op]; ok {
		return arithmetic(stem, t, s.vals(v)...)
	}
	if mode, ok := roundings[v.Op]; ok {
		return unary(terse.If(s.avx512(), "VRNDSCALE", "VROUND"), t, a).with(mode)
	}
	switch v.Op {
	case ir.Sqrt:
		return unary("VSQRT", t, a)
	case ir.Neg:
		return s.logic(ir.Xor, t, a, splatBits(t, signBit(t.Kind)))
	case ir.Abs:
		return s.logic(ir.And, t, a, splatBits(t, signBit(t.Kind)-1))
	case ir.MulAdd:
		return s.fused(v)
	case ir.Min, ir.Max:
		return s.extreme(v)
	case zeroOrNaN:
		return arithmetic("VMIN", t, zeros(t.Size()), arithmetic("VMAX", t, splatBits(t, signBit(t.Kind)), a))
	case minNumber, maxNumber:
		return s.extremeNumber(v)
	}
	return s.unsupported(v)
}

// arithmetic is an instruction whose name ends in the type t of its operands.
func arithmetic(stem string, t ir.Type, args ...*expr) *expr {
	return op(stem+suffix(t), t.Size(), args...)
}

// unary is an operation on one float operand. The scalar forms copy their other
// lanes from a second one, which is the same so that they wait for nothing else.
func unary(stem string, t ir.Type, a *expr) *expr {
	if t.IsVector() {
		return arithmetic(stem, t, a)
	}
	return arithmetic(stem, t, a, a)
}

func splatBits(t ir.Type, bits uint64) *expr { return repeated(t.Size(), t.Kind.Size(), bits) }

func splatFloat(t ir.Type, x float64) *expr { return splatBits(t, t.Kind.FloatBits(x)) }

func (s *selector) fused(v *ir.Value) *expr {
	var negative [3]bool
	args := s.vals(v)
	for i, arg := range v.Args {
		for ; arg.Op == ir.Neg && !s.Hoisted(arg); arg = arg.Args[0] {
			negative[i], args[i] = !negative[i], s.val(arg.Args[0])
		}
	}
	return arithmetic(terse.If(negative[0] != negative[1], "VFNM", "VFM")+terse.If(negative[2], "SUB", "ADD"), v.Type, args...)
}

// everyLane reports whether v is a float constant, and ok holds for each of its lanes.
func everyLane(v *ir.Value, ok func(x float64) bool) bool {
	for _, bits := range v.Bits {
		if !ok(v.Kind().Float(bits)) {
			return false
		}
	}
	return v.Op == ir.Const
}

// extreme lowers Go's min and max. VMIN and VMAX give their second operand for
// a NaN or for two zeros, so in general both orders are needed.
func (s *selector) extreme(v *ir.Value) *expr {
	t, isMin := v.Type, v.Op == ir.Min
	stem, sign := terse.If(isMin, "VMIN", "VMAX"), signBit(t.Kind)
	for x, c := range orders(v) {
		switch {
		case everyLane(c, func(c float64) bool { return !math.IsNaN(c) && (c != 0 || math.Signbit(c) != isMin) }):
			return arithmetic(stem, t, s.val(c), s.val(x))
		case !isMin && c.IsZero():
			return s.logic(ir.And, t, arithmetic(stem, t, s.val(c), s.val(x)), splatBits(t, sign-1))
		}
	}
	a, b := s.val(v.Args[0]), s.val(v.Args[1])
	if len(v.Args) == 3 {
		// One order is wrong only for a NaN in b, or in the sign of a zero. The third operand is b's zeroOrNaN.
		x, fix := arithmetic(stem, t, b, a), s.val(v.Args[2])
		if isMin {
			return s.logic(ir.Or, t, x, fix)
		}
		return arithmetic("VADD", t, x, fix)
	}
	if carried := v.Args[0].Op == ir.Phi || v.Args[1].Op == ir.Phi; s.avx512() && !carried {
		// This has one instruction less, but takes longer.
		return orderedExtreme(t, isMin, a, b).under(s.compareFloats(t, ordered, a, b), splatFloat(t, math.NaN()))
	}
	x, y := arithmetic(stem, t, a, b), arithmetic(stem, t, b, a)
	switch {
	case isMin:
		return s.logic(ir.Or, t, x, y)
	case s.avx512():
		const majority = 0xe8 // the And of the signs, and the Or of the other bits
		return ternary(t, majority, x, y, splatBits(t, sign-1))
	}
	// Where x and y are zeros that differ, this is -0 - -0.
	return arithmetic("VSUB", t, s.logic(ir.Or, t, x, y), s.logic(ir.Xor, t, x, y))
}

// orderedExtreme is the lesser or greater of two numbers, with -0 below +0.
func orderedExtreme(t ir.Type, isMin bool, a, b *expr) *expr {
	const keepSign = 4
	return arithmetic("VRANGE", t, a, b).with(keepSign | terse.If(isMin, 0, 1))
}

// extremeNumber lowers MinNumber and MaxNumber.
func (s *selector) extremeNumber(v *ir.Value) *expr {
	t, isMin := v.Type, v.Op == minNumber
	stem := terse.If(isMin, "VMIN", "VMAX")
	for x, c := range orders(v) {
		if everyLane(c, func(c float64) bool { return !math.IsNaN(c) && (c != 0 || math.Signbit(c) == isMin) }) {
			return arithmetic(stem, t, s.val(x), s.val(c))
		}
	}
	a, b := s.val(v.Args[0]), s.val(v.Args[1])
	if s.avx512() {
		// VRANGE passes over quiet NaNs, but not over signalling ones.
		unlessNaN := orderedExtreme(t, isMin, a, b).under(s.compareFloats(t, ordered, a, a), b)
		return s.blend(t, s.compareFloats(t, ordered, b, b), unlessNaN, a)
	}
	number := s.blend(t, s.compareFloats(t, ordered, b, b), arithmetic(stem, t, a, b), a)
	if isMin {
		return s.logic(ir.Or, t, number, s.logic(ir.And, t, s.compareFloats(t, equal, a, b), a))
	}
	return s.logic(ir.And, t, number, s.logic(ir.Or, t, s.compareFloats(t, equal^negated, a, b), a))
}
