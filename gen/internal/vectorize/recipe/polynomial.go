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
	return scalesEvenly(a, c, c.Updates[0]) && c.Next().Op == ir.Add && a.Unconditional(c.Next().Block) &&
		use(c, polynomial{perLane{base{c}}}, legality.Properties{Kind: "polynomial", Description: "a reduction of " + c.Name()})
}

// scalesEvenly reports whether an update multiplies an integer by the same factor in every iteration.
func scalesEvenly(a *legality.Analysis, c *legality.Recurrence, update *ir.Value) bool {
	_, isConst := facts.Factor(update)
	return isConst && update.Op != ir.Bitcast || update.Op == ir.Mul && c.Phi.Kind().IsInteger() && !a.Holds(c.Term(update).Block)
}

func (polynomial) Chains(*plan.Plan) int { return 1 }

func (r polynomial) Initial(k *widen.Skeleton, b *ir.Builder, t ir.Type) *ir.Value {
	return b.Insert(b.Const(t, 0), t.Lanes-1, b.Get(k.State[r.Recurrence]))
}

func (r polynomial) Build(it *widen.Pass, v *ir.Value) {
	if b := it.B; v == r.Next() {
		total := it.Draft(r.partial(it))
		factor := powersOf(b, r.Recurrence, r.Updates[0], total.Type, func(int) int { return it.Lanes })
		b.Set(total, b.Op(ir.Add, b.Op(ir.Mul, b.Get(total), factor), it.Vector(r.Term(v), v.Block)))
	}
}

// Finish multiplies each lane by the factor, once for each lane that follows.
func (r polynomial) Finish(k *widen.Skeleton, copies []*widen.Partials) {
	b := k.B
	for _, group := range k.CopiesOf(copies, r.Recurrence, "") {
		x := group[0]
		weights := powersOf(b, r.Recurrence, r.Updates[0], x.Type, func(lane int) int { return x.Type.Lanes - 1 - lane })
		b.Set(k.State[r.Recurrence], b.Reduce(ir.Add, b.Op(ir.Mul, x, weights)))
	}
}

// powersOf builds lanes of type t, each of which is the factor of a scaling update to its own exponent.
func powersOf(b *ir.Builder, c *legality.Recurrence, scaling *ir.Value, t ir.Type, exponent func(lane int) int) *ir.Value {
	factor, isConst := facts.Factor(scaling)
	square := b.Int(c.Phi.Type, factor)
	if !isConst {
		square = c.Term(scaling)
	}
	powers := b.Int(t, 1)
	for n := 1; n <= t.Lanes; n, square = 2*n, b.Op(ir.Mul, square, square) {
		takes := b.ConstOf(t.With(ir.Bool), func(lane int) uint64 { return uint64(exponent(lane) / n % 2) })
		powers = b.Op(ir.Mul, powers, b.Op(ir.Select, takes, b.Splat(square, t.Lanes), b.Int(t, 1)))
	}
	return powers
}
