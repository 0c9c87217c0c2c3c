package neon

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
)

// shiftCount is a count as sshl and ushl want it: they read only its low byte,
// as a signed number, and shift right if that is negative.
type shiftCount struct {
	clamped, negated bool
	reg              reg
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
	want := shiftCount{clamped: !v.InRange, negated: v.Op == ir.ShiftRight}
	switch {
	case count.Op == ir.Const:
		return n.byteConstant(func(i int) int { return int(min(count.Lane(i/size), 64)) * pick(want.negated, -1, 1) })
	case !want.clamped && !want.negated:
		return n.Reg(count)
	}
	known := n.counts[count]
	if i := slices.IndexFunc(known, func(c shiftCount) bool { return c.clamped == want.clamped && c.negated == want.negated }); i >= 0 {
		return known[i].reg
	}
	want.reg = n.newVector()
	if r := n.Reg(count); count.Op == ir.Splat {
		n.counts[count] = append(known, want)
	} else {
		n.prepareCount(want, r, size)
	}
	return want.reg
}

func (n *isa) prepareCount(c shiftCount, count reg, size int) {
	if c.clamped {
		clamped := machine.Def(pick(c.negated, n.newVector(), c.reg))
		if size == 8 { // which umin lacks
			count = n.word(sshr.right(8, 57)|unsigned|full, clamped, machine.Use(n.op(uqshl.left(8, 57)|full, count)))
		} else {
			count = n.word(smin.size(size)|unsigned|full, clamped, machine.Use(count), machine.Use(n.splatConstant(size, 64)))
		}
	}
	if c.negated {
		n.word(neg|full, machine.Def(c.reg), machine.Use(count))
	}
}
