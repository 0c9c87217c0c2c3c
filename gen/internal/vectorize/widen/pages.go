package widen

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A masked access takes some 150 ns if its idle lanes reach into a page that has never been
// written. So the last pass of a loop asks whether it is near the end of a page. If so, a simple
// loop moves that pass back, so that its idle lanes come first. Any other leaves it to scalar code.

// tailPass runs the next iterations, which may be fewer than the lanes.
func (k *Skeleton) tailPass(lanes int, own *Partials, giveUp *ir.Block) {
	b, start := k.B, k.B.Get(k.done)
	count, now := b.OpInt(ir.Min, k.remaining(), int64(lanes)), k.EvaluatorAt(start)
	address := func(w *legality.Window, offset int64) *ir.Value {
		a := w.Stream.First()
		return b.Op(ir.Address, b.OpInt(ir.AddPtr, now.At(a.Value.Args[0]), w.Lo-a.Const+offset))
	}
	ifNearPageEnd := func(body func()) {
		near, join := b.NewBlock(), b.NewBlock()
		for _, w := range k.PagedWindows() {
			span := min(int64(1)<<bits.Len64(uint64(int64(lanes)*w.Stream.Step-1)), leastPage)
			b.LeaveIf(b.OpInt(ir.Equal, b.OpInt(ir.And, b.Convert(ir.Uint32, address(w, span)), leastPage-span), 0), near)
		}
		b.Jump(join)
		b.Block, near.Unlikely = near, true
		body()
		b.Enter(join)
	}
	if k.Tail != plan.ShiftedTail {
		ifNearPageEnd(func() {
			for _, w := range k.PagedWindows() {
				lastLive := b.Op(ir.Add, address(w, -1), facts.Times(b, b.Convert(ir.Int64, count), w.Stream.Step))
				lastIdle := address(w, int64(lanes)*w.Stream.Step-1)
				b.LeaveIf(b.OpInt(ir.NotEqual, b.OpInt(ir.And, b.Op(ir.Xor, lastLive, lastIdle), -leastPage), 0), giveUp)
			}
		})
		k.partialPass(lanes, count, own, giveUp)
		return
	}
	idle := b.Op(ir.Sub, b.Int(count.Type, int64(lanes)), count)
	all := b.Const(count.Type, math.MaxUint64>>(64-lanes))
	first, live := b.NewVar(start), b.NewVar(b.Emit(ir.ShiftRight, count.Type, ir.Aux{InRange: true}, all, idle))
	ifNearPageEnd(func() {
		// In a short run, moving back may take another slice into the page before its own.
		if !k.runsAll() {
			b.LeaveIf(b.Op(ir.Less, start, idle), giveUp)
		}
		b.Set(first, b.Op(ir.Sub, start, idle))
		b.Set(live, b.Emit(ir.ShiftLeft, count.Type, ir.Aux{InRange: true}, b.Get(live), idle))
	})
	k.startPass(lanes, span{First: b.Get(first), bits: b.Get(live)}, own, giveUp).commit()
	b.Pos = k.Loop.Header.Pos
	b.Set(k.done, b.Op(ir.Add, start, count))
}

// unlessIdlePage builds the masked store of a window, and skips it if no lane is set and its page may
// never have been written. An empty store would leave the page so, and be slow in every pass. Asking
// only whether a lane is set would be mispredicted often on sparse data, and this only at the start of a page.
func (it *Pass) unlessIdlePage(w *legality.Window, address *ir.Value, masks []*ir.Value, store func()) {
	if !it.Skeleton.MayStoreNothing(w) {
		store()
		return
	}
	b, written := it.B, it.Skeleton.written[w]
	size := terse.If(w.Stream.Packed, int64(it.Skeleton.Traits.VectorBytes), int64(it.Lanes)*region.Abs(w.Stream.Step))
	behind, ahead := int64(0), size-1
	if w.Stream.Step < 0 {
		behind, ahead = ahead, behind
	}
	at := func(offset int64) *ir.Value { return b.Op(ir.Address, b.OpInt(ir.AddPtr, address, offset)) }
	skip := b.NewBlock()
	b.If(it.Skeleton.atLeast(b.Convert(ir.Uint64, b.Op(ir.Xor, at(ahead), b.Get(written))), leastPage), func() {
		b.Block.Unlikely = true
		b.LeaveIf(b.Op(ir.Not, b.Op(ir.Any, Fold(b, ir.Or, masks, it.Lanes))), skip)
		b.Set(written, at(behind))
	})
	store()
	b.Enter(skip)
}

// guardLoad gives up unless a speculative load is safe.
func (it *Pass) guardLoad(a *legality.Access) {
	b, w := it.B, a.Window
	it.testEvents(false)
	if w == nil {
		return
	}
	size := int64(it.Lanes-1)*region.Abs(a.Stream.Step) + w.Hi - w.Lo
	offset := b.OpInt(ir.And, b.Op(ir.Address, it.windowAddress(a, w)), leastPage-1)
	b.LeaveIf(b.Op(ir.Less, b.Int64(leastPage-size), offset), it.giveUp)
}

// idleIndices is what the lanes that are switched off gather from. The start of a slice
// is valid if any element is, but an unsafe pointer only where a live lane reads.
func (w *widener) idleIndices(load, indices *ir.Value) *ir.Value {
	b, mask := w.B, w.Masks[load.Block]
	if !load.Unbounded || mask == nil {
		return b.Const(indices.Type, 0)
	}
	first := b.Op(ir.First, w.Spread(mask, indices.Type))
	return b.Op(ir.Permute, indices, b.Splat(b.Convert(indices.Kind().Unsigned(), first), w.Lanes))
}

// leastPage divides the size of any page of memory.
const leastPage = 4096
