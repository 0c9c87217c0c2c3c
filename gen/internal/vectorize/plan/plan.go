package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Plan is one way to vectorise a loop for one target. It is plain data, which the emitter carries out.
type Plan struct {
	*legality.Analysis
	Traits target.Traits

	Lanes         int // the iterations that fill a register
	mostLanes     int // that a pass may have
	dataRegisters int // the registers that the largest data then takes
	work          int // about the instructions in a pass over them

	Runs          [][]Stage // the stages, widest first, in runs that each share their partial results
	Tail          Tail
	Stores        map[*legality.Window]StoreKind
	Aligned       *legality.Stream // that a long loop aligns first, if any
	BypassesCache bool             // a very long loop stores to it past the caches
	LoadsAhead    bool             // the main stage starts on a pass before it has stored the last
	PeelsRound    bool             // the first round of the main stage starts the partial sums as their first terms
	Widest        int              // the most iterations whose loads may all run before their stores
	ShortRun      bool             // vector code runs fewer than 2^31 iterations, as something counts them in 32 bits
	BriefScalar   bool             // the scalar loop never runs more iterations than a pass would have

	MayGiveUp bool // a pass may leave its iterations to the scalar loop
	MinTrips  int  // with fewer iterations than this, only the scalar loop runs
	Backoff   *Backoff
	Idle      *IdleLimits
	Grouping  Grouping

	Estimate Estimate
}

// A Recipe is what the planner asks of a recurrence's recipe.
type Recipe interface {
	legality.Recipe
	// Instructions is about how many it takes to build one register of v, which is its own.
	Instructions(p *Plan, v *ir.Value) int
	// Latency is the least cycles that it lets an iteration take.
	Latency(p *Plan) float64
	// WantsOneRegister reports whether data of so many bytes a lane had better not take several.
	WantsOneRegister(p *Plan, size int) bool
	// CountsIn32Bits reports whether it keeps something in 32 bits that grows with the iterations.
	CountsIn32Bits(p *Plan) bool
}

func recipeOf(c *legality.Recurrence) Recipe { return c.Recipe.(Recipe) }

// newPlan makes every decision that follows from the greatest number of lanes in a pass.
func newPlan(a *legality.Analysis, m *model, most int) (*Plan, error) {
	p := &Plan{Analysis: a, Traits: m.traits, mostLanes: most, Stores: map[*legality.Window]StoreKind{}}
	if err := p.chooseLanes(most); err != nil {
		return nil, a.Blame(err)
	}
	for _, w := range p.Windows {
		if w.Stream.Stores {
			p.Stores[w] = p.chooseStore(w)
		}
	}
	p.Tail = p.chooseTail()
	p.Runs = p.schedule()
	main := p.Main()
	p.Aligned, p.LoadsAhead = p.chooseAligned(main), p.canLoadAhead(main)
	p.BypassesCache = p.Aligned != nil && p.Aligned.Stores && p.Traits.Streams && p.Repeatable && p.Loop.Parent == nil
	p.PeelsRound = p.Reorders() && main.Copies > 2 && p.work <= lightCost
	p.Widest = terse.If(p.LoadsAhead, 2*main.Width(), main.Lanes)
	p.ShortRun = len(p.Near) > 0 || slices.ContainsFunc(p.Recurrences, func(c *legality.Recurrence) bool { return recipeOf(c).CountsIn32Bits(p) })
	p.BriefScalar = p.leavesLittle()

	p.Estimate = m.estimate(p)
	m.chooseGrouping(p)
	p.Idle = m.idleLimits(p)
	p.MayGiveUp = p.HasEvents || p.Idle != nil
	p.MinTrips, p.Backoff = p.chooseMinTrips(), p.chooseBackoff()
	return p, nil
}

// Main is the first stage, which is the only one that may run for long.
func (p *Plan) Main() Stage { return p.Runs[0][0] }

// leavesLittle reports whether the scalar loop never runs more than a pass would have.
func (p *Plan) leavesLittle() bool {
	mayFail := func(h legality.AliasCheck) bool { return h.Store.First().Root == h.Other.First().Root }
	isBound := func(l region.Limit) bool { return l.Value.Kind() != ir.Bool || l.Optional }
	restarts := func(c *legality.Recurrence) bool { return c.Restarts }
	return p.Func.Trusted && !p.HasEvents && len(p.Loop.Children) == 0 && !slices.ContainsFunc(p.AliasChecks, mayFail) &&
		!slices.ContainsFunc(p.Limits, isBound) && !p.ShortRun && !slices.ContainsFunc(p.Recurrences, restarts)
}
