package recipe

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A reduction is a total that nothing in the loop reads, as in "sum += x" or "least = min(least, x)".
// Each lane keeps a part of it.
type reduction struct{ perLane }

func matchReduction(a *legality.Analysis, c *legality.Recurrence) bool {
	if !c.Linear || !c.Private || c.Op == "" {
		return false
	}
	p := legality.Properties{
		Kind: "reduction", Description: "a reduction of " + c.Name(), Reduces: true, IdleLanes: legality.BeforeStart,
		Idempotent: slices.Contains([]ir.Op{ir.Min, ir.Max, ir.And, ir.Or}, c.Op),
		Narrow:     !c.Phi.Kind().IsFloat() && !c.Phi.Type.IsVector(),
		AnyWidth:   len(a.Loop.Children) > 0,
	}
	if c.Op == ir.Or && c.Phi.Kind() != ir.Bool {
		p.IdleLanes = legality.AnyIdle // It may shift the bits of a mask by the counter of the first lane.
	}
	return use(c, reduction{perLane{base{c}}}, p)
}

func (r reduction) Admit(a *legality.Analysis) error {
	if !r.Rounds() || r.Reordered() {
		return nil
	}
	o := legality.ObstacleAt(r.Updates[0], "%s is a float sum or product, and vector code would round it in another order", r.Name())
	switch o.NeedsReorder = !r.Phi.Type.IsVector(); {
	case a.Loop.Header.SumsColumn:
		o.Text = r.Name() + " is a float sum or product down a column, which keeps the source's order even under reorder"
	case o.NeedsReorder && a.Func.Reorder:
		o.Text += "; reorder needs a loop with one exit and a count that is known before it starts, so find the end first"
	}
	return o
}

// Check notes the terms that need no lanes of their own.
func (r reduction) Check(a *legality.Analysis) error {
	for _, update := range r.Updates {
		if term := r.Term(update); r.Op == ir.Or && bitPlace(a, term) != nil && len(a.Uses.Users[term]) == 1 {
			if a.BitTerms[term] = true; term.Op == ir.Select {
				a.BitTerms[term.Args[1]] = true
			}
		}
	}
	return nil
}

// CountsIn32Bits reports whether this is a count that is kept in 32-bit lanes.
func (r reduction) CountsIn32Bits(p *plan.Plan) bool {
	if r.Op != ir.Add || r.Phi.Kind().Size() != 8 || !r.Phi.Kind().IsInteger() || len(r.Updates) > 1 || p.LaneSize() != 4 {
		return false
	}
	term := opt.Exact(p.Ranges, r.Term(r.Update()))
	return r.Update().Op == ir.Add && p.Nest.Of(r.Update().Block) == p.Loop && p.Ranges.Of(term).Join(facts.Range{Hi: 1}) == facts.Range{Hi: 1}
}

// Chains is enough to hide the time that an update takes, if the registers allow.
func (r reduction) Chains(p *plan.Plan) int {
	if r.Reordered() {
		return 0
	}
	wanted := 2
	comparesLongs := r.Phi.Kind().Size() == 8 && (r.Op == ir.Min || r.Op == ir.Max)
	if r.Phi.Kind().IsFloat() || r.Op == ir.Mul || comparesLongs || opt.Exact(p.Ranges, r.Term(r.Updates[0])).Op == ir.Mul {
		wanted = 4
	}
	return max(1, plan.FloorPowerOfTwo(min(wanted, p.Traits.VectorRegisters/2/len(p.Recurrences))))
}

func (r reduction) Initial(_ *widen.Skeleton, b *ir.Builder, t ir.Type) *ir.Value {
	return b.Identity(r.Op, t)
}

func (r reduction) Build(it *widen.Pass, v *ir.Value) {
	if v.Op == ir.Phi {
		return
	}
	b, c, mask := it.B, r.Recurrence, it.Masks[v.Block]
	if v.Op == ir.MulAdd {
		total := it.Draft(it.Partials.Variable(c, it.Wide(v.Type)))
		it.Assign(total, mask, b.Op(ir.MulAdd, it.Vector(v.Args[0], v.Block), it.Vector(v.Args[1], v.Block), b.Get(total)))
		return
	}
	var x *ir.Value
	switch term := c.Term(v); {
	case c.Op == ir.Or && bitPlace(it.Skeleton.Analysis, term) != nil && it.Lanes <= 64:
		if term.Op == ir.Select {
			mask = it.And(mask, it.Vector(term.Args[0], v.Block))
		}
		set := b.Convert(v.Kind(), b.Op(ir.MaskBits, it.Spread(mask, ir.Bool.Vector(it.Lanes))))
		x = b.Op(ir.ShiftLeft, set, it.Scalar(bitPlace(it.Skeleton.Analysis, term), v.Block))
	case c.Op == ir.Add && v.Kind().IsInteger() && !v.Type.IsVector():
		x = r.addends(it, term, v, mask)
	case c.Op == ir.Max && comparesAsBits(it.Skeleton.Plan, term) && alwaysRuns(it.Skeleton.Plan, v.Block):
		// Magnitudes are in the order of their bits, NaN included.
		x = b.Bitcast(ir.IntegerKind(v.Kind().Size(), false), it.Vector(term, v.Block))
		x = it.Pick(mask, x, b.Const(x.Type, 0))
	case c.Op != ir.Add && c.Op != ir.Mul && c.Op != ir.And && v.Kind().IsInteger() && alwaysRuns(it.Skeleton.Plan, v.Block):
		term = opt.Exact(it.Skeleton.Ranges, term)
		fallthrough
	default:
		x = it.Vector(term, v.Block)
		x = it.Pick(mask, x, b.Identity(v.Op, x.Type))
	}
	total := it.Draft(it.Partials.Variable(c, x.Type))
	b.Set(total, b.Op(v.Op, b.Get(total), x))
}

