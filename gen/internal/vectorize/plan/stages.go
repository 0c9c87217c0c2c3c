package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// Stage is a loop over passes.
type Stage struct {
	Lanes, Copies int  // each time round runs copies passes, of that many lanes
	Partial       bool // a pass may have fewer iterations than lanes
}

// Width is the iterations in one round of the stage.
func (s Stage) Width() int { return s.Lanes * s.Copies }

// Costs up to which a pass is repeated four times, and twice, to hide the work of looping.
const (
	lightCost  = 12
	middleCost = 32
	heavyCost  = 400 // above this, two passes at once would only spill
)

// schedule lists the stages, widest first, in runs that each share their partial results.
func (p *Plan) schedule() [][]Stage {
	if i := slices.IndexFunc(p.Recurrences, (*legality.Recurrence).Reordered); i >= 0 {
		short := min(p.Lanes, ir.ShortBlock)
		return [][]Stage{
			{{Lanes: p.Lanes, Copies: p.Recurrences[i].Phi.Args[0].Int / p.Lanes}},
			{{Lanes: short, Copies: ir.ShortBlock / short}},
		}
	}
	main := p.mainStage()
	last := Stage{Lanes: p.Lanes, Copies: 1, Partial: p.MasksTail()}
	if p.Loop.Header.Spare {
		return [][]Stage{{last}}
	}
	if narrow := p.maskedLanes(); last.Partial && narrow < p.Lanes {
		return [][]Stage{slices.Compact([]Stage{main, {Lanes: p.Lanes, Copies: 1}, {Lanes: narrow, Copies: 1, Partial: true}})}
	}
	runs := [][]Stage{slices.Compact([]Stage{main, last})}
	for lanes := p.Lanes; !last.Partial && lanes > max(4, p.Period()) && len(p.Loop.Children) == 0 && p.Tail != HeldTail; {
		lanes = max(lanes/4, 4, p.Period())
		if runs = append(runs, []Stage{{Lanes: lanes, Copies: 1}}); p.Tail == RevisitedTail {
			break
		}
	}
	return runs
}

// mainStage runs several registers' worth of iterations at a time. One wide pass
// interleaves their chains of work, and tests for events once. Copies of a pass
// need fewer registers.
func (p *Plan) mainStage() Stage {
	if len(p.Keyed) > 0 {
		return p.updatingStage()
	}
	factor, held := 1, 0
	nested := len(p.Loop.Children) > 0
	switch {
	case p.holdsOrderedSum(), p.Scatters(), slices.ContainsFunc(p.Streams, p.HasRuntimeStride), slices.ContainsFunc(p.Recurrences, func(c *legality.Recurrence) bool { return c.LaneByLane }):
	case p.work <= lightCost, nested && p.work <= middleCost:
		factor = 4
	case p.work <= middleCost, p.work <= heavyCost && p.canWiden() && p.dataRegisters < 4:
		factor = 2
	}
	for v := range p.Values {
		if c := p.RecurrenceOf(v); v.Op == ir.Phi && (p.Inner(v.Block) != nil && p.isData(v) || c != nil && c.Phi == v && c.PerCopy) {
			held += max(1, v.Type.Size()*p.Lanes/p.Traits.VectorBytes)
		}
	}
	for _, c := range p.Cells {
		if c.Repeats {
			held++
		}
	}
	for factor > 1 && factor*(2*held+1) > p.Traits.VectorRegisters {
		factor /= 2
	}
	if trips, few := facts.ConstantTrips(p.Loop, factor*p.Lanes); few {
		factor = max(1, FloorPowerOfTwo(trips/p.Lanes))
	}
	wide := 1
	switch {
	case !p.canWiden():
	case p.work > middleCost || p.HasEvents || nested || p.Period() > 1 || len(p.Forwards) > 0 || slices.ContainsFunc(p.Windows, p.MayStoreNothing) || p.latency() >= facts.LongChain:
		wide = factor
	case p.Traits.VectorBytes == 16:
		wide = min(factor, 2) // so that loads and stores can go in pairs
	}
	if nested {
		factor = wide
	}
	return Stage{Lanes: min(p.Lanes*wide, FloorPowerOfTwo(p.mostLanes)), Copies: factor / wide}
}

// chooseAligned is the stream that a loop which is bound by memory should align, if
// any: its only store, or else its first load.
func (p *Plan) chooseAligned(main Stage) *legality.Stream {
	register := int64(p.Traits.VectorBytes)
	if len(p.Loop.Children) > 0 || p.work > middleCost || main.Width() < 2*p.Lanes || register <= 16 {
		return nil
	}
	isDense := func(w *legality.Window) bool {
		return w != nil && w.Stream.Static() && w.Stream.Step > 0 && w.Stream.Step*int64(p.Lanes)%register == 0
	}
	switch {
	case len(p.Cells) == 1 && len(p.Recurrences) == 0 && !p.HasEvents && isDense(p.Cells[0].Window) && p.Cells[0].Window.Whole():
		return p.Cells[0].Stream
	case len(p.Cells) > 0, !p.AllowsIdle(legality.AnyIdle), p.Reorders() && slices.ContainsFunc(p.Recurrences, func(c *legality.Recurrence) bool { return !c.Reordered() }):
		return nil
	}
	if i := slices.IndexFunc(p.Windows, isDense); i >= 0 {
		return p.Windows[i].Stream
	}
	return nil
}

// canWiden reports whether the stages of a run may have different lane counts.
func (p *Plan) canWiden() bool { return p.All(func(c *legality.Recurrence) bool { return c.AnyWidth }) }

// canLoadAhead reports whether the main stage may start on a pass before it has stored the last, and is heavy enough to gain.
func (p *Plan) canLoadAhead(main Stage) bool {
	straight := !p.HasEvents && len(p.Keyed) == 0 && len(p.Forwards) == 0 && len(p.Loop.Children) == 0
	return straight && p.work > lightCost && (main.Copies == 1 || len(p.Cells) == 0) && 2*main.Width() <= p.SafeLanes
}

// holdsOrderedSum reports whether an inner loop has a sum in the fixed order, whose partial sums fill much of the frame.
func (p *Plan) holdsOrderedSum() bool {
	return slices.ContainsFunc(slices.Collect(p.Values), func(v *ir.Value) bool { return v.Op == ir.Reorder })
}
