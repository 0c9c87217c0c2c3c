package plan

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Tail is the epilogue: the way to run the last iterations, which seldom fill a register.
type Tail string

// The epilogues.
const (
	// MaskedTail is a pass whose last lanes are switched off.
	MaskedTail Tail = "masked"
	// ShiftedTail is that too, but near the end of a page its first lanes are switched off instead.
	ShiftedTail Tail = "masked or shifted"
	// HeldTail works out the last register's worth first, and stores it last. That
	// takes no branch, and is right for a loop that works in place.
	HeldTail Tail = "held"
	// RevisitedTail is a whole pass, in which the iterations that have run before are switched off.
	RevisitedTail Tail = "revisited"
	// NarrowTail steps back if iterations may run twice. What is left goes to narrower stages, and then to the scalar loop.
	NarrowTail Tail = "narrower"
)

func (p *Plan) chooseTail() Tail {
	innermost := len(p.Loop.Children) == 0
	descends := slices.ContainsFunc(p.Windows, func(w *legality.Window) bool { return w.Stream.Step < 0 })
	masks := p.Traits.MaskRegisters && !p.Scatters() && !descends && p.AllowsIdle(legality.LastIdle)
	independent := p.Unordered && !p.HasEvents && p.All(func(c *legality.Recurrence) bool { return c.ClosedForm })
	switch {
	case p.Reorders():
		return NarrowTail
	case masks && p.canShift():
		return ShiftedTail
	case masks:
		return MaskedTail
	case innermost && independent && !p.Scatters() && p.work <= middleCost && !p.rereads():
		return HeldTail
	case innermost && len(p.Recurrences) > 0 && len(p.Cells) == 0 && p.AllowsIdle(legality.AnyIdle):
		return RevisitedTail
	}
	return NarrowTail
}

// MasksTail reports whether the last iterations run in partial passes.
func (p *Plan) MasksTail() bool { return p.Tail == MaskedTail || p.Tail == ShiftedTail }

// canShift reports whether the first lanes of a pass may stand for no iteration.
func (p *Plan) canShift() bool {
	isDense := func(s *legality.Stream) bool {
		return s.Uniform() || s.Varying || s.Static() && !slices.ContainsFunc(s.Members, func(a *legality.Access) bool {
			return a.Window == nil || a.Size != s.Step || a.Lane().IsVector()
		})
	}
	for v := range p.Values {
		// These step evenly only in the iterations that a limit vouches for.
		if extends := v.Op == ir.Convert && v.Kind().Size() > v.Args[0].Kind().Size(); p.Shapes[v].Step != 0 && (extends || p.Clamps[v]) {
			return false
		}
	}
	return !p.HasEvents && len(p.Forwards) == 0 && len(p.Loop.Children) == 0 && p.AllowsIdle(legality.BeforeStart) &&
		!slices.ContainsFunc(p.Streams, func(s *legality.Stream) bool { return !isDense(s) })
}

// PagedWindows is a window for each place in the caller's memory that a masked pass reaches.
func (p *Plan) PagedWindows() (windows []*legality.Window) {
	for _, w := range p.Windows {
		a := w.Stream.First()
		repeats := slices.ContainsFunc(windows, func(other *legality.Window) bool { return other.Lo == w.Lo && a.Parallel(other.Stream.First().Form) })
		if !w.Stream.Dynamic && a.Root.Op != ir.Local && a.Root.Op != ir.Table && !repeats {
			windows = append(windows, w)
		}
	}
	return windows
}

// maskedLanes is the lanes of a partial pass. A masked load of no lanes is slow, so
// a loop that reads several registers at a time ends with one at a time.
func (p *Plan) maskedLanes() int {
	if !p.canWiden() || len(p.Loop.Children) > 0 {
		return p.Lanes
	}
	lanes := p.Lanes
	for _, w := range p.Windows {
		if step := int(w.Stream.Step); !w.Stream.Stores && bits.OnesCount(uint(step)) == 1 {
			lanes = min(lanes, max(p.Traits.VectorBytes/step, 8))
		}
	}
	return lanes
}

// rereads reports whether each turn of the loop around this one loads what the
// turn before has stored. A load that spans two recent stores would then stall.
func (p *Plan) rereads() bool {
	outer := p.Loop.Parent
	moves := func(t facts.Term) bool { return outer.Contains(t.Value.Block) && !p.Holds(t.Value.Block) }
	return outer != nil && !p.Repeatable && slices.ContainsFunc(p.Cells, func(c *legality.Cell) bool {
		return !outer.Contains(c.Root.Block) && !slices.ContainsFunc(c.Terms, moves)
	})
}

// LeavesToHeld reports whether a stage stops short of the end, so that the held pass is not wasted.
// A light pass is quicker to run twice than a loop over single ones.
func (p *Plan) LeavesToHeld(s Stage) bool {
	return p.Tail == HeldTail && (s.Width() == p.Lanes || p.work > lightCost)
}

// rereadsShifted reports whether each turn of the loop around this one loads what the turn
// before has stored, but from a few elements on. Its first load then always stalls.
func (p *Plan) rereadsShifted() bool {
	outer := p.Loop.Parent
	return outer != nil && !p.Repeatable && slices.ContainsFunc(p.Cells, func(c *legality.Cell) bool {
		moving := slices.DeleteFunc(slices.Clone(c.Terms), func(t facts.Term) bool { return !outer.Contains(t.Value.Block) || p.Holds(t.Value.Block) })
		return !outer.Contains(c.Root.Block) && len(moving) == 1 && moving[0].Value.Op == ir.Phi && region.Abs(moving[0].Scale) < int64(p.Traits.VectorBytes)
	})
}
