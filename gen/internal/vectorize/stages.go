package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// runs builds the vector loops, from the widest to the narrowest.
func (k *skeleton) runs() {
	b := k.b
	end := b.NewBlock()
	runs := k.schedule()
	if last := runs[len(runs)-1]; len(runs) > 1 {
		b.LeaveIf(b.Op(ir.Not, k.fits(last[0])), end)
	}
	for i, stages := range runs {
		b.If(k.fits(stages[len(stages)-1]), func() { k.run(stages, i == 0, end) })
	}
	if k.halvesTail() {
		k.halves()
	}
	if len(k.wholeBlocks) > 0 {
		k.foldBlocks()
	}
	b.Enter(end)
}

// halves builds a pass for each power of two below the lane count. Where the
// scalar loop has no other job, they go down to one lane, and it is not needed.
func (k *skeleton) halves() {
	b, rest := k.b, k.remaining()
	b.If(b.OpInt(ir.NotEqual, rest, 0), func() {
		for lanes := k.lanes / 2; lanes > 1 || lanes == 1 && k.runsAll(); lanes /= 2 {
			b.If(b.OpInt(ir.NotEqual, b.OpInt(ir.And, rest, int64(lanes)), 0), func() {
				start := b.Get(k.done)
				k.pass(lanes, start, nil, nil, false, nil)
				b.Set(k.done, b.OpInt(ir.Add, start, int64(lanes)))
			})
		}
	})
}

// runsAll reports whether vector code runs every iteration, once the guard has passed.
func (k *skeleton) runsAll() bool {
	runs := k.schedule()
	last := runs[len(runs)-1]
	return k.limitless && !k.eventful && (last[len(last)-1].partial || k.halvesTail() && k.f.Trusted)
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
	for i, s := range stages {
		build := func() {
			if isFirst && i == 0 {
				k.alignAndStream(s, copies[0], giveUp)
			}
			k.stage(s, copies, false, giveUp).Brief = (!isFirst || i > 0) && len(k.loop.Children) == 0
		}
		switch {
		case len(stages) == 1:
			build()
		case i == len(stages)-1 && k.overlaps(s):
			b.If(b.Op(ir.Less, b.Get(k.done), k.stop(s)), build)
		default:
			b.If(k.fits(s), build)
		}
	}
	b.Enter(finish)
	k.finish(copies)
}

// overlaps reports whether the last pass of a stage may step back to end with the last iteration.
func (k *skeleton) overlaps(s stage) bool {
	return !s.partial && s.copies == 1 && s.lanes <= k.lanes && !k.apart.IsInt(0) && !k.halvesTail()
}

// stop is the iteration before which a pass of an overlapping stage must start.
func (k *skeleton) stop(s stage) *ir.Value {
	total := k.b.Get(k.total)
	return k.b.Op(ir.Select, k.apart, total, k.b.OpInt(ir.Sub, total, int64(s.lanes-1)))
}

// stage builds a loop of passes that runs at least once, and returns its header.
func (k *skeleton) stage(s stage, copies []*partials, streaming bool, giveUp *ir.Block) *ir.Block {
	b := k.b
	total := b.Get(k.total)
	last := b.OpInt(ir.Sub, total, int64(s.width()))
	overlaps := k.overlaps(s) && !streaming
	b.Pos = k.loop.Header.Pos
	return b.Repeat(func() *ir.Value {
		if overlaps {
			b.Set(k.done, b.Op(ir.Min, b.Get(k.done), last))
		}
		start := b.Get(k.done)
		if s.partial {
			k.partialPass(b.OpInt(ir.Min, k.remaining(), int64(s.lanes)), copies[0], giveUp)
			return k.fits(s)
		}
		for i := range s.copies {
			k.pass(s.lanes, b.OpInt(ir.Add, start, int64(i*s.lanes)), nil, copies[i], streaming, giveUp)
			b.Pos = k.loop.Header.Pos
			b.Set(k.done, b.OpInt(ir.Add, start, int64((i+1)*s.lanes)))
		}
		if overlaps {
			return b.Op(ir.Less, b.Get(k.done), k.stop(s))
		}
		return b.Op(ir.LessEqual, b.Get(k.done), last)
	})
}

func (k *skeleton) partialPass(count *ir.Value, own *partials, giveUp *ir.Block) {
	b := k.b
	start := b.Get(k.done)
	k.pass(k.lanes, start, b.Convert(ir.Int64, count), own, false, giveUp)
	b.Pos = k.loop.Header.Pos
	b.Set(k.done, b.Op(ir.Add, start, count))
}

const (
	// alignedPasses is the length, in registers, from which aligning the stores pays for its extra pass.
	alignedPasses = 32
	// streamedBytes is the traffic from which the results would not have stayed in the last cache anyway.
	streamedBytes = 24 << 20
	cacheLine     = 64
)

// alignAndStream prepares a long loop that is bound by memory. It aligns the
// stores, and if they are very many it runs most of the loop past the caches.
// It leaves the main stage enough iterations to run once.
func (k *skeleton) alignAndStream(main stage, own *partials, giveUp *ir.Block) {
	b, register := k.b, int64(k.traits.VectorBytes)
	if len(k.cells) != 1 || len(k.carried) > 0 || k.eventful || len(k.loop.Children) > 0 || k.cost > lightCost || main.copies < 2 {
		return
	}
	w := k.cells[0].window
	if w == nil || !w.whole() || w.stream.step < 0 || w.stream.step*int64(k.lanes)%register != 0 {
		return
	}
	step := w.stream.step
	// skew is the number of bytes from the next store up to a multiple of n.
	skew := func(n int64) *ir.Value {
		address := b.Op(ir.Address, k.evaluatorAt(b.Get(k.done)).at(k.cells[0].v.Args[0]))
		return b.Convert(ir.Uint64, b.OpInt(ir.And, b.Op(ir.Neg, address), n-1))
	}
	rarely := func(cond *ir.Value, body func()) {
		b.If(cond, func() {
			b.Block.Unlikely = true
			body()
		})
	}
	b.If(k.atLeast(b.Get(k.total), alignedPasses*k.lanes), func() {
		if head := b.OpInt(ir.Div, skew(register), step); k.masksTail() {
			rarely(b.OpInt(ir.NotEqual, head, 0), func() { k.partialPass(head, own, giveUp) })
		} else if register > 16 {
			rarely(b.Op(ir.And, k.apart, b.OpInt(ir.NotEqual, head, 0)), func() {
				k.pass(k.lanes, b.Get(k.done), nil, own, false, giveUp)
				b.Set(k.done, head)
			})
		}
		if !k.traits.Streams || k.loop.Parent != nil {
			return
		}
		traffic := step
		for _, s := range k.streams {
			if !s.stores && slices.ContainsFunc(s.members, func(a *access) bool { return a.window != nil }) {
				traffic += abs(s.step)
			}
		}
		b.If(k.atLeast(b.Get(k.total), int(streamedBytes/traffic)), func() {
			b.If(b.Op(ir.And, k.apart, b.OpInt(ir.Equal, skew(register), 0)), func() {
				total := b.Get(k.total)
				b.Set(k.total, b.OpInt(ir.Sub, total, int64(main.width())))
				lanes := max(k.lanes, int(cacheLine/step))
				k.stage(stage{lanes: k.lanes, copies: floorPowerOfTwo(lanes / k.lanes)}, slices.Repeat([]*partials{own}, lanes), true, giveUp)
				b.Op(ir.Fence)
				b.Set(k.total, total)
			})
		})
	})
}
