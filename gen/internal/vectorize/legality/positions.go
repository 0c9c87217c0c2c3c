package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A position counts in fractions of an element, and grows evenly by a step that run time may choose: it is the
// place of a packed field in bits, or of a sample in fixed point. The elements of a few lanes then lie in one
// register's worth of memory. The guard sees to it that a position is natural, and that its step is short.

// Part is the whole elements of a position, or the fraction that is left.
type Part struct {
	Position *ir.Value
	Bits     int64 // of the fraction
	Whole    bool
}

// NearLoad is a Load whose address grows by Scale bytes with the whole part of a position.
type NearLoad struct {
	Part  *ir.Value
	Scale int64
}

// mostFractionBits leaves room in 32 bits for a fraction and the steps of a pass.
const mostFractionBits = 20

func (p *Analysis) findPositions() {
	p.Parts, p.Near, p.Monotone, p.ScalarOnly = map[*ir.Value]Part{}, map[*ir.Value]NearLoad{}, map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}
	for v := range p.Values {
		if part, ok := p.partOf(v); ok && !p.Func.Trusted {
			p.Parts[v] = part
		}
	}
	if len(p.Parts) == 0 {
		return
	}
	// The guard would only get in the way of a position that serves no Load, or some other access too.
	serves := map[*ir.Value]bool{}
	for v := range p.Values {
		if near, ok := p.nearLoad(v); ok {
			p.Near[v], serves[p.Parts[near.Part].Position] = near, true
		}
	}
	for v, part := range p.Parts {
		for x := range p.Uses.Dependents(v) {
			if part.Whole && x.Op.Is(ir.Reads|ir.Writes) && p.Near[x].Part == nil && p.hasTerm(x.Args[0], v) {
				serves[part.Position] = false
			}
		}
	}
	for v, near := range p.Near {
		if !serves[p.Parts[near.Part].Position] {
			delete(p.Near, v)
		}
	}
	for v, part := range p.Parts {
		if !serves[part.Position] {
			delete(p.Parts, v)
		} else if !part.Whole {
			p.Ranges[v] = facts.Range{Hi: 1<<part.Bits - 1}
		}
	}
	p.findMonotoneChecks()
}

func (p *Analysis) hasTerm(address, v *ir.Value) bool {
	return slices.ContainsFunc(facts.FormOf(address).Terms, func(t facts.Term) bool { return t.Value == v })
}

func (p *Analysis) partOf(v *ir.Value) (Part, bool) {
	if len(v.Args) != 2 || v.Type.IsVector() || !v.Kind().IsInteger() || !p.Shapes[v].Varying {
		return Part{}, false
	}
	n, ok := v.Args[1].ConstInt()
	part := Part{Position: v.Args[0], Bits: n, Whole: v.Op == ir.Div || v.Op == ir.ShiftRight}
	switch x := part.Position; {
	case !ok:
	case v.Op == ir.Div || v.Op == ir.Rem:
		part.Bits, ok = facts.Log2(uint64(n))
	case v.Op == ir.And:
		if part.Bits, ok = facts.Log2(uint64(n + 1)); x.Op == ir.Convert && x.Args[0].Kind().IsInteger() {
			part.Position = x.Args[0] // The narrowing drops no bit that the mask keeps.
		}
	default:
		ok = v.Op == ir.ShiftRight
	}
	// With a step of 1 the lanes have a pattern that is known beforehand.
	s := p.Shapes[part.Position]
	return part, ok && part.Position.Type.Size() == 8 && 0 < part.Bits && part.Bits <= mostFractionBits && (s.Varying || s.Step > 1) &&
		p.growsEvenly(part.Position, linearDepth)
}

// linearDepth bounds the operations that make a position.
const linearDepth = 6

// growsEvenly reports whether a 64-bit integer changes by the same in every iteration, and follows from the number of that.
func (p *Analysis) growsEvenly(v *ir.Value, depth int) bool {
	if s := p.Shapes[v]; !s.Varying {
		return s.Static()
	}
	if c := p.RecurrenceOf(v); c != nil {
		return c.ClosedForm
	}
	even := func(arg *ir.Value) bool { return depth > 0 && p.growsEvenly(arg, depth-1) }
	if _, scales := facts.Factor(v); scales {
		return even(v.Args[0])
	}
	switch v.Op {
	case ir.Add, ir.Sub:
		return even(v.Args[0]) && even(v.Args[1])
	case ir.Mul:
		return even(v.Args[0]) && p.isFixed(v.Args[1]) || even(v.Args[1]) && p.isFixed(v.Args[0])
	}
	return false
}

// isFixed reports whether v is the same in all iterations, and known before the first.
func (p *Analysis) isFixed(v *ir.Value) bool { return p.Shapes[v] == region.Shape{} }

// wholePartIn is the one term of an address or a 64-bit integer that is not fixed, if that is the whole part of a position.
func (p *Analysis) wholePartIn(v *ir.Value) (facts.Term, bool) {
	moving := slices.DeleteFunc(facts.FormOf(v).Terms, func(t facts.Term) bool { return p.isFixed(t.Value) })
	if len(moving) != 1 || !p.Parts[moving[0].Value].Whole || region.Abs(moving[0].Scale) > region.GreatestStep || !p.isLinearIn(v, moving[0].Value) {
		return facts.Term{}, false
	}
	return moving[0], true
}

// isLinearIn reports whether scalar code can work out v for any lane, as it reaches nothing that varies but through a part.
func (p *Analysis) isLinearIn(v, part *ir.Value) bool {
	return v == part || p.isFixed(v) || v.Op != ir.Phi && !v.MayTrap() && len(v.Args) > 0 &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !p.isLinearIn(arg, part) })
}

func (p *Analysis) nearLoad(v *ir.Value) (NearLoad, bool) {
	a := p.Accesses[v]
	if a == nil || v.Op != ir.Load || v.Unbounded || v.Type.IsVector() || !v.Kind().IsInteger() && !v.Kind().IsFloat() ||
		!HasExtent(a.Root) && (a.Span == nil || a.Span.Length == nil || !p.Unconditional(v.Block)) {
		return NearLoad{}, false
	}
	t, ok := p.wholePartIn(v.Args[0])
	return NearLoad{t.Value, t.Scale}, ok && 0 < t.Scale && t.Scale <= a.Size
}

// findMonotoneChecks finds the checks that hold for all lanes if they do for the first and the last, and what only those and the near Loads use.
func (p *Analysis) findMonotoneChecks() {
	for v := range p.Values {
		if v.Op != ir.Check || v.Args[0].Op != ir.Less && v.Args[0].Op != ir.LessEqual || v.Args[0].Args[0].Type.Size() != 8 || !v.Args[0].Args[0].Kind().IsInteger() {
			continue
		}
		for i, side := range v.Args[0].Args {
			if _, ok := p.wholePartIn(side); ok && p.isFixed(v.Args[0].Args[1-i]) {
				p.Monotone[v] = side
			}
		}
	}
	needsLanes := func(user *ir.Value) bool {
		return !p.ScalarOnly[user] && p.Monotone[user] == nil && p.Near[user].Part == nil && p.Parts[user].Position == nil
	}
	for _, v := range slices.Backward(slices.Collect(p.Values)) {
		users := p.Uses.Users[v]
		if len(users) > 0 && len(p.Uses.Controls[v]) == 0 && !slices.ContainsFunc(users, needsLanes) && p.RecurrenceOf(v) == nil {
			p.ScalarOnly[v] = true
		}
	}
}
