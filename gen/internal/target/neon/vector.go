package neon

import (
	"fmt"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// The derived operations that have instructions.
const (
	absDiff      ir.Op = "AbsDiff"
	addSaturated ir.Op = "AddSaturated"
	subSaturated ir.Op = "SubSaturated"
	average      ir.Op = "Average"
	averageFloor ir.Op = "AverageFloor"
	bitSelect    ir.Op = "BitSelect"
	copysign     ir.Op = "Copysign"
	minNumber    ir.Op = "MinNumber"
	maxNumber    ir.Op = "MaxNumber"
	round        ir.Op = "Round"
	toFloat16    ir.Op = "Float32ToFloat16"
	fromFloat16  ir.Op = "Float16ToFloat32"
)

// row says which single instruction does an operation.
type row struct {
	float, integer opcode
	hasSign        bool // the unsigned flag selects the other form
	widest         int  // integer lane, in bytes
}

var rows = map[ir.Op]row{
	ir.Add: {fadd, add, false, 8}, ir.Sub: {fsub, sub, false, 8}, ir.Mul: {fmul, mul, false, 4},
	ir.Neg: {fneg, neg, false, 8}, ir.Abs: {fabs, abs, false, 8},
	ir.Min: {fmin, smin, true, 4}, ir.Max: {fmax, smax, true, 4},
	ir.Equal: {fcmeq, cmeq, false, 8}, ir.Less: {fcmgt, cmgt, true, 8}, ir.LessEqual: {fcmge, cmge, true, 8},
	ir.LeadingZeros: {0, clz, false, 4}, absDiff: {0, sabd, true, 4},
	addSaturated: {0, sqadd, true, 8}, subSaturated: {0, sqsub, true, 8},
	average: {0, srhadd, true, 4}, averageFloor: {0, shadd, true, 4},
	ir.Div: {float: fdiv}, ir.Sqrt: {float: fsqrt}, round: {float: frinta},
	ir.Floor: {float: frintm}, ir.Ceil: {float: frintp}, ir.Trunc: {float: frintz}, ir.RoundToEven: {float: frintn},
}

var bitOps = map[ir.Op]opcode{ir.And: and, ir.Or: orr, ir.Xor: eor, ir.AndNot: bic, ir.Not: mvn}

// on is the instruction for operands of type t, or 0.
func (r row) on(t ir.Type) opcode {
	switch {
	case t.Kind.IsFloat() && r.float != 0:
		return r.float.on(t)
	case t.Kind.IsInteger() && t.Kind.Size() <= r.widest:
		return r.integer.on(t).with(unsigned, r.hasSign && !t.Kind.IsSigned())
	}
	return 0
}

// on sets the lane size and the width for vectors of type t.
func (op opcode) on(t ir.Type) opcode {
	size := t.Kind.Size()
	return terse.If(t.Kind.IsFloat(), op.precision(size), op.size(size)).spanning(t)
}

// spanning sets the width. Half a register is faster on small cores, but cannot be one lane.
func (op opcode) spanning(t ir.Type) opcode { return op.with(full, t.Size() > 8 || t.Kind.Size() == 8) }

func (op opcode) signedAs(k ir.Kind) opcode { return op.with(unsigned, !k.IsSigned()) }

func hasVector(v *ir.Value) bool {
	from, to := v.Args[0].Kind(), v.Kind()
	switch v.Op {
	case ir.Not, ir.NotEqual, ir.ShiftLeft, ir.ShiftRight, ir.OnesCount, ir.ReverseBytes, ir.MulHalves,
		ir.Permute, ir.Count, ir.First, ir.AddGroups, ir.MulAddGroups,
		bitSelect, copysign, minNumber, maxNumber, toFloat16, fromFloat16:
		return true
	case ir.MulHigh, ir.TrailingZeros:
		return from.Size() <= 4
	case ir.RotateLeft:
		_, uniform := v.Args[1].ConstBits()
		return uniform
	case ir.Convert:
		return from.Size() == to.Size() || from.IsInteger() && to.IsInteger() && from.Size() == 2*to.Size()
	case ir.Saturate, ir.PackSaturated:
		return from.Size() == 2*to.Size() && (from.IsSigned() || !to.IsSigned())
	}
	return rows[v.Op].on(v.Args[0].Type) != 0
}

func (n *isa) vector(v *ir.Value) reg {
	if r := n.fuse(v); r != 0 {
		return r
	}
	a := v.Args[0]
	if op, ok := bitOps[v.Op]; ok {
		return n.op(op.spanning(v.Type), n.regs(v.Args)...)
	}
	switch op := rows[v.Op].on(a.Type); {
	case v.Op == ir.Abs && a.Kind().IsUnsigned(), v.Op == ir.Bitcast:
		return n.Reg(a)
	case op != 0 && v.Op.Is(ir.Compares): // the instructions ask for greater
		return n.op(op, n.Reg(v.Args[1]), n.Reg(a))
	case op != 0:
		return n.op(op, n.regs(v.Args)...)
	}
	switch v.Op {
	case ir.NotEqual:
		return n.op(mvn.spanning(v.Type), n.equal(v))
	case ir.Select:
		return n.selectLanes(v)
	case bitSelect:
		return n.blend(n.Reg(v.Args[2]), n.Reg(v.Args[1]), n.Reg(a))
	case copysign:
		size := a.Kind().Size()
		return n.blend(n.splatConstant(size, 1<<(8*size-1)), n.Reg(v.Args[1]), n.Reg(a))
	case minNumber, maxNumber:
		return n.op(terse.If(v.Op == minNumber, fminnm, fmaxnm).on(v.Type), n.quiet(a), n.quiet(v.Args[1]))
	case ir.MulAdd:
		x, y, subtracts := factors(v)
		if other, source, lane := n.byLane(x, y); other != nil {
			return n.update(terse.If(subtracts, fmlsLane, fmlaLane).on(v.Type)|lane, n.Reg(v.Args[2]), n.Reg(other), source)
		}
		return n.update(terse.If(subtracts, fmls, fmla).on(v.Type), n.Reg(v.Args[2]), n.Reg(x), n.Reg(y))
	case ir.ShiftLeft, ir.ShiftRight, ir.RotateLeft:
		return n.shift(v)
	case ir.OnesCount:
		return n.addPairs(n.op(cnt|full, n.Reg(a)), ir.Uint8, a.Kind().Size())
	case ir.ReverseBytes:
		return n.reverseBytes(n.Reg(a), a.Kind().Size())
	case ir.TrailingZeros:
		return n.op(clz.on(v.Type), n.reverseBytes(n.op(rbit|full, n.Reg(a)), a.Kind().Size()))
	case ir.CarrylessPairs:
		return n.op(pmull.size(8).with(full, v.Int == 1), n.regs(v.Args)...)
	case ir.Splat, ir.Insert, ir.Shuffle, ir.Permute, ir.Lookup:
		return n.moveLanes(v)
	}
	return n.resize(v)
}

// fuse lowers v together with its operands, if one instruction does both. Otherwise it returns 0.
func (n *isa) fuse(v *ir.Value) reg {
	if v.Kind().IsInteger() && (v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Mul) {
		return n.fuseArithmetic(v)
	}
	a, b, t := v.Args[0], v.Args[len(v.Args)-1], v.Args[0].Type
	switch v.Op {
	case ir.Or:
		if a.Op == ir.Not {
			a, b = b, a
		}
		if b.Op == ir.Not {
			return n.op(orn.spanning(t), n.Reg(a), n.Reg(b.Args[0]))
		}
	case ir.NotEqual:
		if n.testsBits(v) {
			return n.op(cmtst.on(t), n.regs(a.Args)...)
		}
	case ir.Abs:
		if t.Kind.IsFloat() && n.absorb(a, ir.Sub) {
			return n.op(fabd.on(t), n.regs(a.Args)...)
		}
	case ir.Less, ir.LessEqual:
		if x, y := magnitude(a), magnitude(b); x != nil && y != nil {
			return n.op(terse.If(v.Op == ir.Less, facgt, facge).on(t), n.Reg(y), n.Reg(x))
		}
	case ir.Mul:
		if other, source, lane := n.byLane(a, b); other != nil {
			return n.op(fmulLane.on(t)|lane, n.Reg(other), source)
		}
	}
	return 0
}

// testsBits reports whether the comparison v has an And on its left and zero on its right.
func (n *isa) testsBits(v *ir.Value) bool { return v.Args[1].IsInt(0) && n.absorb(v.Args[0], ir.And) }

// magnitude is the float whose absolute value v is, or nil.
func magnitude(v *ir.Value) *ir.Value {
	switch bits, uniform := v.ConstBits(); {
	case !v.Kind().IsFloat():
	case v.Op == ir.Abs:
		return v.Args[0]
	case uniform && v.Kind().Float(bits) >= 0:
		return v
	}
	return nil
}

// byLane finds a factor that has one lane of a register in all its lanes. It
// returns the other factor, that register, and the fields that name the lane.
func (n *isa) byLane(a, b *ir.Value) (other *ir.Value, source reg, lane opcode) {
	for range 2 {
		if x, index := broadcast(b); x != nil && !n.Hoisted(b) {
			word := index * b.Kind().Size() / 4
			return a, n.Reg(x), opcode(0).field(11, word>>1).field(21, word&1)
		}
		a, b = b, a
	}
	return nil, 0, 0
}

func (n *isa) equal(v *ir.Value) reg {
	return n.op(rows[ir.Equal].on(v.Args[0].Type), n.regs(v.Args)...)
}

// quiet is v with no signalling NaN, which fminnm would not pass over.
func (n *isa) quiet(v *ir.Value) reg {
	bits, uniform := v.ConstBits()
	x := v.Kind().Float(bits)
	switch r := n.Reg(v); {
	case uniform && !math.IsNaN(x), v.Op == ir.Add, v.Op == ir.Sub, v.Op == ir.Mul, v.Op == ir.MulAdd, v.Op == minNumber, v.Op == maxNumber:
		return r
	default:
		return n.op(fmax.on(v.Type), r, r)
	}
}

func (n *isa) selectLanes(v *ir.Value) reg {
	cond, a, b := v.Args[0], v.Args[1], v.Args[2]
	var mask reg
	switch {
	case n.absorb(cond, ir.NotEqual) && !n.testsBits(cond):
		mask, a, b = n.equal(cond), b, a
	default:
		mask = n.Reg(cond)
	}
	switch {
	case b.IsZero():
		return n.op(and.spanning(v.Type), n.Reg(a), mask)
	case a.IsZero():
		return n.op(bic.spanning(v.Type), n.Reg(b), mask)
	}
	return n.blend(mask, n.Reg(a), n.Reg(b))
}

// blend has the bits of a where mask has ones, and those of b elsewhere. Any of the three may be overwritten.
func (n *isa) blend(mask, a, b reg) reg {
	result := n.newVector()
	n.Emit(func(at []place) string {
		d, m, x, y := at[0].Num, at[1].Num, at[2].Num, at[3].Num
		switch d {
		case m:
			return (bsl | full).registers(d, x, y).line()
		case y:
			return (bit | full).registers(d, x, m).line()
		}
		return (bif | full).registers(d, y, m).line()
	}, machine.Def(result), machine.Tied(mask), machine.Tied(a), machine.Tied(b))
	return result
}

func (n *isa) reverseBytes(r reg, size int) reg {
	if size == 1 {
		return r
	}
	return n.op([...]opcode{rev16, rev32, rev64}[terse.Log2(size)-1]|full, r)
}

// summarize lowers the operations that make a number from a mask.
func (n *isa) summarize(v *ir.Value) reg {
	mask, t := n.Reg(v.Args[0]), v.Args[0].Type
	size := t.Kind.Size()
	weigh := func(weight func(lane int) int) reg {
		return n.op(and|full, mask, n.byteConstant(func(i int) int { return terse.If(i%size == 0 && i < t.Size(), weight(i/size), 0) }))
	}
	switch v.Op {
	case ir.Count:
		return n.toGeneral(n.op(addv|full, weigh(func(int) int { return 1 })), ir.Uint8, 0)
	case ir.MaskBits:
		r := weigh(func(lane int) int { return 1 << (lane % 8) })
		if t.Lanes <= 8 {
			return n.toGeneral(n.op(addv|full, r), ir.Uint8, 0)
		}
		for range 3 {
			r = n.op(addp|full, r, r)
		}
		return n.toGeneral(r, ir.Uint16, 0)
	case ir.First:
		// Narrowing leaves four bits for each byte.
		nibbles := n.toGeneral(n.op(shrn.right(1, 4), mask), ir.Uint64, 0)
		if t.Size() < vectorBytes {
			nibbles = n.asm(v.Type, fmt.Sprintf("ORR $%d, %%1, %%0", 1<<(4*t.Size())), nibbles)
		}
		return n.asm(v.Type, fmt.Sprintf("RBIT %%1, %%0\nCLZ %%0, %%0\nLSR $%d, %%0", 2+terse.Log2(size)), nibbles)
	}
	return n.Unsupported(v)
}
