package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// versionDirections gives an innermost loop a copy for each of two constants that its step is chosen from, as
// in code that goes up or down to suit an overlap. The elements of each copy are then a known distance apart.
func versionDirections(f *ir.Func) (changed bool) {
	for _, l := range f.SimplifyLoops().All {
		step, choices := chosenStep(l)
		if step == nil || len(l.Children) > 0 || l.Header.Unlikely || size(l.Blocks...) > unswitchValues || !l.Sealable() {
			continue
		}
		b := &ir.Builder{Block: l.Preheader(), Pos: l.Header.Pos}
		f.Seal(l.Blocks)
		first, second := b.Int(step.Type, choices[0]), b.Int(step.Type, choices[1])
		c := Version(l, b.Op(ir.Equal, step, first))
		for v := range l.Values {
			for i, arg := range v.Args {
				if arg == step && v.Op != ir.Phi {
					c.Of(v).Args[i], v.Args[i] = first, second
				}
			}
		}
		changed = true
	}
	f.Clean()
	return changed
}

// chosenStep is an invariant that a counter of l grows by, and that is one of two constants.
func chosenStep(l *ir.Loop) (step *ir.Value, choices [2]int64) {
	for _, phi := range l.Header.Phis() {
		next := phi.Args[1]
		side := slices.Index(next.Args, phi)
		if next.Op != ir.Add || side < 0 || !phi.Kind().IsInteger() || phi.Type.IsVector() {
			continue
		}
		step := next.Args[1-side]
		if arms := data(step); !l.Contains(step.Block) && (step.Op == ir.Select || step.Op == ir.Phi) && len(arms) == 2 && arms[0].Op == ir.Const && arms[1].Op == ir.Const {
			choices[0], _ = arms[0].ConstInt()
			choices[1], _ = arms[1].ConstInt()
			return step, choices
		}
	}
	return nil, choices
}
