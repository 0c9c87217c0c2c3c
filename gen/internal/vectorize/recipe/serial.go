package recipe

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A serial recurrence follows only from itself, others like it and the counters, as a phase
// or a random state does. Scalar code works out each of its lanes, and the rest of the loop is vector code.
type serial struct{ base }

func matchSerial(a *legality.Analysis, c *legality.Recurrence) bool {
	if !isSerial(a, c.Next(), map[*ir.Value]bool{}) {
		return false
	}
	c.Members = map[*ir.Value]bool{c.Phi: true}
	return use(c, serial{base{c}}, legality.Properties{Kind: "serial", Description: "scalar code for " + c.Name(), KnownAhead: true, LaneByLane: true})
}

// isSerial reports whether v is plain arithmetic on counters, invariants, and tangled recurrences that are so too.
func isSerial(p *legality.Analysis, v *ir.Value, seen map[*ir.Value]bool) bool {
	if !p.Holds(v.Block) || seen[v] {
		return true
	}
	seen[v] = true
	switch {
	case v.Type.IsVector() || v.Kind() == ir.Ptr:
		return false
	case v.Op == ir.Phi && v.Block == p.Loop.Header:
		isCandidate := slices.ContainsFunc(p.Recurrences, func(c *legality.Recurrence) bool { return c.Phi == v && c.Tangled })
		return !p.Shapes[v].Varying || isCandidate && isSerial(p, v.Args[1], seen)
	case !v.Op.Is(ir.LaneWise) && v.Op != ir.Bitcast && v.Op != ir.Const || v.MayTrap() || v.IsDerived():
		return false
	}
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !isSerial(p, arg, seen) })
}

// Begin works out one lane after another. The first serial recurrence does that for all, as they may read each other.
func (r serial) Begin(it *widen.Pass) {
	b, now := it.B, map[*ir.Value]*ir.Value{}
	serials := slices.DeleteFunc(slices.Clone(it.Skeleton.Recurrences), func(c *legality.Recurrence) bool { return !c.LaneByLane })
	if serials[0] != r.Recurrence {
		return
	}
	if r.leaps(it.Skeleton.Analysis) {
		r.leap(it)
		return
	}
	for _, c := range serials {
		now[c.Phi] = b.Get(it.Skeleton.State[c])
		it.Vectors[c.Phi] = b.Splat(now[c.Phi], it.Lanes)
	}
	for lane := range it.Lanes {
		e, built := it.Skeleton.EvaluatorAt(b.OpInt(ir.Add, it.First, int64(lane))), maps.Clone(now)
		for _, c := range serials {
			if lane > 0 {
				it.Vectors[c.Phi] = b.Insert(it.Vectors[c.Phi], lane, built[c.Phi])
			}
			now[c.Phi] = e.Branching(c.Next(), built)
		}
	}
	for _, c := range serials {
		b.Set(it.Draft(it.Skeleton.State[c]), now[c.Phi])
	}
}

// leaps reports whether all lanes can be worked out at once: it is the only
// serial recurrence, and each iteration multiplies it by a constant and adds another.
func (r serial) leaps(a *legality.Analysis) bool {
	next := r.Next()
	if next.Op != ir.Add || next.Args[1].Op != ir.Const || !a.All(func(c *legality.Recurrence) bool { return c == r.Recurrence || !c.LaneByLane }) {
		return false
	}
	_, scales := facts.Factor(next.Args[0])
	return scales && next.Args[0].Args[0] == r.Phi && next.Args[0].Type == r.Phi.Type
}

func (r serial) Latency(p *plan.Plan) float64 {
	if r.leaps(p.Analysis) {
		return 0
	}
	return plan.ChainLatency(p.Values, r.Phi, r.Next())
}

func (r serial) leap(it *widen.Pass) {
	b, c, next := it.B, r.Recurrence, r.Next()
	factor, _ := facts.Factor(next.Args[0])
	factors, terms := []uint64{1}, []uint64{0}
	for lane := range it.Lanes {
		factors, terms = append(factors, factors[lane]*uint64(factor)), append(terms, terms[lane]*uint64(factor)+next.Args[1].Bits[0])
	}
	after := func(x *ir.Value, from int) *ir.Value {
		lanes := func(of []uint64) *ir.Value { return b.Const(x.Type, of[from:from+x.Type.Len()]...) }
		return b.Op(ir.Add, b.Op(ir.Mul, x, lanes(factors)), lanes(terms))
	}
	state := b.Get(it.Skeleton.State[c])
	it.Vectors[c.Phi] = after(b.Splat(state, it.Lanes), 0)
	b.Set(it.Draft(it.Skeleton.State[c]), after(state, it.Lanes))
}
