package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// termOf is x, if all that a loop does to an integer Phi is to combine it with an x that depends on no
// Phi but counters. The terms may then be combined in any order. Otherwise it is nil.
func (n *nest) termOf(phi *ir.Value) *ir.Value {
	next := phi.Args[1]
	side := slices.Index(next.Args, phi)
	if side < 0 || !phi.Kind().IsInteger() || !slices.Contains([]ir.Op{ir.Add, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor}, next.Op) {
		return nil
	}
	term, isFree := next.Args[1-side], true
	n.walk(func(v *ir.Value) bool {
		isFree = isFree && (v.Op != ir.Phi || n.form(v) != nil)
		return true
	}, term)
	if !isFree {
		return nil
	}
	return term
}
