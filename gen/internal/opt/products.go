package opt

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// shortenProducts multiplies 32-bit lanes that fit in 16 bits as pairs of 16-bit lanes. The high halves add nothing
// to a pair's sum if those of one factor are 0. So that must be natural, or be masked once, before its loop.
func shortenProducts(f *ir.Func) bool {
	ranges, nest := facts.Ranges{}, f.Loops()
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.Mul || !v.Type.IsVector() || v.Kind().Signed() != ir.Int32 || !ranges.Of(v.Args[0]).Join(ranges.Of(v.Args[1])).Fits(ir.Int16) {
			return nil
		}
		for i, x := range v.Args {
			l := nest.Of(v.Block)
			if ranges.Of(x).Lo < 0 {
				if x.Op != ir.Const && x.Op != ir.Splat && (l == nil || l.Contains(x.Block)) {
					continue
				}
				x = b.OpInt(ir.And, x, 1<<16-1)
			}
			pairs := b.Typed(ir.MulAddGroups, v.Type.With(ir.Int32), b.Bitcast(ir.Int16, x), b.Bitcast(ir.Int16, v.Args[1-i]))
			return b.Bitcast(v.Kind(), pairs)
		}
		return nil
	})
}
