package x86

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// choose lowers a Select.
func (s *selector) choose(v *ir.Value) *expr {
	cond, yes, no := v.Args[0], v.Args[1], v.Args[2]
	t := v.Type
	if !t.IsVector() && !t.Kind.IsFloat() {
		return s.chooseInteger(cond, yes, no)
	}
	if t.Kind.IsFloat() && cond.Op == ir.Less {
		// These give their second operand unless the comparison holds.
		switch a, b := cond.Args[0], cond.Args[1]; {
		case a.Same(yes) && b.Same(no):
			return op("VMIN"+suffix(t), t.Size(), s.val(yes), s.val(no))
		case b.Same(yes) && a.Same(no):
			return op("VMAX"+suffix(t), t.Size(), s.val(yes), s.val(no))
		}
	}
	if s.avx512() {
		return s.chooseMasked(cond, yes, no)
	}
	return s.chooseBlended(cond, yes, no)
}

func (s *selector) chooseInteger(cond, yes, no *ir.Value) *expr {
	size := yes.Type.Size()
	if yes.IsZero() || no.IsZero() {
		// SETcc needs no constants in registers.
		switch other := terse.If(no.IsZero(), yes, no); {
		case other.IsInt(1) && cond.Op.Is(ir.Compares), other.IsInt(1) && yes.IsZero():
			return s.condition(cond).is(no.IsZero()).set()
		case other.IsInt(1):
			return s.val(cond)
		case other.IsInt(-1):
			return alu("NEG", size, s.condition(cond).is(no.IsZero()).set())
		}
	}
	// The move overwrites what it keeps, so let that be the value that a loop carries.
	if yes.Op == ir.Phi && no.Op != ir.Phi || no.Op == ir.Const {
		return s.condition(cond).not().pick(size, s.val(no), s.val(yes))
	}
	return s.condition(cond).pick(size, s.val(yes), s.val(no))
}

// laneMask is the condition of a Select of type t, as the target holds masks.
func (s *selector) laneMask(cond *ir.Value, t ir.Type) *expr {
	switch {
	case t.IsVector():
		return s.inline(cond)
	case cond.Op.Is(ir.Compares) && cond.Args[0].Type == t:
		return s.compare(cond)
	case s.avx512():
		return op("KMOVB", 8, s.val(cond))
	}
	return op("VMOVQ", 8, alu("NEG", 8, s.val(cond)))
}

func (s *selector) chooseBlended(cond, yes, no *ir.Value) *expr {
	t := yes.Type
	if t.Kind.IsInteger() {
		for _, set := range []bool{true, false} {
			changed, x := terse.If(set, yes, no), terse.If(set, no, yes)
			if y := addend(changed, x); y != nil && s.Fold(changed) {
				return s.addWhere(changed.Op, x, y, cond, set)
			}
		}
	}
	switch {
	case no.IsZero():
		return s.logic(ir.And, t, s.laneMask(cond, t), s.val(yes))
	case yes.IsZero():
		return s.logic(ir.AndNot, t, s.val(no), s.laneMask(cond, t))
	case yes.IsInt(-1):
		return s.logic(ir.Or, t, s.laneMask(cond, t), s.val(no))
	case t.IsVector():
		return s.blend(t, s.signs(cond), s.val(yes), s.val(no))
	}
	return s.blend(t, s.laneMask(cond, t), s.val(yes), s.val(no))
}

// blend is yes where mask is set, and no elsewhere.
func (s *selector) blend(t ir.Type, mask, yes, no *expr) *expr {
	lane := t.Kind.Size()
	if !s.avx512() {
		return op(terse.If(lane >= 4, "VBLENDV"+packedSuffix(lane), "VPBLENDVB"), t.Size(), no, yes, mask)
	}
	return op(terse.If(t.Kind.IsFloat(), "VBLENDM"+packedSuffix(lane), "VPBLENDM"+laneSuffix(lane)), t.Size(), no, yes).under(mask, nil)
}

