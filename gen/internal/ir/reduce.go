package ir

import (
	"math"
	"math/bits"
)

// ShortBlock is the number of terms in a block of the second stage of the fixed order.
const ShortBlock = 8

// LongBlock is the number of terms in a block of the first stage of the fixed
// order, in a loop with the given number of such sums.
func LongBlock(k Kind, sums int) int { return 256 / k.Size() >> min(sums-1, 2) }

// Identity is the constant that changes nothing as the second operand of op.
func (b *Builder) Identity(op Op, t Type) *Value {
	k := t.Kind
	switch {
	case op == Mul:
		return b.Int(t, 1)
	case op == And:
		return b.Int(t, -1)
	case k.IsFloat() && op != Sub:
		return b.Float(t, map[Op]float64{Add: math.Copysign(0, -1), Min: math.Inf(1), Max: math.Inf(-1)}[op])
	case op == Min:
		return b.Const(t, k.Max())
	case op == Max:
		return b.Int(t, k.Min())
	}
	return b.Int(t, 0)
}

// Halve combines the two halves of a until the given number of lanes is left.
// The lane count of a is that times a power of two.
func (b *Builder) Halve(op Op, a *Value, lanes int) *Value {
	for n := a.Type.Lanes; n > lanes; n /= 2 {
		a = b.Op(op, b.Slice(a, 0, n/2), b.Slice(a, n/2, n))
	}
	return a
}

// Reduce combines the lanes of a into a scalar. Float sums and products take the fixed order.
func (b *Builder) Reduce(op Op, a *Value) *Value {
	if a.Kind().IsFloat() && (op == Add || op == Mul) {
		return b.reduceInOrder(op, a)
	}
	if n := a.Type.Lanes; n&(n-1) != 0 {
		a = b.Concat(a, b.Identity(op, a.Kind().Vector(1<<bits.Len(uint(n))-n)))
	}
	return b.Extract(b.Halve(op, a, 1), 0)
}

func (b *Builder) reduceInOrder(op Op, a *Value) *Value {
	combine := func(x, y *Value) *Value {
		switch {
		case x == nil:
			return y
		case y == nil:
			return x
		}
		return b.Op(op, x, y)
	}
	next := 0
	stage := func(size int) (total *Value) {
		for ; next+size <= a.Type.Lanes; next += size {
			total = combine(total, b.Slice(a, next, next+size))
		}
		return total
	}
	blocks := stage(LongBlock(a.Kind(), 1))
	if blocks != nil {
		blocks = b.Halve(op, blocks, ShortBlock)
	}
	if blocks = combine(blocks, stage(ShortBlock)); blocks != nil {
		blocks = b.Halve(op, blocks, 1)
	}
	return b.Extract(combine(blocks, stage(1)), 0)
}
