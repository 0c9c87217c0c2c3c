package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/recipe"
	"github.com/lanes/lanes/gen/internal/vectorize/reshape"
)

const (
	// mostRescues bounds the loops of a function that are tried, as each try plans all of it again.
	mostRescues = 8
	// leastRescuedGain is the estimated speed-up from which a rewritten loop is worth its copies.
	leastRescuedGain = 1.5
	// thinGain is that below which a loop is tried although it has a plan. A rewrite must then reach it.
	thinGain = 3
)

// rescueLoops reshapes the loops that would stay scalar code, or gain little, where that lets them gain.
// It reports whether it has tried any, and f is then to be planned anew.
func rescueLoops(f *ir.Func, nest *ir.Nest, decisions map[*ir.Loop]*plan.Decision, traits target.Traits) bool {
	var headers []*ir.Block
	needed := map[*ir.Block]float64{}
	dom := f.Dominators()
	for _, l := range nest.All {
		d := decisions[l]
		isFast := d.Verdict == plan.Within || d.Verdict == plan.InLanes && d.Best().Estimate.Gain() >= thinGain
		if !isFast && !f.Trusted && !l.Header.Unlikely && !l.Header.Scheduled && len(headers) < mostRescues && reshape.Applies(l, nest, dom) {
			headers, needed[l.Header] = append(headers, l.Header), terse.If(d.Verdict == plan.InLanes, thinGain, leastRescuedGain)
		}
	}
	for _, header := range headers {
		if at := slices.Index(f.Blocks, header); at >= 0 && gainsReshaped(f.Clone().Blocks[at], traits, needed[header]) {
			reshape.Loop(header)
			exposeAssignments(f)
		}
	}
	return len(headers) > 0
}

// gainsReshaped reshapes the loop with a header, and reports whether all that comes of it gains as much as is needed.
func gainsReshaped(header *ir.Block, traits target.Traits, needed float64) (gains bool) {
	f, heirs := header.Func, reshape.Loop(header)
	exposeAssignments(f)
	for l, d := range plan.Decide(f.SimplifyLoops(), f.Dominators(), recipe.All, traits, nil) {
		if !slices.Contains(heirs, l.Header) {
			continue
		}
		if d.Verdict != plan.InLanes || d.Best().Estimate.Gain() < needed && !l.Header.Vectorize {
			return false
		}
		gains = true
	}
	return gains
}
