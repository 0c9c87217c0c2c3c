// Package vectorize turns loops of flat code into vector code, and derived
// operations into the primitives that define them.
//
// A loop is planned first: what each variable carries from one iteration to the
// next (carried.go), how each value differs by lane (region.go), which
// iterations are sure to be uneventful (limits.go), and where memory is read
// and written (memory.go, overlap.go). Then a skeleton of vector loops goes in
// front of the scalar one, and a widener builds each pass through the body. A pass
// may rest on a guess (speculate.go), and a loop that would not gain stays scalar (cost.go).
package vectorize

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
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
}

// obstacle is why a loop must stay sequential, in the user's terms. Any advice follows a semicolon.
type obstacle struct {
	pos          token.Pos
	text         string
	needsReorder bool
}

func (o *obstacle) Error() string { return o.text }

const notLaneWise = "this operation cannot be done for several iterations at once"

func obstacleAt(v *ir.Value, format string, args ...any) *obstacle {
	return &obstacle{pos: v.Pos, text: fmt.Sprintf(format, args...)}
}

// Loops vectorises each innermost loop of f that it can, and else the loops around it.
func Loops(f *ir.Func, traits target.Traits) []Outcome {
	exposeAssignments(f)
	nest := f.SimplifyLoops()
	dom := f.Dominators()
	plans, outcomes := map[*ir.Loop]*plan{}, map[*ir.Loop]*Outcome{}
	busy := map[*ir.Loop]bool{} // is or holds a loop that will be rebuilt
	// overrule gives the loops within l one outcome.
	var overrule func(l *ir.Loop, o Outcome)
	overrule = func(l *ir.Loop, o Outcome) {
		for _, inner := range l.Children {
			if o.Pos = inner.Header.Pos; outcomes[inner] != nil {
				*outcomes[inner] = o
			}
			delete(plans, inner)
			overrule(inner, o)
		}
	}
	for _, l := range nest.All {
		if l.Header.Unlikely {
			continue // it runs only on the way to a panic
		}
		o := &Outcome{Pos: l.Header.Pos, Demanded: l.Header.Vectorize}
		outcomes[l] = o
		for v := range l.Values {
			o.HasVectors = o.HasVectors || v.Type.IsVector()
		}
		p, err := newPlan(l, nest, dom, traits)
		// An inner loop that rests on a steady variable gives way to any plan for this one.
		prevails := func(inner *ir.Loop) bool {
			if l.Header.Vectorize || isOrHoldsDemanded(inner) {
				return !l.Header.Vectorize
			}
			return busy[inner] && (err != nil || !p.beatsInnerLoops() && (plans[inner] == nil || plans[inner].dependence == nil))
		}
		if slices.ContainsFunc(l.Children, prevails) {
			busy[l], o.HasVectors, o.Text = true, true, "runs around an inner loop"
			continue
		}
		if why, stays := errors.AsType[*obstacle](err); stays {
			o.Text, o.Cause, o.NeedsReorder = why.text, cmp.Or(why.pos, o.Pos), why.needsReorder && !o.HasVectors
			busy[l] = len(l.Reordered()) > 0
			continue
		}
		if !p.gains() && !l.Header.Vectorize && !slices.ContainsFunc(l.Children, func(inner *ir.Loop) bool { return busy[inner] }) {
			o.Text, o.Declined = "scalar code, which is faster here than moving lanes one by one", true
			overrule(l, Outcome{Declined: true, Text: "scalar code, as is the loop around it"})
			continue
		}
		plans[l], busy[l] = p, true
		o.Vectorized, o.Text, o.Gain = true, p.describe(), p.gain()
		overrule(l, Outcome{Vectorized: true, Text: "runs for all the lanes of the loop around it"})
	}
	var report []Outcome
	// Later loops come first, so no rebuilding disturbs a loop that is yet to come.
	for _, l := range nest.All {
		if p := plans[l]; p != nil {
			p.build()
		} else if len(l.Reordered()) > 0 {
			orderLoop(l)
		}
		if o := outcomes[l]; o != nil {
			if l.Header.Spare && o.Vectorized {
				o.Text += ", in a copy for great integers"
			}
			report = append(report, *o)
		}
	}
	dropMarks(f)
	hoistChecks(f, func(l *ir.Loop) bool {
		// What is left of a vectorised loop is too short to gain.
		for ; l != nil; l = l.Parent {
			if p := plans[nest.Of(l.Header)]; p != nil && p.loop.Header == l.Header {
				return false
			}
		}
		return true
	})
	if !slices.ContainsFunc(slices.Collect(f.Values), (*ir.Value).HasVectors) {
		// The tests before the vector code were constants, and one of them has failed.
		for i, o := range report {
			if o.Vectorized {
				report[i] = Outcome{Pos: o.Pos, Declined: true, Text: "scalar code, as the loop always ends or panics before it has filled a vector"}
			}
		}
	}
	slices.Reverse(report)
	return report
}

