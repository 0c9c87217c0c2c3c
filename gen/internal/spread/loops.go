package spread

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/support/parallel"
)

// A fact says that margin is not negative, provided that none of the operands which were compared has wrapped.
type fact struct {
	margin   poly
	operands []poly
}

// A count describes the iterations of a loop.
type count struct {
	// After the first, an iteration runs only if room - stride*turn is not negative. Room is nil if nothing of the kind is known.
	room, stride poly
	facts        []fact // that hold in every iteration
}

// turn is the number of iterations of a loop that came before this one.
func (a *analysis) turn(l *ir.Loop) poly {
	if a.turns[l] == nil {
		a.turns[l] = a.newAtom(&atom{loop: l, define: func() term {
			if l == a.outer {
				return turn
			}
			if c := a.count(l); c.room != nil {
				return a.bound(c.room).with("Counts", parallel.Bound.Counts, a.bound(c.stride))
			}
			return unknown
		}})
	}
	return a.turns[l]
}

func (a *analysis) count(l *ir.Loop) *count {
	if c := a.counts[l]; c != nil {
		return c
	}
	c := &count{}
	a.counts[l] = c
	var operands []poly
	own := []rune(a.turn(l).products()[0])[0]
	for _, exit := range slices.Backward(l.Exits()) {
		if c.room != nil || a.nest.Of(exit.From) != l || !a.dom.Dominates(exit.From, l.Latch()) {
			continue
		}
		for _, goesOn := range a.factsOf(exit.From.Controls[0], exit.From.Succs[0] != exit.To) {
			moving, rest := goesOn.margin.split(func(i rune) bool { return i == own })
			if stride := (poly{}).minus(moving.over(own)); len(stride) > 0 && !a.varies(stride, l) && !a.varies(rest, l) {
				if n, isConstant := stride.constant(); !isConstant || n > 0 {
					c.room, c.stride, operands = rest.plus(stride, 1), stride, goesOn.operands
				}
			}
		}
	}
	if c.room == nil {
		return c
	}
	// The count holds only if the counter does not wrap.
	if l != a.outer {
		a.probe.unwrapped = append(a.probe.unwrapped, operands...)
	}
	if entry, ok := a.evident(c.room, l.Preheader()); ok {
		c.facts = []fact{{c.room.minus(c.stride.times(a.turn(l))), slices.Concat(operands, entry)}}
	}
	return c
}

// induction is the value of a Phi that grows by the same amount in each iteration, or nil.
func (a *analysis) induction(l *ir.Loop, phi *ir.Value) poly {
	if phi.Kind().Size() != 8 {
		return nil
	}
	step := poly{}
	for v := phi.Args[1]; v != phi; {
		if v.Op != ir.Add && v.Op != ir.Sub {
			return nil
		}
		rest, amount := v.Args[0], v.Args[1]
		if v.Op == ir.Add && !isInvariant(l, amount, invariantDepth) {
			rest, amount = amount, rest
		}
		if !isInvariant(l, amount, invariantDepth) {
			return nil
		}
		step, v = step.plus(a.poly(amount), map[ir.Op]int64{ir.Add: 1, ir.Sub: -1}[v.Op]), rest
	}
	if a.varies(step, l) {
		return nil
	}
	return a.poly(phi.Args[0]).plus(step.times(a.turn(l)), 1)
}

const invariantDepth = 4

// isInvariant reports whether v does not depend on a Phi of l.
func isInvariant(l *ir.Loop, v *ir.Value, depth int) bool {
	return !l.Contains(v.Block) || v.Op != ir.Phi && depth > 0 &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !isInvariant(l, arg, depth-1) })
}

// factsOf returns what follows if a condition has the given value.
func (a *analysis) factsOf(cond *ir.Value, holds bool) []fact {
	switch {
	case cond.Op == ir.Not:
		return a.factsOf(cond.Args[0], !holds)
	case cond.Op == ir.And && holds, cond.Op == ir.Or && !holds:
		return append(a.factsOf(cond.Args[0], holds), a.factsOf(cond.Args[1], holds)...)
	case !cond.Op.Is(ir.Compares) || !cond.Args[0].Kind().IsInteger() || cond.Args[0].Op == ir.Address:
		return nil
	}
	x, y := a.poly(cond.Args[0]), a.poly(cond.Args[1])
	both := []poly{x, y}
	if cond.Op == ir.Equal || cond.Op == ir.NotEqual {
		if holds != (cond.Op == ir.Equal) {
			return nil
		}
		return []fact{{x.minus(y), both}, {y.minus(x), both}}
	}
	if !holds {
		x, y = y, x
	}
	margin := y.minus(x)
	if holds == (cond.Op == ir.Less) {
		margin = margin.minus(constant(1))
	}
	if cond.Args[0].Kind() != ir.Uint64 {
		return []fact{{margin, both}}
	}
	// If y has its top bit set, x may be anything.
	if n, ok := y.constant(); ok && n >= 0 || a.isLength(y) {
		return []fact{{margin, both}, {x, both}}
	}
	return nil
}

// isLength reports whether p is the length of a slice.
func (a *analysis) isLength(p poly) bool {
	return slices.ContainsFunc(a.f.Params, func(param ir.Parameter) bool {
		length := a.named[a.f.Params[param.Len].Name]
		return param.Len != 0 && length != nil && len(p.minus(length)) == 0
	})
}

// factsAt returns what the branches and loops around a block show.
func (a *analysis) factsAt(b *ir.Block) (found []fact) {
	for l := a.nest.Of(b); l != nil; l = l.Parent {
		found = append(found, a.count(l).facts...)
	}
	for ; b != a.f.Entry(); b = a.dom.Parent(b) {
		if pred := b.Preds[0]; len(b.Preds) == 1 && pred.Exit == ir.Branch {
			found = append(found, a.factsOf(pred.Controls[0], pred.Succs[0] == b)...)
		}
	}
	return append(found, a.always...)
}

// evident reports whether margin cannot be negative in a block, by at most two facts. It returns the operands that this relies on.
func (a *analysis) evident(margin poly, b *ir.Block) ([]poly, bool) {
	known := append([]fact{{margin: poly{}}}, a.factsAt(b)...)
	known = known[:min(len(known), mostFacts)]
	for i, first := range known {
		rest := margin.minus(first.margin)
		for _, second := range known[:i+1] {
			if n, ok := rest.minus(second.margin).constant(); ok && n >= 0 {
				return slices.Concat(first.operands, second.operands), true
			}
		}
	}
	return nil, false
}

// mostFacts keeps the time for a check from growing with the kernel.
const mostFacts = 32
