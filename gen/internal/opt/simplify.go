package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// simplifier applies rules that each look at one value and its operands. A rule
// returns a better value, or nil.
type simplifier struct {
	*ir.Builder
	ranges facts.Ranges
}

func simplify(f *ir.Func) bool {
	ranges := facts.Ranges{}
	for _, b := range f.Blocks {
		if b.Exit == ir.Branch && b.Controls[0].Op == ir.Not {
			b.Controls[0] = b.Controls[0].Args[0]
			slices.Reverse(b.Succs)
		}
	}
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if w := b.Fold(v.Op, v.Type, v.Aux, v.Args); w != nil {
			return w
		}
		if v.Op.Is(ir.Commutative) && v.Args[0].Op == ir.Const {
			v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
		}
		return simplifier{b, ranges}.value(v)
	})
}

func (s simplifier) value(v *ir.Value) *ir.Value {
	if w := s.inFloat32(v); w != nil {
		return w
	}
	// On integers an inversion stays in sight, as it may be the term of a reduction.
	if len(v.Args) > 0 && v.Args[0].Kind() == ir.Bool {
		if w := ir.AbsorbInversion(v, s.Op); w != nil {
			return w
		}
	}
	switch v.Op {
	case ir.Check:
		if v.Args[0].IsInt(1) {
			v.Remove()
		}
		return nil
	case ir.Load:
		if at := facts.AccessOf(v); at.Root.Op == ir.Table && at.AlwaysReadable() {
			return s.FromBytes(v.Type, at.Root.Symbol.Data[at.Const:])
		}
		return nil
	case ir.Anchor:
		if slices.Contains([]ir.Op{ir.Param, ir.Local, ir.Table, ir.Anchor}, v.Args[0].Root().Op) {
			return v.Args[0]
		}
		return nil
	case ir.Select:
		return s.selection(v)
	case ir.Convert:
		return s.conversion(v)
	case ir.Shuffle:
		return s.shuffle(v)
	case ir.Extract:
		return s.extraction(v)
	case ir.Any, ir.All:
		if v.Args[0].Op == ir.Splat {
			return v.Args[0].Args[0]
		}
		return nil
	}
	switch k := v.Kind(); {
	case v.Op.Is(ir.Compares):
		return s.comparison(v)
	case k == ir.Bool:
		return s.logic(v)
	case k.IsFloat():
		return s.float(v)
	case k.IsInteger() && len(v.Args) == 2 && v.Op.Is(ir.LaneWise):
		return s.integer(v)
	}
	return nil
}

func (s simplifier) integer(v *ir.Value) *ir.Value {
	a, b, k := v.Args[0], v.Args[1], v.Kind()
	if n, ok := b.ConstInt(); ok {
		if w := s.withConstant(v, n); w != nil {
			return w
		}
	}
	switch v.Op {
	case ir.Sub:
		if k.Size() < 8 || v.Type.IsVector() {
			return nil
		}
		// Lengths of slices of slices mostly cancel.
		switch form := facts.FormOf(v); {
		case len(form.Terms) == 0:
			return s.Int(v.Type, form.Const)
		case len(form.Terms) == 1 && form.Terms[0].Scale == 1:
			return s.OpInt(ir.Add, s.Convert(k, form.Terms[0].Value), form.Const)
		}
	case ir.Min, ir.Max:
		x, y := s.ranges.Of(a), s.ranges.Of(b)
		switch known := x != facts.Unknown && y != facts.Unknown; {
		case a == b, a.Op == v.Op && slices.Contains(a.Args, b), known && v.Op == ir.Min && x.Hi <= y.Lo, known && v.Op == ir.Max && x.Lo >= y.Hi:
			return a
		}
	case ir.Or, ir.Xor, ir.Add:
		if w := s.gatherConstants(v); w != nil {
			return w
		}
		if a.Op == ir.ShiftRight {
			a, b = b, a
		}
		if a.Op == ir.ShiftLeft && b.Op == ir.ShiftRight && a.Args[0] == b.Args[0] && k.IsUnsigned() {
			if n, ok := a.Args[1].ConstInt(); ok && 0 < n && n < int64(k.Bits()) && b.Args[1].IsInt(int64(k.Bits())-n) {
				return s.Op(ir.RotateLeft, a.Args...)
			}
		}
	}
	return nil
}

