package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// The derived operations that programs spell out in wider lanes, and that targets have instructions for.
const (
	absDiff      ir.Op = "AbsDiff"
	addSaturated ir.Op = "AddSaturated"
	subSaturated ir.Op = "SubSaturated"
	average      ir.Op = "Average"
)

// Exact is the narrowest value that v is an extension of, and so the same number as.
func Exact(ranges facts.Ranges, v *ir.Value) *ir.Value {
	narrowest := v
	for isIntegerCast(v) && v.Args[0].Kind().Size() <= v.Kind().Size() && ranges.Of(v.Args[0]).Fits(v.Kind()) {
		if v = v.Args[0].Resolve(); v.Kind().Size() < narrowest.Kind().Size() {
			narrowest = v
		}
	}
	return narrowest
}

// smallOperands is the operands of v in their own kind, if v is op on two
// small integers of one kind, in lanes where it cannot wrap.
func (n *narrower) smallOperands(b *ir.Builder, op ir.Op, v *ir.Value) (x, y *ir.Value, ok bool) {
	if v = Exact(n.ranges, v); v.Op != op || op == ir.Sub && v.Kind().IsUnsigned() {
		return nil, nil, false
	}
	x, y = Exact(n.ranges, v.Args[0].Resolve()), v.Args[1].Resolve()
	k := x.Kind()
	if k.Size() > 2 || k.Size() >= v.Kind().Size() || !n.ranges.Of(y).Fits(k) {
		return nil, nil, false
	}
	return x, cast(b, k, y), true
}

// idiom finds an operation that gives v straight from narrower operands.
func (n *narrower) idiom(b *ir.Builder, v *ir.Value) *ir.Value {
	var found *ir.Value
	switch v.Op {
	case ir.Abs:
		if x, y, ok := n.smallOperands(b, ir.Sub, v.Args[0]); ok {
			found = b.Convert(x.Kind().Unsigned(), b.Op(absDiff, x, y))
		}
	case ir.Sub:
		hi, lo := Exact(n.ranges, v.Args[0]), Exact(n.ranges, v.Args[1])
		if hi.Op == ir.Max && lo.Op == ir.Min && slices.Equal(hi.Args, lo.Args) {
			found = b.Convert(hi.Kind().Unsigned(), b.Op(absDiff, hi.Args...))
		}
	case ir.ShiftRight:
		if sum := Exact(n.ranges, v.Args[0]); v.Args[1].IsInt(1) && sum.Op == ir.Add && sum.Args[1].IsInt(1) {
			if x, y, ok := n.smallOperands(b, ir.Add, sum.Args[0].Resolve()); ok && n.ranges.Of(sum) != facts.Whole(sum.Kind()) {
				found = b.Op(average, x, y)
			}
		}
	case ir.Min, ir.Max:
		found = n.saturation(b, v)
	}
	if found == nil {
		return nil
	}
	return b.Convert(v.Kind(), found)
}

// saturation finds a clamp to just the range of a narrower kind.
func (n *narrower) saturation(b *ir.Builder, v *ir.Value) *ir.Value {
	var clamps []*ir.Value
	inner := v
	for len(clamps) < 2 && (inner.Op == ir.Min || inner.Op == ir.Max) && len(inner.Args[1].Bits) == 1 && n.ranges.Of(inner.Args[1]) != facts.Unknown {
		clamps, inner = append(clamps, inner), Exact(n.ranges, inner.Args[0].Resolve())
	}
	source := n.ranges.Of(inner)
	if len(clamps) == 0 || source == facts.Unknown {
		return nil
	}
	r := source // the known range of v may be wider than the clamps leave it
	for _, clamp := range slices.Backward(clamps) {
		if bound := n.ranges.Of(clamp.Args[1]).Lo; clamp.Op == ir.Min {
			r = facts.Range{Lo: min(r.Lo, bound), Hi: min(r.Hi, bound)}
		} else {
			r = facts.Range{Lo: max(r.Lo, bound), Hi: max(r.Hi, bound)}
		}
	}
	for _, k := range []ir.Kind{ir.Uint8, ir.Int8, ir.Uint16, ir.Int16} {
		whole := facts.Whole(k)
		if k.Size() >= inner.Kind().Size() || r != (facts.Range{Lo: max(source.Lo, whole.Lo), Hi: min(source.Hi, whole.Hi)}) {
			continue
		}
		if x, y, ok := n.smallOperands(b, ir.Add, inner); ok && x.Kind() == k {
			return b.Op(addSaturated, x, y)
		}
		if x, y, ok := n.smallOperands(b, ir.Sub, inner); ok && x.Kind() == k {
			return b.Op(subSaturated, x, y)
		}
		if n.demanded.of(v) <= k.Bits() {
			return b.Typed(ir.Saturate, inner.Type.With(k), inner)
		}
	}
	return nil
}
