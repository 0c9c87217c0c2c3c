package widen

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// This file builds the tests that the streams of a loop do not overlap in a way that matters.

// separate builds the tests of one alias check: that vector code is safe, and that
// it may also run an iteration twice.
func (k *Skeleton) separate(h legality.AliasCheck) (safe, apart *ir.Value) {
	b, s, other := k.B, h.Store, h.Other
	trusted := k.Func.Trusted && s.First().Root != other.First().Root
	if s.Dynamic || other.Dynamic || s.Step != other.Step || s.Packed || other.Packed {
		if trusted {
			return b.Bool(true), b.Bool(true)
		}
		lo, hi := k.extent(s)
		otherLo, otherHi := k.extent(other)
		apart = b.Op(ir.Or, b.Op(ir.LessEqual, hi, otherLo), b.Op(ir.LessEqual, otherHi, lo))
		if h.TakeTurns() {
			// Between them they take one step in each iteration, and the first step of each is already outside the gap.
			steps := b.OpInt(ir.Sub, b.Convert(ir.Int64, b.Get(k.total)), 2)
			return b.Op(ir.Or, apart, b.Op(ir.LessEqual, facts.Times(b, steps, region.Abs(s.Step)), k.gap(s, other))), apart
		}
		if !k.MayTrail(h) {
			return apart, apart
		}
		trails := b.Op(ir.LessEqual, b.OpInt(ir.Add, lo, s.Hi-s.Lo), b.OpInt(ir.Add, otherLo, other.Step))
		return b.Op(ir.Or, apart, trails), apart
	}

	distance := b.Op(ir.Sub, k.base(s), k.base(other))
	// misses tests that no store meets the other stream while that goes on from near to far bytes.
	misses := func(near, far *ir.Value) *ir.Value {
		if s.Step < 0 {
			near, far = far, near
		}
		lo, hi := b.OpInt(ir.Add, near, other.Lo-s.Hi+1), b.OpInt(ir.Add, far, other.Hi-s.Lo)
		return b.Op(ir.LessEqual, b.Convert(ir.Uint64, b.Op(ir.Sub, hi, lo)), b.Convert(ir.Uint64, b.Op(ir.Sub, distance, lo)))
	}
	together := b.Int64(int64(k.Widest))
	if k.Tail == plan.HeldTail {
		together = b.Convert(ir.Int64, b.Get(k.total))
	}
	reach := b.OpInt(ir.Sub, facts.Times(b, together, s.Step), s.Step)
	apart = misses(b.Op(ir.Neg, reach), reach)
	switch {
	case trusted:
		return b.Bool(true), apart
	case other.Stores:
		return apart, apart
	case k.LoadsAfter(s, other):
		safe = misses(b.Int64(0), reach)
	default:
		safe = misses(b.Int64(s.Step), reach)
	}
	lanes, same, clean := k.Conflicts(s, other)
	if clean && len(same) == 0 && lanes >= k.Widest && (k.Tail != plan.HeldTail || !s.Leads(other)) && (s.Hi-s.Lo < region.Abs(s.Step) || len(s.Members) > 1) {
		safe = b.Op(ir.Or, safe, b.OpInt(ir.Equal, distance, 0))
	}
	return safe, apart
}

// watch gives up if a Load meets what the pass will store to the streams.
func (it *Pass) watch(load *legality.Access, stores []*legality.Stream) {
	b := it.B
	// reach is the address of the lowest lane of a stream, less its constant, and how far the highest is from it.
	reach := func(a *legality.Access) (*ir.Value, int64) {
		span := a.Stream.Step * int64(it.Lanes-1)
		return b.OpInt(ir.Add, b.Op(ir.Address, it.Scalar(a.Value.Args[0], a.Value.Block)), min(span, 0)-a.Const), region.Abs(span)
	}
	for _, s := range stores {
		from, read := reach(load)
		to, written := reach(s.First())
		gap := b.OpInt(ir.Add, b.Op(ir.Sub, from, to), load.Const+read+load.Size-s.Lo-1)
		b.LeaveIf(b.OpInt(ir.Less, b.Convert(ir.Uint64, gap), read+load.Size+written+s.Hi-s.Lo-1), it.giveUp)
	}
}

