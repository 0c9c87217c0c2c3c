package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// uniform is the scalar that is in every lane of v, or nil.
func (l *lowering) uniform(v *ir.Value) *ir.Value {
	if bits, ok := v.ConstBits(); ok {
		return l.b.Const(v.Kind().Scalar(), bits)
	}
	if v.Op == ir.Splat {
		return v.Args[0]
	}
	return nil
}

// onCount changes a shift count, as a scalar if it is uniform, so that it stays so.
func (l *lowering) onCount(n *ir.Value, change func(n *ir.Value) *ir.Value) *ir.Value {
	if x := l.uniform(n); x != nil {
		return l.b.Splat(change(x), n.Type.Lanes)
	}
	return change(n)
}

// shift expands the shifts of vectors that are arithmetic, or have small lanes.
func (l *lowering) shift(op ir.Op, a, n *ir.Value, inRange bool) *ir.Value {
	k := a.Kind()
	if op == ir.ShiftRight && k.IsSigned() {
		return l.shiftArithmetic(a, n, inRange)
	}
	a, n = l.unsigned(a), l.unsigned(n)
	pairs := l.paired(a)
	low := l.like(pairs, 1<<k.Bits()-1)
	switch x := l.uniform(n); {
	case op == ir.ShiftLeft && n.IsInt(1):
		return l.as(k, l.op(ir.Add, a, a))
	case x != nil:
		// Shift pairs of lanes, and clear the bits that cross from one to the other.
		shifted := l.op(op, pairs, l.b.Splat(l.to(pairs.Kind(), x), pairs.Type.Lanes))
		return l.as(k, l.op(ir.And, shifted, l.b.Splat(l.op(op, l.like(x, -1), x), a.Type.Lanes)))
	case op == ir.ShiftLeft && n.Op == ir.Const:
		return l.as(k, l.op(ir.Mul, a, l.op(op, l.like(a, 1), n)))
	case l.has(op, pairs.Type, 2):
		even := l.op(op, l.op(ir.And, pairs, low), l.even(n))
		odd := l.op(op, l.op(ir.AndNot, pairs, low), l.odd(n))
		if op == ir.ShiftLeft {
			return l.as(k, l.op(ir.Or, l.op(ir.And, l.op(op, pairs, l.even(n)), low), odd))
		}
		return l.as(k, l.op(ir.Or, even, l.op(ir.AndNot, odd, low)))
	case op == ir.ShiftLeft:
		return l.as(k, l.op(ir.Mul, a, l.lookup(n, inRange, func(n int) int { return 1 << n })))
	}
	// Bytes alone are left: a >> n is a * 2^(7-n) >> 7.
	scale := l.lookup(n, false, func(n int) int { return 0x80 >> n })
	even, odd := l.op(ir.Mul, l.even(a), l.even(scale)), l.op(ir.Mul, l.odd(a), l.odd(scale))
	return l.as(k, l.op(ir.Or, l.shr(even, 7), l.op(ir.AndNot, l.op(ir.Add, odd, odd), low)))
}

func (l *lowering) shiftArithmetic(a, n *ir.Value, inRange bool) *ir.Value {
	top := uint64(a.Kind().Bits() - 1)
	logical := func(a *ir.Value) *ir.Value {
		return l.signed(l.emit(ir.ShiftRight, a.Type.With(a.Kind().Unsigned()), ir.Aux{InRange: inRange}, l.unsigned(a), l.unsigned(n)))
	}
	if count, ok := n.ConstBits(); ok && count >= top {
		return l.signs(a)
	}
	if l.invariant(n) {
		// The sign bit has moved down, and a subtraction spreads it again.
		n = l.onCount(l.unsigned(n), func(n *ir.Value) *ir.Value { return l.opInt(ir.Min, n, int64(top)) })
		sign := l.onCount(n, func(n *ir.Value) *ir.Value { return l.op(ir.ShiftRight, l.like(n, signBit(n)), n) })
		return l.negateIf(sign, logical(a))
	}
	signs := l.signs(a)
	return l.op(ir.Xor, logical(l.op(ir.Xor, a, signs)), signs)
}

func (l *lowering) rotate(a, n *ir.Value) *ir.Value {
	k := a.Kind()
	if count, ok := n.ConstBits(); ok && count%8 == 0 && a.Type.IsVector() {
		size := k.Size()
		by := int(count / 8 % uint64(size))
		return l.shuffleBytes(a, func(i int) int { return (i + size - by) % size })
	}
	shift := func(op ir.Op, count func(n *ir.Value) *ir.Value) *ir.Value {
		by := l.onCount(l.unsigned(n), func(n *ir.Value) *ir.Value { return l.opInt(ir.And, count(n), int64(k.Bits()-1)) })
		return l.emit(op, by.Type, ir.Aux{InRange: true}, l.unsigned(a), by)
	}
	left := shift(ir.ShiftLeft, func(n *ir.Value) *ir.Value { return n })
	return l.as(k, l.op(ir.Or, left, shift(ir.ShiftRight, func(n *ir.Value) *ir.Value { return l.op(ir.Neg, n) })))
}

// shuffleBytes gives byte i of each lane the value of its byte from(i).
func (l *lowering) shuffleBytes(a *ir.Value, from func(i int) int) *ir.Value {
	size := a.Kind().Size()
	return l.as(a.Kind(), l.shuffle(a.Type.Size(), func(i int) int { return i - i%size + from(i%size) }, l.as(ir.Uint8, a)))
}

func (l *lowering) reverseBytes(a *ir.Value) *ir.Value {
	k := a.Kind()
	if a.Type.IsVector() {
		return l.shuffleBytes(a, func(i int) int { return k.Size() - 1 - i })
	}
	a = l.unsigned(a)
	for n := 8; n < k.Bits(); n *= 2 {
		low := int64(^uint64(0) / (1<<n + 1)) // the low n bits of every 2n
		a = l.op(ir.Or, l.shl(l.opInt(ir.And, a, low), n), l.opInt(ir.And, l.shr(a, n), low))
	}
	return l.as(k, a)
}
