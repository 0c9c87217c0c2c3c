package recipe

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// An induction grows by an amount that the loop does not change, but that is no constant.
type induction struct{ base }

func matchInduction(a *legality.Analysis, c *legality.Recurrence) bool {
	if !c.Linear || len(c.Updates) > 1 || c.Update() != c.Next() || c.Next().Op != ir.Add {
		return false
	}
	isCounter := c.Phi.Kind().IsInteger() && !c.Phi.Type.IsVector() && a.Nest.Of(c.Next().Block) == a.Loop
	return isCounter && !a.Holds(c.Term(c.Next()).Block) &&
		use(c, induction{base{c}}, legality.Properties{Kind: "induction", ClosedForm: true, KnownAhead: true, AnyWidth: true, IdleLanes: legality.BeforeStart})
}

func (r induction) At(k *widen.Skeleton, t *ir.Value) *ir.Value {
	b := k.B
	return b.Op(ir.Add, k.Starts[r.Phi], b.Op(ir.Mul, b.Convert(r.Phi.Kind(), t), r.Term(r.Next())))
}

func (r induction) Recall(it *widen.Pass) *ir.Value {
	b := it.B
	steps := b.Op(ir.Mul, b.Splat(r.Term(r.Next()), it.Lanes), b.Iota(it.Wide(r.Phi.Type)))
	return b.Op(ir.Add, b.Splat(r.At(it.Skeleton, it.First), it.Lanes), steps)
}