// limitInvariantLoads ends vector code before a store reaches what every iteration reads.
func (k *Skeleton) limitInvariantLoads(t *region.Tally) {
	b := k.B
	for _, h := range k.InvariantLoads {
		distance := b.Op(ir.Sub, k.base(h.Other), k.base(h.Store))
		passed := b.OpInt(ir.LessEqual, distance, h.Store.Lo-h.Other.Hi)
		gap := b.Op(ir.Select, passed, b.Int64(1<<62), b.OpInt(ir.Add, distance, h.Other.Lo-h.Store.Hi))
		t.Require(b.Op(ir.LessEqual, b.Int64(0), gap))
		t.Count(gap, h.Store.Step, false)
	}
}

// base is the address of a stream in the first iteration, less its constant.
func (k *Skeleton) base(s *legality.Stream) *ir.Value {
	a := s.First()
	return k.B.OpInt(ir.Sub, k.B.Op(ir.Address, k.first.At(a.Value.Args[0])), a.Const)
}

// extent bounds the addresses that a stream reaches in the vector iterations.
func (k *Skeleton) extent(s *legality.Stream) (lo, hi *ir.Value) {
	b := k.B
	if s.Dynamic && s.HasSpans() {
		return k.spanned(s)
	}
	if s.Dynamic {
		lo = b.Op(ir.Address, s.First().Root)
		return lo, b.Op(ir.Add, lo, legality.RootSize(b, s.First().Root))
	}
	lo = k.base(s)
	hi = b.Op(ir.Add, lo, facts.Times(b, b.OpInt(ir.Sub, b.Convert(ir.Int64, b.Get(k.total)), 1), s.Step))
	if s.Step < 0 {
		lo, hi = hi, lo
	}
	return b.OpInt(ir.Add, lo, s.Lo), b.OpInt(ir.Add, hi, s.Hi)
}

// stopShort lowers the total, so that the stores of a filter cannot reach a stream that lies ahead of them.
func (k *Skeleton) stopShort(s, other *legality.Stream) {
	if !s.Packed {
		return
	}
	b := k.B
	otherLo, otherHi := k.extent(other)
	from, to := b.OpInt(ir.Add, k.base(s), s.Hi), otherLo
	if s.Step < 0 {
		from, to = otherHi, b.OpInt(ir.Add, k.base(s), s.Lo)
	}
	gap := b.Convert(ir.Uint64, b.Op(ir.Sub, to, from)) // It is great if the other lies behind.
	b.Set(k.total, b.Op(ir.Min, b.Get(k.total), b.OpInt(ir.Add, b.OpInt(ir.Div, b.OpInt(ir.Min, gap, -2), region.Abs(s.Step)), 1)))
	k.limitless = false
}

// stopAtCrossing lowers the total, so that two streams that run towards each other do not meet.
func (k *Skeleton) stopAtCrossing(s, other *legality.Stream) {
	b := k.B
	gap := b.Convert(ir.Uint64, k.gap(s, other)) // It is great once they have met.
	b.Set(k.total, b.Op(ir.Min, b.Get(k.total), b.OpInt(ir.Add, b.OpInt(ir.Div, gap, region.Abs(s.Step-other.Step)), 1)))
	k.limitless = false
}

// gap is the bytes between the first accesses of two streams that run towards each other. It is negative once they have met.
func (k *Skeleton) gap(up, down *legality.Stream) *ir.Value {
	if up.Step < 0 {
		up, down = down, up
	}
	return k.B.OpInt(ir.Add, k.B.Op(ir.Sub, k.base(down), k.base(up)), down.Lo-up.Hi)
}
