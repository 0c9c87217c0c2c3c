package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
	"github.com/lanes/lanes/gen/internal/vectorize/reshape"
)

// MarkSums decides, once for every target, which float sums and products of a
// portable function take the fixed order: those of innermost loops that have
// one exit and can be counted beforehand. Of these, the sums down a column keep
// the source's order. It reports whether there are any of either kind.
func MarkSums(f *ir.Func) (found bool) {
	opt.Rotate(f)
	nest := f.SimplifyLoops()
	dom := f.Dominators()
	for _, l := range nest.All {
		if _, short := facts.ConstantTrips(l, ir.ShortBlock-1); !short && len(l.Exits()) == 1 && !holdsLongLoop(l) {
			found = markSums(region.New(l, l.Blocks, nest, dom)) || found
		}
	}
	f.Clean()
	return found
}

func holdsLongLoop(l *ir.Loop) bool {
	return slices.ContainsFunc(l.Children, func(inner *ir.Loop) bool {
		_, short := facts.ConstantTrips(inner, ir.ShortBlock-1)
		return !short || holdsLongLoop(inner)
	})
}

func markSums(r *region.Region) bool {
	u := r.Usage()
	var sums []*legality.Recurrence
	widest := ir.Float32
	r.ShapeCounters()
	for _, phi := range r.Loop.Header.Phis() {
		if c := legality.Trace(r, u, phi); c.Linear && c.Rounds() && !phi.Type.IsVector() && c.Private && onlyResultLeaves(r, c) {
			sums, widest = append(sums, c), max(widest, phi.Kind())
		}
	}
	if r.FindShapes(); !r.Counted() {
		return false
	}
	if len(sums) == 0 {
		// The library's running totals promise the bits of adding in turn.
		return !r.Loop.Header.Func.Trusted && !walksColumn(r.Loop, r.Nest) && reshape.OrderRunningTotal(r)
	}
	if walksColumn(r.Loop, r.Nest) {
		r.Loop.Header.SumsColumn = true
		return true
	}
	b := &ir.Builder{Block: r.Loop.Preheader(), Pos: r.Loop.Header.Pos}
	t := r.TallyAhead(b)
	n, _ := t.Trips()
	n = b.Op(ir.Select, t.Valid, n, b.Int(n.Type, 0))
	for _, c := range sums {
		aux := ir.Aux{Int: ir.LongBlock(widest, len(sums)), Name: string(c.Op)}
		c.Phi.Args[0] = b.Emit(ir.Reorder, c.Phi.Type, aux, c.Phi.Args[0], n)
	}
	return true
}

// onlyResultLeaves reports whether the code after the loop reads no member of c but the last.
func onlyResultLeaves(r *region.Region, c *legality.Recurrence) bool {
	return !slices.ContainsFunc(c.Phi.Block.Func.Escaping(r.Blocks), func(v *ir.Value) bool { return c.Members[v] && v != c.Next() })
}

func dropMarks(f *ir.Func) {
	for v := range f.Values {
		if v.Op == ir.Reorder {
			v.Replace(v.Args[0])
		}
	}
	f.Clean()
}
