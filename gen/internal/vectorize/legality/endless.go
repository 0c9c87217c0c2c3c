package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A pass runs an inner loop for iterations that the source may never reach, because an
// earlier one exits or panics further down the body. For such a lane the inner loop need not
// end. So the pass has a budget of turns, and gives up when that is spent. The budget then
// doubles, which keeps the wasted work in proportion to that of the source.

// findEndlessLoops finds the inner loops that must count their turns.
func (p *Analysis) findEndlessLoops() error {
	for _, b := range p.Blocks {
		l := p.Inner(b)
		if l == nil || !p.IsOptional(b) || p.walksMemory(l) || !p.mayLeaveAfter(l) {
			continue
		}
		if _, short := facts.ConstantTrips(l, MostLanes*4); short {
			continue
		}
		if !p.MayGuess() {
			return ObstacleAt(b.Values[0], "it can end after an inner loop, which later iterations might never finish")
		}
		p.Endless[b], p.Speculates = true, true
	}
	return nil
}

// mayLeaveAfter reports whether a lane that is not in an inner loop may yet exit or panic.
func (p *Analysis) mayLeaveAfter(l *ir.Loop) bool {
	outermost := l
	for outermost.Parent != p.Loop {
		outermost = outermost.Parent
	}
	return slices.ContainsFunc(p.Blocks[p.Nodes[outermost.Header].Place:], func(b *ir.Block) bool {
		if l == outermost && l.Contains(b) {
			return false // Each lane in the loop comes to these in its own time.
		}
		unsettled := func(v *ir.Value) bool { return v.Op == ir.Check && !p.Settled[v] }
		return len(p.Stays(b)) < len(b.Succs) && !p.Bounded[b] || slices.ContainsFunc(b.Values, unsettled)
	})
}

// walksMemory reports whether an inner loop checks another element in each
// iteration, so that it ends within the length of a slice, whatever its lane holds.
func (p *Analysis) walksMemory(l *ir.Loop) bool {
	return slices.ContainsFunc(l.Header.Values, func(v *ir.Value) bool {
		if v.Op != ir.Check || v.Fault.Kind != ir.BadIndex || len(v.Args) < 3 || v.Args[1].Kind().Size() < 8 {
			return false
		}
		moving := slices.DeleteFunc(facts.FormOf(v.Args[1]).Terms, func(t facts.Term) bool { return !l.Contains(t.Value.Block) })
		if len(moving) != 1 || moving[0].Value.Op != ir.Phi || moving[0].Value.Block != l.Header {
			return false
		}
		step, _ := facts.Step(moving[0].Value)
		return step*moving[0].Scale != 0
	})
}
