package ir

// Inverse is x if v is x with every bit flipped, and otherwise nil.
func (v *Value) Inverse() *Value {
	switch {
	case v.Op == Not, v.Op == Xor && v.Args[1].IsInt(-1):
		return v.Args[0]
	case v.Op == Xor && v.Args[0].IsInt(-1):
		return v.Args[1]
	}
	return nil
}

// AbsorbInversion is v without an operation that inverts one of its operands, or nil if there is no
// rule for that. It builds through op, so that both the optimiser and the legaliser can use these
// rules. Legal code has been through them, so no target needs to repeat one.
func AbsorbInversion(v *Value, op func(Op, ...*Value) *Value) *Value {
	if len(v.Args) == 0 {
		return nil
	}
	a, b := v.Args[0], v.Args[len(v.Args)-1]
	switch notA, notB := a.Inverse(), b.Inverse(); {
	case v.Op == Not:
		return notA
	case v.Op == Select && notA != nil:
		return op(Select, notA, v.Args[2], v.Args[1])
	case v.Op == Any && notA != nil:
		return op(Not, op(All, notA))
	case v.Op == All && notA != nil:
		return op(Not, op(Any, notA))
	case v.Op == And && notB != nil:
		return op(AndNot, a, notB)
	case v.Op == And && notA != nil:
		return op(AndNot, b, notA)
	case v.Op == AndNot && notB != nil:
		return op(And, a, notB)
	case v.Op == AndNot && notA != nil:
		return op(Not, op(Or, notA, b))
	case v.Op == Or && notA != nil && notB != nil:
		return op(Not, op(And, notA, notB))
	}
	return nil
}

// Opposite is the comparison that holds just where v does not. Its Op is empty if there is none.
func (v *Value) Opposite() (Op, []*Value) {
	switch {
	case v.Op == Equal:
		return NotEqual, v.Args
	case v.Op == NotEqual:
		return Equal, v.Args
	case v.Op == Less && v.Args[0].Kind().IsInteger():
		return LessEqual, []*Value{v.Args[1], v.Args[0]}
	case v.Op == LessEqual && v.Args[0].Kind().IsInteger():
		return Less, []*Value{v.Args[1], v.Args[0]}
	}
	return "", nil
}
