package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// hoist moves what a loop computes alike in every iteration to before it.
func hoist(f *ir.Func) {
	for _, l := range f.SimplifyLoops().All {
		var stores []facts.Access
		for v := range l.Values {
			if v.Op.Is(ir.Writes) {
				stores = append(stores, facts.AccessOf(v))
			}
		}
		for _, b := range l.Blocks {
			// What only a rare branch needs would take up registers.
			if !b.Unlikely || l.Header.Unlikely {
				hoistFrom(b, l, stores)
			}
		}
	}
	f.Clean()
}

func hoistFrom(b *ir.Block, l *ir.Loop, stores []facts.Access) {
	before := l.Preheader()
	first := b == l.Header // nothing that could be observed has run yet
	b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
		movable := v.Op != ir.Phi && v.Op != ir.Address &&
			!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return l.Contains(arg.Block) })
		switch {
		case !movable:
		case v.Op == ir.Load:
			at := facts.AccessOf(v)
			movable = (first || at.AlwaysReadable()) && (v.ReadOnly || !slices.ContainsFunc(stores, at.MayOverlap))
		case v.Op == ir.Check || v.Op == ir.Anchor:
			movable = first
		case v.HasEffect() || v.Op.Is(ir.Reads):
			movable = false
		case v.MayTrap():
			movable = first
		}
		if movable {
			v.Block = before
			before.Values = append(before.Values, v)
		} else if v.HasEffect() {
			first = false
		}
		return movable
	})
}
