package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/reshape"
)

// In a triangle or a correlation, each lane's inner loop is a turn longer or shorter than its neighbour's.
// All lanes share most of the turns, and those need no masks. So a copy of the inner loop runs first, until
// some lane would leave it. The loop as it was then starts that turn again, and runs the ragged end.

// splitRaggedLoops gives such loops their copies, and reports whether f is to be planned anew.
func splitRaggedLoops(f *ir.Func, nest *ir.Nest, decisions map[*ir.Loop]*plan.Decision) bool {
	exits := map[*ir.Loop][]*ir.Block{}
	for _, outer := range nest.All {
		d := decisions[outer]
		if d.Verdict != plan.InLanes {
			continue
		}
		for _, b := range outer.Blocks {
			if l := nest.Of(b); d.Best().EndsInTurn(b) && d.Best().IsRagged(l) && mayRepeatTurn(l) {
				exits[l] = append(exits[l], b)
			}
		}
	}
	// Later loops come first, so no copying disturbs a loop that is yet to come.
	for _, l := range nest.All {
		if exits[l] != nil {
			runSharedTurnsFirst(l, exits[l])
		}
	}
	if len(exits) > 0 {
		f.Clean()
	}
	return len(exits) > 0
}

func mayRepeatTurn(l *ir.Loop) bool {
	return len(l.Children) == 0 && len(l.Reordered()) == 0 && l.Sealable() &&
		!slices.ContainsFunc(slices.Collect(l.Values), func(v *ir.Value) bool { return v.Op.Is(ir.Writes) })
}

// runSharedTurnsFirst puts a copy in front of l, whose given exits lead to the start of the same turn in l.
func runSharedTurnsFirst(l *ir.Loop, exits []*ir.Block) {
	c, rest := reshape.CopyInFront(l)
	for _, exit := range exits {
		twin := c.Blocks[exit]
		op, args := twin.Controls[0].Op, twin.Controls[0].Args
		if !l.Contains(exit.Succs[0]) {
			op, args = twin.Controls[0].Opposite()
			slices.Reverse(twin.Succs)
		}
		// The test gets a value of its own, as others may need the answer for each lane.
		test := (&ir.Builder{Block: twin, Pos: exit.Controls[0].Pos}).Unfolded(op, ir.Bool.Scalar(), ir.Aux{}, args...)
		twin.Controls, twin.Unanimous = []*ir.Value{test}, true
		twin.Redirect(twin.Succs[1], rest)
	}
}
