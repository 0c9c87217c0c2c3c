package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

const (
	// alignedPasses is the length, in registers, from which aligning the stores pays for its extra pass.
	alignedPasses = 32
	// streamedBytes is the traffic from which the results would not have stayed in the last cache anyway.
	streamedBytes = 24 << 20
	cacheLine     = 64
)

// prepareLong starts a long loop that is bound by memory. It aligns the stores,
// and if they are very many it runs most of the loop past the caches. It leaves
// the main stage enough iterations to run once.
func (k *skeleton) prepareLong(main stage, own *partials, giveUp *ir.Block) {
	b, register := k.b, int64(k.traits.VectorBytes)
	if len(k.cells) != 1 || len(k.carried) > 0 || k.eventful || len(k.loop.Children) > 0 || k.cost > middleCost || main.copies < 2 {
		return
	}
	w := k.cells[0].window
	if w == nil || !w.whole() || w.stream.step < 0 || w.stream.step*int64(k.lanes)%register != 0 || register <= 16 && !k.traits.Streams {
		return
	}
	b.If(k.atLeast(b.Get(k.total), alignedPasses*k.lanes), func() {
		b.Block.Unlikely = true // which keeps it out of a short call's way
		k.align(w.stream.step, own, giveUp)
		if k.traits.Streams && k.repeatable && k.loop.Parent == nil {
			k.stream(w.stream.step, main, own, giveUp)
		}
	})
}

// skew is the number of bytes from the next store up to a whole register.
func (k *skeleton) skew() *ir.Value {
	b := k.b
	address := b.Op(ir.Address, k.evaluatorAt(b.Get(k.done)).at(k.cells[0].v.Args[0]))
	return b.Convert(ir.Uint64, b.OpInt(ir.And, b.Op(ir.Neg, address), int64(k.traits.VectorBytes-1)))
}

// align runs the iterations before the first aligned store.
func (k *skeleton) align(step int64, own *partials, giveUp *ir.Block) {
	b := k.b
	head := b.OpInt(ir.Div, k.skew(), step)
	b.If(b.OpInt(ir.NotEqual, head, 0), func() {
		switch {
		case k.masksTail():
			k.partialPass(head, own, giveUp)
		case k.holdsTail():
			k.pair(k.lanes, span{t: head})
		default:
			b.If(k.apart, func() {
				k.pass(k.lanes, span{t: b.Get(k.done)}, own, giveUp).commit()
				b.Set(k.done, head)
			})
		}
	})
}

// stream runs all but the last iterations with stores that pass the caches by, if the loop is long enough to gain.
func (k *skeleton) stream(step int64, main stage, own *partials, giveUp *ir.Block) {
	b, traffic := k.b, step
	for _, s := range k.streams {
		if !s.stores && slices.ContainsFunc(s.members, func(a *access) bool { return a.window != nil }) {
			traffic += abs(s.step)
		}
	}
	after := b.NewBlock()
	b.LeaveIf(b.Op(ir.Not, k.atLeast(b.Get(k.total), int(streamedBytes/traffic))), after)
	b.LeaveIf(b.OpInt(ir.NotEqual, k.skew(), 0), after)
	for _, h := range k.hazards {
		if h.other.step == step && !h.other.dynamic { // A loop that works in place has the lines in the cache already.
			b.LeaveIf(b.Op(ir.Equal, k.base(h.store), k.base(h.other)), after)
		}
	}
	total := b.Get(k.total)
	b.Set(k.total, b.OpInt(ir.Sub, total, int64(main.width())))
	lanes := max(k.lanes, int(cacheLine/step))
	k.stage(stage{lanes: k.lanes, copies: floorPowerOfTwo(lanes / k.lanes)}, slices.Repeat([]*partials{own}, lanes), true, giveUp)
	b.Op(ir.Fence)
	b.Set(k.total, total)
	b.Enter(after)
}
