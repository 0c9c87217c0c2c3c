// Package nests rebuilds a nest of loops whose indices are sums of its counters, as in a matrix product. It puts
// the loops in the order that suits vector code, keeps blocks of results in registers, and transposes what lies
// the wrong way. Each result still gets its terms in the source's order.
//
// The new nest has no checks. It runs only if tests before it show that none would fail, and that
// what it writes is apart from its inputs. Otherwise the old nest runs, so panics and partial writes stay as they were.
package nests

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/recipe"
)

// Change describes a nest that has got a second form. The new loops come before the old in the function.
type Change struct {
	Loops  []token.Pos
	Method Method
	// If the method builds vector code, these are the loop whose iterations are the lanes, and the size of a strip or a tile.
	InLanes       token.Pos
	Width, Height int
	// SizeTest, if there is one, is a Go condition on the arguments. Where it fails, the source is faster than the function.
	SizeTest string
}

func (n *nest) describe(method Method, inLanes, width, height int) Change {
	positions := terse.Map(n.levels, func(l level) token.Pos { return l.Header.Pos })
	return Change{positions, method, positions[inLanes], width, height, n.sizeTest()}
}

// A rewrite is a second form that a nest can have.
type rewrite interface {
	change() Change
	// write puts it beside the nest, which runs if a test fails. It returns the headers of the loops that are for the vectoriser.
	write(scratch *ir.Symbol) []*ir.Block
}

// Rearrange gives a second form to each nest of flat code that gains from one. It leaves any other function untouched.
func Rearrange(f *ir.Func, traits target.Traits) []Change {
	if f.Trusted {
		return nil
	}
	var chosen []int
	survey := f.Clone()
	loops, dom := survey.SimplifyLoops().All, survey.Dominators()
	for i, l := range slices.Backward(loops) {
		isTaken := slices.ContainsFunc(chosen, func(outer int) bool { return loops[outer].Contains(l.Header) })
		if !isTaken && rewriteOf(l, dom, traits) != nil && gains(f.Clone(), i, traits) {
			chosen = append(chosen, i)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	// Later nests come first, so that none is disturbed before its turn.
	slices.Reverse(chosen)
	loops, dom = f.SimplifyLoops().All, f.Dominators()
	scratch := newScratch()
	rewrites := terse.Map(chosen, func(i int) rewrite { return rewriteOf(loops[i], dom, traits) })
	changes := terse.Map(rewrites, rewrite.change)
	for _, r := range rewrites {
		r.write(scratch)
	}
	tidy(f)
	return changes
}

func rewriteOf(l *ir.Loop, dom *ir.Dominators, traits target.Traits) rewrite {
	if p := asPhases(l, dom, traits); p != nil {
		return p
	}
	if recognise(l, dom) == nil {
		return nil
	}
	// Each kind gets a description of its own, since it may add aliases or count the turns in another way.
	if t := asTotalling(recognise(l, dom), traits); t != nil {
		return t
	}
	if s := cmp.Or(arrange(recognise(l, dom), traits), asScan(recognise(l, dom))); s != nil {
		return s
	}
	if g := asGrouping(recognise(l, dom), traits); g != nil {
		return g
	}
	return nil
}

// gains asks the planner about the loop with an index, in a function that it may spoil. A nest seldom gains by taking the
// lanes from a loop around it. An interchange must give them to the columns, and these must have had a worse way or none.
func gains(f *ir.Func, index int, traits target.Traits) bool {
	decide := func(loops *ir.Nest) map[*ir.Loop]*plan.Decision {
		return plan.Decide(loops, f.Dominators(), recipe.All, traits, nil)
	}
	loops := f.SimplifyLoops()
	l, before := loops.All[index], decide(loops)
	r := rewriteOf(l, f.Dominators(), traits)
	if t, ok := r.(*totalling); ok && t.sumsBytes() {
		return true
	}
	if g, ok := r.(*grouping); ok {
		return before[l].Verdict != plan.Within && (g.storesFloats() || before[l.Children[0]].Verdict == plan.InLanes)
	}
	s, _ := r.(*schedule)
	if inner := before[l.Children[0]]; s != nil && s.method == Scanned && inner.Verdict == plan.InLanes && inner.Best().Chain == nil {
		return false // The vectoriser has a recipe for the recurrence.
	}
	if s == nil || s.method != Interchanged {
		return before[l].Verdict != plan.Within
	}
	if v := before[s.levels[s.columns].Loop].Verdict; s.isInOrder() && (v == plan.Within || v == plan.InLanes && !s.hasRowPointers()) {
		return false
	}
	header := s.write(newScratch())[0]
	if tidy(f); !slices.Contains(f.Blocks, header) {
		return false // A test before it is a constant, and fails.
	}
	loops = f.SimplifyLoops()
	d := decide(loops)[loops.Of(header)]
	return d != nil && d.Verdict == plan.InLanes
}

func tidy(f *ir.Func) {
	f.Clean()
	pass.Must(f, opt.Rearranged)
}
