package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// stripLength is the iterations that each of the loops runs in its turn. Their data then stays in the first cache.
const stripLength = 512

// distribute splits a loop in which one store reaches another's later iterations into several loops, in
// the order of their dependences. They run the iterations that cannot panic. The loop as it was runs the rest.
func distribute(r *region.Region) change {
	r.ShapeCounters()
	r.FindShapes()
	if !isRegular(r) {
		return nil
	}
	parts := partition(r)
	if len(parts) < 2 {
		return nil
	}
	return func() []*ir.Block { return runInTurn(r, parts) }
}

// isRegular reports whether the counters of a loop decide its end, its checks and its addresses, and it carries nothing else.
func isRegular(r *region.Region) bool {
	if !isCountedOnly(r) {
		return false
	}
	for v := range r.Values {
		switch {
		case v.Op == ir.Check, v.Op == ir.Load && !v.ReadOnly, v.Op == ir.Store:
			if !isCounted(r, v.Args[0]) || v.Unbounded {
				return false
			}
		case v.Op == ir.Phi && v.Block == r.Loop.Header:
			if r.Shapes[v].Varying {
				return false
			}
		case v.Op != ir.Load && (v.MayTrap() || v.Op.Is(ir.Reads|ir.Writes) || v.Op == ir.Anchor):
			return false
		}
	}
	return true
}

// isCounted reports whether the counters alone decide a condition or an address.
func isCounted(r *region.Region, v *ir.Value) bool { return r.IsLimit(v) && r.IsArithmetic(v) }

// isCountedOnly reports whether the counters alone end a loop.
func isCountedOnly(r *region.Region) bool {
	return len(r.Loop.Exits()) == 1 && r.Counted() && isCounted(r, r.Loop.Latch().Controls[0])
}

// runInTurn puts a loop for each part in front of the region's, and returns their headers.
func runInTurn(r *region.Region, parts [][]*ir.Value) (headers []*ir.Block) {
	l, b := r.Loop, ahead(r.Loop)
	count := safeIterations(r, b)
	phis := l.Header.Phis()
	starts := terse.Map(phis, func(phi *ir.Value) *ir.Value { return phi.Args[0] })
	counterAt := func(b *ir.Builder, i int, iteration *ir.Value) *ir.Value {
		return b.Op(ir.Add, starts[i], facts.Times(b, b.Convert(phis[i].Kind(), iteration), r.Shapes[phis[i]].Step))
	}
	l.Header.Func.Seal(l.Blocks)
	rest, done := ir.At(b.NewBlock()), b.NewVar(b.Int64(0))
	b.Block.Succs, l.Header.Preds[0], rest.Block.Succs = nil, rest.Block, []*ir.Block{l.Header}
	b.LeaveIf(b.OpInt(ir.LessEqual, count, 0), rest.Block)
	b.Repeat(func() *ir.Value {
		end := b.Op(ir.Add, b.Get(done), b.OpInt(ir.Min, b.Op(ir.Sub, count, b.Get(done)), stripLength))
		for _, stores := range parts {
			iteration := b.NewVar(b.Get(done))
			headers = append(headers, b.Repeat(func() *ir.Value {
				c := l.Header.Func.CopyRegion(l.Blocks)
				for i, phi := range phis {
					c.Of(phi).Replace(counterAt(b, i, b.Get(iteration)))
				}
				for v := range l.Values {
					if v.Op == ir.Check || v.Op == ir.Set || v.Op == ir.Store && !slices.Contains(stores, v) {
						c.Of(v).Remove()
					}
				}
				runOnce(b, l, c)
				b.Set(iteration, b.OpInt(ir.Add, b.Get(iteration), 1))
				return b.Op(ir.Less, b.Get(iteration), end)
			}))
		}
		b.Set(done, end)
		return b.Op(ir.Less, end, count)
	})
	b.Jump(rest.Block)
	for i, phi := range phis {
		phi.Args[0] = counterAt(rest, i, rest.Get(done))
	}
	for _, header := range headers {
		header.Vectorize = l.Header.Vectorize
	}
	l.Header.Unlikely = true
	return headers
}

// longestRun keeps the distances that a loop's streams cover from wrapping.
const longestRun = 1 << 40

// An extent is the addresses that some accesses reach.
type extent struct {
	facts.Access
	stores bool
	lo, hi *ir.Value
}

// safeIterations builds the number of iterations in which no check fails, and no two streams meet that only
// run time can tell apart. It leaves out the last iteration, as the loop tests at its end.
// The extents stand for any accesses that the region has dropped.
func safeIterations(r *region.Region, b *ir.Builder, extents ...*extent) *ir.Value {
	t := r.TallyAhead(b)
	trips, _ := t.Trips()
	for v := range r.Values {
		if v.Op == ir.Check {
			t.Add(region.Limit{Value: v.Args[0], Truth: true, Before: v})
		}
	}
	count := b.Convert(ir.Int64, b.OpInt(ir.Min, b.Op(ir.Min, t.Least(), b.OpInt(ir.Sub, trips, 1)), longestRun))

	given := len(extents)
	for _, v := range accesses(r.Values) {
		at, travel := facts.AccessOf(v), facts.Times(b, b.OpInt(ir.Sub, count, 1), r.Shapes[v.Args[0]].Step)
		first := b.Op(ir.Address, t.At(v.Args[0]))
		last := b.Op(ir.Add, first, travel)
		lo, hi := b.Op(ir.Min, first, last), b.OpInt(ir.Add, b.Op(ir.Max, first, last), at.Size)
		if i := slices.IndexFunc(extents[given:], func(e *extent) bool { return e.Parallel(at.Form) }); i >= 0 {
			e := extents[given+i]
			e.stores, e.lo, e.hi = e.stores || v.Op == ir.Store, b.Op(ir.Min, e.lo, lo), b.Op(ir.Max, e.hi, hi)
		} else {
			extents = append(extents, &extent{at, v.Op == ir.Store, lo, hi})
		}
	}
	for i, x := range extents {
		for _, y := range extents[:i] {
			if (x.stores || y.stores) && (x.Root == y.Root || !facts.DistinctRoots(x.Root, y.Root)) {
				t.Require(b.Op(ir.Or, b.Op(ir.LessEqual, x.hi, y.lo), b.Op(ir.LessEqual, y.hi, x.lo)))
			}
		}
	}
	return b.Op(ir.Select, t.Valid, count, b.Int64(0))
}
