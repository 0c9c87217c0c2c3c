package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A limit is a check or an exit whose iterations can be counted before the loop, so that
// vector code need not test it. Any other is an event, on which a pass gives up.

// findClamps finds indices such as max(i-1, 0), which are a counter everywhere but at the edges.
func (p *Analysis) findClamps() {
	u := p.Uses
	var indexes func(v *ir.Value, depth int) bool
	indexes = func(v *ir.Value, depth int) bool {
		return len(u.Controls[v]) == 0 && depth > 0 && !slices.ContainsFunc(u.Users[v], func(user *ir.Value) bool {
			_, scales := facts.Factor(user)
			passes := scales || user.Op.Is(ir.Compares) || slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Min, ir.Max}, user.Op)
			return user.Op != ir.AddPtr && user.Op != ir.Check && (!passes || !indexes(user, depth-1))
		})
	}
	for v := range p.Values {
		if (v.Op == ir.Min || v.Op == ir.Max) && v.Type == ir.Int64.Scalar() {
			p.Clamps[v] = (indexes(v, 8) || p.boundsWindow(u, v)) && !p.Reorders()
		}
	}
}

// boundsWindow reports whether a clamp keeps an end of an inner loop in range, where that does not always start in one place.
func (p *Analysis) boundsWindow(u region.Usage, clamp *ir.Value) bool {
	return slices.ContainsFunc(u.Users[clamp], func(user *ir.Value) bool {
		l := p.Nest.Of(user.Block)
		return l != p.Loop && (user.Op == ir.Phi || user.Op.Is(ir.Compares)) && slices.ContainsFunc(l.Header.Phis(), func(phi *ir.Value) bool {
			_, counts := facts.Step(phi)
			return counts && p.Holds(phi.Args[0].Block)
		})
	})
}

func (p *Analysis) findLimits() error {
	var exits []region.Limit
	p.early = slices.DeleteFunc(slices.Collect(p.Values), func(v *ir.Value) bool { return !p.RunsEarly(v) })
	p.rows = p.checkedRows()
	for _, b := range p.Blocks {
		for _, v := range p.ValuesOf(b) {
			if err := p.limitValue(v); err != nil {
				return err
			}
		}
		if len(p.Stays(b)) == len(b.Succs) || b == p.Loop.Latch() && p.Counted() {
			continue
		}
		if cond := b.Controls[0]; p.IsLimit(cond) && p.Unconditional(b) {
			exits = append(exits, region.Limit{Value: cond, Truth: p.Holds(b.Succs[0])})
			p.Bounded[b] = true
			continue
		}
		p.HasEvents, p.Searches = true, true
	}
	p.Limits = append(p.Limits, exits...)
	p.Bounded[p.Loop.Latch()] = p.Bounded[p.Loop.Latch()] || p.Counted()
	return p.admitOrder()
}

// Reorders reports whether the loop holds a reordered sum.
func (p *Analysis) Reorders() bool {
	return slices.ContainsFunc(p.Recurrences, (*Recurrence).Reordered)
}

// admitOrder makes sure that vector code will take every whole block of a reordered sum.
func (p *Analysis) admitOrder() error {
	for _, c := range p.Recurrences {
		if !c.Reordered() {
			continue
		}
		if !c.Reduces || !p.Counted() || len(p.Loop.Exits()) > 1 {
			return ObstacleAt(c.Phi, "the iterations of its sum cannot be counted before it starts")
		}
		for v := range p.Values {
			// Such a check can send vector code away though no iteration would panic.
			if v.Op == ir.Check && !p.Settled[v] && !p.ChecksOwnLane(v) && !p.Shapes[v].Uniform() {
				return ObstacleAt(v, "it holds a reordered sum, and an index that cannot be checked before it starts")
			}
		}
		if v := p.lastValue(); v != nil {
			return ObstacleAt(v, "it holds a reordered sum, and a value of its last iteration is used after it")
		}
	}
	return nil
}

// lastValue is a value that is used after the loop, and that only running the last iteration gives.
func (p *Analysis) lastValue() *ir.Value {
	for v := range p.Values {
		if p.LiveOut[v] && p.Dom.Dominates(v.Block, p.Loop.Latch()) && !p.Shapes[v].Static() && p.PhiOf(v) == nil {
			return v
		}
	}
	return nil
}

// PhiOf is the Phi of the header that takes v into the next iteration, if any.
func (p *Analysis) PhiOf(v *ir.Value) *ir.Value {
	phis := p.Loop.Header.Phis()
	if i := slices.IndexFunc(phis, func(phi *ir.Value) bool { return phi.Args[1] == v }); i >= 0 {
		return phis[i]
	}
	return nil
}

