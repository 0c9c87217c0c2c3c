package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// divide expands Div of integer vectors. A float quotient truncates to the
// right integer while the dividend has fewer bits than the mantissa.
func (l *lowering) divide(a, b *ir.Value) *ir.Value {
	k := a.Kind()
	if k.Size() == 8 {
		return l.divideWords(ir.Div, a, b)
	}
	if k.Size() == 1 && l.invariant(b) && l.has(ir.MulHigh, groupOf(ir.Uint16, a.Type), 2) {
		return l.onMagnitudes(ir.Div, a, b, l.divideBytes)
	}
	float, excess := ir.Float32, 0x1p-20
	if k.Size() == 4 {
		float, excess = ir.Float64, 0x1p-40
	}
	x, y := l.convert(single(a), float, false), l.convert(single(b), float, false)
	var quotient wide
	if l.invariant(b) {
		// The excess outweighs both roundings, and is too small to reach the next integer.
		quotient = l.zip(ir.Mul, x, y.each(func(y *ir.Value) *ir.Value { return l.op(ir.Div, l.b.Float(y.Type, 1+excess), y) }))
	} else {
		quotient = l.zip(ir.Div, x, y)
	}
	// Of signed quotients, MIN / -1 does not fit, and has to wrap.
	if k.Size() == 4 {
		return l.convert(quotient.each(l.lowBitsOfFloat), k, false).parts[0]
	}
	return l.convert(l.convert(quotient, ir.Int32, true), k, k.IsUnsigned()).parts[0]
}

// onMagnitudes extends an unsigned Div or Rem to signed lanes.
func (l *lowering) onMagnitudes(op ir.Op, a, b *ir.Value, unsigned func(a, b *ir.Value) *ir.Value) *ir.Value {
	if a.Kind().IsUnsigned() {
		return unsigned(a, b)
	}
	sign := a
	if op == ir.Div {
		sign = l.op(ir.Xor, a, b)
	}
	return l.negateIf(l.signs(sign), l.signed(unsigned(l.unsigned(l.op(ir.Abs, a)), l.unsigned(l.op(ir.Abs, b)))))
}

// divideBytes multiplies by a 16-bit reciprocal of b. That is too small by no more than adding 1 to a makes up for.
func (l *lowering) divideBytes(a, b *ir.Value) *ir.Value {
	quotient := func(a, b *ir.Value) *ir.Value {
		return l.op(ir.MulHigh, l.opInt(ir.Add, a, 1), l.op(ir.Div, l.like(b, -1), b))
	}
	// A lane that divides by zero must not spill into its neighbour.
	b = l.opInt(ir.Max, b, 1)
	return l.as(ir.Uint8, l.op(ir.Or, quotient(l.even(a), l.even(b)), l.shl(quotient(l.odd(a), l.odd(b)), 8)))
}

func (l *lowering) remainder(a, b *ir.Value) *ir.Value {
	if a.Kind().Size() == 8 {
		return l.divideWords(ir.Rem, a, b)
	}
	return l.op(ir.Sub, a, l.op(ir.Mul, l.op(ir.Div, a, b), b))
}

// divideWords expands Div and Rem of 64-bit lanes.
func (l *lowering) divideWords(op ir.Op, a, b *ir.Value) *ir.Value {
	if a.Type.Lanes <= 2 {
		// Two scalar divisions take less than the estimates do, but must not see a zero.
		return l.laneByLane(op, a, l.op(ir.Sub, b, l.ones(l.opInt(ir.Equal, b, 0), b.Kind())))
	}
	return l.onMagnitudes(op, a, b, func(a, b *ir.Value) *ir.Value { return l.divideUnsignedWords(op, a, b) })
}

func (l *lowering) divideUnsignedWords(op ir.Op, a, b *ir.Value) *ir.Value {
	small := l.op(ir.All, l.opInt(ir.Equal, l.shr(l.op(ir.Or, a, b), 52), 0))
	return l.branch(small, a.Type, func() *ir.Value {
		x, y := l.smallToFloat(a), l.smallToFloat(b)
		quotient := l.op(ir.Trunc, l.op(ir.Div, x, y))
		if op == ir.Div {
			return l.wholeToSmall(quotient)
		}
		return l.wholeToSmall(l.op(ir.MulAdd, l.op(ir.Neg, quotient), y, x))
	}, func() *ir.Value {
		if l.invariant(b) {
			// The reciprocal leaves the loop, and is too small by less than would lose 1 from the quotient.
			return l.correct(op, a, b, l.op(ir.MulHigh, a, l.divideByEstimates(ir.Div, l.like(b, -1), b)))
		}
		return l.divideByEstimates(op, a, b)
	})
}

// wholeToSmall converts float64 lanes that are whole numbers from 0 to 2^52-1.
func (l *lowering) wholeToSmall(x *ir.Value) *ir.Value {
	if t, aux := x.Type.With(ir.Uint64), (ir.Aux{InRange: true}); l.can(ir.Convert, t, aux, x.Type) {
		return l.emit(ir.Convert, t, aux, x)
	}
	return l.opInt(ir.Xor, l.as(ir.Uint64, l.opFloat(ir.Add, x, 0x1p52)), floatBits(0x1p52))
}

// divideByEstimates divides any unsigned 64-bit lanes, as long division with
// two digits of 32 bits. The reciprocal is too small by more than all the
// roundings add, so each digit is right or one short. The second makes up for
// the first, and a comparison for the second.
func (l *lowering) divideByEstimates(op ir.Op, a, b *ir.Value) *ir.Value {
	y := l.to(ir.Float64, b)
	reciprocal := l.op(ir.Div, l.b.Float(y.Type, 1-0x1p-50), y)
	digit := func(x *ir.Value) *ir.Value { return l.op(ir.Trunc, l.op(ir.Mul, x, reciprocal)) }

	top := l.smallToFloat(l.shr(a, 32))
	high := digit(top)
	carry := l.op(ir.MulAdd, l.op(ir.Neg, high), y, top) // exact: high is 0 unless b is small
	low := digit(l.op(ir.MulAdd, carry, l.b.Float(y.Type, 0x1p32), l.smallToFloat(l.opInt(ir.And, a, 1<<32-1))))
	return l.correct(op, a, b, l.op(ir.Add, l.shl(l.wholeToSmall(high), 32), l.wholeToSmall(low)))
}

// correct gives the Div or Rem of unsigned 64-bit lanes, from a quotient that is right or one short.
func (l *lowering) correct(op ir.Op, a, b, quotient *ir.Value) *ir.Value {
	rest := l.op(ir.Sub, a, l.op(ir.Mul, quotient, b))
	short := l.op(ir.LessEqual, b, rest)
	if op == ir.Rem {
		return l.op(ir.Sub, rest, l.sel(short, b, l.like(b, 0)))
	}
	return l.op(ir.Sub, quotient, l.ones(short, ir.Uint64))
}
