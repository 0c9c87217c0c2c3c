package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Terms of 32 bits cannot make a sum of 64 bits wrap, from a start within greatestStart and in mostTerms iterations.
const greatestStart, mostTerms = 1 << 61, 1 << 30

// A saturation is "sum = min(sum+term, limit)", where no term is negative.
type saturation struct{ sum, add, term, limit *ir.Value }

// deferSaturation makes a plain sum in 64 bits of a saturating one, and applies the limit only
// where that is read. The two agree unless the source's addition wraps, which a test before the loop rules out.
func deferSaturation(r *region.Region) change {
	counter, end := countedUp(r.Loop)
	if counter == nil || len(r.Loop.Exits()) > 1 {
		return nil
	}
	for _, phi := range r.Loop.Header.Phis() {
		if s, ok := saturationOf(r, phi); ok {
			return func() []*ir.Block {
				s.widen(r, counter.Args[0], end)
				return []*ir.Block{r.Loop.Header}
			}
		}
	}
	return nil
}

func saturationOf(r *region.Region, phi *ir.Value) (s saturation, ok bool) {
	next := phi.Args[1]
	if next.Op != ir.Min || !phi.Kind().IsInteger() || !r.Holds(next.Block) {
		return s, false
	}
	s = saturation{sum: phi, add: next.Args[0], limit: next.Args[1]}
	if r.Holds(s.limit.Block) {
		s.add, s.limit = s.limit, s.add
	}
	side := slices.Index(s.add.Args, phi)
	if s.add.Op != ir.Add || side < 0 || r.Holds(s.limit.Block) {
		return s, false
	}
	s.term = s.add.Args[1-side]
	terms := r.Ranges.Of(s.term)
	return s, terms.Fits(ir.Uint32) && uint64(terms.Hi) < phi.Kind().Max() && !r.Usage().Dependents(phi)[s.term]
}

func (s saturation) widen(r *region.Region, first, end *ir.Value) {
	l, b, kind := r.Loop, ahead(r.Loop), s.sum.Kind()
	start, next, latch := s.sum.Args[0], s.sum.Args[1], l.Latch()
	highest := min(kind.Max()-uint64(r.Ranges.Of(s.term).Hi), greatestStart)
	safe := b.Op(ir.And, b.Op(ir.LessEqual, start, s.limit), b.Op(ir.LessEqual, s.limit, b.Const(s.limit.Type, highest)))
	safe = b.Op(ir.And, safe, b.OpInt(ir.LessEqual, b.Convert(ir.Uint64, b.Op(ir.Sub, end, first)), mostTerms))
	wideStart, wideLimit := b.Convert(ir.Int64, start), b.Convert(ir.Int64, s.limit)
	limited := func(b *ir.Builder, x *ir.Value) *ir.Value { return b.Convert(kind, b.Op(ir.Min, x, wideLimit)) }

	exit := latch.SplitEdge(latch.Succs[1])
	results := l.Header.Func.Seal(l.Blocks)
	setAside(l, safe)
	total := l.Header.NewPhi(ir.Int64.Scalar(), wideStart, nil)
	total.Name = s.sum.Name
	var before, after *ir.Value
	insertAfter(next, func(b *ir.Builder) {
		total.Args[1] = b.Op(ir.Add, total, b.Convert(ir.Int64, s.term))
		after = limited(b, total.Args[1])
	})
	insertAfter(total, func(b *ir.Builder) { before = limited(b, total) })
	if result := results[next]; result != nil {
		// Within the loop the limit would count as reading the sum.
		out := ir.At(latch.SplitEdge(exit))
		out.Set(result, limited(out, total.Args[1]))
	}
	next.Replace(after)
	s.sum.Replace(before)
}
