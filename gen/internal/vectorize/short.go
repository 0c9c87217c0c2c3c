package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// A nest whose inner loop is short in every turn should not ask that in every turn, nor keep
// the values that only vector code needs. So it gets a copy, and one test before it picks that.

// shortCopyValues bounds the size of a nest that is copied.
const shortCopyValues = 600

// copyForShortLoops makes such copies. It returns the headers of their short inner loops.
func copyForShortLoops(nest *ir.Nest, decisions map[*ir.Loop]*plan.Decision) map[*ir.Block]bool {
	short := map[*ir.Block]bool{}
	// Later loops come first, so no copying disturbs a loop that is yet to come.
	for _, l := range nest.All {
		d := decisions[l]
		if d.Verdict != plan.InLanes || d.Best().MinTrips <= 2 || l.Header.Vectorize {
			continue
		}
		outer := invariantIn(d.Best())
		if outer == nil || !outer.Sealable() {
			continue
		}
		cond := isShort(&ir.Builder{Block: outer.Preheader(), Pos: outer.Header.Pos}, d.Best())
		outer.Header.Func.Seal(outer.Blocks)
		c := opt.Version(outer, cond)
		header := c.Blocks[l.Header]
		short[header], header.Brief = true, len(l.Children) == 0
		for _, phi := range l.Reordered() {
			c.Of(phi.Args[0]).Replace(c.Of(phi.Args[0].Args[0]))
		}
	}
	return short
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
