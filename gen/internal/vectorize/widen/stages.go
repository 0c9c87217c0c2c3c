package widen

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// buildRuns builds the vector loops, from the widest to the narrowest.
func (k *Skeleton) buildRuns() {
	b := k.B
	end := b.NewBlock()
	runs := k.Runs
	if len(runs) > 1 && k.Tail != plan.RevisitedTail {
		b.LeaveIf(b.Op(ir.Not, k.fits(runs[len(runs)-1][0])), end)
	}
	for i, stages := range runs {
		b.If(k.fits(stages[len(stages)-1]), func() {
			if k.run(stages, i == 0, end); k.Tail == plan.HeldTail || k.Tail == plan.RevisitedTail {
				k.leave(end)
			}
		})
	}
	if k.Tail == plan.HeldTail {
		k.pairs(end)
	}
	if len(k.WholeBlocks) > 0 {
		k.foldBlocks()
	}
	b.Enter(end)
}

// leave ends a path on which every iteration has run, unless one gave up.
func (k *Skeleton) leave(end *ir.Block) {
	if k.allDone != nil && !k.MayGiveUp {
		end = k.allDone
	}
	k.B.Jump(end)
	k.B.Block = k.B.NewBlock()
}

// runsAll reports whether vector code runs every iteration, once the guard has passed.
func (k *Skeleton) runsAll() bool {
	return k.limitless && !k.MayGiveUp && k.MasksTail() && (k.Tail == plan.ShiftedTail || len(k.PagedWindows()) == 0)
}

// remaining is the number of iterations that vector code has yet to run.
func (k *Skeleton) remaining() *ir.Value { return k.B.Op(ir.Sub, k.B.Get(k.total), k.B.Get(k.done)) }

// fits is true if a stage has work to do.
func (k *Skeleton) fits(s plan.Stage) *ir.Value {
	if s.Partial {
		return k.B.Op(ir.Less, k.B.Get(k.done), k.B.Get(k.total))
	}
	return k.atLeast(k.remaining(), s.Width())
}

func (k *Skeleton) atLeast(x *ir.Value, n int) *ir.Value {
	return k.B.Op(ir.LessEqual, k.B.Int(x.Type, int64(n)), x)
}

// run builds stages that share their partial results. The last of them has work to do.
func (k *Skeleton) run(stages []plan.Stage, isFirst bool, end *ir.Block) {
	b := k.B
	copies := make([]*Partials, stages[0].Copies)
	for i := range copies {
		copies[i] = &Partials{k: k, setup: b.Block, Place: i, copies: copies}
	}
	b.Enter(b.NewBlock())
	giveUp, finish := end, b.NewBlock()
	if len(k.Recurrences) > 0 {
		stop := ir.At(b.NewBlock())
		stop.Set(k.total, stop.Get(k.done))
		stop.Jump(finish)
		giveUp = stop.Block
	}
	lanes := stages[len(stages)-1].Lanes
	var held *Pass
	if k.Tail == plan.HeldTail {
		held = k.startPass(lanes, k.lastSpan(lanes), nil, nil)
	}
	for i, s := range stages {
		var due *ir.Value
		switch {
		case len(stages) == 1 && held == nil:
			due = b.Bool(true)
		case k.LeavesToHeld(s):
			due = k.atLeast(k.remaining(), s.Width()+1)
		case i == len(stages)-1 && k.stepsBack(s):
			due = b.Op(ir.Less, b.Get(k.done), k.stop(s))
		default:
			due = k.fits(s)
		}
		b.If(due, func() {
			if isFirst && i == 0 {
				k.mainLoop(s, copies, giveUp)
			} else {
				k.stage(s, copies, false, giveUp).Brief = len(k.Loop.Children) == 0
			}
		})
	}
	if held != nil {
		held.commit()
		b.Set(k.done, b.Get(k.total))
	} else if k.Tail == plan.RevisitedTail {
		k.revisit(lanes, copies[0], giveUp)
	}
	b.Enter(finish)
	k.finish(copies)
}

// mainLoop builds the first stage, which is the only one that may run for long.
func (k *Skeleton) mainLoop(s plan.Stage, copies []*Partials, giveUp *ir.Block) {
	aligned := k.Aligned
	if aligned != nil {
		k.prepareLong(aligned, s, copies, giveUp)
	}
	due := k.B.Bool(true)
	if k.PeelsRound {
		k.round(s, copies, false, giveUp)
		due = k.fits(s)
	}
	k.B.If(due, func() { k.stage(s, copies, false, giveUp).LoadsAhead = k.LoadsAhead })
	if aligned != nil && k.Reorders() {
		k.endRotated(s, copies, giveUp)
	}
}

// stage builds a loop of passes that runs at least once, and returns its header.
func (k *Skeleton) stage(s plan.Stage, copies []*Partials, streaming bool, giveUp *ir.Block) *ir.Block {
	b := k.B
	last := k.lastSpan(s.Width()).First
	if k.Reorders() {
		last = b.OpInt(ir.And, last, -int64(s.Width())) // which keeps a rotated sum within its whole blocks
	}
	stepsBack := k.stepsBack(s) && !streaming
	b.Pos = k.Loop.Header.Pos
	return b.Repeat(func() *ir.Value {
		if s.Partial {
			k.tailPass(s.Lanes, copies[0], giveUp)
			return k.fits(s)
		}
		if stepsBack {
			b.Set(k.done, b.Op(ir.Min, b.Get(k.done), last))
		}
		k.round(s, copies, streaming, giveUp)
		switch {
		case stepsBack:
			return b.Op(ir.Less, b.Get(k.done), k.stop(s))
		case k.LeavesToHeld(s) && !streaming:
			return b.Op(ir.Less, b.Get(k.done), last)
		}
		return b.Op(ir.LessEqual, b.Get(k.done), last)
	})
}

// round builds each copy of a stage's pass once.
func (k *Skeleton) round(s plan.Stage, copies []*Partials, streaming bool, giveUp *ir.Block) {
	b, start := k.B, k.B.Get(k.done)
	for i := range s.Copies {
		k.startPass(s.Lanes, span{First: b.OpInt(ir.Add, start, int64(i*s.Lanes)), streaming: streaming}, copies[i], giveUp).commit()
		b.Pos = k.Loop.Header.Pos
		b.Set(k.done, b.OpInt(ir.Add, start, int64((i+1)*s.Lanes)))
	}
}
