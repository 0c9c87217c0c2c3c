package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/recipe"
)

// A nest whose inner loop is short in every turn should not ask that in every turn, nor keep
// the values that only vector code needs. So it gets a copy, and one test before it picks that.
// If the inner loop runs over the channels of a pixel or the like, the nest also gets a copy for each of
// the smallest counts. There the inner loop is unrolled, and the loop around it can have the lanes.
// Where lanes would gain little, those copies stay scalar code, which is then rid of the inner loop's overhead.

const (
	// shortCopyValues bounds the size of a nest that is copied, and unrolledCopyValues that of one that is copied for each count.
	shortCopyValues, unrolledCopyValues = 600, 80
	// unrolledCounts is the greatest count that gets a copy of its own.
	unrolledCounts = 4
	// leastUnrolledGain is the estimated speed-up from which such copies are worth their size.
	leastUnrolledGain = 3
	// mostScalarGain is that below which they are better off as scalar code, even if their elements lie side by side.
	mostScalarGain = 2
)

// copies describes the copies that have been made for short inner loops, by the headers of loops in them.
type copies struct {
	short    map[*ir.Block]bool // inner loops with too few iterations for vector code
	unrolled map[*ir.Block]int  // loops in the copy for a count, with that count
}

// copyForShortLoops makes the copies, and leaves f to be planned anew if there are any.
func copyForShortLoops(f *ir.Func, nest *ir.Nest, decisions map[*ir.Loop]*plan.Decision, traits target.Traits) copies {
	made := copies{map[*ir.Block]bool{}, map[*ir.Block]int{}}
	type job struct {
		plan        *plan.Plan
		outer       *ir.Loop
		count       *ir.Value // if there is to be a copy for each
		staysScalar bool
	}
	var jobs []job
	for i, l := range nest.All {
		d := decisions[l]
		if d.Verdict != plan.InLanes || d.Best().MinTrips <= 2 || l.Header.Vectorize {
			continue
		}
		if j := (job{plan: d.Best(), outer: invariantIn(d.Best())}); j.outer != nil && j.outer.Sealable() {
			if count := facts.CountOf(l, j.outer); count != nil && len(slices.Collect(l.Parent.Values)) <= unrolledCopyValues {
				gain, isAdjacent := gainUnrolled(f, i, j.outer.Depth, traits)
				isThin := gain < terse.If[float64](isAdjacent, mostScalarGain, leastUnrolledGain)
				if j.staysScalar = isThin && j.outer == l.Parent; j.staysScalar || gain >= leastUnrolledGain && isAdjacent {
					j.count = count
				}
			}
			jobs = append(jobs, j)
		}
	}
	// Later loops come first, so no copying disturbs a loop that is yet to come.
	for _, j := range jobs {
		l := j.plan.Loop
		f.Seal(j.outer.Blocks)
		for n := 1; j.count != nil && n <= unrolledCounts; n++ {
			c := copyForCount(l, j.outer, j.count, n)
			for around := l.Parent; around != j.outer.Parent; around = around.Parent {
				made.unrolled[c.Blocks[around.Header]], c.Blocks[around.Header].Spare = n, true
			}
			c.Blocks[l.Parent.Header].Scheduled = j.staysScalar
		}
		c := copyIf(l, j.outer, isShort(&ir.Builder{Block: j.outer.Preheader(), Pos: j.outer.Header.Pos}, j.plan))
		made.short[c.Blocks[l.Header]], c.Blocks[l.Header].Brief = true, len(l.Children) == 0
	}
	if len(jobs) > 0 {
		f.Clean()
	}
	if len(made.unrolled) > 0 {
		pass.Must(f, opt.Specialised)
		exposeAssignments(f)
	}
	return made
}

// copyIf copies a sealed nest for when cond holds, which makes the inner loop l too short for the fixed order to differ from the source's.
func copyIf(l, outer *ir.Loop, cond *ir.Value) ir.Copy {
	before := outer.Preheader()
	c := opt.Version(outer, cond)
	before.SplitEdge(outer.Header) // The nest may be copied again.
	for _, phi := range l.Reordered() {
		c.Of(phi.Args[0]).Replace(c.Of(phi.Args[0].Args[0]))
	}
	return c
}

func copyForCount(l, outer *ir.Loop, count *ir.Value, n int) ir.Copy {
	b := &ir.Builder{Block: outer.Preheader(), Pos: outer.Header.Pos}
	c := copyIf(l, outer, b.OpInt(ir.Equal, count, int64(n)))
	opt.Substitute(outer, c, []*ir.Value{count}, int64(n))
	return c
}

// gainUnrolled tries a count of 2 on a clone of f, in the loop with an index and the nest from a depth.
// It returns what the loop around it then gains in the lanes, and whether all its elements come from whole vectors.
func gainUnrolled(f *ir.Func, index, depth int, traits target.Traits) (gain float64, isAdjacent bool) {
	f = f.Clone()
	l := f.Loops().All[index]
	outer := l
	for outer.Depth > depth {
		outer = outer.Parent
	}
	count := facts.CountOf(l, outer)
	f.Seal(outer.Blocks)
	header := copyForCount(l, outer, count, 2).Blocks[l.Parent.Header]
	f.Clean()
	pass.Must(f, opt.Specialised)
	exposeAssignments(f)
	nest := f.SimplifyLoops()
	for l, d := range plan.Decide(nest, f.Dominators(), recipe.All, traits, nil) {
		if l.Header == header && d.Verdict == plan.InLanes {
			p := d.Best()
			isApart := func(s *legality.Stream) bool {
				first := s.First()
				return !s.Uniform() && first.Window == nil && p.Near[first.Value].Part == nil && !p.MayLookUp(first.Value)
			}
			return p.Estimate.Gain(), !slices.ContainsFunc(p.Streams, isApart)
		}
	}
	return 0, false
}

// invariantIn is the outermost loop in which the count of a plan's loop does not change,
// and that is small enough to copy. It holds no loop beside those on the way there.
func invariantIn(p *plan.Plan) (outer *ir.Loop) {
	if !p.Counted() || !p.IsArithmetic(p.Loop.Latch().Controls[0]) {
		return nil
	}
	var isKnown func(v *ir.Value, l *ir.Loop) bool
	isKnown = func(v *ir.Value, l *ir.Loop) bool {
		switch {
		case !p.Holds(v.Block):
			return !l.Contains(v.Block)
		case v.Op == ir.Phi:
			return isKnown(v.Args[0], l)
		}
		return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !isKnown(arg, l) })
	}
	count := p.Loop.Latch().Controls[0]
	if p.Reorders() {
		count = p.Loop.Reordered()[0].Args[0].Args[1]
	}
	for l := p.Loop.Parent; l != nil && len(l.Children) == 1 && isKnown(count, l) && len(slices.Collect(l.Values)) <= shortCopyValues; l = l.Parent {
		outer = l
	}
	return outer
}

// isShort builds the test that a plan's loop has too few iterations for vector code.
func isShort(b *ir.Builder, p *plan.Plan) *ir.Value {
	if p.Reorders() {
		return b.OpInt(ir.Less, p.Loop.Reordered()[0].Args[0].Args[1], ir.ShortBlock)
	}
	t := p.TallyAhead(b)
	trips, _ := t.Trips()
	return b.Op(ir.And, t.Valid, b.OpInt(ir.Less, trips, int64(p.MinTrips)))
}
