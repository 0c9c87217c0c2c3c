package recipe

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A running recipe is for one level of a running total of floats in the fixed order. A
// pass runs whole blocks, so only the last level carries anything from one to the next.
type running struct {
	base
	total *legality.RunningTotal
	level int
}

const lastLevel = len(legality.RunningTotal{}.Levels) - 1

func matchRunning(a *legality.Analysis, c *legality.Recurrence) bool {
	if !c.Phi.Kind().IsFloat() {
		return false
	}
	for _, t := range legality.RunningTotals(a.Loop) {
		level := slices.Index(t.Levels[:], c.Phi)
		if level < 0 {
			continue
		}
		p := legality.Properties{Kind: "running", OutOfTurn: true, AnyWidth: true, Period: t.BlockLength()}
		if level == lastLevel {
			p.Description = describeRunning(c) + " in the fixed order"
		}
		return use(c, running{base{c}, t, level}, p)
	}
	return false
}

// Admit makes sure that the term is known before anything reads a level, and that plain arithmetic hands that on.
func (r running) Admit(a *legality.Analysis) error {
	for member := range r.Members {
		if member != r.Phi && !member.Op.Is(ir.LaneWise) {
			return r.Obstacle()
		}
	}
	if !a.MayGuess() || !isKnownInTime(a, r.Recurrence, r.total.Term, map[*ir.Value]bool{r.Phi: true}) {
		return legality.ObstacleAt(r.total.Term, "a running total is read before this iteration's term is known")
	}
	return nil
}

// Instructions counts a shuffle and an addition for each step.
func (r running) Instructions(_ *plan.Plan, v *ir.Value) int {
	return terse.If(v != r.Phi, 0, terse.If(r.level == 0, r.Period-2, 3))
}

func (r running) Latency(*plan.Plan) float64 {
	return float64(facts.Latency(&ir.Value{Op: ir.Add, Type: r.Phi.Type})) / float64(r.Period)
}

func (running) Chains(*plan.Plan) int { return 1 }

func (r running) Ready(k *widen.Skeleton) *ir.Value {
	b := k.B
	if r.level == lastLevel {
		return b.OpInt(ir.Equal, r.total.Place(b, k.Starts[r.total.Counter]), 0)
	}
	bits := func(x *ir.Value) *ir.Value { return b.Bitcast(x.Kind().Unsigned(), x) }
	return b.Op(ir.Equal, bits(k.Starts[r.Phi]), bits(b.Identity(ir.Add, r.Phi.Type)))
}

func (r running) Recall(it *widen.Pass) *ir.Value {
	level, _ := r.lanes(it, r.level)
	return level
}

func (r running) Build(it *widen.Pass, v *ir.Value) {
	it.Vectors[v] = it.B.Emit(v.Op, it.Wide(v.Type), v.Aux, terse.Map(v.Args, func(arg *ir.Value) *ir.Value { return it.Vector(arg, v.Block) })...)
}

// lanes builds a level as each iteration finds it, and its sum.
func (r running) lanes(it *widen.Pass, level int) (before, sum *ir.Value) {
	b, group := it.B, r.Period/2
	none := b.Identity(ir.Add, it.Wide(r.Phi.Type))
	// moved has lane from(i) of x in lane i, and no term where that is negative.
	moved := func(x *ir.Value, from func(i int) int) *ir.Value {
		return b.Shuffle(it.Lanes, func(i int) int { return terse.If(from(i) < 0, it.Lanes+i, from(i)) }, x, none)
	}
	if level == 0 {
		// Each step gets one more lane of each group right.
		earlier := func(x *ir.Value) *ir.Value {
			return b.Shuffle(it.Lanes, func(i int) int { return terse.If(i%group == 0, it.Lanes+i+group-1, i-1) }, x, none)
		}
		terms := ahead(it, r.total.Term)
		sum = terms
		for range group - 1 {
			before = earlier(sum)
			sum = b.Op(ir.Add, before, terms)
		}
		return before, sum
	}
	_, lower := r.lanes(it, level-1)
	if level < lastLevel {
		before = moved(lower, func(i int) int { return terse.If(i%r.Period < group, -1, i-i%group-1) })
		return before, b.Op(ir.Add, before, lower)
	}
	carried := it.Partials.Variable(r.Recurrence, r.Phi.Kind().Vector(r.Period))
	var blocks []*ir.Value
	total := b.Get(carried)
	for end := r.Period; end <= it.Lanes; end += r.Period {
		blocks = append(blocks, total)
		total = b.Op(ir.Add, total, b.Shuffle(r.Period, func(int) int { return end - 1 }, lower))
	}
	b.Set(it.Draft(carried), total)
	before = b.Concat(blocks...)
	return before, b.Op(ir.Add, before, lower)
}

func (r running) Finish(k *widen.Skeleton, copies []*widen.Partials) {
	for _, group := range k.CopiesOf(copies, r.Recurrence, "") {
		k.B.Set(k.State[r.Recurrence], k.B.Extract(group[0], 0))
	}
}
