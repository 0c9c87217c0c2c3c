package facts

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/intrinsic"
)

// Cost is about how many simple instructions v takes, for one register.
func Cost(v *ir.Value) int {
	switch v.Op {
	case ir.Const, ir.Param, ir.Phi, ir.Local, ir.Table, ir.Bitcast, ir.AddPtr:
		return 0
	case ir.Div, ir.Rem, ir.Sqrt:
		if v.Kind().IsInteger() && !v.MayTrap() {
			return 4
		}
		return 10
	}
	if v.IsDerived() {
		row, _ := intrinsic.Lookup(string(v.Op))
		return row.Cost
	}
	return 1
}
