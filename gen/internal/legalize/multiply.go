package legalize

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// paired reads each two neighbouring lanes of v as one.
func (l *lowering) paired(v *ir.Value) *ir.Value { return l.as(v.Kind().Resize(2*v.Kind().Size()), v) }

// even is the even lanes of v, extended to twice the size. Like odd, it needs no shuffle.
func (l *lowering) even(v *ir.Value) *ir.Value {
	bits := v.Kind().Bits()
	if v.Kind().IsSigned() {
		return l.shr(l.shl(l.paired(v), bits), bits)
	}
	return l.opInt(ir.And, l.paired(v), 1<<bits-1)
}

func (l *lowering) odd(v *ir.Value) *ir.Value { return l.shr(l.paired(v), v.Kind().Bits()) }

// blendHalves has the low half of each lane from low, and the high half from high.
func (l *lowering) blendHalves(low, high *ir.Value) *ir.Value {
	k, n := ir.IntegerKind(low.Kind().Size()/2, false), 2*low.Type.Lanes
	return l.as(low.Kind(), l.shuffle(n, func(i int) int { return i + i%2*n }, l.as(k, low), l.as(k, high)))
}

func (l *lowering) hasMulHalves(v *ir.Value) bool {
	return l.has(ir.MulHalves, groupOf(v.Kind().Resize(8), v.Type), 2)
}

// mul expands Mul of 8- and 64-bit lanes.
func (l *lowering) mul(a, b *ir.Value) *ir.Value {
	k := a.Kind()
	if k.Size() == 1 {
		a, b = l.unsigned(a), l.unsigned(b)
		even := l.opInt(ir.And, l.op(ir.Mul, l.paired(a), b), 0xff)
		return l.as(k, l.op(ir.Or, even, l.op(ir.Mul, l.odd(a), l.opInt(ir.And, l.paired(b), 0xff00))))
	}
	if x := l.signed(a); fitsIn(ir.Int32, a) && fitsIn(ir.Int32, b) && l.hasMulHalves(x) {
		return l.as(k, l.op(ir.MulHalves, x, b))
	}
	if product := l.mulByShifts(a, b); product != nil && !fitsIn(ir.Uint32, a) {
		return product
	}
	a, b = l.unsigned(a), l.unsigned(b)
	if !l.hasMulHalves(a) {
		return l.as(k, l.laneByLane(ir.Mul, a, b))
	}
	if fitsIn(ir.Uint32, a) {
		a, b = b, a
	}
	low, halves := l.op(ir.MulHalves, a, b), l.as(ir.Uint32, a)
	var cross *ir.Value
	switch {
	case fitsIn(ir.Uint32, a):
		return l.as(k, low)
	case l.can(ir.AddGroups, a.Type, ir.Aux{}, halves.Type):
		swapped := l.shuffle(halves.Type.Lanes, func(i int) int { return i ^ 1 }, l.as(ir.Uint32, b))
		cross = l.emit(ir.AddGroups, a.Type, ir.Aux{}, l.op(ir.Mul, halves, swapped))
	case fitsIn(ir.Uint32, b):
		cross = l.op(ir.MulHalves, l.shr(a, 32), b)
	default:
		cross = l.op(ir.Add, l.op(ir.MulHalves, l.shr(a, 32), b), l.op(ir.MulHalves, a, l.shr(b, 32)))
	}
	return l.as(k, l.op(ir.Add, low, l.shl(cross, 32)))
}

// mulByShifts multiplies by a constant that is the sum or the difference of two powers of two. It is nil for any other b.
func (l *lowering) mulByShifts(a, b *ir.Value) *ir.Value {
	n, isConst := b.ConstBits()
	low := bits.TrailingZeros64(n)
	switch {
	case !isConst:
	case bits.OnesCount64(n) == 2:
		return l.op(ir.Add, l.shl(a, bits.Len64(n)-1), l.shl(a, low))
	case bits.OnesCount64(n+1<<low) == 1 && n != 0:
		return l.op(ir.Sub, l.shl(a, bits.Len64(n)), l.shl(a, low))
	}
	return nil
}

