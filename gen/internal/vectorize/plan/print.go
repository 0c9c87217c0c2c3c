package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

var verdictNames = [...]string{
	Sequential: "sequential", Declined: "declined", InLanes: "in the lanes",
	Around: "around vector code", Within: "within vector code", WithinDeclined: "within a declined loop",
}

// String is the verdict, the plan if one is carried out, and the estimates of the other candidates.
func (d *Decision) String() string {
	text, others := verdictNames[d.Verdict], d.candidates
	switch {
	case d.Verdict == InLanes:
		text, others = d.Best().String(), others[1:]
	case d.Verdict == Sequential && d.Obstacle != nil:
		text += ": " + d.Obstacle.Text
	}
	for _, p := range others {
		text += fmt.Sprintf("; not %d lanes at gain %.2g", p.Main().Lanes, p.Estimate.Gain())
	}
	return text
}

// String is all that the plan decides, on one line.
func (p *Plan) String() string {
	var words []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(true, "stages %s", strings.Join(terse.Map(p.Runs, func(run []Stage) string { return strings.Join(terse.Map(run, Stage.String), " ") }), " | "))
	add(true, "tail %s", p.Tail)
	for _, c := range p.Recurrences {
		add(true, "%s %s", c.Kind, c.Name())
	}
	for _, w := range p.Windows {
		add(w.Stream.Stores && p.Stores[w] != WholeStore, "store %s", p.Stores[w])
	}
	apart := slices.DeleteFunc(slices.Clone(p.Streams), func(s *legality.Stream) bool { return s.Uniform() || s.First().Window != nil })
	add(len(apart) > 0, "streams apart %d", len(apart))
	add(len(p.Forwards) > 0, "forwards %d", len(p.Forwards))
	add(len(p.Tables) > 0, "lookups %d", len(p.Tables))
	add(len(p.Near) > 0, "near loads %d", len(p.Near))
	add(p.Grouping.Few > 0, "groups up to %d", p.Grouping.Few)
	add(p.Grouping.Copies > 0, "copies %d", p.Grouping.Copies)
	add(p.Grouping.InTurn, "updates in turn")
	add(p.ByField, "by field")
	add(len(p.AliasChecks) > 0, "alias checks %d", len(p.AliasChecks))
	add(p.Aligned != nil, "aligns")
	add(p.BypassesCache, "bypasses the caches")
	add(p.LoadsAhead, "loads ahead")
	add(p.MayGiveUp, "may give up")
	if b := p.Backoff; b != nil {
		add(true, "backs off below %d", b.BreakEven)
	}
	add(p.Idle != nil, "counts idle lanes")
	add(p.MinTrips > 1, "from %d trips", p.MinTrips)
	add(true, "gain %.2g", min(p.Estimate.Gain(), 99))
	return strings.Join(words, ", ")
}

// String is the copies times the lanes, and a question mark if those may be idle.
func (s Stage) String() string {
	return fmt.Sprint(terse.If(s.Copies > 1, fmt.Sprint(s.Copies, "x"), ""), s.Lanes, terse.If(s.Partial, "?", ""))
}
