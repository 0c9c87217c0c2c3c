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
		movable := v.Op != ir.Phi && !v.GoesStale() &&
			!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return l.Contains(arg.Block) })
		switch {
		case !movable:
		case v.Op == ir.Load && v.Kind() == ir.Ptr && l.Header.Scheduled && !l.Header.Brief:
			movable = false // It may have no Anchor, and then must not live across the loop's Poll.
		case v.Op == ir.Load:
			at := facts.AccessOf(v)
			movable = (first || at.AlwaysReadable()) && (v.ReadOnly || !slices.ContainsFunc(stores, at.MayOverlap))
		case v.Op == ir.Check:
			movable = first
		case v.Op == ir.Anchor: // It must follow its pointer out, or that would be lost at a Poll.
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

// sink moves a value out of its loop if it is used only after it. Outside
// loops, and for rare blocks, it moves it to the branch that uses it.
func sink(f *ir.Func) {
	nest, dom := f.Loops(), f.Dominators()
	needed := make([]*ir.Block, f.NumValues) // the last block that dominates every use
	use := func(v *ir.Value, b *ir.Block) { needed[v.ID] = dom.Common(needed[v.ID], b) }
	loopsBefore, loops := make([]int, f.NumBlocks), 0
	for _, b := range f.Blocks {
		if loopsBefore[b.ID] = loops; nest.Of(b) != nil && nest.Of(b).Header == b {
			loops++
		}
		for _, control := range b.Controls {
			use(control, b)
		}
		for _, phi := range b.Phis() {
			for i, arg := range phi.Args {
				use(arg, b.Preds[i])
			}
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		for _, v := range slices.Backward(b.Body()) {
			to := needed[v.ID]
			pure := !v.HasEffect() && !v.MayTrap() && !v.GoesStale() && v.Kind() != ir.Ptr
			if pure && to != b && nest.Of(to).Contains(b) && (nest.Of(to) != nest.Of(b) || to.Unlikely && !b.Unlikely ||
				nest.Of(b) == nil && (loopsBefore[to.ID] == loopsBefore[b.ID] || !freesRegisters(v))) {
				v.Block = to
				to.Values = slices.Insert(to.Values, len(to.Phis()), v)
			}
			for _, arg := range v.Args {
				use(arg, v.Block)
			}
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Block != b })
	}
}

// freesRegisters reports whether v takes fewer vector registers than its operands, so that it should run before a loop.
func freesRegisters(v *ir.Value) bool {
	held := 0
	for _, arg := range v.Args {
		if arg.Type.IsVector() && arg.Op != ir.Const {
			held++
		}
	}
	return held > 1
}

// extendAfterLoops moves the extension of a carried integer that has been narrowed
// to where it is used after its loop, so that it does not count as read within.
func extendAfterLoops(f *ir.Func) {
	nest := f.Loops()
	leaves := func(v *ir.Value, to *ir.Block) bool {
		l := nest.Of(v.Block)
		return isIntegerCast(v) && v.Kind().Size() > v.Args[0].Kind().Size() && l != nil && !l.Contains(to) &&
			slices.ContainsFunc(l.Header.Phis(), func(phi *ir.Value) bool { return phi == v.Args[0] || slices.Contains(phi.Args, v.Args[0]) })
	}
	for _, b := range slices.Clone(f.Blocks) {
		for _, v := range slices.Clone(b.Values) {
			for i, arg := range v.Args {
				extend := func(b *ir.Builder) *ir.Value { return b.Convert(arg.Kind(), arg.Args[0]) }
				switch {
				case !leaves(arg, b):
				case v.Op != ir.Phi:
					v.Args[i] = before(v, extend)
				case b.Preds[i].Exit == ir.Branch:
					v.Args[i] = extend(ir.At(b.Preds[i].SplitEdge(b)))
				default:
					v.Args[i] = extend(ir.At(b.Preds[i]))
				}
			}
		}
		for i, control := range b.Controls {
			if leaves(control, b) {
				b.Controls[i] = ir.At(b).Convert(control.Kind(), control.Args[0])
			}
		}
	}
	f.Clean()
}
