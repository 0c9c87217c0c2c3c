package opt

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Code that regroups bits joins narrow values in a wide one, and cuts fields out of that. That suits
// scalar code. This file takes the fields of vectors from the narrow values, in lanes of their own size.

func splitFunnels(f *ir.Func) bool {
	ranges := facts.Ranges{}
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.Type.IsVector() || !isIntegerCast(v) || v.Kind().Size() >= v.Args[0].Kind().Size() {
			return nil
		}
		if c := (cutter{ranges: ranges, Type: v.Type.With(v.Kind().Unsigned())}); c.canCut(v.Args[0], 0, joinedDepth) && c.joins {
			return b.Convert(v.Kind(), c.cut(b, v.Args[0], 0))
		}
		return splitPair(b, ranges, v)
	})
}

// joinedDepth bounds the operations between a field and the values that it comes from.
const joinedDepth = 10

// A cutter takes a field of its type out of what constant shifts have joined.
type cutter struct {
	ir.Type
	ranges facts.Ranges
	joins  bool // some operation has two operands that vary
}

// canCut reports whether the bits of v from a place up, which may be below 0, follow from values that are no wider than the field.
func (c *cutter) canCut(v *ir.Value, from int64, depth int) bool {
	r := c.ranges.Of(v)
	if r.Lo < 0 || depth == 0 || v.Kind().Size() <= c.Kind.Size() {
		return r.Lo >= 0 && depth > 0
	}
	if isIntegerCast(v) {
		return c.ranges.Of(v.Args[0]).Fits(v.Kind()) && c.canCut(v.Args[0], from, depth-1)
	}
	if len(v.Args) != 2 {
		return false
	}
	n, isConst := v.Args[1].ConstInt()
	switch isCount := isConst && 0 <= n && n < int64(v.Kind().Bits()); {
	case v.Op == ir.Or || v.Op == ir.Xor:
		c.joins = true
		return c.canCut(v.Args[0], from, depth-1) && c.canCut(v.Args[1], from, depth-1)
	case v.Op == ir.And && isConst && n >= 0:
		return c.canCut(v.Args[0], from, depth-1)
	case v.Op == ir.ShiftLeft && isCount:
		return int64(bits.Len64(uint64(c.ranges.Of(v.Args[0]).Hi)))+n <= int64(bits.Len64(v.Kind().Max())) && c.canCut(v.Args[0], from-n, depth-1)
	case v.Op == ir.ShiftRight && isCount:
		return from >= 0 && c.canCut(v.Args[0], from+n, depth-1)
	}
	return false
}

// cut builds those bits.
func (c *cutter) cut(b *ir.Builder, v *ir.Value, from int64) *ir.Value {
	if v.Kind().Size() <= c.Kind.Size() {
		if from >= int64(v.Kind().Bits()) || -from >= int64(c.Kind.Bits()) {
			return b.Int(c.Type, 0)
		}
		return b.OpInt(ir.ShiftLeft, b.OpInt(ir.ShiftRight, b.Convert(c.Kind, v), max(from, 0)), max(-from, 0))
	}
	n, _ := v.Args[len(v.Args)-1].ConstInt()
	switch v.Op {
	case ir.Or, ir.Xor:
		return b.Op(v.Op, c.cut(b, v.Args[0], from), c.cut(b, v.Args[1], from))
	case ir.And:
		return b.OpInt(ir.And, c.cut(b, v.Args[0], from), n>>max(from, 0)<<max(-from, 0))
	case ir.ShiftLeft:
		return c.cut(b, v.Args[0], from-n)
	case ir.ShiftRight:
		return c.cut(b, v.Args[0], from+n)
	}
	return c.cut(b, v.Args[0], from)
}

// splitPair does the same for a field at any place in two words, as in "uint32((uint64(lo) | uint64(hi)<<32) >> n)".
func splitPair(b *ir.Builder, ranges facts.Ranges, v *ir.Value) *ir.Value {
	if v.Args[0].Op != ir.ShiftRight || v.Args[0].Args[0].Op != ir.Or {
		return nil
	}
	joined, count := v.Args[0].Args[0], v.Args[0].Args[1]
	for i, upper := range joined.Args {
		lo := Exact(ranges, joined.Args[1-i])
		k, r := lo.Kind(), ranges.Of(count)
		width := int64(k.Bits())
		isPair := upper.Op == ir.ShiftLeft && upper.Args[1].IsInt(width) && k.IsUnsigned() && k.Size() < joined.Kind().Size()
		if !isPair || k.Size() < max(v.Kind().Size(), 4) || r.Lo < 0 || r.Hi > width {
			continue
		}
		n := cast(b, k, count)
		hi := b.Op(ir.ShiftLeft, cast(b, k, upper.Args[0]), b.Op(ir.Sub, b.Int(n.Type, width), n))
		return b.Convert(v.Kind(), b.Op(ir.Or, b.Op(ir.ShiftRight, lo, n), hi))
	}
	return nil
}
