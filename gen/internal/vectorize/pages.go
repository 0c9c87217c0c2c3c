package vectorize

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A masked access takes some 150 ns if its idle lanes reach into a page that has never been
// written. So the last pass of a loop asks whether it is near the end of a page. If so, a simple
// loop moves that pass back, so that its idle lanes come first. Any other leaves it to scalar code.

// pagedWindows is a window for each place in the caller's memory that a masked pass reaches.
func (p *plan) pagedWindows() (windows []*window) {
	for _, w := range p.windows {
		a := w.stream.first()
		repeats := slices.ContainsFunc(windows, func(other *window) bool { return other.lo == w.lo && a.Parallel(other.stream.first().Form) })
		if !w.stream.dynamic && a.Root.Op != ir.Local && a.Root.Op != ir.Table && !repeats {
			windows = append(windows, w)
		}
	}
	return windows
}

// shiftsTail reports whether the first lanes of a pass may stand for no iteration.
func (p *plan) shiftsTail() bool {
	needsFirstLane := func(c *carried) bool {
		return c.role != stepping && c.role != reduction && c.role != extreme || c.op == ir.Or && c.phi.Kind() != ir.Bool
	}
	isDense := func(s *stream) bool {
		return s.uniform() || s.varying || s.static() && !slices.ContainsFunc(s.members, func(a *access) bool {
			return a.window == nil || a.Size != s.step || a.lane().IsVector()
		})
	}
	for v := range p.values {
		// These step evenly only in the iterations that a limit vouches for.
		if extends := v.Op == ir.Convert && v.Kind().Size() > v.Args[0].Kind().Size(); p.shapes[v].step != 0 && (extends || p.clamps[v]) {
			return false
		}
	}
	return !p.eventful && len(p.loop.Children) == 0 && !slices.ContainsFunc(p.carried, needsFirstLane) &&
		!slices.ContainsFunc(p.streams, func(s *stream) bool { return !isDense(s) })
}

// lane is the type that an access moves for one iteration.
func (a *access) lane() ir.Type {
	if a.stream.stores {
		return a.v.Args[1].Type
	}
	return a.v.Type
}

// maskedTail runs the next iterations, which may be fewer than the lanes.
func (k *skeleton) maskedTail(lanes int, own *partials, giveUp *ir.Block) {
	b, start := k.b, k.b.Get(k.done)
	count, now := b.OpInt(ir.Min, k.remaining(), int64(lanes)), k.evaluatorAt(start)
	address := func(w *window, offset int64) *ir.Value {
		a := w.stream.first()
		return b.Op(ir.Address, b.OpInt(ir.AddPtr, now.at(a.v.Args[0]), w.lo-a.Const+offset))
	}
	ifNearPageEnd := func(body func()) {
		near, join := b.NewBlock(), b.NewBlock()
		for _, w := range k.pagedWindows() {
			span := min(int64(1)<<bits.Len64(uint64(int64(lanes)*w.stream.step-1)), leastPage)
			b.LeaveIf(b.OpInt(ir.Equal, b.OpInt(ir.And, b.Convert(ir.Uint32, address(w, span)), leastPage-span), 0), near)
		}
		b.Jump(join)
		b.Block, near.Unlikely = near, true
		body()
		b.Enter(join)
	}
	if !k.shiftsTail() {
		ifNearPageEnd(func() {
			for _, w := range k.pagedWindows() {
				lastLive := b.Op(ir.Add, address(w, -1), facts.Times(b, b.Convert(ir.Int64, count), w.stream.step))
				lastIdle := address(w, int64(lanes)*w.stream.step-1)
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
		b.Set(first, b.Op(ir.Sub, start, idle))
		b.Set(live, b.Emit(ir.ShiftLeft, count.Type, ir.Aux{InRange: true}, b.Get(live), idle))
	})
	k.pass(lanes, span{t: b.Get(first), bits: b.Get(live)}, own, giveUp).commit()
	b.Pos = k.loop.Header.Pos
	b.Set(k.done, b.Op(ir.Add, start, count))
}

// mayStoreNothing reports whether a window is written by masked instructions that may have no lane set.
func (p *plan) mayStoreNothing(w *window) bool {
	isAlways := func(c *cell) bool { return c.always }
	isNarrow := func(c *cell) bool { return c.t.Kind.Size() < p.traits.MaskedStoreLane }
	return w.stream.stores && p.traits.MaskedStoreLane > 0 && !slices.ContainsFunc(w.cells, isAlways) && !slices.ContainsFunc(w.cells, isNarrow) &&
		(p.traits.MaskRegisters || !w.stream.packed && !p.blends(w) && !p.storesInTurn(w))
}

// unlessIdlePage builds the masked store of a window, and skips it if no lane is set and its page may
// never have been written. An empty store would leave the page so, and be slow in every pass. Asking
// only whether a lane is set would be mispredicted often on sparse data, and this only at the start of a page.
func (it *iteration) unlessIdlePage(w *window, address *ir.Value, masks []*ir.Value, store func()) {
	if !it.k.mayStoreNothing(w) {
		store()
		return
	}
	b, written := it.b, it.k.written[w]
	size := terse.If(w.stream.packed, int64(it.k.traits.VectorBytes), int64(it.lanes)*abs(w.stream.step))
	behind, ahead := int64(0), size-1
	if w.stream.step < 0 {
		behind, ahead = ahead, behind
	}
	at := func(offset int64) *ir.Value { return b.Op(ir.Address, b.OpInt(ir.AddPtr, address, offset)) }
	skip := b.NewBlock()
	b.If(it.k.atLeast(b.Convert(ir.Uint64, b.Op(ir.Xor, at(ahead), b.Get(written))), leastPage), func() {
		b.Block.Unlikely = true
		b.LeaveIf(b.Op(ir.Not, b.Op(ir.Any, fold(b, ir.Or, masks, it.lanes))), skip)
		b.Set(written, at(behind))
	})
	store()
	b.Enter(skip)
}
