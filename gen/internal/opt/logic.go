package opt

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

func (s simplifier) logic(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.Not:
		if op, args := v.Args[0].Opposite(); op != "" {
			return s.Op(op, args...)
		}
	case ir.AndNot:
		if v.Args[0].Op == ir.Const || v.Args[1].Op == ir.Const {
			if kept := s.Op(ir.And, v.Args[0], s.Op(ir.Not, v.Args[1])); kept.Op != ir.And {
				return kept
			}
		}
	case ir.And:
		return s.within(v)
	}
	return nil
}

func (s simplifier) comparison(v *ir.Value) *ir.Value {
	a, b := v.Args[0], v.Args[1]
	if !a.Kind().IsInteger() {
		return nil
	}
	if a == b || v.Op == ir.LessEqual && a.IsInt(0) && a.Kind().IsUnsigned() {
		return s.truth(v, v.Op == ir.Equal || v.Op == ir.LessEqual)
	}
	if a.Op == ir.Select && b.Op == ir.Const && a.Args[1].Op == ir.Const && a.Args[2].Op == ir.Const {
		return s.Op(ir.Select, a.Args[0], s.Op(v.Op, a.Args[1], b), s.Op(v.Op, a.Args[2], b))
	}
	if a.Op == ir.Rem && b.IsInt(0) && (v.Op == ir.Equal || v.Op == ir.NotEqual) {
		// Whether a power of two divides a number does not depend on its sign.
		d, uniform := a.Args[1].ConstBits()
		if _, isPower := facts.Log2(d); uniform && isPower {
			return s.Op(v.Op, s.OpInt(ir.And, a.Args[0], int64(d-1)), b)
		}
	}
	x, y := s.ranges.Of(a), s.ranges.Of(b)
	switch {
	case x == facts.Unknown || y == facts.Unknown:
	case x.Hi < y.Lo || v.Op == ir.LessEqual && x.Hi == y.Lo:
		return s.truth(v, v.Op != ir.Equal)
	case y.Hi < x.Lo || v.Op == ir.Less && y.Hi == x.Lo:
		return s.truth(v, v.Op == ir.NotEqual)
	}
	return nil
}

func (s simplifier) truth(v *ir.Value, holds bool) *ir.Value {
	return s.Splat(s.Bool(holds), v.Type.Lanes)
}

// within turns lo <= x && x <= hi, on vectors, into one comparison. It shifts
// lo to the least signed value, as every target compares those.
func (s simplifier) within(v *ir.Value) *ir.Value {
	for i, above := range v.Args {
		below := v.Args[1-i]
		isOrder := func(test *ir.Value) bool { return test.Op == ir.Less || test.Op == ir.LessEqual }
		if !v.Type.IsVector() || !isOrder(above) || !isOrder(below) || above.Args[1] != below.Args[0] {
			continue
		}
		x := above.Args[1]
		lo, isLo := above.Args[0].ConstInt()
		hi, isHi := below.Args[1].ConstInt()
		if !isLo || !isHi || x.Kind().Size() == 8 {
			return nil
		}
		if above.Op == ir.Less {
			lo++
		}
		if below.Op == ir.Less {
			hi--
		}
		if k := x.Kind().Signed(); lo <= hi && hi-lo < int64(k.Unsigned().Max()) {
			return s.OpInt(ir.Less, s.OpInt(ir.Add, s.Convert(k, x), k.Min()-lo), k.Min()+hi-lo+1)
		}
	}
	return nil
}
