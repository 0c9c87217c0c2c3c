package plan

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Most operations are one instruction for each register. This file prices those that a target
// builds from others, or that occupy a unit for long, in simple instructions.

// bySize holds a figure for lanes of 1, 2, 4 and 8 bytes.
type bySize [4]float64

func (figures bySize) of(size int) float64 { return figures[terse.Log2(min(size, 8))] }

// prices holds the operations whose price differs by target.
type prices struct {
	multiply, multiplyHigh bySize
	extreme, floatExtreme  bySize // Min and Max; Go's rules for NaN and zeros are not those of x86
	shift, shiftByLane     bySize
	countBits              bySize
	divideFloats           bySize // and Sqrt
	toFloat, toInteger     bySize // by the size of the integer
}

var (
	avx512Prices = prices{
		multiply: bySize{5, 1, 2, 3}, multiplyHigh: bySize{6, 1, 5, 14}, extreme: bySize{1, 1, 1, 1}, floatExtreme: bySize{2: 3, 3: 3},
		shift: bySize{2, 1, 1, 1}, shiftByLane: bySize{6, 1, 1, 1}, countBits: bySize{6, 7, 4, 4}, divideFloats: bySize{2: 16, 3: 24},
		toFloat: bySize{2, 2, 1, 1}, toInteger: bySize{4, 4, 3, 3},
	}
	avx2Prices = prices{
		multiply: bySize{6, 1, 2, 7}, multiplyHigh: bySize{7, 1, 7, 16}, extreme: bySize{1, 1, 1, 3}, floatExtreme: bySize{2: 4, 3: 4},
		shift: bySize{2, 1, 1, 1}, shiftByLane: bySize{10, 6, 2, 2}, countBits: bySize{6, 8, 8, 8}, divideFloats: bySize{2: 14, 3: 20},
		toFloat: bySize{2, 2, 1, 8}, toInteger: bySize{4, 4, 5, 12},
	}
	neonPrices = prices{
		multiply: bySize{1, 1, 2, 5}, multiplyHigh: bySize{3, 3, 3, 10}, extreme: bySize{1, 1, 1, 2}, floatExtreme: bySize{2: 1, 3: 1},
		shift: bySize{1, 1, 1, 1}, shiftByLane: bySize{2, 2, 2, 2}, countBits: bySize{1, 2, 3, 4}, divideFloats: bySize{2: 14, 3: 20},
		toFloat: bySize{2, 2, 1, 1}, toInteger: bySize{2, 2, 1, 1},
	}
)

// price is the simple instructions that v is worth, for a register of lanes of the given size.
func (m *model) price(p *Plan, v *ir.Value, size int) float64 {
	isFloat := v.Kind().IsFloat()
	switch v.Op {
	case ir.Mul:
		// A counter times an invariant is a counter too.
		steps := !p.Shapes[v.Args[0]].Varying && !p.Shapes[v.Args[1]].Varying && (p.Shapes[v.Args[0]].Uniform() || p.Shapes[v.Args[1]].Uniform())
		return terse.If(isFloat || steps, 1, m.multiply.of(size))
	case ir.MulHigh:
		return m.multiplyHigh.of(size)
	case ir.Min, ir.Max:
		return terse.If(isFloat, m.floatExtreme, m.extreme).of(size)
	case ir.ShiftLeft, ir.ShiftRight:
		return terse.If(p.Shapes[v.Args[1]].Uniform(), m.shift, m.shiftByLane).of(size)
	case ir.OnesCount, ir.LeadingZeros, ir.TrailingZeros:
		return m.countBits.of(size)
	case ir.Sqrt:
		return m.divideFloats.of(size)
	case ir.Div, ir.Rem:
		if !v.IsDerived() {
			return m.division(p, v, size)
		}
	case ir.Convert:
		return m.conversion(p, v)
	}
	return float64(facts.Cost(v))
}

func (m *model) division(p *Plan, v *ir.Value, size int) float64 {
	if v.Kind().IsFloat() {
		return m.divideFloats.of(size)
	}
	remainder := terse.If(v.Op == ir.Rem, m.multiply.of(size)+1, 0)
	dividend := p.Ranges.Of(v.Args[0])
	d, isConst := v.Args[1].ConstBits()
	switch _, isPower := facts.Log2(d); {
	case isConst && (isPower || v.Op == ir.Rem && size < 8 && dividend.Lo >= 0 && uint64(dividend.Hi)/4 < d):
		return 4
	case isConst && size == 8:
		return 11 + remainder/4 // Moderate dividends are divided as floats.
	case isConst && size == 4 && dividend.Bits() <= 22:
		return 3 + remainder
	case isConst:
		return m.multiplyHigh.of(size) + 2 + remainder
	case size == 8:
		return float64(facts.Cost(v))
	}
	// The lanes are converted to floats that hold them exactly, and back.
	float := max(2*size, 4)
	return (m.divideFloats.of(float)+5)*float64(float/size) + remainder
}

func (m *model) conversion(p *Plan, v *ir.Value) float64 {
	switch from := v.Args[0]; {
	case p.Guesses[v]:
		return 4 // A test shows that a plain instruction will do.
	case v.Kind().IsFloat() == from.Kind().IsFloat():
		return 1
	case from.Kind().IsFloat():
		return m.toInteger.of(v.Kind().Size())
	case p.laneBytes(from) == 8 && v.Kind() == ir.Float32 && m.toFloat.of(8) > 1:
		return 2 * m.toFloat.of(8) // It goes through float64, and must not round twice.
	default:
		return m.toFloat.of(p.laneBytes(from))
	}
}

// laneBytes is the size that the lanes of v will have, once vector code has been narrowed.
func (p *Plan) laneBytes(v *ir.Value) int {
	isLong := v.Kind().IsInteger() && v.Kind().Size() == 8 && !v.Type.IsVector()
	// A counter with a bound, and the first operation on it, are held as offsets from a base.
	isOffset := p.Assumed[v] > 0 || len(v.Args) > 0 && p.Assumed[v.Args[0]] > 0
	if isLong && (isOffset || p.Ranges.Of(v).Fits(ir.Int32)) {
		return 4
	}
	return v.Kind().Size()
}

// StepCost is the simple instructions that a recipe pays to combine two registers of a kind.
func (p *Plan) StepCost(op ir.Op, k ir.Kind) int {
	switch figures := machines[p.Traits.Name]; {
	case op == ir.Mul && k.IsInteger():
		return int(figures.multiply.of(k.Size()))
	case (op == ir.Min || op == ir.Max) && k.IsInteger():
		return int(figures.extreme.of(k.Size()))
	case op == ir.Select && !p.Traits.MaskRegisters:
		return 2
	}
	return 1
}
