package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// carryKeys finds loops that judge the best so far anew in each iteration, as in
// "if abs(x) > abs(best) { best = x }". It makes them carry that measure too, which
// the vectoriser knows as the key of a choice.
func carryKeys(f *ir.Func) (changed bool) {
	for _, l := range f.SimplifyLoops().All {
		for _, phi := range l.Header.Phis() {
			if next := phi.Args[1]; next.Op == ir.Select && next.Args[2] == phi && !next.Type.IsVector() {
				changed = carryKey(l, next) || changed
			}
		}
	}
	f.Clean()
	return changed
}

// keyDepth bounds the operations between a carried value and its measure.
const keyDepth = 6

// carryKey does that for the comparison on which update replaces a Phi.
func carryKey(l *ir.Loop, update *ir.Value) bool {
	test := update.Args[0]
	if test.Op != ir.Less && test.Op != ir.LessEqual {
		return false
	}
	// mirrors reports whether rival is what kept becomes when the test holds.
	var mirrors func(kept, rival *ir.Value, depth int) bool
	mirrors = func(kept, rival *ir.Value, depth int) bool {
		switch {
		case !l.Contains(kept.Block) || kept.Op == ir.Const:
			return kept.Same(rival)
		case kept.Op == ir.Phi && kept.Block == l.Header:
			next := kept.Args[1]
			return next.Op == ir.Select && slices.Equal(next.Args, []*ir.Value{test, rival, kept})
		}
		pure := (kept.Op.Is(ir.LaneWise) || kept.Op == ir.Bitcast) && !kept.MayTrap()
		return depth > 0 && pure && signatureOf(kept) == signatureOf(rival) &&
			slices.EqualFunc(kept.Args, rival.Args, func(x, y *ir.Value) bool { return mirrors(x, y, depth-1) })
	}
	for i, kept := range test.Args {
		rival := test.Args[1-i]
		if kept.Op == ir.Phi || len(kept.Args) == 0 || !l.Contains(kept.Block) || !mirrors(kept, rival, keyDepth) {
			continue
		}
		first := atStart(l, &ir.Builder{Block: l.Preheader(), Pos: kept.Pos}, kept)
		key := l.Header.NewPhi(kept.Type, first, first)
		key.Name, test.Args[i] = "the best so far", key
		key.Args[1] = before(update, func(b *ir.Builder) *ir.Value { return b.Op(ir.Select, test, rival, key) })
		return true
	}
	return false
}

// atStart builds arithmetic on the Phis of l's header, as it is in the first iteration.
func atStart(l *ir.Loop, b *ir.Builder, v *ir.Value) *ir.Value {
	switch {
	case !l.Contains(v.Block):
		return v
	case v.Op == ir.Phi:
		return v.Args[0]
	}
	return b.Emit(v.Op, v.Type, v.Aux, terse.Map(v.Args, func(arg *ir.Value) *ir.Value { return atStart(l, b, arg) })...)
}
