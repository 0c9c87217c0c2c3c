package widen

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// This file builds the inner loops that one lane after another leaves.

// allStay builds a unanimous test. The lane that would leave first decides, unless the lanes might wrap.
func (w *widener) allStay(test *ir.Value) *ir.Value {
	b, x, y := w.B, w.Scalar(test.Args[0], test.Block), w.Scalar(test.Args[1], test.Block)
	nearest := b.OpInt(ir.Add, x, max(w.Closing(test), 0)*int64(w.Lanes-1))
	return b.Op(ir.AndNot, b.Op(test.Op, nearest, y), mayWrap(b, x, y))
}

// mayWrap is true if one of two Int64 is so great that the lanes which step from it might wrap.
func mayWrap(b *ir.Builder, x, y *ir.Value) *ir.Value {
	return b.OpInt(ir.Less, b.Op(ir.Or, b.OpInt(ir.Add, x, 1<<62), b.OpInt(ir.Add, y, 1<<62)), 0)
}

// ragged builds one thing for the turns in which every lane's index is within its span, and another for the rest.
func (it *Pass) ragged(span *legality.Span, block *ir.Block, whole func(), partial func(length *ir.Value)) {
	b := it.B
	first, last := it.ends(span.Index, block)
	length := b.Convert(ir.Uint64, it.Scalar(span.Length, block))
	either(b, []*ir.Value{b.Op(ir.Less, first, length), b.Op(ir.Less, last, length)}, whole, func() {
		it.otherwise(func() { partial(length) })
	})
}

// loadRagged builds a strided load whose idle lanes may be out of range.
func (it *Pass) loadRagged(a *legality.Access) *ir.Value {
	b, v := it.B, a.Value
	result := &ir.Var{Type: it.Wide(v.Type)}
	it.ragged(it.Skeleton.Ragged[v], v.Block, func() { b.Set(result, it.Load(a)) }, func(*ir.Value) {
		b.Set(result, it.gatherAt(it.indexFromStart(v.Args[0], v.Block), v.Type, v))
	})
	return b.Get(result)
}
