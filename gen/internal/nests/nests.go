// Package nests reorders the loops of a nest that fills an array, as a matrix product does. The loop
// along the array's columns goes where it can have the lanes. A loop that adds terms to each element goes within
// that, so that the element stays in a register, and several rows run side by side if they share what they load.
// Each element still gets its terms in the source's order.
//
// The new nest has no checks. It runs only if tests before it show that none would fail, and that
// the array is apart from the inputs. Otherwise the old nest runs, so panics and partial writes stay as they were.
package nests

import (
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

// Change describes a nest that has got a second order. The new loops come before the old in the function.
type Change struct {
	Loops        []token.Pos
	Interchanged bool
	JammedRows   int // or 0
}

// Rearrange gives a second order to each nest of flat code that gains from one. It leaves any other function untouched.
func Rearrange(f *ir.Func, traits target.Traits) (changes []Change) {
	if f.Trusted {
		return nil
	}
	type choice struct{ index, passColumns int }
	var chosen []choice
	survey := f.Clone()
	loops, dom := survey.SimplifyLoops().All, survey.Dominators()
	for i, l := range slices.Backward(loops) {
		if slices.ContainsFunc(chosen, func(c choice) bool { return loops[c.index].Contains(l.Header) }) || arrange(recognise(l, dom)) == nil {
			continue
		}
		if passColumns, gains := try(f.Clone(), i, traits); gains {
			chosen = append(chosen, choice{i, passColumns})
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	loops, dom = f.SimplifyLoops().All, f.Dominators()
	schedules := terse.Map(chosen, func(c choice) *schedule { return arrange(recognise(loops[c.index], dom)) })
	for i, s := range schedules {
		positions := terse.Map(s.levels, func(l level) token.Pos { return l.Header.Pos })
		changes = append(changes, Change{positions, !s.isInOrder(), terse.If(s.mayJam(chosen[i].passColumns), jammedRows(traits), 0)})
		s.write(jammedRows(traits), chosen[i].passColumns)
	}
	tidy(f)
	return changes
}

// try rearranges the loop with an index, and reports whether the planner then gives the lanes to
// the columns. It also finds how many of them a pass takes, in the first loop over them.
func try(f *ir.Func, index int, traits target.Traits) (passColumns int, gains bool) {
	l := f.SimplifyLoops().All[index]
	s := arrange(recognise(l, f.Dominators()))
	headers := s.write(jammedRows(traits), 0)
	tidy(f)
	loops := f.SimplifyLoops()
	decisions := plan.Decide(loops, f.Dominators(), recipe.All, traits, nil)
	for _, header := range slices.Backward(headers) {
		if !slices.Contains(f.Blocks, header) {
			continue // Its count is a constant, and no row is left for it.
		}
		d := decisions[loops.Of(header)]
		if d == nil || d.Verdict != plan.InLanes {
			return 0, false
		}
		passColumns, gains = d.Best().Widest, true
	}
	return passColumns, gains && (!s.isInOrder() || s.mayJam(passColumns))
}

func tidy(f *ir.Func) {
	f.Clean()
	pass.Must(f, opt.Rearranged)
}
