package vectorize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// explain says what becomes of each loop, in the order of the function.
func explain(nest *ir.Nest, decisions map[*ir.Loop]*plan.Decision, made copies) (outcomes []Outcome) {
	short := made.short
	var holdsShort func(l *ir.Loop) bool
	holdsShort = func(l *ir.Loop) bool { return short[l.Header] || slices.ContainsFunc(l.Children, holdsShort) }
	isCopy := func(l *ir.Loop) bool {
		for inner := l; inner != nil; inner = inner.Parent {
			if short[inner.Header] {
				return true
			}
		}
		// A loop around the copy holds the original too.
		return holdsShort(l) && decisions[l].Verdict != plan.Around
	}
	for _, l := range slices.Backward(nest.All) {
		d := decisions[l]
		o := outcome(l, d)
		switch {
		case l.Header.Unlikely, l.Header.Scheduled, isCopy(l) && d.Verdict != plan.InLanes:
			continue
		case made.unrolled[l.Header] > 0:
			if d.Verdict != plan.InLanes {
				continue
			}
			o.Text = fmt.Sprintf("if its inner loop has a count of %d, %s", made.unrolled[l.Header], o.Text)
		case isCopy(l):
			o.Text = "if its inner loop is short, " + o.Text
		case l.Header.Spare && d.Verdict == plan.InLanes:
			o.Text = "in a second version for integers that need more than 32 bits, " + o.Text
		}
		outcomes = append(outcomes, o)
	}
	// A loop that has got copies with vectors of channels is left only the unusual cases.
	all := slices.Clone(outcomes)
	return slices.DeleteFunc(outcomes, func(o Outcome) bool {
		return o.Cause.IsValid() && !o.HasVectors && !o.NeedsReorder && !o.Demanded &&
			slices.ContainsFunc(all, func(twin Outcome) bool { return twin.Pos == o.Pos && twin.HasVectors && twin.Cause.IsValid() })
	})
}

func outcome(l *ir.Loop, d *plan.Decision) Outcome {
	o := Outcome{Pos: l.Header.Pos, Demanded: l.Header.Vectorize, Plan: d.String()}
	o.HasVectors = slices.ContainsFunc(slices.Collect(l.Values), func(v *ir.Value) bool { return v.Type.IsVector() })
	switch why := d.Obstacle; {
	case d.Verdict == plan.InLanes:
		o.Vectorized, o.Text, o.Gain = true, describe(d.Best()), d.Best().Estimate.Gain()
		o.NeedsRetreat, o.WorthFrom, o.Overhead = d.Best().NeedsRetreat(), d.Best().WorthFrom(), d.Best().Overhead()
		o.LeastTrips, o.WorthFrom = l.Header.LeastTrips, max(o.WorthFrom, l.Header.LeastTrips)
	case d.Verdict == plan.Within && o.Demanded:
		o.Text = "the loop around it has that directive too"
	case d.Verdict == plan.Within:
		o.Vectorized, o.Text = true, "runs for all the lanes of the loop around it"
	case d.Verdict == plan.WithinDeclined:
		o.Declined, o.Text = true, "scalar code, as is the loop around it"
	case d.Verdict == plan.Declined:
		o.Declined, o.Text = true, "scalar code, "+whyDeclined(d.Best())
	case d.Verdict == plan.Around && !o.Demanded:
		o.HasVectors, o.Text = true, "runs around an inner loop"
	case why != nil && l.Header.SumsColumn:
		o.Declined, o.Text = true, "scalar code, as "+why.Text
	case why != nil && !o.Demanded && len(legality.RunningTotals(l)) > 0:
		// It must not be left to its source, which has another order.
		o.Declined, o.Text = true, "scalar code in the fixed order, as "+why.Text
	case why != nil:
		o.Text, o.Cause, o.NeedsReorder = why.Text, cmp.Or(why.Pos, o.Pos), why.NeedsReorder && !o.HasVectors
	}
	return o
}

func whyDeclined(p *plan.Plan) string {
	switch {
	case p.Estimate.Stalls:
		return "as each vector would wait for the stores of the one before"
	case p.Scatters() || slices.ContainsFunc(p.Streams, func(s *legality.Stream) bool { return !s.Uniform() && s.First().Window == nil }):
		return "which is faster here than moving lanes one by one"
	}
	return fmt.Sprintf("as vector code would be only about %.1f times as fast", p.Estimate.Gain())
}