// fitsIn reports whether the 64-bit lanes of v are plainly the extensions of numbers of kind k.
func fitsIn(k ir.Kind, v *ir.Value) bool {
	if v.Op == ir.Bitcast && v.Args[0].Kind().Signed() == ir.Int64 {
		v = v.Args[0]
	}
	if !v.Kind().IsInteger() {
		return false
	}
	switch v.Op {
	case ir.Const:
		for _, bits := range v.Bits {
			if k.Extend(k.Wrap(bits)) != int64(bits) {
				return false
			}
		}
		return true
	case ir.Splat:
		return fitsIn(k, v.Args[0])
	case ir.Convert:
		from := v.Args[0].Kind()
		return from.IsInteger() && from.Min() >= k.Min() && from.Max() <= k.Max()
	case ir.And:
		return k.IsUnsigned() && v.Args[1].Op == ir.Const && fitsIn(k, v.Args[1])
	case ir.ShiftRight:
		n, uniform := v.Args[1].ConstBits()
		return uniform && n >= 32 && v.Kind().IsSigned() == k.IsSigned()
	}
	return false
}

func (l *lowering) mulHigh(a, b *ir.Value) *ir.Value {
	k := a.Kind()
	switch {
	case !a.Type.IsVector():
		return l.to(k, l.shr(l.op(ir.Mul, l.to(k.Resize(8), a), l.to(k.Resize(8), b)), k.Bits()))
	case k.Size() < 4:
		even, odd := l.op(ir.Mul, l.even(a), l.even(b)), l.op(ir.Mul, l.odd(a), l.odd(b))
		return l.highHalves(k, even, odd)
	case !l.hasMulHalves(a) || k.Size() == 8 && a.Type.Lanes <= 2:
		return l.laneByLane(ir.MulHigh, a, b)
	case k.Size() == 4:
		odd := l.op(ir.MulHalves, l.as(k.Resize(8), l.odd(l.unsigned(a))), l.odd(l.unsigned(b)))
		return l.highHalves(k, l.op(ir.MulHalves, l.paired(a), b), odd)
	case k.IsSigned():
		high := l.signed(l.op(ir.MulHigh, l.unsigned(a), b))
		return l.op(ir.Sub, high, l.op(ir.Add, l.op(ir.And, a, l.signs(b)), l.op(ir.And, b, l.signs(a))))
	}
	aHigh, bHigh := l.shr(a, 32), l.shr(b, 32)
	first := l.op(ir.Add, l.op(ir.MulHalves, aHigh, b), l.shr(l.op(ir.MulHalves, a, b), 32))
	second := l.op(ir.Add, l.op(ir.MulHalves, a, bHigh), l.opInt(ir.And, first, 1<<32-1))
	return l.op(ir.Add, l.op(ir.Add, l.op(ir.MulHalves, aHigh, bHigh), l.shr(first, 32)), l.shr(second, 32))
}

// highHalves interleaves the high halves of the lanes of even and odd, as lanes of kind k.
func (l *lowering) highHalves(k ir.Kind, even, odd *ir.Value) *ir.Value {
	even = l.shr(l.unsigned(even), k.Bits())
	if k.Size() == 1 {
		return l.as(k, l.op(ir.Or, even, l.opInt(ir.And, odd, 0xff00)))
	}
	return l.as(k, l.blendHalves(even, odd))
}

// grouped emits AddGroups or MulAddGroups, in either signedness of the result, if the target has it.
func (l *lowering) grouped(op ir.Op, k ir.Kind, args ...*ir.Value) *ir.Value {
	for _, either := range []ir.Kind{k.Signed(), k.Unsigned()} {
		if t := groupOf(either, args[0].Type); l.supports(&ir.Value{Op: op, Type: t, Args: args, Block: l.b.Block}) {
			return l.as(k, l.emit(op, t, ir.Aux{}, args...))
		}
	}
	return nil
}

