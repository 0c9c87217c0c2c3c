package plan

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// Backoff says when the scalar loop hands back to vector code that has given up.
type Backoff struct {
	BreakEven int  // the iterations that a try must run, to pay for itself
	LeastRun  int  // the scalar iterations that follow any try, which is enough to get past what ended it
	Unchecked bool // a pause runs in a copy of the loop that leaves out what the guard has tested
	Remembers bool // a pause goes on in the next run of the loop
}

// IdleLimits says when the inner loops of a pass run for too few lanes.
type IdleLimits struct {
	LeastShare map[*ir.Block]float64 // by header, the share of the lanes for which a turn costs as much as scalar code
	Allowance  int                   // the scalar turns that the rest of an iteration is taken to save
}

// longestBreakEven bounds the counts of iterations below, so that a poor estimate cannot switch vector code off.
const longestBreakEven = 64

// chooseMinTrips is the number of iterations from which vector code pays for its setup.
func (p *Plan) chooseMinTrips() int {
	e := p.Estimate
	switch {
	case p.Func.Trusted || p.ConstantTrips > 0:
		return 0
	case p.Reorders():
		return ir.ShortBlock // Fewer terms are added in turn, and more must go through vector code.
	}
	// Without a masked tail, the last few iterations are scalar code anyway.
	firstPass := e.vector * float64(terse.If(p.MasksTail(), p.Lanes, min(p.Lanes, 4)))
	return min(int(math.Ceil((e.setup+firstPass)/e.scalar)), longestBreakEven)
}

func (p *Plan) chooseBackoff() *Backoff {
	// A search that the loop around it runs again and again may end too soon each time.
	repeats := p.Searches && p.Loop.Parent != nil && p.MayGuess()
	if !p.Speculates && !repeats && p.Idle == nil {
		return nil
	}
	e, width := p.Estimate, p.Main().Width()
	wasted := e.setup + mispredict + e.vector*float64(width)
	b := &Backoff{BreakEven: min(int(wasted/max(e.scalar-e.vector, scalarOp))+1, longestBreakEven), LeastRun: p.Lanes, Remembers: repeats}
	// A guess about the data may fail everywhere. One about indices fails only at the edges.
	restsOnData := p.TruncationBits > 0 || p.Idle != nil || p.guessesInvariant()
	b.Unchecked = restsOnData && p.Counted() && p.IsVouchedFor(p.Loop.Latch().Controls[0])
	if p.Searches || len(p.Endless) > 0 {
		b.LeastRun = width
	}
	if p.Idle != nil {
		b.BreakEven = 8 * width // The pass that ends such a try has already run, and at a loss.
	}
	return b
}

func (p *Plan) guessesInvariant() bool {
	return slices.ContainsFunc(p.Recurrences, func(c *legality.Recurrence) bool { return c.Unchanged })
}

// heavyIteration is the cycles of a scalar iteration from which the way in and out of a resumable loop hardly counts.
const heavyIteration = 6

// NeedsRetreat reports whether some data would leave much of the loop to scalar code that is slower than Go's. That
// code counts its pauses, or it computes both sides of a choice where the source has a branch.
func (p *Plan) NeedsRetreat() bool {
	values := slices.Collect(p.Values)
	if slices.ContainsFunc(values, func(v *ir.Value) bool {
		return v.Op == ir.Convert && v.Kind().IsInteger() && v.Args[0].Kind().IsFloat()
	}) {
		return false // Go takes several branches to saturate.
	}
	chooses := slices.ContainsFunc(values, func(v *ir.Value) bool { return v.Op == ir.Select })
	mayOverlap := len(p.AliasChecks) > 0 && chooses && p.Estimate.scalar >= heavyIteration
	return p.MayRetreat() && (p.Backoff != nil && (p.Speculates || p.Backoff.Remembers) || mayOverlap)
}

// MayRetreat reports whether tries that do not pay should send the outermost loop back to Go. They should if it is
// this loop, or if it repeats a search that keeps ending soon. Otherwise one bad row says little about the next.
func (p *Plan) MayRetreat() bool {
	return p.Loop.Parent == nil || p.Backoff != nil && p.Backoff.Remembers
}

// fewestLanes is the number of lanes that a turn must cost, for it to be worth counting how many it has.
const fewestLanes = 2.5

func (m *model) idleLimits(p *Plan) *IdleLimits {
	limits := &IdleLimits{LeastShare: map[*ir.Block]float64{}, Allowance: 2}
	for _, b := range p.Blocks {
		l := p.Inner(b)
		if l == nil || !p.Nodes[b].Splits || !p.MayGuess() || p.IsRagged(l) {
			continue
		}
		_, short := facts.ConstantTrips(l, usualTrips)
		if share := m.vectorIteration(p, l) / m.scalarIteration(l); !short && share*float64(p.Main().Lanes) >= fewestLanes {
			limits.LeastShare[b] = share
		}
	}
	if len(limits.LeastShare) == 0 {
		return nil
	}
	return limits
}
