package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// exposeAssignments makes an operation of each "v = x" that a branch of a loop
// does to a carried variable. In SSA that is only an operand of a Phi, but the
// vectoriser looks for updates that read the old value. They fold away again.
func exposeAssignments(f *ir.Func) {
	nest := f.SimplifyLoops()
	dom := f.Dominators()
	for _, l := range nest.All {
		for _, phi := range l.Header.Phis() {
			exposeFlag(l, phi)
		}
		u := region.UsageOf(l.Blocks, nil)
		for _, phi := range l.Header.Phis() {
			members := u.Members(phi)
			// current is the variable's value at the end of a block, unless that assigns it. It is nil if none has the type.
			current := func(b *ir.Block, t ir.Type) *ir.Value {
				for ; l.Contains(b); b = dom.Parent(b) {
					for _, v := range slices.Backward(b.Values) {
						if members[v] && v.Type == t {
							return v
						}
					}
				}
				return nil
			}
			for merge := range l.Values {
				if !members[merge] || merge.Op != ir.Phi || nest.Of(merge.Block).Header == merge.Block {
					continue
				}
				for i, pred := range merge.Block.Preds {
					x, old := merge.Args[i], current(pred, merge.Type)
					if old != nil && !members[x] && pred.Exit == ir.Jump && x.Kind() != ir.Ptr {
						merge.Args[i] = assignment(pred, x, old)
					}
				}
			}
		}
	}
}

// assignment is x, as an update of old at the end of a block.
func assignment(block *ir.Block, x, old *ir.Value) *ir.Value {
	b := &ir.Builder{Block: block, Pos: x.Pos}
	switch {
	case x.Kind() == ir.Bool && x.IsInt(1):
		return b.Unfolded(ir.Or, x.Type, ir.Aux{}, old, x)
	case x.Kind() == ir.Bool && x.IsInt(0):
		return b.Unfolded(ir.And, x.Type, ir.Aux{}, old, x)
	}
	cond := b.Bool(true)
	if from := block.Preds[0]; len(block.Preds) == 1 && from.Exit == ir.Branch && from.Succs[0] == block {
		cond = from.Controls[0] // which is as true, and ties a choice to its key
	}
	return b.Unfolded(ir.Select, x.Type, ir.Aux{}, b.Splat(cond, x.Type.Lanes), x, old)
}

// exposeFlag makes a choice of a flag that is set or cleared when the best so far is beaten, so that the two go together.
func exposeFlag(l *ir.Loop, flag *ir.Value) {
	next := flag.Args[1]
	side := slices.Index(next.Args, flag)
	if flag.Type != ir.Bool.Scalar() || side < 0 || next.Op != ir.Or && (next.Op != ir.AndNot || side != 0) {
		return
	}
	test := next.Args[1-side]
	isBest := func(v *ir.Value) bool {
		if v.Op != ir.Phi || v.Block != l.Header {
			return false
		}
		update := v.Args[1]
		return update.Op == ir.Min || update.Op == ir.Max || update.Op == ir.Select && update.Args[0] == test
	}
	if test.Op.Is(ir.Compares) && slices.ContainsFunc(test.Args, isBest) {
		next.Op, next.Args = ir.Select, []*ir.Value{test, ir.At(l.Preheader()).Bool(next.Op == ir.Or), flag}
	}
}
