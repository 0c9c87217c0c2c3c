package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// findSignTricks finds the operations that tuned code builds from a sign that is shifted across a word.
func findSignTricks(f *ir.Func) bool {
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if x := magnitudeOf(v); x != nil {
			return b.Op(ir.Abs, x)
		}
		return clip(b, v)
	})
}

// signOf is x, if v is all ones for a negative x and otherwise 0.
func signOf(v *ir.Value) *ir.Value {
	if v != nil && v.Op == ir.ShiftRight && v.Kind().IsSigned() && v.Args[1].IsInt(int64(v.Kind().Bits()-1)) {
		return v.Args[0]
	}
	return nil
}

// magnitudeOf is x, if v is (x ^ sign) - sign or (x + sign) ^ sign.
func magnitudeOf(v *ir.Value) *ir.Value {
	if v.Op != ir.Sub && v.Op != ir.Xor {
		return nil
	}
	for i, sign := range v.Args {
		x, inner := signOf(sign), v.Args[1-i]
		undoes := v.Op == ir.Sub && i == 1 && inner.Op == ir.Xor || v.Op == ir.Xor && inner.Op == ir.Add
		if x != nil && undoes && slices.Contains(inner.Args, x) && slices.Contains(inner.Args, sign) {
			return x
		}
	}
	return nil
}

// clip makes a Min and a Max of a clamp with one test, where v keeps only as many bits as that leaves:
//
//	if uint32(x)&0xff000000 == 0 { x >>= 16 } else { x = ^(x >> 31) }
func clip(b *ir.Builder, v *ir.Value) *ir.Value {
	if !isIntegerCast(v) || v.Args[0].Op != ir.Select || v.Kind().Size() >= v.Args[0].Kind().Size() {
		return nil
	}
	choice := v.Args[0]
	x, bits, holdsInside := rangeTest(choice.Args[0])
	inside, outside := choice.Args[1], choice.Args[2]
	if !holdsInside {
		inside, outside = outside, inside
	}
	if x == nil || x.Type != choice.Type || !x.Kind().IsSigned() || !isInvertedSign(outside, x) {
		return nil
	}
	dropped := bits - int64(v.Kind().Bits())
	if isShifted := inside.Op == ir.ShiftRight && inside.Args[0] == x && inside.Args[1].IsInt(dropped); dropped < 0 || !isShifted && (inside != x || dropped != 0) {
		return nil
	}
	return b.Convert(v.Kind(), b.OpInt(ir.Min, b.OpInt(ir.Max, inside, 0), int64(v.Kind().Unsigned().Max())))
}

// rangeTest takes apart a test of whether x is natural and has at most so many bits. It is nil if cond is no such test.
func rangeTest(cond *ir.Value) (x *ir.Value, bits int64, holdsInside bool) {
	if !cond.Op.Is(ir.Compares) || !cond.Args[0].Kind().IsInteger() {
		return nil, 0, false
	}
	left, right, k := cond.Args[0], cond.Args[1], cond.Args[0].Kind()
	var limit uint64
	var known bool
	switch orders := cond.Op == ir.Less || cond.Op == ir.LessEqual; {
	case !orders && left.Op == ir.And && right.IsZero():
		limit, known = left.Args[1].ConstBits()
		x, limit, holdsInside = left.Args[0], k.Wrap(-limit), cond.Op == ir.Equal
	case orders && k.IsUnsigned():
		x, holdsInside = left, true
		if limit, known = right.ConstBits(); !known {
			x, holdsInside = right, false
			limit, known = left.ConstBits()
		}
		if (cond.Op == ir.LessEqual) == holdsInside {
			limit++
		}
	}
	bits, isPower := facts.Log2(limit)
	if !known || !isPower || bits >= int64(k.Bits()) {
		return nil, 0, false
	}
	if isIntegerCast(x) && x.Args[0].Kind().Size() == k.Size() {
		x = x.Args[0]
	}
	return x, bits, holdsInside
}

// isInvertedSign reports whether v is 0 for a negative x, and otherwise all ones.
func isInvertedSign(v, x *ir.Value) bool {
	inverted := func(v *ir.Value) *ir.Value {
		if v.Op == ir.Not || v.Op == ir.Xor && v.Args[1].IsInt(-1) {
			return v.Args[0]
		}
		return nil
	}
	return signOf(inverted(v)) == x || signOf(v) != nil && inverted(signOf(v)) == x
}
