package legality

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// CanLoadEarly reports whether a pass may build a Load before the statements that come first in the source. Limits
// must stand for its checks, and no store to its own slice may reach it. Alias checks cover the stores to other slices.
func (p *Analysis) CanLoadEarly(load *ir.Value) bool {
	if load.Op != ir.Load || load.Unbounded || load.Type.IsVector() || !p.Unconditional(load.Block) || len(p.Loop.Children) > 0 {
		return false
	}
	// Recipes ask this before the values have their shapes.
	if p.counters == nil {
		p.counters = region.New(p.Loop, p.Blocks, p.Nest, p.Dom)
		p.counters.ShapeCounters()
		p.counters.FindShapes()
	}
	shape, at := p.counters.Shapes[load.Args[0]], facts.AccessOf(load)
	if !shape.Static() || shape.Step == 0 || region.Abs(shape.Step) > GreatestWindow {
		return false
	}
	for v := range p.Values {
		isEarlier := p.Before(v, load)
		if v.Op == ir.Check && isEarlier && p.Unconditional(v.Block) && !p.counters.IsLimit(v.Args[0]) {
			return false
		}
		if !v.Op.Is(ir.Writes) || v.Args[0].Root() != at.Root {
			continue
		}
		store := facts.AccessOf(v)
		isAhead := at.Const >= store.Const+store.Size || !isEarlier && at.Const >= store.Const && store.Size <= shape.Step
		if !store.Parallel(at.Form) || shape.Step < 0 || !isAhead {
			return false
		}
	}
	return true
}
