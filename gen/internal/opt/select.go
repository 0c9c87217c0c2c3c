package opt

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (s simplifier) selection(v *ir.Value) *ir.Value {
	cond, yes, no := v.Args[0], v.Args[1], v.Args[2]
	switch {
	case yes.Op == ir.Select && yes.Args[0] == cond:
		return s.Op(ir.Select, cond, yes.Args[1], no)
	case no.Op == ir.Select && no.Args[0] == cond:
		return s.Op(ir.Select, cond, yes, no.Args[2])
	case yes.Op == ir.Select && yes.Args[2] == no:
		return s.Op(ir.Select, s.Op(ir.And, cond, yes.Args[0]), yes.Args[1], no)
	}
	if v.Kind().IsInteger() {
		if w := s.integerSelection(cond, yes, no); w != nil {
			return w
		}
	}
	if w := cmp.Or(plainExtreme(cond, yes, no), s.floatClamp(cond, yes, no)); w != nil {
		return w
	}
	if w := cmp.Or(s.conditionalUpdate(cond, yes, no), s.eitherUpdate(cond, yes, no)); w != nil {
		return w
	}
	if terms(no, yes) != nil {
		return s.conditionalUpdate(s.Op(ir.Not, cond), no, yes)
	}
	if v.Kind() == ir.Bool {
		return s.logicSelection(cond, yes, no)
	}
	return nil
}

func (s simplifier) logicSelection(cond, yes, no *ir.Value) *ir.Value {
	switch {
	case yes.Op == ir.Not && yes.Args[0] == no:
		return s.Op(ir.Xor, no, cond)
	case yes.IsInt(1):
		return s.Op(ir.Or, no, cond)
	case no.IsInt(1):
		return s.Op(ir.Or, yes, s.Op(ir.Not, cond))
	}
	return s.Op(ir.Or, s.Op(ir.And, cond, yes), s.Op(ir.And, no, s.Op(ir.Not, cond)))
}

// integerSelection finds minima, maxima and absolute values that are written as ifs.
func (s simplifier) integerSelection(cond, yes, no *ir.Value) *ir.Value {
	if cond.Op != ir.Less && cond.Op != ir.LessEqual {
		return nil
	}
	less, greater := cond.Args[0], cond.Args[1]
	negates := func(a, b *ir.Value) bool { return a.Op == ir.Neg && a.Args[0] == b && b.Kind().IsSigned() }
	subtracts := func(v, a, b *ir.Value) bool { return v.Op == ir.Sub && v.Args[0] == a && v.Args[1] == b }
	switch {
	case yes == less && no == greater:
		return s.Op(ir.Min, less, greater)
	case yes == greater && no == less:
		return s.Op(ir.Max, less, greater)
	case greater.IsInt(0) && no == less && negates(yes, no):
		return s.Op(ir.Abs, no)
	case less.IsInt(0) && yes == greater && negates(no, yes):
		return s.Op(ir.Abs, yes)
	case subtracts(yes, greater, less) && subtracts(no, less, greater):
		return s.Op(ir.Sub, s.Op(ir.Max, less, greater), s.Op(ir.Min, less, greater))
	}
	if w := s.convertedClamp(cond, yes, no); w != nil {
		return w
	}
	if w := s.clamp(less, greater, yes, no); w != nil {
		return w
	}
	return s.clamp(greater, less, no, yes)
}

// floatClamp makes the first half of "if x > hi { x = hi } else if x < lo { x = lo }" test
// the result of the second, so that each half is one instruction where min and max are.
func (s simplifier) floatClamp(cond, bound, half *ir.Value) *ir.Value {
	if cond.Op != ir.Less || !bound.Kind().IsFloat() || half.Op != ir.Select || half.Args[0].Op != ir.Less {
		return nil
	}
	other, x, test := half.Args[1], half.Args[2], half.Args[0]
	switch {
	case slices.Equal(cond.Args, []*ir.Value{bound, x}) && slices.Equal(test.Args, []*ir.Value{x, other}) && s.isBelow(other, bound):
		return s.Op(ir.Select, s.Op(ir.Less, bound, half), bound, half)
	case slices.Equal(cond.Args, []*ir.Value{x, bound}) && slices.Equal(test.Args, []*ir.Value{other, x}) && s.isBelow(bound, other):
		return s.Op(ir.Select, s.Op(ir.Less, half, bound), bound, half)
	}
	return nil
}

