package plan

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// Verdict is what becomes of a loop.
type Verdict uint8

// The verdicts.
const (
	Sequential     Verdict = iota // it has an obstacle
	Declined                      // its best plan would not gain
	InLanes                       // its iterations are the lanes
	Around                        // it holds a loop that is rebuilt
	Within                        // it lies in a loop whose iterations are the lanes
	WithinDeclined                // it lies in a loop that is declined
)

// Decision is what the planner has made of a loop.
type Decision struct {
	Verdict    Verdict
	Obstacle   *legality.Obstacle // of a loop that has no candidate
	candidates []*Plan            // the best first
	cycles     float64            // of a whole run of it
}

// Best is the candidate that is estimated to be fastest.
func (d *Decision) Best() *Plan { return d.candidates[0] }

// leastChainGain is the least estimated speed-up of a loop with a true recurrence. Below it, the recurrence is what the user needs to hear of.
const leastChainGain = 1.5

// Decide finds the fastest way to run each nest. The loops with headers in short are known to have few iterations.
func Decide(nest *ir.Nest, dom *ir.Dominators, kinds legality.Matchers, traits target.Traits, short map[*ir.Block]bool) map[*ir.Loop]*Decision {
	m, all := newModel(traits, nest, dom, short), map[*ir.Loop]*Decision{}
	var overrule func(l *ir.Loop, v Verdict)
	overrule = func(l *ir.Loop, v Verdict) {
		for _, inner := range l.Children {
			all[inner].Verdict = v
			overrule(inner, v)
		}
	}
	for _, l := range nest.All {
		d, trips, iteration := &Decision{}, m.trips(l), m.scalarBody(l)
		all[l] = d
		for _, inner := range l.Children {
			iteration += all[inner].cycles
			if v := all[inner].Verdict; v == InLanes || v == Around || len(inner.Reordered()) > 0 {
				d.Verdict = Around
			}
		}
		d.cycles = trips * iteration
		for _, phi := range l.Reordered() {
			d.cycles += scalarOp * float64(orderedCost(phi.Args[0]))
		}
		if l.Header.Unlikely {
			continue // It runs only on the way to a panic.
		}
		if isOrHolds(l, isScheduled) {
			d.Verdict = Around
			continue
		}
		a, err := legality.Analyze(l, nest, dom, kinds)
		if err == nil {
			d.candidates, err = m.candidates(a)
		}
		if err == nil && a.Chain != nil && d.Best().Estimate.Gain() < leastChainGain {
			d.candidates, err = nil, a.Chain
		}
		if why, stays := errors.AsType[*legality.Obstacle](err); stays {
			d.Obstacle = why
			continue
		}
		switch cycles := d.Best().cycles(trips); {
		case l.Header.Vectorize, m.prefers(d, cycles, all) && !isOrHolds(l, isDemanded):
			d.Verdict, d.cycles = InLanes, min(cycles, d.cycles)
			overrule(l, Within)
		case d.Verdict != Around:
			d.Verdict = Declined
			overrule(l, WithinDeclined)
		}
	}
	return all
}

func isDemanded(l *ir.Loop) bool  { return l.Header.Vectorize }
func isScheduled(l *ir.Loop) bool { return l.Header.Scheduled }

func isOrHolds(l *ir.Loop, is func(*ir.Loop) bool) bool {
	return is(l) || slices.ContainsFunc(l.Children, func(inner *ir.Loop) bool { return isOrHolds(inner, is) })
}

// prefers reports whether the best plan for a loop, which takes so many cycles, beats leaving that loop as it is.
func (m *model) prefers(d *Decision, cycles float64, all map[*ir.Loop]*Decision) bool {
	p := d.Best()
	switch {
	case m.short[p.Loop.Header]:
		return false
	case d.Verdict == Around:
		return cycles*max(1, longRunGain(p.Loop, all)/p.Estimate.Gain()) < d.cycles
	case !p.MayGuess():
		return true // The library knows best, and a fixed order needs vectors.
	case slices.ContainsFunc(p.Loop.Blocks, func(b *ir.Block) bool { return b.Packed }):
	case slices.ContainsFunc(slices.Collect(p.Values), (*ir.Value).HasVectors) && !p.Estimate.Stalls:
		return true // The choice of lanes has made sure that the loop's own vectors leave room.
	}
	return p.Estimate.Gain() > m.leastGain
}

// longRunGain is the most that a loop in l, with a count that is no constant, gains in a long run. The counts
// of inner loops are guesses, so l takes the lanes from it only if that wins more than it would lose to such a run.
func longRunGain(l *ir.Loop, all map[*ir.Loop]*Decision) (gain float64) {
	for _, inner := range l.Children {
		if d := all[inner]; d.Verdict == InLanes && d.Best().ConstantTrips == 0 {
			gain = max(gain, d.Best().Estimate.Gain())
		}
	}
	return gain
}

// candidates is the plans for a loop, the fastest first. Fewer lanes may be faster where a load follows a store.
func (m *model) candidates(a *legality.Analysis) ([]*Plan, error) {
	p, err := newPlan(a, m, a.SafeLanes)
	if err != nil {
		return nil, err
	}
	all := []*Plan{p}
	for p.Estimate.Stalls && p.Main().Lanes > 2 && !p.Reorders() {
		if p, err = newPlan(a, m, p.Main().Lanes/2); err != nil {
			break
		}
		all = append(all, p)
	}
	slices.SortStableFunc(all, func(p, q *Plan) int { return cmp.Compare(p.Estimate.vector, q.Estimate.vector) })
	return all, nil
}

// guessPenalty is how much slower a loop is taken to be if it rests on the guess that a recurrence keeps its value.
const guessPenalty = 4

// cycles is the time of a run of so many iterations.
func (p *Plan) cycles(trips float64) float64 {
	passes := math.Ceil(trips / float64(p.Lanes))
	return p.Estimate.setup + passes*float64(p.Lanes)*p.Estimate.vector*terse.If(p.Dependence != nil, guessPenalty, 1.0)
}
