package vectorize

import "github.com/lanes/lanes/gen/internal/ir"

// runs builds the vector loops, from the widest to the narrowest.
func (k *skeleton) runs() {
	b := k.b
	end := b.NewBlock()
	runs := k.schedule()
	if len(runs) > 1 && !k.revisitsTail() {
		b.LeaveIf(b.Op(ir.Not, k.fits(runs[len(runs)-1][0])), end)
	}
	for i, stages := range runs {
		b.If(k.fits(stages[len(stages)-1]), func() {
			if k.run(stages, i == 0, end); k.holdsTail() || k.revisitsTail() {
				k.leave(end)
			}
		})
	}
	if k.holdsTail() {
		k.pairs(end)
	}
	if len(k.wholeBlocks) > 0 {
		k.foldBlocks()
	}
	b.Enter(end)
}

// leave ends a path on which every iteration has run, unless one gave up.
func (k *skeleton) leave(end *ir.Block) {
	if k.allDone != nil && !k.eventful {
		end = k.allDone
	}
	k.b.Jump(end)
	k.b.Block = k.b.NewBlock()
}

// runsAll reports whether vector code runs every iteration, once the guard has passed.
func (k *skeleton) runsAll() bool {
	return k.limitless && !k.eventful && k.masksTail() && !k.reorders() && (k.shiftsTail() || len(k.pagedWindows()) == 0)
}

// remaining is the number of iterations that vector code has yet to run.
func (k *skeleton) remaining() *ir.Value { return k.b.Op(ir.Sub, k.b.Get(k.total), k.b.Get(k.done)) }

// fits is true if a stage has work to do.
func (k *skeleton) fits(s stage) *ir.Value {
	if s.partial {
		return k.b.Op(ir.Less, k.b.Get(k.done), k.b.Get(k.total))
	}
	return k.atLeast(k.remaining(), s.width())
}

func (k *skeleton) atLeast(x *ir.Value, n int) *ir.Value {
	return k.b.Op(ir.LessEqual, k.b.Int(x.Type, int64(n)), x)
}

// run builds stages that share their partial results. The last of them has work to do.
func (k *skeleton) run(stages []stage, isFirst bool, end *ir.Block) {
	b := k.b
	copies := make([]*partials, stages[0].copies)
	for i := range copies {
		copies[i] = &partials{k: k, setup: b.Block, place: i, copies: copies}
	}
	b.Enter(b.NewBlock())
	giveUp, finish := end, b.NewBlock()
	if len(k.carried) > 0 {
		stop := ir.At(b.NewBlock())
		stop.Set(k.total, stop.Get(k.done))
		stop.Jump(finish)
		giveUp = stop.Block
	}
	lanes := stages[len(stages)-1].lanes
	var held *iteration
	if k.holdsTail() {
		held = k.pass(lanes, k.lastSpan(lanes), nil, nil)
	}
	for i, s := range stages {
		var due *ir.Value
		switch {
		case len(stages) == 1 && held == nil:
			due = b.Bool(true)
		case k.leavesToHeld(s):
			due = k.atLeast(k.remaining(), s.width()+1)
		case i == len(stages)-1 && k.stepsBack(s):
			due = b.Op(ir.Less, b.Get(k.done), k.stop(s))
		default:
			due = k.fits(s)
		}
		b.If(due, func() {
			if isFirst && i == 0 {
				k.mainLoop(s, copies, giveUp)
			} else {
				k.stage(s, copies, false, giveUp).Brief = len(k.loop.Children) == 0
			}
		})
	}
	if held != nil {
		held.commit()
		b.Set(k.done, b.Get(k.total))
	} else if k.revisitsTail() {
		k.revisit(lanes, copies[0], giveUp)
	}
	b.Enter(finish)
	k.finish(copies)
}

// mainLoop builds the first stage, which is the only one that may run for long.
func (k *skeleton) mainLoop(s stage, copies []*partials, giveUp *ir.Block) {
	aligned := k.pacemaker(s)
	if aligned != nil {
		k.prepareLong(aligned, s, copies, giveUp)
	}
	due := k.b.Bool(true)
	if k.reorders() && s.copies > 2 && k.cost <= lightCost {
		// The many partial sums then start as their first terms.
		k.round(s, copies, false, giveUp)
		due = k.fits(s)
	}
	k.b.If(due, func() { k.stage(s, copies, false, giveUp).LoadsAhead = k.loadsAhead() })
	if aligned != nil && k.reorders() {
		k.endRotated(s, copies, giveUp)
	}
}

// stage builds a loop of passes that runs at least once, and returns its header.
func (k *skeleton) stage(s stage, copies []*partials, streaming bool, giveUp *ir.Block) *ir.Block {
	b := k.b
	last := k.lastSpan(s.width()).t
	if k.reorders() {
		last = b.OpInt(ir.And, last, -int64(s.width())) // which keeps a rotated sum within its whole blocks
	}
	stepsBack := k.stepsBack(s) && !streaming
	b.Pos = k.loop.Header.Pos
	return b.Repeat(func() *ir.Value {
		if s.partial {
			k.maskedTail(s.lanes, copies[0], giveUp)
			return k.fits(s)
		}
		if stepsBack {
			b.Set(k.done, b.Op(ir.Min, b.Get(k.done), last))
		}
		k.round(s, copies, streaming, giveUp)
		switch {
		case stepsBack:
			return b.Op(ir.Less, b.Get(k.done), k.stop(s))
		case k.leavesToHeld(s) && !streaming:
			return b.Op(ir.Less, b.Get(k.done), last)
		}
		return b.Op(ir.LessEqual, b.Get(k.done), last)
	})
}

// round builds each copy of a stage's pass once.
func (k *skeleton) round(s stage, copies []*partials, streaming bool, giveUp *ir.Block) {
	b, start := k.b, k.b.Get(k.done)
	for i := range s.copies {
		k.pass(s.lanes, span{t: b.OpInt(ir.Add, start, int64(i*s.lanes)), streaming: streaming}, copies[i], giveUp).commit()
		b.Pos = k.loop.Header.Pos
		b.Set(k.done, b.OpInt(ir.Add, start, int64((i+1)*s.lanes)))
	}
}
