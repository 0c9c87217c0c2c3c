package recipe

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A polynomial is an integer that every iteration multiplies by one factor before it adds
// a term, as in "h = h*31 + x", and that nothing else reads. Each lane takes every n-th term.
type polynomial struct{ perLane }

func matchPolynomial(a *legality.Analysis, c *legality.Recurrence) bool {
	if !c.Linear || !c.Private || len(c.Members) != 3 || len(c.Updates) != 2 || c.Phi.Type.IsVector() {
		return false
	}
	_, scales := facts.Factor(c.Updates[0])
	scales = scales || c.Updates[0].Op == ir.Mul && c.Phi.Kind().IsInteger() && !a.Holds(c.Term(c.Updates[0]).Block)
	return scales && c.Updates[0].Op != ir.Bitcast && c.Next().Op == ir.Add && a.Unconditional(c.Next().Block) &&
		use(c, polynomial{perLane{base{c}}}, legality.Properties{Kind: "polynomial", Description: "a reduction of " + c.Name()})
}

func (polynomial) Chains(*plan.Plan) int { return 1 }

func (r polynomial) Initial(k *widen.Skeleton, b *ir.Builder, t ir.Type) *ir.Value {
	return b.Insert(b.Const(t, 0), t.Lanes-1, b.Get(k.State[r.Recurrence]))
}

func (r polynomial) Build(it *widen.Pass, v *ir.Value) {
	if b := it.B; v == r.Next() {
		total := it.Draft(r.partial(it))
		b.Set(total, b.Op(ir.Add, b.Op(ir.Mul, b.Get(total), b.Splat(r.power(b, it.Lanes), it.Lanes)), it.Vector(r.Term(v), v.Block)))
	}
}

// Finish multiplies each lane by the factor, once for each lane that follows.
func (r polynomial) Finish(k *widen.Skeleton, copies []*widen.Partials) {
	b := k.B
	for _, group := range k.CopiesOf(copies, r.Recurrence, "") {
		x := group[0]
		weights := b.Int(x.Type, 1)
		for n := 1; n < x.Type.Lanes; n *= 2 {
			takes := b.ConstOf(x.Type.With(ir.Bool), func(i int) uint64 { return uint64((x.Type.Lanes - 1 - i) / n) })
			weights = b.Op(ir.Mul, weights, b.Op(ir.Select, takes, b.Splat(r.power(b, n), x.Type.Lanes), b.Int(x.Type, 1)))
		}
		b.Set(k.State[r.Recurrence], b.Reduce(ir.Add, b.Op(ir.Mul, x, weights)))
	}
}

// power is the factor taken n times, where n is a power of two.
func (r polynomial) power(b *ir.Builder, n int) *ir.Value {
	factor, isConst := facts.Factor(r.Updates[0])
	x := b.Int(r.Phi.Type, factor)
	if !isConst {
		x = r.Term(r.Updates[0])
	}
	for ; n > 1; n /= 2 {
		x = b.Op(ir.Mul, x, x)
	}
	return x
}