// gatherConstants brings the constants of a sum of counters to its end, so
// that the copies of an unrolled pass share the rest.
func (s simplifier) gatherConstants(v *ir.Value) *ir.Value {
	if v.Op != ir.Add || v.Args[0].Op != ir.Splat || v.Args[1].Op != ir.Const {
		return nil
	}
	sum := v.Args[0].Args[0]
	for isIntegerCast(sum) && sum.Args[0].Kind().Size() >= v.Kind().Size() {
		sum = sum.Args[0]
	}
	if sum.Op != ir.Add || sum.Args[1].Op != ir.Const {
		return nil
	}
	spread := func(x *ir.Value) *ir.Value { return s.Splat(s.Convert(v.Kind(), x), v.Type.Lanes) }
	return s.Op(ir.Add, spread(sum.Args[0]), s.Op(ir.Add, v.Args[1], spread(sum.Args[1])))
}

func (s simplifier) withConstant(v *ir.Value, n int64) *ir.Value {
	a := v.Args[0]
	switch v.Op {
	case ir.Sub:
		return s.OpInt(ir.Add, a, -n)
	case ir.Mul:
		if _, ok := facts.Log2(v.Kind().Wrap(uint64(n))); ok {
			return facts.Times(s.Builder, a, n)
		}
	case ir.Div, ir.Rem:
		switch shift, ok := facts.Log2(uint64(n)); {
		case !ok || n < 0 || !s.ranges.IsNatural(a):
		case v.Op == ir.Div:
			return s.OpInt(ir.ShiftRight, a, shift)
		default:
			return s.OpInt(ir.And, a, n-1)
		}
	case ir.And:
		if r := s.ranges.Of(a); n&(n+1) == 0 && r.Lo >= 0 && r.Hi <= n {
			return a
		}
	case ir.ShiftRight:
		if k := v.Kind(); k.IsSigned() && s.ranges.Of(a).Lo >= 0 {
			return s.Convert(k, s.OpInt(ir.ShiftRight, s.Convert(k.Unsigned(), a), n))
		}
	}
	if a.Op == v.Op && slices.Contains([]ir.Op{ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor}, v.Op) && a.Args[1].Op == ir.Const {
		return s.Op(v.Op, a.Args[0], s.Op(v.Op, a.Args[1], v.Args[1]))
	}
	return nil
}

func (s simplifier) conversion(v *ir.Value) *ir.Value {
	a, k := v.Args[0], v.Kind()
	if a.Op == ir.Trunc && k.IsInteger() {
		return s.Convert(k, a.Args[0])
	}
	if x := unclamped(a, k); x != nil && !v.InRange {
		return s.Convert(k, x)
	}
	if !a.Kind().IsInteger() {
		return nil
	}
	if k.IsFloat() {
		// Every target converts from int32 in one step.
		if a.Kind().Size() >= 4 && a.Kind() != ir.Int32 && s.ranges.Of(a).Fits(ir.Int32) {
			return s.Convert(k, s.Convert(ir.Int32, a))
		}
		return nil
	}
	if isIntegerCast(a) && (k.Size() <= a.Kind().Size() || s.ranges.Of(a.Args[0]).Fits(a.Kind())) {
		return s.Convert(k, a.Args[0])
	}
	if a.Op == ir.Convert && isIntegerCast(a) && a.Kind().IsUnsigned() && a.Args[0].Kind().Size() >= k.Size() {
		return s.Convert(k, s.OpInt(ir.And, a.Args[0], int64(a.Kind().Max())))
	}
	return nil
}

// isIntegerCast reports whether v takes each integer lane to another integer kind, wrapping.
func isIntegerCast(v *ir.Value) bool {
	return (v.Op == ir.Convert || v.Op == ir.Bitcast) && v.Kind().IsInteger() &&
		v.Args[0].Kind().IsInteger() && v.Args[0].Type.Lanes == v.Type.Lanes
}
