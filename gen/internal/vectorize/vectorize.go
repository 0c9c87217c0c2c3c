package vectorize

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/recipe"
	"github.com/lanes/lanes/gen/internal/vectorize/reshape"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// Outcome says what became of a loop.
type Outcome struct {
	Pos        token.Pos // of the loop
	Vectorized bool      // its iterations run side by side
	HasVectors bool      // it holds vector types, or a loop that is vectorised
	Text       string    // how, or why not
	Cause      token.Pos // of what keeps it sequential
	// NeedsReorder says that only the order of a float sum keeps it sequential.
	NeedsReorder bool
	// Declined says that it could be vectorised, but would then be slower.
	Declined bool
	// Demanded says that the user has asked to have its iterations in the lanes.
	Demanded bool
	// Gain is the estimated speed-up over scalar code, if its iterations are the lanes.
	Gain float64
	// NeedsRetreat says that some data would leave much of it to scalar code, which Go compiles better.
	NeedsRetreat bool
	// WorthFrom is the iterations from which Go should enter it, if it can be resumed.
	WorthFrom int
	// LeastTrips is the iterations below which a rewritten loop runs only as scalar code, or else 0.
	LeastTrips int
	// Overhead is the estimated cycles of its shortest run as vector code.
	Overhead float64
	// Plan is the candidates and their costs, for those who work on the compiler.
	Plan string
}

// Loops vectorises the loops of f that gain the most from it.
func Loops(f *ir.Func, traits target.Traits) []Outcome {
	exposeAssignments(f)
	nest := f.SimplifyLoops()
	decisions := plan.Decide(nest, f.Dominators(), recipe.All, traits, nil)
	if rescueLoops(f, nest, decisions, traits) {
		nest = f.SimplifyLoops()
		decisions = plan.Decide(nest, f.Dominators(), recipe.All, traits, nil)
	}
	var made copies
	if !pass.Environment.Skips("shortnests") {
		made = copyForShortLoops(f, nest, decisions, traits)
	}
	if len(made.short) > 0 {
		nest = f.SimplifyLoops()
		decisions = plan.Decide(nest, f.Dominators(), recipe.All, traits, made.short)
	}
	if !pass.Environment.Skips("ragged") && splitRaggedLoops(f, nest, decisions) {
		nest = f.SimplifyLoops()
		decisions = plan.Decide(nest, f.Dominators(), recipe.All, traits, made.short)
	}
	outcomes := explain(nest, decisions, made)
	pass.Environment.Print(f, "plan", listing(outcomes))

	rebuilt, retreat := map[*ir.Block]bool{}, widen.NewRetreat(f)
	deadlines := retreat.Tests(f)
	// Later loops come first, so no rebuilding disturbs a loop that is yet to come.
	for _, l := range nest.All {
		if d := decisions[l]; d.Verdict == plan.InLanes {
			rebuilt[l.Header] = true
			widen.Build(d.Best(), retreat)
		}
	}
	retreat.Finish(f, deadlines)
	f.Clean()
	for _, l := range f.SimplifyLoops().All {
		if len(l.Reordered()) > 0 && !rebuilt[l.Header] {
			widen.OrderLoop(l)
		}
	}
	dropMarks(f)
	reshape.SpellOutSyncs(f)
	if f.Reorder {
		reshape.BranchRunningTotals(f)
	}
	hoistChecks(f, func(l *ir.Loop) bool {
		// What is left of a vectorised loop is too short to gain.
		for l != nil && !rebuilt[l.Header] {
			l = l.Parent
		}
		return l == nil
	})
	if !slices.ContainsFunc(slices.Collect(f.Values), (*ir.Value).HasVectors) {
		// The tests before the vector code were constants, and one of them has failed.
		for i, o := range outcomes {
			if o.Vectorized {
				outcomes[i] = Outcome{Pos: o.Pos, Declined: true, Text: "scalar code, as the loop always ends or panics before it has filled a vector"}
			}
		}
	}
	return outcomes
}
