package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// shortBytes is the size of the narrowest register of any target.
const shortBytes = 16

// emit appends an operation on registers, or else its expansion.
func (l *lowering) emit(op ir.Op, t ir.Type, aux ir.Aux, args ...*ir.Value) *ir.Value {
	if folded := l.b.Fold(op, t, aux, args); folded != nil {
		return folded
	}
	v := &ir.Value{Op: op, Type: t, Aux: aux, Args: args, Block: l.b.Block}
	if simpler := l.simplify(v); simpler != nil {
		return simpler
	}
	if !l.supports(v) {
		if expanded := l.expand(v); expanded != nil {
			return expanded
		}
	}
	if op.Is(ir.Writes | ir.Pinned) {
		l.quietSince = l.b.Block.Func.NumValues
	}
	return l.b.Emit(op, t, aux, args...)
}

func (l *lowering) supports(v *ir.Value) bool { return InCore(v) || l.target.Has(v) }

// can reports whether the target supports an operation on any operands of the given types.
func (l *lowering) can(op ir.Op, t ir.Type, aux ir.Aux, operands ...ir.Type) bool {
	v := &ir.Value{Op: op, Type: t, Aux: aux, Block: l.b.Block}
	for _, operand := range operands {
		v.Args = append(v.Args, &ir.Value{Op: ir.Phi, Type: operand, Block: v.Block})
	}
	return l.supports(v)
}

// has is can for an operation whose operands have its result's type.
func (l *lowering) has(op ir.Op, t ir.Type, operands int) bool {
	return l.can(op, t, ir.Aux{}, slices.Repeat([]ir.Type{t}, operands)...)
}

// expand computes v by other operations. It is nil if there is no way.
func (l *lowering) expand(v *ir.Value) *ir.Value {
	if v.IsDerived() || len(v.Args) == 0 {
		return nil
	}
	if v.Op.Is(ir.Compares) {
		return l.compare(v.Op, v.Args[0], v.Args[1])
	}
	if v.Op.Is(ir.LaneWise) && v.Type.IsVector() && v.Type.Size() < 8 && v.Kind().IsInteger() {
		// Expansions read neighbouring lanes as one wider lane.
		args := make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			args[i] = l.resize(arg, 8/v.Kind().Size())
		}
		return l.resize(l.emit(v.Op, args[0].Type, v.Aux, args...), v.Type.Lanes)
	}
	a, b := v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.Not:
		return l.opInt(ir.Xor, a, -1)
	case ir.Neg:
		return l.op(ir.Sub, l.like(a, 0), a)
	case ir.Abs:
		return l.abs(a)
	case ir.Min, ir.Max:
		return l.extreme(v.Op, a, b)
	case ir.Mul:
		if v.InRange && l.hasMulHalves(a) {
			return l.op(ir.MulHalves, a, b)
		}
		return l.mul(a, b)
	case ir.MulHigh:
		return l.mulHigh(a, b)
	case ir.Div:
		return l.divide(a, b)
	case ir.Rem:
		return l.remainder(a, b)
	case ir.ShiftLeft, ir.ShiftRight:
		return l.shift(v.Op, a, b, v.InRange)
	case ir.RotateLeft:
		return l.rotate(a, b)
	case ir.OnesCount:
		return l.onesCount(a)
	case ir.LeadingZeros:
		if v.InRange && a.Kind().Size() == 4 {
			return l.as(a.Kind(), l.zerosOfExponent(a))
		}
		return l.leadingZeros(a)
	case ir.TrailingZeros:
		return l.trailingZeros(a)
	case ir.ReverseBytes:
		return l.reverseBytes(a)
	case ir.CarrylessLow, ir.CarrylessHigh:
		return l.carrylessHalf(v.Op, a, b)
	case ir.CarrylessPairs:
		return l.carrylessPairs(v.Int, a, b)
	case ir.AddGroups:
		return l.addGroups(v.Kind(), a, v.Int == 1)
	case ir.MulAddGroups:
		return l.mulAddGroups(v.Kind(), a, b, v.Int == 1)
	}
	return nil
}

// simplify absorbs the inversions and constants that masks bring. It is nil if there are none.
func (l *lowering) simplify(v *ir.Value) *ir.Value {
	isLogic := v.Op == ir.And || v.Op == ir.Or || v.Op == ir.AndNot
	if isLogic && !v.Type.IsVector() {
		return nil
	}
	if w := ir.AbsorbInversion(v, l.anyOp); w != nil {
		return w
	}
	switch {
	case v.Op == ir.Select:
		return l.simplifySelect(v.Args[0], v.Args[1], v.Args[2])
	case isLogic && testsSign(v.Args[0]) && testsSign(v.Args[1]) && v.Args[0].Args[0].Type == v.Args[1].Args[0].Type:
		return l.op(ir.Less, l.op(v.Op, v.Args[0].Args[0], v.Args[1].Args[0]), v.Args[0].Args[1])
	}
	return nil
}

// anyOp is op, but takes a Select too.
func (l *lowering) anyOp(op ir.Op, args ...*ir.Value) *ir.Value {
	if op == ir.Select {
		return l.sel(args[0], args[1], args[2])
	}
	return l.op(op, args[0], args[1:]...)
}

