package vectorize

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// The last iterations seldom fill a register. They run in the first of these
// ways that suits the loop: masked, held, revisited, or by stepping back. What
// is left goes to narrower stages, and then to the scalar loop.

// masksTail reports whether the last iterations run in partial passes.
func (p *plan) masksTail() bool {
	return p.traits.MaskRegisters && !p.scatters() &&
		!slices.ContainsFunc(p.windows, func(w *window) bool { return w.stream.step < 0 }) &&
		!slices.ContainsFunc(p.carried, func(c *carried) bool { return c.role == delay || c.role == serial || c.role == polynomial })
}

// maskedLanes is the lanes of a partial pass. A masked load of no lanes is slow, so
// a loop that reads several registers at a time ends with one at a time.
func (p *plan) maskedLanes() int {
	if !p.canWiden() || len(p.loop.Children) > 0 {
		return p.lanes
	}
	lanes := p.lanes
	for _, w := range p.windows {
		if step := int(w.stream.step); !w.stream.stores && bits.OnesCount(uint(step)) == 1 {
			lanes = min(lanes, max(p.traits.VectorBytes/step, 8))
		}
	}
	return lanes
}

func (k *skeleton) partialPass(lanes int, count *ir.Value, own *partials, giveUp *ir.Block) {
	b := k.b
	start := b.Get(k.done)
	k.pass(lanes, span{t: start, count: b.Convert(ir.Int64, count)}, own, giveUp).commit()
	b.Pos = k.loop.Header.Pos
	b.Set(k.done, b.Op(ir.Add, start, count))
}

// holdsTail reports whether the last register's worth is worked out first and
// stored last. That takes no branch, and is right for a loop that works in place.
func (p *plan) holdsTail() bool {
	return !p.masksTail() && p.unordered && !p.scatters() && !p.eventful && len(p.loop.Children) == 0 && p.cost <= middleCost &&
		!slices.ContainsFunc(p.carried, func(c *carried) bool { return c.role != stepping }) && !p.rereads()
}

// rereads reports whether each turn of the loop around this one loads what the
// turn before has stored. A load that spans two recent stores would then stall.
func (p *plan) rereads() bool {
	outer := p.loop.Parent
	moves := func(t facts.Term) bool { return outer.Contains(t.Value.Block) && !p.holds(t.Value.Block) }
	return outer != nil && !p.repeatable && slices.ContainsFunc(p.cells, func(c *cell) bool {
		return !outer.Contains(c.Root.Block) && !slices.ContainsFunc(c.Terms, moves)
	})
}

// leavesToHeld reports whether a stage stops short of the end, so that the held pass is not wasted.
// A light pass is quicker to run twice than a loop over single ones.
func (p *plan) leavesToHeld(s stage) bool {
	return p.holdsTail() && (s.width() == p.lanes || p.cost > lightCost)
}

// lastSpan is the pass that ends with the last iteration.
func (k *skeleton) lastSpan(lanes int) span {
	return span{t: k.b.OpInt(ir.Sub, k.b.Get(k.total), int64(lanes))}
}

// pair runs two passes that may overlap, so both load before either stores.
func (k *skeleton) pair(lanes int, second span) {
	passes := []*iteration{k.pass(lanes, span{t: k.b.Get(k.done)}, nil, nil), k.pass(lanes, second, nil, nil)}
	for _, it := range passes {
		it.commit()
	}
	k.b.Pos = k.loop.Header.Pos
	k.b.Set(k.done, k.b.OpInt(ir.Add, second.t, int64(lanes)))
}

// pairs runs a loop that is shorter than a register as two narrow passes, one from each end.
func (k *skeleton) pairs(end *ir.Block) {
	for lanes := k.lanes / 2; lanes >= max(min(k.lanes/2, 4), 2); lanes /= 2 {
		k.b.If(k.atLeast(k.b.Get(k.total), lanes), func() {
			k.pair(lanes, k.lastSpan(lanes))
			k.leave(end)
		})
	}
}

// revisitsTail reports whether a loop that only reads ends with a whole pass,
// in which the iterations that have run before are switched off.
func (p *plan) revisitsTail() bool {
	return !p.masksTail() && len(p.carried) > 0 && len(p.cells) == 0 && len(p.loop.Children) == 0 && !p.reorders() && p.onlyFolds()
}

// onlyFolds reports whether the carried variables let any lanes of a pass be switched off.
func (p *plan) onlyFolds() bool {
	return !slices.ContainsFunc(p.carried, func(c *carried) bool {
		return !slices.Contains([]role{stepping, reduction, choice, extreme}, c.role)
	})
}

func (k *skeleton) revisit(lanes int, own *partials, giveUp *ir.Block) {
	b := k.b
	countsRepeats := func(c *carried) bool {
		return c.role != reduction || !slices.Contains([]ir.Op{ir.Min, ir.Max, ir.And, ir.Or}, c.op)
	}
	b.If(b.Op(ir.Less, b.Get(k.done), b.Get(k.total)), func() {
		at := k.lastSpan(lanes)
		if slices.ContainsFunc(k.carried, countsRepeats) {
			at.tail = k.remaining()
		}
		k.pass(lanes, at, own, giveUp).commit()
		b.Pos = k.loop.Header.Pos
	})
	b.Set(k.done, b.Get(k.total))
}

// stepsBack reports whether the last pass of a stage may run some iterations again, to end with the last one.
func (k *skeleton) stepsBack(s stage) bool {
	return !s.partial && s.copies == 1 && s.lanes <= k.lanes && !k.apart.IsInt(0) && !k.holdsTail()
}

// stop is the iteration before which a pass must start, in a stage that steps back.
func (k *skeleton) stop(s stage) *ir.Value {
	return k.b.Op(ir.Select, k.apart, k.b.Get(k.total), k.lastSpan(s.lanes-1).t)
}
