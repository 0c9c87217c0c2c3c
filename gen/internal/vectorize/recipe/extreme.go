package recipe

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// An extreme is the least or greatest float, as in "if x > best { best = x }", with nothing chosen along
// with it. Only the sign of a zero then depends on which lane was first, so the lanes keep no times.
type extreme struct{ perLane }

// matchExtreme takes a strict key, if the scalar loop may start over after vector code has run.
func matchExtreme(a *legality.Analysis, c *legality.Recurrence) bool {
	stores := slices.ContainsFunc(slices.Collect(a.Values), func(v *ir.Value) bool { return v.Op.Is(ir.Writes) })
	return c.Phi.Kind().IsFloat() && !stores && len(a.Loop.Reordered()) == 0 && use(c, extreme{perLane{base{c}}},
		legality.Properties{Kind: "extreme", Description: "a reduction of " + c.Name(), Restarts: true, PerCopy: true, IdleLanes: legality.BeforeStart})
}

func (r extreme) Build(it *widen.Pass, v *ir.Value) {
	if v.Op != ir.Phi {
		lanes := taken(it, r.Recurrence, v)
		it.Assign(it.Draft(r.partial(it)), lanes, it.Vector(r.Term(v), v.Block))
	}
}

// better is the lanes of y that are less than those of x, or for Max greater, and else those of x.
func better(b *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	if op == ir.Min {
		return b.Op(ir.Select, b.Op(ir.Less, y, x), y, x)
	}
	return b.Op(ir.Select, b.Op(ir.Less, x, y), y, x)
}

// Finish takes the best of the lanes. If that is a zero, and they hold
// both signs of it, only the scalar loop can tell which came first.
func (r extreme) Finish(k *widen.Skeleton, copies []*widen.Partials) {
	b, c, kind := k.B, r.Recurrence, r.Phi.Kind()
	all := b.Concat(k.CopiesOf(copies, c, "")[0]...)
	best := all
	for n := all.Type.Lanes; n > 1; n /= 2 {
		best = better(b, c.Op, b.Slice(best, 0, n/2), b.Slice(best, n/2, n))
	}
	best = b.Extract(best, 0)
	b.Set(k.State[c], best)
	b.If(b.Op(ir.Equal, best, b.Int(best.Type, 0)), func() {
		b.Block.Unlikely = true
		other := b.Splat(b.Bitcast(kind.Unsigned(), b.Op(ir.Neg, best)), all.Type.Lanes)
		b.LeaveIf(b.Op(ir.Any, b.Op(ir.Equal, b.Bitcast(kind.Unsigned(), all), other)), k.Restart)
	})
}
