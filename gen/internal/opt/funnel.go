package opt

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// splitFunnels takes a field out of two words in lanes of their own size, where the
// source joins them first, as in "uint32((uint64(lo) | uint64(hi)<<32) >> n)".
func splitFunnels(f *ir.Func) bool {
	ranges := facts.Ranges{}
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.Type.IsVector() || !isIntegerCast(v) || v.Args[0].Op != ir.ShiftRight || v.Args[0].Args[0].Op != ir.Or {
			return nil
		}
		joined, count := v.Args[0].Args[0], v.Args[0].Args[1]
		for i, upper := range joined.Args {
			lo := Exact(ranges, joined.Args[1-i])
			k, r := lo.Kind(), ranges.Of(count)
			width := int64(k.Bits())
			if upper.Op != ir.ShiftLeft || !upper.Args[1].IsInt(width) || !k.IsUnsigned() || k.Size() >= joined.Kind().Size() || k.Size() < max(v.Kind().Size(), 4) ||
				r.Lo < 0 || r.Hi > width {
				continue
			}
			n := cast(b, k, count)
			hi := b.Op(ir.ShiftLeft, cast(b, k, upper.Args[0]), b.Op(ir.Sub, b.Int(n.Type, width), n))
			return b.Convert(v.Kind(), b.Op(ir.Or, b.Op(ir.ShiftRight, lo, n), hi))
		}
		return nil
	})
}