// chooseMasked makes the condition a write mask of the instruction for one arm, if it can.
func (s *selector) chooseMasked(cond, yes, no *ir.Value) *expr {
	t := yes.Type
	mask := s.laneMask(cond, t)
	a, b := s.inline(yes), s.inline(no)
	if mask.pending() && mask.op == "KNOT"+maskSuffix(t.Lanes) {
		mask, yes, no, a, b = mask.args[0], no, yes, b, a
	}
	if !maskable(a, t, b) && (yes.IsZero() || maskable(b, t, a)) && mask.invert() {
		no, a, b = yes, b, a
	}
	switch {
	case maskable(a, t, b):
		return a.under(mask, mergedWith(a, b))
	case no.IsZero():
		return op(maskedMove(t), t.Size(), a).under(mask, nil)
	}
	return s.blend(t, mask, a, b)
}

// maskable reports whether e can write only some lanes of type t, and take the others from rest.
func maskable(e *expr, t ir.Type, rest *expr) bool {
	o := catalog[e.op]
	if !e.pending() || o.lane != t.Kind.Size() || max(e.size, xmm) != max(t.Size(), xmm) {
		return false
	}
	merge := mergedWith(e, rest)
	return merge == nil || !o.is(overwrites) || merge == e.args[0] || o.is(commutes) && slices.Contains(e.args, merge)
}

// mergedWith is nil if rest is zero, else e's own operand for that value if it has one, else rest.
func mergedWith(e, rest *expr) *expr {
	if rest.value == nil {
		return rest
	}
	if rest.value.IsZero() {
		return nil
	}
	for _, arg := range e.args {
		if arg.class == machine.Vector && arg.value != nil && bare(arg.value) == bare(rest.value) {
			return arg
		}
	}
	return rest
}

// addend is y, if v is x plus or minus y.
func addend(v, x *ir.Value) *ir.Value {
	switch {
	case (v.Op == ir.Add || v.Op == ir.Sub) && v.Args[0] == x:
		return v.Args[1]
	case v.Op == ir.Add && v.Args[1] == x:
		return v.Args[0]
	}
	return nil
}

// updateSome lowers a vector sum or difference whose second term is a Select
// that changes nothing in some lanes. For any other v it returns nil.
func (s *selector) updateSome(v *ir.Value) *expr {
	for _, x := range v.Args {
		term := addend(v, x)
		if term == nil || !v.Type.IsVector() || v.Kind().IsFloat() && !s.avx512() {
			continue
		}
		if term = s.peel(term); term.Kind().Size() != v.Kind().Size() || !s.absorbs(term, ir.Select) {
			continue
		}
		nothing := terse.If(v.Kind().IsFloat() && v.Op == ir.Add, signBit(v.Kind()), 0)
		for arm := 1; arm <= 2; arm++ {
			if bits, ok := term.Args[arm].ConstBits(); ok && bits == nothing {
				return s.addWhere(v.Op, x, term.Args[3-arm], term.Args[0], arm == 2)
			}
		}
	}
	return nil
}

// addWhere is x plus or minus y in the lanes where cond is set, or else in those where it is not.
func (s *selector) addWhere(o ir.Op, x, y, cond *ir.Value, set bool) *expr {
	t, old := x.Type, s.val(x)
	stem := terse.If(t.Kind.IsFloat(), floatStems[o], integerStems[o][0])
	switch {
	case s.avx512():
		mask := s.inline(cond)
		if !set && !mask.invert() {
			mask = op("KNOT"+maskSuffix(t.Lanes), 8, mask)
		}
		return arithmetic(stem, t, old, s.val(y)).under(mask, old)
	case set && (y.IsInt(1) || y.IsInt(-1)): // the mask itself is -1
		return arithmetic(terse.If(y.IsInt(1) == (o == ir.Add), "VPSUB", "VPADD"), t, old, s.val(cond))
	}
	return arithmetic(stem, t, old, s.logic(terse.If(set, ir.And, ir.AndNot), t, s.val(y), s.val(cond)))
}
