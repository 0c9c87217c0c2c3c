package generic

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A total is a reordered sum or product, which a support.Total takes. That is a
// Local whose Symbol has the Go type of a term and the Size [totalSize]. A Store
// on it calls Start, the Load of a Ref calls At, and that of a float calls End.
type total struct {
	phi, local *ir.Value
	count      *ir.Value          // of the iterations so far
	chain      map[*ir.Value]bool // the values in the loop that hold a partial result
}

const totalSize = -1

func isTotal(v *ir.Value) bool { return v.Op == ir.Local && v.Symbol.Size == totalSize }

// fixOrder makes each iteration of a reordered sum work on the partial result
// that the fixed order gives it.
func fixOrder(f *ir.Func) {
	for {
		loops := f.SimplifyLoops().All
		i := slices.IndexFunc(loops, func(l *ir.Loop) bool { return len(reordered(l)) > 0 })
		if i < 0 {
			break
		}
		takeTotals(loops[i])
		f.Clean()
	}
	// What is left marks sums that nothing uses.
	f.Rewrite(func(_ *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op == ir.Reorder {
			return v.Args[0]
		}
		return nil
	})
}

func reordered(l *ir.Loop) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(l.Header.Phis()), func(phi *ir.Value) bool { return phi.Args[0].Op != ir.Reorder })
}

func takeTotals(l *ir.Loop) {
	sealed := l.Header.Func.Seal(l.Blocks)
	count := l.Header.NewPhi(intType, ir.At(l.Preheader()).Int(intType, 0))
	count.Name = "term"
	totals := each(reordered(l), func(phi *ir.Value) *total { return startTotal(l, phi, count) })
	for _, exit := range l.Exits() {
		b := ir.At(exit.From.SplitEdge(exit.To))
		for _, t := range totals {
			t.leave(b, l, sealed)
		}
	}
	b := ir.At(l.Latch().SplitEdge(l.Header))
	next := b.OpInt(ir.Add, count, 1)
	count.Args = append(count.Args, next)
	for _, t := range totals {
		b.Op(ir.Store, t.at(b, count), t.phi.Args[1])
		t.phi.Args[1] = b.Typed(ir.Load, t.phi.Type, t.at(b, next))
	}
}

func startTotal(l *ir.Loop, phi, count *ir.Value) *total {
	t := &total{phi: phi, count: count, chain: map[*ir.Value]bool{phi: true}}
	product := false
	for v := range l.Values {
		if v.Type == phi.Type && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return t.chain[a] }) {
			t.chain[v], product = true, product || v.Op == ir.Mul
		}
	}
	b, mark := ir.At(l.Preheader()), phi.Args[0]
	t.local = address(b, ir.Local, &ir.Symbol{Name: "total", Size: totalSize, Go: basic(phi.Kind())})
	b.Op(ir.Store, t.local, mark.Args[0], b.Convert(ir.Int, mark.Args[1]), b.Int(intType, int64(mark.Int)), b.Bool(product))
	phi.Args[0] = b.Typed(ir.Load, phi.Type, t.at(b, count.Args[0]))
	return t
}

// at is the address of the partial result of iteration i.
func (t *total) at(b *ir.Builder, i *ir.Value) *ir.Value {
	return b.Emit(ir.Load, t.local.Type, ir.Aux{Go: types.NewPointer(t.local.Symbol.Go)}, t.local, i)
}

// leave puts the whole total, on an exit of the sealed loop, wherever a partial
// result would pass out: in a variable, or in a Phi of the next block.
func (t *total) leave(b *ir.Builder, l *ir.Loop, sealed map[*ir.Value]*ir.Var) {
	end := func(partial *ir.Value) *ir.Value { return b.Typed(ir.Load, t.phi.Type, t.local, t.count, partial) }
	for v := range l.Values {
		if t.chain[v] && sealed[v] != nil {
			b.Set(sealed[v], end(b.Get(sealed[v])))
		}
	}
	next := b.Block.Succs[0]
	for _, phi := range next.Phis() {
		if i := slices.Index(next.Preds, b.Block); t.chain[phi.Args[i]] {
			phi.Args[i] = end(phi.Args[i])
		}
	}
}
