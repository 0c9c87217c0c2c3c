package region

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// skippedWeight is the most work that is done without asking whether any lane needs it.
const skippedWeight = 10

// Heavy reports whether a subtree has more work than that.
func (r *Region) Heavy(block *ir.Block) bool { return r.weigh(block, 0) > skippedWeight }

// weigh adds the work in a subtree to total, until that is heavy. What is unsafe without a lane to run for outweighs any bound.
func (r *Region) weigh(block *ir.Block, total int) int {
	if r.Inner(block) != nil || len(r.Stays(block)) < len(block.Succs) && r.CursorTest(block) < 0 {
		return skippedWeight + 1
	}
	for _, v := range r.ValuesOf(block) {
		switch {
		case v.Op == ir.Check && r.IsLimit(v.Args[0]) && !r.Shapes[v.Args[0]].Uniform():
		case v.Op == ir.Check && len(v.Args) > 1 && r.Shapes[v.Args[1]].Packed:
		case v.Op == ir.Load && !v.Unbounded && !r.Shapes[v.Args[0]].Dynamic && !r.Shapes[v].Uniform():
			total++
		case v.Op == ir.Check || v.Op == ir.Anchor || v.Op.Is(ir.Reads) || v.MayTrap() && !r.Shapes[v].Varying:
			return skippedWeight + 1
		case r.Shapes[v].Varying:
			total += facts.Cost(v)
		}
	}
	for _, child := range r.Nodes[block].Children {
		if total <= skippedWeight {
			total = r.weigh(child, total)
		}
	}
	return total
}
