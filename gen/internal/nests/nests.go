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
	// beats reports whether it is better than what the planner would make of the plain nest.
	beats(plain decisions) bool
	// write puts it beside the nest, which runs if a test fails. It returns the header of
	// its last loop, and that of the loop which must get the lanes from the vectoriser, if any.
	write(scratch *ir.Symbol) (last, columns *ir.Block)
}

type decisions map[*ir.Loop]*plan.Decision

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
	if r := rewriteOfPerfect(l, dom, traits); r != nil {
		return r
	}
	if c := asColumnar(l, dom, traits); c != nil {
		return c
	}
	return nil
}

// rewriteOfPerfect is for a nest that has one loop at each level.
func rewriteOfPerfect(l *ir.Loop, dom *ir.Dominators, traits target.Traits) rewrite {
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

// gains reports whether the loop with an index is better off rewritten, in a function that it spoils.
func gains(f *ir.Func, index int, traits target.Traits) bool {
	decide := func(loops *ir.Nest) decisions { return plan.Decide(loops, f.Dominators(), recipe.All, traits, nil) }
	loops := f.SimplifyLoops()
	r := rewriteOf(loops.All[index], f.Dominators(), traits)
	if !r.beats(decide(loops)) {
		return false
	}
	last, columns := r.write(newScratch())
	if f.Clean(); !slices.Contains(f.Blocks, last) {
		return false // A test before it is a constant, and fails.
	}
	if columns == nil {
		return true
	}
	tidy(f)
	loops = f.SimplifyLoops()
	d := decide(loops)[loops.Of(columns)]
	return d != nil && d.Verdict == plan.InLanes
}

// keepsLanes reports whether the planner gives no loop around the nest the lanes. A rewrite would take them away.
func (n *nest) keepsLanes(plain decisions) bool {
	return plain[n.levels[0].Loop].Verdict != plan.Within
}

func tidy(f *ir.Func) {
	f.Clean()
	pass.Must(f, opt.Rearranged)
}
