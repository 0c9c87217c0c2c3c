package recipe

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A rollingHash is an integer that every iteration multiplies by one factor and adds terms to, and that the loop
// reads too, as in "h = h*m + x[i] - p*x[i-w]; if h == wanted". It is a scan in which earlier terms weigh more.
type rollingHash struct{ shifted }

func matchRollingHash(a *legality.Analysis, c *legality.Recurrence) bool {
	if !c.Linear || !c.Phi.Kind().IsInteger() || c.Phi.Type.IsVector() || len(c.Members) != len(c.Updates)+1 {
		return false
	}
	r, scalings := rollingHash{shifted{base{c}}}, 0
	for _, v := range c.Updates {
		switch {
		case !a.Unconditional(v.Block):
			return false
		case scalesEvenly(a, c, v):
			scalings++
		case v.Op != ir.Add && (v.Op != ir.Sub || !c.Members[v.Args[0]]):
			return false
		}
	}
	isLate := func(v *ir.Value) bool {
		return !scalesEvenly(a, c, v) && !isKnownInTime(a, c, c.Term(v), map[*ir.Value]bool{c.Phi: true})
	}
	return scalings == 1 && len(c.Updates) > 1 && (!r.isReadEarly(a) || !slices.ContainsFunc(c.Updates, isLate)) &&
		use(c, r, legality.Properties{Kind: "rolling hash", Description: describeRunning(c), OutOfTurn: true})
}

// isReadEarly reports whether the loop reads the variable before its last update.
func (r rollingHash) isReadEarly(a *legality.Analysis) bool {
	for v := range r.Members {
		if v != r.Next() && slices.ContainsFunc(a.Uses.Users[v], func(user *ir.Value) bool { return !r.Members[user] }) {
			return true
		}
	}
	return false
}

func (r rollingHash) scaling() *ir.Value {
	return r.Updates[slices.IndexFunc(r.Updates, func(v *ir.Value) bool { return v.Op != ir.Add && v.Op != ir.Sub })]
}

func (r rollingHash) Instructions(p *plan.Plan, v *ir.Value) int {
	if v != r.scaling() {
		return facts.Cost(v)
	}
	// Each step has a shuffle, a product and a sum.
	return (2 + p.StepCost(ir.Mul, v.Kind())) * (1 + bits.Len(uint(p.Traits.VectorBytes/v.Kind().Size())))
}

// WantsOneRegister holds of its own lanes, as each doubling of those is another step for every register.
func (r rollingHash) WantsOneRegister(_ *plan.Plan, size int) bool {
	return size == r.Phi.Kind().Size()
}

func (r rollingHash) Recall(it *widen.Pass) *ir.Value {
	return r.shift(it, it.B.Get(r.partial(it)), r.extend(it, r.running(it), itsOwn))
}

func (r rollingHash) Build(it *widen.Pass, v *ir.Value) {
	switch b := it.B; {
	case v == r.Next():
		sums, last := r.running(it), func(int) int { return it.Lanes - 1 }
		// The next pass waits only for one product and one sum, as the last lane is spread before them.
		b.Set(it.Draft(r.partial(it)), r.extend(it, b.Shuffle(it.Lanes, last, sums), last))
		it.Vectors[v] = r.extend(it, sums, itsOwn)
	case r.isReadEarly(it.Skeleton.Analysis):
		args := terse.Map(v.Args, func(arg *ir.Value) *ir.Value { return it.Vector(arg, v.Block) })
		it.Vectors[v] = b.Emit(v.Op, it.Wide(v.Type), v.Aux, args...)
	}
}

func itsOwn(lane int) int { return lane }

// scale multiplies each lane by a power of the factor.
func (r rollingHash) scale(it *widen.Pass, x *ir.Value, exponent func(lane int) int) *ir.Value {
	return it.B.Op(ir.Mul, x, powersOf(it.B, r.Recurrence, r.scaling(), x.Type, exponent))
}

// running is the variable after each iteration of a pass, had it been 0 before the first.
func (r rollingHash) running(it *widen.Pass) *ir.Value {
	b, zero := it.B, it.B.Const(it.Wide(r.Phi.Type), 0)
	x := zero
	for _, v := range r.Updates {
		if v == r.scaling() {
			x = r.scale(it, x, func(int) int { return 1 })
		} else {
			x = b.Op(v.Op, x, ahead(it, r.Term(v)))
		}
	}
	for span := 1; span < it.Lanes; span *= 2 {
		x = b.Op(ir.Add, x, r.scale(it, lowerHalves(b, x, zero, span), func(lane int) int { return lane%span + 1 }))
	}
	return x
}

// extend adds what the passes before have left to sums, whose lanes stand for the given iterations.
func (r rollingHash) extend(it *widen.Pass, sums *ir.Value, iteration func(lane int) int) *ir.Value {
	return it.B.Op(ir.Add, sums, r.scale(it, it.B.Get(r.partial(it)), func(lane int) int { return iteration(lane) + 1 }))
}
