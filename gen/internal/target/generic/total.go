package generic

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A total is a reordered sum or product, which a support.Total takes. That is a
// Local whose Symbol has the Go type of a term and the Size [totalSize]. A Load
// on it calls End, and a Store calls the method in its Name.
type total struct {
	phi   *ir.Value
	chain map[*ir.Value]bool // the values in the loop that hold the running total
	op    ir.Op
	block int
	local *ir.Value
	count *ir.Var // of the terms in the current block
}

const totalSize = -1

func isTotal(v *ir.Value) bool { return v.Op == ir.Local && v.Symbol.Size == totalSize }

// fixOrder makes each reordered sum take its terms in the fixed order. The term
// of an iteration is what it leaves in a sum that starts from the identity.
func fixOrder(f *ir.Func) {
	for {
		loops := f.SimplifyLoops().All
		i := slices.IndexFunc(loops, func(l *ir.Loop) bool { return len(reordered(l)) > 0 })
		if i < 0 {
			f.Clean()
			return
		}
		takeTotals(loops[i])
	}
}

func reordered(l *ir.Loop) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(l.Header.Phis()), func(phi *ir.Value) bool { return !phi.Reordered })
}

func takeTotals(l *ir.Loop) {
	phis := reordered(l)
	l.Seal()
	totals := each(phis, func(phi *ir.Value) *total { return startTotal(l, phi, len(phis)) })
	for _, exit := range l.Exits() {
		onEdge(exit, func(b *ir.Builder, incoming int) {
			for _, t := range totals {
				t.leave(b, l, exit.To, incoming)
			}
		})
	}
	onEdge(ir.Edge{From: l.Latch(), To: l.Header}, func(b *ir.Builder, incoming int) {
		for _, t := range totals {
			t.put(b, t.phi.Args[incoming])
		}
	})
	identities := map[*ir.Value]ir.Op{}
	for _, t := range totals {
		identity := ir.At(l.Preheader()).Identity(t.op, t.phi.Type)
		identities[identity] = t.op
		t.phi.Replace(identity)
	}
	l.Header.Func.Rewrite(func(_ *ir.Builder, v *ir.Value) *ir.Value {
		for i, arg := range v.Args {
			if identities[arg] == v.Op {
				return v.Args[1-i]
			}
		}
		return nil
	})
}

// onEdge runs what build makes on an edge, which is Pred number incoming of its end.
func onEdge(e ir.Edge, build func(b *ir.Builder, incoming int)) {
	b := ir.At(e.From.SplitEdge(e.To))
	last := detachBody(b.Block)
	build(b, slices.Index(e.To.Preds, last))
	b.Jump(last)
}

func startTotal(l *ir.Loop, phi *ir.Value, totals int) *total {
	t := &total{phi: phi, chain: map[*ir.Value]bool{phi: true}, op: ir.Add, block: ir.LongBlock(phi.Kind(), totals)}
	for v := range l.Values {
		if v.Type == phi.Type && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return t.chain[a] }) {
			t.chain[v] = true
			if v.Op == ir.Mul {
				t.op = ir.Mul
			}
		}
	}
	b := ir.At(l.Preheader())
	t.local = address(b, ir.Local, &ir.Symbol{Name: "total", Size: totalSize, Go: basic(phi.Kind())})
	t.count = b.NewVar(b.Int(intType, 0))
	t.count.Name = "terms"
	t.call(b, "Start", b.Int(intType, int64(t.block)), b.Bool(t.op == ir.Mul))
	return t
}

func (t *total) call(b *ir.Builder, method string, args ...*ir.Value) {
	b.Emit(ir.Store, ir.Type{}, ir.Aux{Name: method}, append([]*ir.Value{t.local}, args...)...)
}

func (t *total) put(b *ir.Builder, term *ir.Value) {
	t.call(b, "Put", b.Get(t.count), term)
	b.Set(t.count, b.OpInt(ir.Add, b.Get(t.count), 1))
	b.If(b.OpInt(ir.Equal, b.Get(t.count), int64(t.block)), func() {
		t.call(b, "Flush")
		b.Set(t.count, b.Int(intType, 0))
	})
}

// leave ends the total wherever it passes out of the sealed loop: in a
// variable, or in a Phi of the next block.
func (t *total) leave(b *ir.Builder, l *ir.Loop, next *ir.Block, incoming int) {
	for v := range l.Values {
		if v.Op == ir.Set && t.chain[v.Args[0]] {
			b.Set(v.Var, t.end(b, b.Get(v.Var), v.Args[0] != t.phi))
		}
	}
	for _, phi := range next.Phis() {
		if v := phi.Args[incoming]; t.chain[v] {
			phi.Args[incoming] = t.end(b, v, v != t.phi)
		}
	}
}

// end is the whole total. If the last iteration has added to it, that is one more term.
func (t *total) end(b *ir.Builder, term *ir.Value, added bool) *ir.Value {
	n := b.Get(t.count)
	if added {
		t.call(b, "Put", n, term)
		n = b.OpInt(ir.Add, n, 1)
	}
	return b.Emit(ir.Load, t.phi.Type, ir.Aux{}, t.local, t.phi.Args[0], n)
}