// extendedHalves is the even and the odd lanes of v. With anyGroups it may be
// the low and the high ones, which take fewer operations to extend by their signs.
func (l *lowering) extendedHalves(v *ir.Value, anyGroups bool) []*ir.Value {
	if k := v.Kind(); anyGroups && k.IsSigned() && v.Type.Size() == l.VectorBytes {
		return l.convert(single(v), k.Resize(2*k.Size()), false).parts
	}
	return []*ir.Value{l.even(v), l.odd(v)}
}

// addGroups expands AddGroups. With anyGroups, only the total of the result matters.
func (l *lowering) addGroups(k ir.Kind, a *ir.Value, anyGroups bool) *ir.Value {
	from := a.Kind()
	if from.Size() == k.Size() {
		return l.as(k, a)
	}
	if sums := l.grouped(ir.AddGroups, k, a); sums != nil {
		return sums
	}
	switch ratio := int64(k.Size() / from.Size()); {
	case from == ir.Int32 && !anyGroups || from == ir.Int8 && k.Size() == 8:
		// Targets that lack these sums have cheaper ways with unsigned lanes.
		return l.opInt(ir.Add, l.addGroups(k, l.opInt(ir.Xor, l.unsigned(a), from.Min()), anyGroups), ratio*from.Min())
	case ratio == 2:
		return l.as(k, l.fold(ir.Add, l.extendedHalves(a, anyGroups)))
	}
	// The sums of half groups leave the top bit to the sign, so either kind holds them.
	halves := l.addGroups(from.Resize(k.Size()/2), a, anyGroups)
	if sums := l.grouped(ir.AddGroups, k, l.signed(halves)); sums != nil {
		return sums
	}
	return l.addGroups(k, halves, anyGroups)
}

func (l *lowering) mulAddGroups(k ir.Kind, a, b *ir.Value, anyGroups bool) *ir.Value {
	from := a.Kind()
	if from.Size() == k.Size() {
		return l.as(k, l.op(ir.Mul, a, b))
	}
	if sums := l.grouped(ir.MulAddGroups, k, a, b); sums != nil {
		return sums
	}
	if from == ir.Int16 && k.Size() == 8 {
		if pairs := l.grouped(ir.MulAddGroups, ir.Uint32, a, b); pairs != nil {
			// A sum of two products is above -2^31, and at most 2^31.
			const bias = 1<<31 - 1
			return l.opInt(ir.Sub, l.addGroups(k, l.opInt(ir.Add, pairs, bias), anyGroups), 2*bias)
		}
	}
	if from.Size() == 4 && l.hasMulHalves(a) {
		odd := l.op(ir.MulHalves, l.as(from.Resize(8), l.odd(l.unsigned(a))), l.odd(l.unsigned(b)))
		return l.as(k, l.op(ir.Add, l.op(ir.MulHalves, l.paired(a), b), odd))
	}
	if from.Size() == 1 && k.Size() >= 4 {
		x, y := l.extendedHalves(a, anyGroups), l.extendedHalves(b, anyGroups)
		if first := l.grouped(ir.MulAddGroups, ir.Int32, l.signed(x[0]), l.signed(y[0])); first != nil {
			quads := l.op(ir.Add, first, l.grouped(ir.MulAddGroups, ir.Int32, l.signed(x[1]), l.signed(y[1])))
			return l.addGroups(k, l.as(from.Resize(4), quads), anyGroups)
		}
	}
	even, odd := l.op(ir.Mul, l.even(a), l.even(b)), l.op(ir.Mul, l.odd(a), l.odd(b))
	return l.op(ir.Add, l.addGroups(k, even, anyGroups), l.addGroups(k, odd, anyGroups))
}
