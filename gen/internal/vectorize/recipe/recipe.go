package recipe

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// All lists the kinds of recurrence.
var All = legality.Matchers{
	Alone:    []legality.Matcher{matchRunning, matchDelay, matchInduction, matchReduction, matchPolynomial, matchChoice, matchCursor, matchExpand},
	Together: []legality.Matcher{matchSerial, matchKey, matchScan, matchRollingHash, matchInvariant, matchChain},
}

// base is what a recipe does unless it says otherwise.
type base struct{ *legality.Recurrence }

// use gives c a recipe. It returns true, for a matcher to pass on.
func use(c *legality.Recurrence, r widen.Recipe, p legality.Properties) bool {
	c.Recipe, c.Properties = r, p
	return true
}

func (base) Admit(*legality.Analysis) error { return nil }

func (base) Check(*legality.Analysis) error { return nil }

func (base) Instructions(_ *plan.Plan, v *ir.Value) int { return facts.Cost(v) }

func (base) Latency(*plan.Plan) float64 { return 0 }

func (base) WantsOneRegister(*plan.Plan, int) bool { return false }

func (base) CountsIn32Bits(*plan.Plan) bool { return false }

func (base) Chains(*plan.Plan) int { return 0 }

// Initial has the value so far in every lane.
func (r base) Initial(k *widen.Skeleton, b *ir.Builder, t ir.Type) *ir.Value {
	x := b.Get(k.State[r.Recurrence])
	if n := x.Type.Lanes; n > 0 {
		return b.Shuffle(t.Lanes, func(i int) int { return i % n }, x)
	}
	return b.Splat(x, t.Lanes)
}

func (r base) At(k *widen.Skeleton, _ *ir.Value) *ir.Value { return k.B.Get(k.State[r.Recurrence]) }

func (base) Ready(k *widen.Skeleton) *ir.Value { return k.B.Bool(true) }

func (base) Begin(*widen.Pass) {}

func (base) Recall(*widen.Pass) *ir.Value { return nil }

func (base) Build(*widen.Pass, *ir.Value) {}

func (base) End(*widen.Pass) {}

func (base) Commit(*widen.Pass) {}

func (base) Finish(*widen.Skeleton, []*widen.Partials) {}

// partial is the variable in which a pass keeps its lanes of the recurrence.
func (r base) partial(it *widen.Pass) *ir.Var {
	return it.Partials.Variable(r.Recurrence, it.Wide(r.Phi.Type))
}

// perLane is the base of the recipes in which each lane has a partial result of its own.
type perLane struct{ base }

func (r perLane) Recall(it *widen.Pass) *ir.Value { return it.B.Get(r.partial(it)) }
