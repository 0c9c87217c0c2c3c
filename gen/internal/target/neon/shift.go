package neon

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// shiftCount is a count as sshl and ushl want it: they read only its low byte,
// as a signed number, and shift right if that is negative.
type shiftCount struct {
	of               *ir.Value
	clamped, negated bool
}

func (n *isa) shift(v *ir.Value) reg {
	a, k, size := n.Reg(v.Args[0]), v.Kind(), v.Kind().Size()
	count, uniform := v.Args[1].ConstBits()
	bits := uint64(k.Bits())
	switch {
	case v.Op == ir.RotateLeft && uniform:
		return n.rotate(a, size, int(count%bits))
	case v.Op == ir.RotateLeft:
		return n.Unsupported(v)
	case !uniform:
		return n.op(sshl.on(v.Type).signedAs(k), a, n.shiftCount(v))
	case count == 0:
		return a
	case v.Op == ir.ShiftRight:
		return n.op(sshr.right(size, int(min(count, bits))).spanning(v.Type).signedAs(k), a)
	case count >= bits:
		return n.splatConstant(1, 0)
	case count == 1: // more pipes add than shift
		return n.op(add.on(v.Type), a, a)
	}
	return n.op(shl.left(size, int(count)).spanning(v.Type), a)
}

func (n *isa) rotate(a reg, size, count int) reg {
	if count%8 == 0 {
		return n.shuffle(newPattern(vectorBytes, func(i int) int { return i&-size | (i-count/8)&(size-1) }), a, a)
	}
	return n.update(sri.right(size, 8*size-count)|full, n.op(shl.left(size, count)|full, a), a)
}

// shiftCount is the register for the count of the shift v. That of a Splat is
// prepared beside the Splat, which is often outside the loop.
func (n *isa) shiftCount(v *ir.Value) reg {
	count, size := v.Args[1], v.Kind().Size()
	want := shiftCount{of: count, clamped: !v.InRange, negated: v.Op == ir.ShiftRight}
	switch {
	case count.Op == ir.Const:
		return n.byteConstant(func(i int) int { return int(min(count.Lane(i/size), 64)) * terse.If(want.negated, -1, 1) })
	case !want.clamped && !want.negated:
		return n.Reg(count)
	}
	if n.counts[want] == 0 {
		r := n.newVector()
		if count.Op == ir.Splat {
			n.counts[want] = r
			n.After(count, func() { n.prepareCount(want, r) })
		} else {
			n.prepareCount(want, r)
		}
		return r
	}
	return n.counts[want]
}

func (n *isa) prepareCount(c shiftCount, result reg) {
	count, size := n.Reg(c.of), c.of.Kind().Size()
	if c.clamped {
		clamped := machine.Def(terse.If(c.negated, n.newVector(), result))
		if size == 8 { // which umin lacks
			count = n.word(sshr.right(8, 57)|unsigned|full, clamped, machine.Use(n.op(uqshl.left(8, 57)|full, count)))
		} else {
			count = n.word(smin.size(size)|unsigned|full, clamped, machine.Use(count), machine.Use(n.splatConstant(size, 64)))
		}
	}
	if c.negated {
		n.word(neg|full, machine.Def(result), machine.Use(count))
	}
}