// describe says what a plan does, what it tests at run time, and what happens if a test fails.
func describe(p *plan.Plan) string {
	parts := []string{fmt.Sprintf("%d lanes, %d iterations at a time, about %.2g times as fast", p.Lanes, p.Main().Width(), min(p.Estimate.Gain(), 99))}
	if uses := techniques(p); len(uses) > 0 {
		parts = append(parts, "uses "+list(uses, "and"))
	}
	if cases := refusals(p); len(cases) > 0 {
		parts = append(parts, "runs as scalar code if "+list(cases, "or"))
	}
	if events := events(p); len(events) > 0 {
		parts = append(parts, terse.If(p.Backoff != nil, "turns to scalar code for a while where ", "finishes in scalar code where ")+list(events, "or"))
	}
	return strings.Join(parts, "; ")
}

// phrases collects those that apply.
type phrases []string

func (ps *phrases) add(applies bool, text string) {
	if applies && !slices.Contains(*ps, text) {
		*ps = append(*ps, text)
	}
}

func techniques(p *plan.Plan) (ps phrases) {
	ps.add(p.MasksTail(), "a masked tail")
	for _, c := range p.Recurrences {
		ps.add(c.Description != "", c.Description)
	}
	for v := range p.Values {
		if a := p.Accesses[v]; a != nil && !a.Stream.Stores && !a.Stream.Uniform() && a.Window == nil {
			switch {
			case p.Near[v].Part != nil:
				ps.add(true, "shuffles of nearby elements")
			case p.MayLookUp(v), p.LooksUp(v, p.Lanes):
				ps.add(true, "a table lookup in registers")
			case p.ReadsData(v.Args[0]):
				ps.add(true, "a gather")
			default:
				ps.add(true, "loads lane by lane"+terse.If(p.IsFarApart(a), "", " where the elements are not adjacent"))
			}
		}
	}
	ps.add(p.Grouping.Few > 0, fmt.Sprintf("a total for each key where there are at most %d", p.Grouping.Few))
	ps.add(p.Grouping.Copies > 0, fmt.Sprintf("%d copies of the totals where there are at most %d", p.Grouping.Copies, plan.SpreadEntries))
	ps.add(p.Scatters(), "stores lane by lane")
	return ps
}

// refusals is the cases in which the tests before the loop leave all of it to scalar code.
func refusals(p *plan.Plan) (ps phrases) {
	ps.add(p.MinTrips > 1, fmt.Sprintf("it has fewer than %d iterations", p.MinTrips))
	ps.add(len(p.AliasChecks) > 0 && !p.Func.Trusted, "a store overlaps what a later iteration uses")
	ps.add(p.CounterBits < opt.NoWrapBits, fmt.Sprintf("a counter exceeds 2^%d", p.CounterBits))
	ps.add(len(p.Near) > 0, "an index is negative, falls, or grows by more than about 2 elements in an iteration")
	ps.add(len(p.Keyed) > 0 && !p.Grouping.InTurn, "there are more totals, or few iterations for each")
	return ps
}

// events is the cases in which a pass gives up.
func events(p *plan.Plan) (ps phrases) {
	for _, c := range p.Recurrences {
		ps.add(c.Unchanged, c.Name()+" changes")
	}
	ps.add(p.Searches, "an iteration leaves the loop")
	for v := range p.Values {
		ps.add(v.Op == ir.Check && !p.Settled[v], "an iteration may panic")
		ps.add(p.Guesses[v] && v.Op == ir.Convert, fmt.Sprintf("a float that becomes an integer is a NaN or exceeds 2^%d", p.TruncationBits))
		ps.add(p.Guesses[v] && v.Op != ir.Convert, "the lanes disagree on a test of their indices")
		ps.add(p.Speculative[v] && !p.Accesses[v].Stream.Uniform(), "a load through an unsafe pointer crosses a page")
	}
	ps.add(len(p.InvariantLoads)+len(p.Watched) > 0 || slices.ContainsFunc(p.AliasChecks, p.Crosses), "a store reaches what other iterations read")
	ps.add(len(p.Endless) > 0, "an inner loop runs very long")
	ps.add(p.Idle != nil, "an inner loop runs for few of the lanes")
	return ps
}

func list(items []string, conjunction string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// listing prints the plans of a function's loops.
type listing []Outcome

func (outcomes listing) String() string {
	return strings.Join(terse.Map(outcomes, func(o Outcome) string { return o.Plan }), "\n")
}
