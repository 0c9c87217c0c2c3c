package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// isScrambled reports whether an address that follows from counters has lanes that never lie side by side, as
// with x[i*3/2] or x[i%2*n]. Every pass then gathers. A counter that steps by one, over a power of two, is not of that kind.
func (p *Plan) isScrambled(address *ir.Value) bool {
	for todo, seen := []*ir.Value{address}, map[*ir.Value]bool{}; len(todo) > 0; todo = todo[1:] {
		v := todo[0]
		if !p.Shapes[v].Varying || seen[v] {
			continue
		}
		if slices.Contains([]ir.Op{ir.Div, ir.ShiftRight, ir.Rem, ir.And}, v.Op) {
			divides := v.Op == ir.Div || v.Op == ir.ShiftRight
			n, isConst := v.Args[1].ConstInt()
			_, isPower := facts.Log2(uint64(n))
			isUneven := v.Op == ir.Div && isConst && !isPower
			if step := p.Shapes[v.Args[0]].Step; divides && (step > 1 || isUneven) || !divides && step != 0 && isConst && 0 < n && n <= int64(p.Lanes) {
				return true
			}
		}
		seen[v], todo = true, append(todo, v.Args...)
	}
	return false
}
