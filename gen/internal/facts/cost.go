package facts

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/intrinsic"
)

// Cost is about how many simple instructions v takes, for one register.
func Cost(v *ir.Value) int {
	switch v.Op {
	case ir.Const, ir.Param, ir.Phi, ir.Local, ir.Table, ir.Bitcast, ir.AddPtr, ir.Assume:
		return 0
	case ir.Div, ir.Rem, ir.Sqrt:
		if v.Kind().IsInteger() && !v.MayTrap() {
			return 4
		}
		if v.Kind().IsInteger() && v.Kind().Size() == 8 {
			return 40
		}
		return 10
	}
	if v.IsDerived() {
		row, _ := intrinsic.Lookup(string(v.Op))
		return row.Cost
	}
	return 1
}

// LongChain is the latency of an iteration from which it pays to overlap several.
const LongChain = 56

// Latency is about how many cycles pass before the result of a primitive can be used, if it works on vectors.
func Latency(v *ir.Value) int {
	switch {
	case Cost(v) == 0:
		return 0
	case v.Op == ir.Div || v.Op == ir.Rem || v.Op == ir.Sqrt:
		return 14
	case v.Op == ir.Mul || v.Op == ir.MulHigh || v.Op == ir.MulAdd || v.Op == ir.Convert:
		return 4
	case v.Kind().IsFloat() && (v.Op == ir.Add || v.Op == ir.Sub):
		return 3
	}
	return 1
}
