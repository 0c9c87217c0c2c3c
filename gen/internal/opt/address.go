package opt

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// arrangeAddresses rebuilds each address from its outermost loop inward, with
// the constant last. What does not change can then be hoisted, and what is left
// fits an addressing mode.
func arrangeAddresses(f *ir.Func) {
	nest := f.Loops()
	depths := make([]int, f.NumValues)
	for v := range f.Values {
		if l := nest.Of(v.Block); l != nil {
			depths[v.ID] = l.Depth
		}
	}
	depth := func(t facts.Term) int { return depths[t.Value.ID] }
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.Op.Is(ir.Reads|ir.Writes) || v.Args[0].Op != ir.AddPtr {
			return nil
		}
		form := facts.FormOf(v.Args[0])
		slices.SortStableFunc(form.Terms, func(a, b facts.Term) int { return cmp.Compare(depth(a), depth(b)) })
		address := form.Root
		for terms := form.Terms; len(terms) > 0; {
			n := 1
			for n < len(terms) && depth(terms[n]) == depth(terms[0]) {
				n++
			}
			address, terms = b.Op(ir.AddPtr, address, facts.Offset(b, terms[:n])), terms[n:]
		}
		v.Args[0] = b.OpInt(ir.AddPtr, address, form.Const)
		return nil
	})
}

// markInRange tells the targets which shifts, products, counts of zeros, lookups and conversions need no special cases.
func markInRange(f *ir.Func) {
	ranges := facts.Ranges{}
	for v := range f.Values {
		switch {
		case v.Op == ir.ShiftLeft || v.Op == ir.ShiftRight:
			count := ranges.Of(v.Args[1])
			v.InRange = v.InRange || count.Lo >= 0 && count.Hi < int64(v.Kind().Bits())
		case v.Op == ir.Mul && v.Type.IsVector() && v.Kind().IsInteger() && v.Kind().Size() == 8:
			v.InRange = ranges.Of(v.Args[0]).Join(ranges.Of(v.Args[1])).Fits(v.Kind().Resize(4))
		case v.Op == ir.LeadingZeros && v.Type.IsVector():
			v.InRange = ranges.Of(v.Args[0]).Lo > 0 && ranges.Of(v.Args[0]).Hi < 1<<24
		case v.Op == ir.Lookup:
			v.InRange = v.InRange || ranges.Of(v.Args[1]).Hi < 16
		case v.Op == ir.Convert && v.Kind().IsInteger() && v.Args[0].Kind().IsInteger():
			v.InRange = v.InRange || ranges.Of(v.Args[0]).Fits(v.Kind())
		}
	}
}