// convertedClamp finds a half of a clamp that narrows its result in each branch, as in "if x > 255 { return 255 }; return byte(x)".
func (s simplifier) convertedClamp(cond, yes, no *ir.Value) *ir.Value {
	for i, bound := range cond.Args {
		for j, converted := range []*ir.Value{yes, no} {
			arms := []*ir.Value{yes, no}
			n, isConst := bound.ConstInt()
			if !isConst || !isIntegerCast(converted) || converted.Args[0].Type != bound.Type || !arms[1-j].IsInt(n) {
				continue
			}
			if x := converted.Args[0]; x == cond.Args[1-i] || (x.Op == ir.Min || x.Op == ir.Max) && x.Args[0] == cond.Args[1-i] {
				arms[j], arms[1-j] = x, bound
				if w := s.integerSelection(cond, arms[0], arms[1]); w != nil {
					return s.Convert(yes.Kind(), w)
				}
			}
		}
	}
	return nil
}

// clamp finds the second half of a clamp, "bound if less < greater, else half",
// where the first half has the same operand. A tie may go either way.
func (s simplifier) clamp(less, greater, bound, half *ir.Value) *ir.Value {
	switch {
	case half.Op == ir.Min && half.Args[0] == less && bound == greater && s.isBelow(bound, half.Args[1]):
		return s.Op(ir.Max, half, bound)
	case half.Op == ir.Max && half.Args[0] == greater && bound == less && s.isBelow(half.Args[1], bound):
		return s.Op(ir.Min, half, bound)
	}
	return nil
}

func (s simplifier) isBelow(a, b *ir.Value) bool {
	return a.Op == ir.Const && b.Op == ir.Const && s.Op(ir.LessEqual, a, b).IsInt(1)
}

// terms is what v combines a running total with, by one operation, or nil.
func terms(v, total *ir.Value) []*ir.Value {
	if !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max}, v.Op) {
		return nil
	}
	for i, arg := range v.Args {
		if arg == total && (i == 0 || v.Op != ir.Sub) && isRunning(total, runningDepth) {
			return []*ir.Value{v.Args[1-i]}
		}
	}
	if earlier := v.Args[0]; earlier.Op == v.Op && isRunning(earlier, runningDepth) {
		if found := terms(earlier, total); found != nil {
			return append(found, v.Args[1])
		}
	}
	return nil
}

const runningDepth = 8

// isRunning reports whether v is a Phi, or a few updates of one.
func isRunning(v *ir.Value, depth int) bool {
	if v.Op == ir.Phi || depth == 0 || len(v.Args) != 2 || !v.Op.Is(ir.LaneWise) {
		return v.Op == ir.Phi
	}
	return isRunning(v.Args[0], depth-1) || v.Args[1].Op == ir.Phi
}

// conditionalUpdate moves the condition of "if c { total += x }" to x, so that
// the total is a plain reduction.
func (s simplifier) conditionalUpdate(cond, updated, total *ir.Value) *ir.Value {
	if (updated.Op == ir.Add || updated.Op == ir.Sub) && total.Kind().IsFloat() && slices.Contains(cond.Args, total) {
		return nil // it is no sum if it tests itself, as a phase that wraps does
	}
	var result *ir.Value
	for _, term := range terms(updated, total) {
		result = s.Op(updated.Op, cmp.Or(result, total), s.Op(ir.Select, cond, term, s.Identity(updated.Op, term.Type)))
	}
	return result
}

// eitherUpdate moves the condition of "if c { total += x } else { total -= y }" to the terms.
func (s simplifier) eitherUpdate(cond, yes, no *ir.Value) *ir.Value {
	family := map[ir.Op]ir.Op{ir.Add: ir.Add, ir.Sub: ir.Add, ir.Mul: ir.Mul, ir.And: ir.And, ir.Or: ir.Or, ir.Xor: ir.Xor}
	op, ok := family[yes.Op]
	if !ok || family[no.Op] != op || yes.Kind() == ir.Bool {
		return nil
	}
	for _, total := range yes.Args {
		x, y := terms(yes, total), terms(no, total)
		if len(x) != 1 || len(y) != 1 || slices.Contains(cond.Args, total) {
			continue
		}
		signed := func(update, term *ir.Value) *ir.Value {
			if update.Op == ir.Sub {
				return s.Op(ir.Neg, term)
			}
			return term
		}
		return s.Op(op, total, s.Op(ir.Select, cond, signed(yes, x[0]), signed(no, y[0])))
	}
	return nil
}
