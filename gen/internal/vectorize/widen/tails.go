package widen

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// This file builds the kinds of epilogue that a plan can ask for.

func (k *Skeleton) partialPass(lanes int, count *ir.Value, own *Partials, giveUp *ir.Block) {
	b := k.B
	start := b.Get(k.done)
	k.startPass(lanes, span{First: start, count: b.Convert(ir.Int64, count)}, own, giveUp).commit()
	b.Pos = k.Loop.Header.Pos
	b.Set(k.done, b.Op(ir.Add, start, count))
}

// lastSpan is the pass that ends with the last iteration.
func (k *Skeleton) lastSpan(lanes int) span {
	return span{First: k.B.OpInt(ir.Sub, k.B.Get(k.total), int64(lanes))}
}

// pair runs two passes that may overlap, so both load before either stores.
func (k *Skeleton) pair(lanes int, second span) {
	passes := []*Pass{k.startPass(lanes, span{First: k.B.Get(k.done)}, nil, nil), k.startPass(lanes, second, nil, nil)}
	for _, it := range passes {
		it.commit()
	}
	k.B.Pos = k.Loop.Header.Pos
	k.B.Set(k.done, k.B.OpInt(ir.Add, second.First, int64(lanes)))
}

// pairs runs a loop that is shorter than a register as two narrow passes, one from each end.
func (k *Skeleton) pairs(end *ir.Block) {
	for lanes := k.Lanes / 2; lanes >= max(min(k.Lanes/2, 4), 2); lanes /= 2 {
		k.B.If(k.atLeast(k.B.Get(k.total), lanes), func() {
			k.pair(lanes, k.lastSpan(lanes))
			k.leave(end)
		})
	}
}

func (k *Skeleton) revisit(lanes int, own *Partials, giveUp *ir.Block) {
	b := k.B
	b.If(b.Op(ir.Less, b.Get(k.done), b.Get(k.total)), func() {
		at := k.lastSpan(lanes)
		if !k.All(func(c *legality.Recurrence) bool { return c.Idempotent }) {
			at.tail = k.remaining()
		}
		k.startPass(lanes, at, own, giveUp).commit()
		b.Pos = k.Loop.Header.Pos
	})
	b.Set(k.done, b.Get(k.total))
}

// stepsBack reports whether the last pass of a stage may run some iterations again, to end with the last one.
func (k *Skeleton) stepsBack(s plan.Stage) bool {
	return !s.Partial && s.Copies == 1 && s.Lanes <= k.Lanes && !k.apart.IsInt(0) && k.Tail != plan.HeldTail
}

// stop is the iteration before which a pass must start, in a stage that steps back.
func (k *Skeleton) stop(s plan.Stage) *ir.Value {
	return k.B.Op(ir.Select, k.apart, k.B.Get(k.total), k.lastSpan(s.Lanes-1).First)
}
