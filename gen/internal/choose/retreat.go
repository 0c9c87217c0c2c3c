package choose

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/region"
)

// keptGain is the share of its estimated gain that each loop must keep, in a region that can retreat.
const keptGain = 0.85

// needsRetreat reports whether the region would lose to its source on some data, and Go could run it then.
func (a *attempt) needsRetreat() bool {
	needs := false
	for _, v := range a.versions {
		if v.OwnGo {
			return false
		}
		needs = needs || slices.ContainsFunc(v.Loops, func(loop compile.Report) bool { return loop.NeedsRetreat })
	}
	return needs
}

// withRetreat returns iterations of the candidate that can retreat to Go, if the
// attempt needs that and they are as fast. Otherwise it returns the attempt.
func (c *chooser) withRetreat(a *attempt, candidate *region.Candidate) *attempt {
	if candidate.Iterations == nil || !a.needsRetreat() {
		return a
	}
	other := &attempt{region: candidate.Iterations, retreats: true}
	if c.compileInstances(other); len(other.versions) != len(a.versions) || other.fatal != nil || other.needsReorder != nil {
		return a
	}
	for i, v := range a.versions {
		if !keepsGains(v, other.versions[i]) {
			return a
		}
	}
	return other
}

// keepsGains reports whether each loop that has the lanes in one version gains about as much in another.
func keepsGains(v, other *Version) bool {
	type key struct {
		pos    token.Pos
		target string
	}
	gains := map[key]float64{}
	for _, loop := range other.Loops {
		gains[key{loop.Pos, loop.Target}] = max(gains[key{loop.Pos, loop.Target}], loop.Gain)
	}
	return !slices.ContainsFunc(v.Loops, func(loop compile.Report) bool { return gains[key{loop.Pos, loop.Target}] < keptGain*loop.Gain })
}