// comparesAsBits reports whether the greatest of a float term is best found among its bits. Only AVX-512 has a maximum of 64-bit lanes.
func comparesAsBits(p *plan.Plan, term *ir.Value) bool {
	return (term.Type == ir.Float32.Scalar() || term.Type == ir.Float64.Scalar() && p.Traits.MaskRegisters) && facts.IsMagnitude(term)
}

// bitPlace is j, if a term is 1<<j for a counter j that goes up by one, or else 0.
func bitPlace(p *legality.Analysis, term *ir.Value) *ir.Value {
	if term.Op == ir.Select && term.Args[2].IsInt(0) && p.Nest.Of(term.Block) == p.Loop {
		term = term.Args[1]
	}
	if term.Op != ir.ShiftLeft || term.Type.IsVector() || !term.Args[0].IsInt(1) {
		return nil
	}
	place, r := term.Args[1], p.Ranges.Of(term.Args[1])
	if place.Op == ir.Assume {
		place = place.Args[0]
	}
	if p.Shapes[place] != (region.Shape{Step: 1}) || r.Lo < 0 || r.Hi >= 64 {
		return nil
	}
	return place
}

// alwaysRuns reports whether a run is sure to take a term from b, so that its
// partial results may start from a value that only its terms are sure to beat.
func alwaysRuns(p *plan.Plan, b *ir.Block) bool { return p.Unconditional(b) && !p.MayGiveUp }

// addends is lanes, or a scalar, with the sum that an integer term has over the mask.
func (r reduction) addends(it *widen.Pass, term, user, mask *ir.Value) *ir.Value {
	b, k, block := it.B, user.Kind(), user.Block
	term = opt.Exact(it.Skeleton.Ranges, term)
	if term.Op == ir.Select && (term.Args[1].IsInt(0) || term.Args[2].IsInt(0)) && it.Nest.Of(term.Block) == it.Nest.Of(block) {
		cond := it.Vector(term.Args[0], block)
		if term.Args[1].IsInt(0) {
			return r.addends(it, term.Args[2], user, it.And(mask, b.Op(ir.Not, cond)))
		}
		return r.addends(it, term.Args[1], user, it.And(mask, cond))
	}
	masked := func(x *ir.Value) *ir.Value { return it.Pick(mask, x, b.Const(x.Type, 0)) }
	addends, ranges := Addends{b, k}, it.Skeleton.Ranges
	if mask != nil && it.ShapeAt(term, block).Uniform() {
		mask = it.Spread(mask, ir.Bool.Vector(it.Lanes))
		lane := ir.IntegerKind(it.Skeleton.LaneSize(), false)
		switch ones := b.Int(lane.Vector(it.Lanes), 1); {
		case term.IsInt(1) && (lane.Size() >= k.Size() || r.CountsIn32Bits(it.Skeleton.Plan)):
			return masked(ones)
		case term.IsInt(1) && (!it.Skeleton.Traits.MaskBits || lane.Size() == 1 && !it.Skeleton.Traits.MaskRegisters): // which beats moving masks of bytes
			return addends.Of(masked(ones))
		}
		return b.Op(ir.Mul, b.Convert(k, b.Op(ir.Count, mask)), b.Convert(k, it.Scalar(term, block)))
	}
	if x, y, small := SmallFactors(ranges, term); small != ir.Void && it.Nest.Of(term.Block) == it.Nest.Of(block) {
		x, y = b.Convert(small, it.Vector(x, block)), b.Convert(small, it.Vector(y, block))
		if products := addends.OfProducts(masked(x), y, ranges.Of(term)); products != nil {
			return products
		}
	}
	return addends.Of(masked(it.Vector(term, block)))
}

func (r reduction) Finish(k *widen.Skeleton, copies []*widen.Partials) {
	b, c := k.B, r.Recurrence
	for _, group := range k.CopiesOf(copies, c, "") {
		if c.Reordered() {
			b.Set(k.WholeBlocks[c], b.Op(c.Op, b.Get(k.WholeBlocks[c]), b.Halve(c.Op, b.Concat(group...), ir.ShortBlock)))
			continue
		}
		// Floats may have been kept as bits.
		total := b.Typed(terse.If(c.Phi.Kind().IsFloat(), ir.Bitcast, ir.Convert), c.Phi.Type, widen.Fold(b, c.Op, group, c.Phi.Type.Lanes))
		b.Set(k.State[c], b.Op(c.Op, b.Get(k.State[c]), total))
	}
}