// beatsInnerLoops reports whether the lanes of an outer loop lie side by side
// in what its inner loops read, as in a convolution, or each take an element of
// their own through the same data. They then stay full however short those are, and need no folding.
func (p *plan) beatsInnerLoops() bool {
	adjacent, own := false, false
	for _, s := range p.streams {
		a := s.first()
		if !s.uniform() && (a.window == nil || s.dynamic && abs(s.step) > a.Size) {
			return false
		}
		own = own || !s.dynamic && !s.uniform() && !s.stores
		adjacent = adjacent || s.dynamic && !s.uniform()
	}
	endsEarly := func(inner *ir.Loop) bool { return len(inner.Exits()) > 1 }
	if adjacent {
		return len(p.cells) > 0 || slices.ContainsFunc(p.loop.Children, endsEarly)
	}
	return own || !slices.ContainsFunc(p.streams, func(s *stream) bool { return s.dynamic })
}

func (p *plan) describe() string {
	runs := p.schedule()
	text := fmt.Sprintf("%d lanes, %d iterations at a time", p.lanes, runs[0][0].width())
	if slices.ContainsFunc(runs[0], func(s stage) bool { return s.partial }) {
		text += ", masked tail"
	}
	var steadies []string
	for _, c := range p.carried {
		if c.role == steady {
			steadies = append(steadies, c.name())
		}
	}
	features := []struct {
		present bool
		text    string
	}{
		{slices.ContainsFunc(p.carried, func(c *carried) bool {
			return c.role == reduction || c.role == choice || c.role == extreme || c.role == polynomial
		}), "reduction"},
		{slices.ContainsFunc(p.carried, func(c *carried) bool { return c.role == cursor }), "compress"},
		{p.loadsApart(p.mayLookUp), "table lookup in registers"},
		{p.loadsApart(func(v *ir.Value) bool { return !p.mayLookUp(v) && p.readsData(v.Args[0]) }), "gather"},
		{p.loadsApart(func(v *ir.Value) bool { return !p.mayLookUp(v) && !p.readsData(v.Args[0]) }), "loads lane by lane where the elements are not adjacent"},
		{p.scatters(), "stores lane by lane"},
		{len(steadies) > 0, "scalar code where " + strings.Join(steadies, " or ") + " changes"},
		{p.eventful, "finishes in scalar code if a lane exits or fails a check"},
		{len(p.hazards) > 0 && !p.f.Trusted, "tests for overlap"},
	}
	for _, feature := range features {
		if feature.present {
			text += ", " + feature.text
		}
	}
	return text
}

// loadsApart reports whether the loop has a Load of some sort whose lanes lie no constant step apart.
func (p *plan) loadsApart(sort func(load *ir.Value) bool) bool {
	for v, a := range p.accesses {
		if !a.stream.stores && !a.stream.uniform() && a.window == nil && sort(v) {
			return true
		}
	}
	return false
}

func isOrHoldsDemanded(l *ir.Loop) bool {
	return l.Header.Vectorize || slices.ContainsFunc(l.Children, isOrHoldsDemanded)
}
