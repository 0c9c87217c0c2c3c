// Package roll rolls up loops that were unrolled by hand. Where the body is several copies of one
// shorter body, at addresses in arithmetic progression, a loop of that body runs in its stead, and
// the vectoriser sees adjacent elements where it would have seen records. A sum of a running total,
// which tuned checksums unroll so, also becomes a weighted sum on the way.
package roll

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/fastpath"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/recipe"
)

// Change describes a loop that has been rolled up.
type Change struct {
	Pos       token.Pos
	Copies    int // which may be 1 if it has a double sum
	DoubleSum bool
}

// Loops rolls up each loop of flat code that gains from it. It leaves any other function untouched.
func Loops(f *ir.Func, traits target.Traits) (changes []Change) {
	if f.Trusted {
		return nil
	}
	survey := f.Clone()
	nest := survey.SimplifyLoops()
	var decisions map[*ir.Loop]*plan.Decision
	var chosen []int
	for i, l := range nest.All {
		if !isCandidate(l) {
			continue
		}
		rolled, isWorthy := try(f.Clone(), i, traits)
		if !isWorthy {
			continue
		}
		if decisions == nil {
			decisions = plan.Decide(nest, survey.Dominators(), recipe.All, traits, nil)
		}
		if d := decisions[l]; d.Verdict != plan.Within && (d.Verdict != plan.InLanes || d.Best().Estimate.Gain() < rolled) {
			chosen = append(chosen, i)
		}
	}
	if chosen == nil {
		return nil
	}
	var headers []*ir.Block
	for i, l := range f.SimplifyLoops().All {
		if slices.Contains(chosen, i) {
			headers = append(headers, l.Header)
		}
	}
	for _, header := range headers {
		if m := recognise(f.SimplifyLoops().Of(header)); m != nil {
			changes = append(changes, Change{header.Pos, m.copies, m.doubleSums() != nil})
			m.write()
		}
		f.Clean()
	}
	pass.Must(f, opt.Specialised)
	return changes
}

// isCandidate is a quick test that l is one block, which reads or writes several elements of something, or has a double sum.
func isCandidate(l *ir.Loop) bool {
	if len(l.Blocks) > 1 || l.Header.Unlikely || l.Header.Vectorize || len(l.Reordered()) > 0 {
		return false
	}
	type use struct {
		op   ir.Op
		root *ir.Value
	}
	seen := map[use]bool{}
	for v := range l.Values {
		if v.Op == ir.Phi && sumsTotal(v) {
			return true
		}
		if v.Op == ir.Load || v.Op == ir.Store {
			if seen[use{v.Op, v.Args[0].Root()}] {
				return true
			}
			seen[use{v.Op, v.Args[0].Root()}] = true
		}
	}
	return false
}

// leastGain is the estimated speed-up that a rolled loop needs. That is over its own scalar code, which is slower than the source's.
const leastGain = 1.5

// try rolls up the loop with an index. It returns the estimated gain, and reports whether the planner has a good plan for it.
func try(f *ir.Func, index int, traits target.Traits) (gain float64, isWorthy bool) {
	m := recognise(f.SimplifyLoops().All[index])
	if m == nil {
		return 0, false
	}
	header := m.write()
	f.Clean()
	pass.Must(f, opt.Specialised)
	for l, d := range plan.Decide(f.SimplifyLoops(), f.Dominators(), recipe.All, traits, nil) {
		if l.Header == header && d.Verdict == plan.InLanes {
			// A plan that rests on a guess, or waits for its own stores, is no reason to give up the source's unrolling.
			e := d.Best().Estimate
			return e.Gain(), d.Best().Dependence == nil && !e.Stalls && e.Gain() >= leastGain
		}
	}
	return 0, false
}

// mostCopies bounds the copies that are looked for.
const mostCopies = 64

// recognise finds the shortest body that l repeats, or else is nil.
func recognise(l *ir.Loop) *match {
	p := fastpath.ForLoop(l)
	if p == nil || p.Undecided != nil {
		return nil
	}
	body := newBody(p)
	for copies := min(mostCopies, len(body.accesses)); copies > 0; copies-- {
		if m := body.split(copies); m != nil {
			if copies == 1 && m.doubleSums() == nil || !m.keepsDependences() {
				return nil
			}
			return m
		}
	}
	return nil
}