// guardsEarly reports whether a check comes before something that runs before the loop.
func (p *Analysis) guardsEarly(check *ir.Value) bool {
	return slices.ContainsFunc(p.early, func(v *ir.Value) bool { return p.Dom.Dominates(check.Block, v.Block) && p.Before(check, v) })
}

func (p *Analysis) limitValue(v *ir.Value) error {
	s, optional := p.Shapes[v], !p.Unconditional(v.Block)
	switch {
	case v.Op == ir.Check:
		cond := v.Args[0]
		if optional && p.Shapes[cond].Uniform() && p.guardsEarly(v) {
			optional = false
		}
		p.Settled[v] = p.IsLimit(cond) && (!optional || !p.Shapes[cond].Uniform())
		if trailed, led := p.neighbours(v); p.Settled[v] && (!trailed || !led) {
			p.Limits = append(p.Limits, region.Limit{Value: cond, Truth: true, Before: v, Optional: optional, OnlyFirst: led})
		}
		p.HasEvents = p.HasEvents || !p.Settled[v]
		// Lanes that are switched off can fail such a check, as at the edges of a convolution.
		p.Speculates = p.Speculates || !p.Settled[v] && !s.Uniform() && !p.ChecksOwnLane(v) && p.Ragged[v] == nil && p.IsOptional(v.Block) && p.MayGuess() &&
			!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return p.Shapes[arg].Packed })
	case p.IsUniformTest(v):
		p.Guesses[v], p.HasEvents, p.Speculates = true, true, p.Speculates || p.Closing(v) != 0
	case p.Clamps[v] && !s.Varying && s.Step != 0:
		counter, bound := v.Args[0], v.Args[1]
		if p.Shapes[counter].Uniform() {
			counter, bound = bound, counter
		}
		within := &ir.Value{Op: ir.LessEqual, Type: ir.Bool.Scalar(), Args: []*ir.Value{counter, bound}}
		if v.Op == ir.Max {
			slices.Reverse(within.Args)
		}
		p.Shapes[within] = region.Varying
		p.Limits = append(p.Limits, region.Limit{Value: within, Truth: true, Before: v, Optional: true})
	case v.Op == ir.Convert && !s.Varying && s.Step != 0 && v.Kind().Size() > v.Args[0].Kind().Size():
		p.Limits = append(p.Limits, region.Limit{Value: v.Args[0], Bounds: facts.Whole(v.Args[0].Kind()), Before: v, Optional: optional})
	case s.Varying && !v.Op.Is(ir.Reads|ir.Writes) && !p.Widens(v):
		return ObstacleAt(v, notLaneWise)
	case v.Op == ir.Reorder:
		splits := func(phi *ir.Value) bool { return phi.Op != ir.Phi || p.Nodes[phi.Block].Splits }
		if !p.Shapes[v.Args[1]].Uniform() || slices.ContainsFunc(p.Uses.Users[v], splits) {
			return ObstacleAt(v, "its inner loop holds a reordered sum, and does not have the same count in every iteration")
		}
	case v.Op == ir.Phi && v.Kind() == ir.Ptr:
		return ObstacleAt(v, "it switches between slices")
	case s.Varying:
		p.boundCounters(v, optional)
	}
	return nil
}

// Steers reports whether a condition decides anything but a check or an exit.
func (p *Analysis) Steers(cond *ir.Value) bool {
	u := p.Uses
	return slices.ContainsFunc(u.Users[cond], func(v *ir.Value) bool { return v.Op != ir.Check }) ||
		slices.ContainsFunc(u.Controls[cond], func(b *ir.Block) bool { return len(p.Stays(b)) == 2 })
}

// RunsEarly reports whether v is a load, anchor or division that runs once, before the loop.
func (p *Analysis) RunsEarly(v *ir.Value) bool {
	return p.Shapes[v].Static() && (v.MayTrap() || v.Op == ir.Anchor)
}

// IsVouchedFor reports whether the count of a limit holds even where a guess has failed. It does
// if its condition is plain arithmetic on counters, and on what the loop does not change.
func (p *Analysis) IsVouchedFor(cond *ir.Value) bool {
	var restsOnGuess func(v *ir.Value) bool
	restsOnGuess = func(v *ir.Value) bool {
		return p.Holds(v.Block) && (p.Clamps[v] || p.RecurrenceOf(v) != nil || v.Op != ir.Phi && slices.ContainsFunc(v.Args, restsOnGuess))
	}
	return p.IsArithmetic(cond) && !restsOnGuess(cond)
}