func testsSign(v *ir.Value) bool {
	return v.Op == ir.Less && v.Args[0].Kind().IsSigned() && v.Args[1].IsZero()
}

func (l *lowering) simplifySelect(m, a, b *ir.Value) *ir.Value {
	switch {
	case !m.Type.IsVector():
		return nil
	case a.Kind() == ir.Bool:
		return l.op(ir.Or, l.op(ir.And, a, m), l.op(ir.AndNot, b, m))
	case l.MaskRegisters:
		return nil
	case m.Op == ir.Const:
		n := a.Type.Lanes
		return l.shuffle(n, func(i int) int { return i + n*int(^m.Lane(i)&1) }, a, b)
	case m.Op == ir.Less && a.Kind().IsFloat() && slices.Contains(m.Args, a) && slices.Contains(m.Args, b):
		return nil // a target may have this as one instruction
	case b.IsZero():
		return l.as(a.Kind(), l.op(ir.And, m, a))
	case a.IsZero():
		return l.as(a.Kind(), l.op(ir.AndNot, l.as(m.Kind(), b), m))
	case a.IsInt(-1):
		return l.op(ir.Or, b, m)
	case a.Op == ir.Add && a.Args[0] == b && a.Args[1].IsInt(1):
		return l.op(ir.Sub, b, m)
	}
	return nil
}

// op emits an operation whose type follows from a. The other operands are read as a's kind.
func (l *lowering) op(op ir.Op, a *ir.Value, others ...*ir.Value) *ir.Value {
	args := append(make([]*ir.Value, 0, 1+len(others)), a)
	for _, other := range others {
		args = append(args, l.as(a.Kind(), other))
	}
	t := a.Type
	switch {
	case op == ir.Any || op == ir.All:
		t = ir.Bool.Scalar()
	case op == ir.MaskBits:
		t = ir.Uint64.Scalar()
	case op.Is(ir.Compares):
		t = l.maskType(t)
	}
	return l.emit(op, t, ir.Aux{}, args...)
}

// opInt emits op on a and the number n.
func (l *lowering) opInt(op ir.Op, a *ir.Value, n int64) *ir.Value { return l.op(op, a, l.like(a, n)) }

// opFloat emits op on a and the number x.
func (l *lowering) opFloat(op ir.Op, a *ir.Value, x float64) *ir.Value {
	return l.op(op, a, l.b.Float(a.Type, x))
}

// like is the number n in a's type.
func (l *lowering) like(a *ir.Value, n int64) *ir.Value { return l.b.Int(a.Type, n) }

func (l *lowering) not(a *ir.Value) *ir.Value { return l.op(ir.Not, a) }

// sel is a where m is set, and b elsewhere.
func (l *lowering) sel(m, a, b *ir.Value) *ir.Value {
	return l.emit(ir.Select, a.Type, ir.Aux{}, m, a, l.as(a.Kind(), b))
}

// shl shifts left by a constant.
func (l *lowering) shl(a *ir.Value, n int) *ir.Value { return l.opInt(ir.ShiftLeft, a, int64(n)) }

// shr shifts right by a constant, as a's kind says.
func (l *lowering) shr(a *ir.Value, n int) *ir.Value { return l.opInt(ir.ShiftRight, a, int64(n)) }

// as reads the bytes of v as lanes of kind k. A Splat of integers stays a Splat, as targets look for those.
func (l *lowering) as(k ir.Kind, v *ir.Value) *ir.Value {
	switch {
	case v.Kind() == k:
		return v
	case v.Op == ir.Splat && k.IsInteger() && v.Kind().IsInteger() && k.Size() == v.Kind().Size():
		return l.b.Splat(l.b.Bitcast(k, v.Args[0]), v.Type.Lanes)
	}
	return l.b.Bitcast(k, v)
}

func (l *lowering) signed(v *ir.Value) *ir.Value { return l.as(v.Kind().Signed(), v) }

func (l *lowering) unsigned(v *ir.Value) *ir.Value { return l.as(v.Kind().Unsigned(), v) }

// signBit is the bits of a lane of v with only the top one set.
func signBit(v *ir.Value) int64 { return v.Kind().Signed().Min() }

// invariant reports whether v is one number in all lanes that was known before
// the current block, so that work on it alone is likely to leave a loop.
func (l *lowering) invariant(v *ir.Value) bool {
	return v.Op == ir.Const || v.Op == ir.Splat && v.Block != l.b.Block
}

// branch is what yes or no builds. Unlike a Select, it runs only one.
func (l *lowering) branch(cond *ir.Value, t ir.Type, yes, no func() *ir.Value) *ir.Value {
	result := &ir.Var{Type: t}
	l.b.IfElse(cond, func() { l.b.Set(result, yes()) }, func() { l.b.Set(result, no()) })
	return l.b.Get(result)
}

// laneByLane is the last resort: a binary op on the scalars of each lane in turn.
func (l *lowering) laneByLane(op ir.Op, a, b *ir.Value) *ir.Value {
	l.wentLaneByLane = true
	return l.build(a.Type, func(i int) *ir.Value { return l.op(op, l.lane(a, i), l.lane(b, i)) })
}
