package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

const (
	// alignedPasses is the length, in registers, from which aligning pays for its
	// extra pass. From rotatedPasses it pays for rotating reordered sums too.
	alignedPasses, rotatedPasses = 32, 96
	// streamedBytes is the traffic from which the results would not have stayed in the last cache anyway.
	streamedBytes = 24 << 20
	cacheLine     = 64
)

// pacemaker is the stream that a loop which is bound by memory should align, if
// any: its only store, or else its first load.
func (p *plan) pacemaker(main stage) *stream {
	register := int64(p.traits.VectorBytes)
	if len(p.loop.Children) > 0 || p.cost > middleCost || main.width() < 2*p.lanes || register <= 16 {
		return nil
	}
	isDense := func(w *window) bool {
		return w != nil && w.stream.static() && w.stream.step > 0 && w.stream.step*int64(p.lanes)%register == 0
	}
	switch {
	case len(p.cells) == 1 && len(p.carried) == 0 && !p.eventful && isDense(p.cells[0].window) && p.cells[0].window.whole():
		return p.cells[0].stream
	case len(p.cells) > 0, !p.onlyFolds(), p.reorders() && slices.ContainsFunc(p.carried, func(c *carried) bool { return !c.reordered() }):
		return nil
	}
	if i := slices.IndexFunc(p.windows, isDense); i >= 0 {
		return p.windows[i].stream
	}
	return nil
}

// prepareLong starts a long loop that is bound by memory. It aligns a stream, and
// if there are very many stores it runs most of them past the caches. It leaves
// the main stage enough iterations to run twice.
func (k *skeleton) prepareLong(s *stream, main stage, copies []*partials, giveUp *ir.Block) {
	b := k.b
	b.If(k.atLeast(b.Get(k.total), max(terse.If(k.reorders(), rotatedPasses, alignedPasses)*k.lanes, 3*main.width())), func() {
		b.Block.Unlikely = true // which keeps it out of a short call's way
		head := b.OpInt(ir.Div, k.skew(s), s.step)
		b.If(b.OpInt(ir.NotEqual, head, 0), func() { k.runHead(head, copies, giveUp) })
		if s.stores && k.traits.Streams && k.repeatable && k.loop.Parent == nil {
			k.stream(s, main, copies[0], giveUp)
		}
	})
}

// skew is the number of bytes from the next address of a stream up to a whole register.
func (k *skeleton) skew(s *stream) *ir.Value {
	b := k.b
	address := b.Op(ir.Address, k.evaluatorAt(b.Get(k.done)).at(s.first().v.Args[0]))
	return b.Convert(ir.Uint64, b.OpInt(ir.And, b.Op(ir.Neg, address), int64(k.traits.VectorBytes-1)))
}

// runHead runs at least the given number of first iterations, which is less than the lanes.
func (k *skeleton) runHead(head *ir.Value, copies []*partials, giveUp *ir.Block) {
	b, at := k.b, span{t: k.b.Get(k.done)}
	runOnce := func(own *partials) {
		k.pass(k.lanes, at, own, giveUp).commit()
		b.Pos = k.loop.Header.Pos
		b.Set(k.done, head)
	}
	switch last := copies[len(copies)-1]; {
	case k.reorders():
		at.head = head
		runOnce(last)
		k.rotateSums(last, head)
	case k.masksTail():
		k.partialPass(k.lanes, head, copies[0], giveUp)
	case k.holdsTail():
		k.pair(k.lanes, span{t: head})
	case len(k.carried) > 0:
		at.head = head
		runOnce(copies[0])
	default:
		b.If(k.apart, func() { runOnce(copies[0]) })
	}
}

// A reordered sum that starts head iterations late has its partial sums rotated by
// that many lanes. Folding in halves pairs them just as it would have.

// endRotated runs the last long block of such a sum, and puts its lanes back in place.
func (k *skeleton) endRotated(main stage, copies []*partials, giveUp *ir.Block) {
	b, last := k.b, copies[len(copies)-1]
	head := b.OpInt(ir.And, b.Get(k.done), int64(k.lanes-1))
	b.If(b.OpInt(ir.NotEqual, head, 0), func() {
		b.Block.Unlikely = true
		k.round(stage{lanes: k.lanes, copies: main.copies - 1}, copies, false, giveUp)
		start, rest := b.Op(ir.Sub, b.Get(k.done), head), b.Op(ir.Sub, b.Int(head.Type, int64(k.lanes)), head)
		k.rotateSums(last, rest)
		k.pass(k.lanes, span{t: start, tail: rest}, last, giveUp).commit()
		b.Pos = k.loop.Header.Pos
		b.Set(k.done, b.OpInt(ir.Add, start, int64(k.lanes)))
		k.rotateSums(last, head)
		for _, c := range k.carried {
			sums := terse.Map(copies, func(ps *partials) *ir.Var { return ps.variable(c, c.phi.Kind().Vector(k.lanes)) })
			folded := rotate(b, b.Halve(c.op, b.Concat(terse.Map(sums, b.Get)...), ir.ShortBlock), b.Op(ir.Neg, head))
			padded := b.Concat(folded, b.Identity(c.op, c.phi.Kind().Vector(main.width())))
			for i, sum := range sums {
				b.Set(sum, b.Slice(padded, i*k.lanes, (i+1)*k.lanes))
			}
		}
	})
}

func (k *skeleton) rotateSums(own *partials, by *ir.Value) {
	for _, c := range k.carried {
		sum := own.variable(c, c.phi.Kind().Vector(k.lanes))
		k.b.Set(sum, rotate(k.b, k.b.Get(sum), by))
	}
}

// rotate has lane i+by of x in lane i, modulo their number.
func rotate(b *ir.Builder, x, by *ir.Value) *ir.Value {
	t := x.Type.With(x.Kind().Unsigned())
	return b.Op(ir.Permute, x, b.OpInt(ir.And, b.Op(ir.Add, b.Iota(t), b.Splat(b.Convert(t.Kind, by), t.Lanes)), int64(t.Lanes-1)))
}

// stream runs all but the last iterations with stores that pass the caches by, if the loop is long enough to gain.
func (k *skeleton) stream(stores *stream, main stage, own *partials, giveUp *ir.Block) {
	b, step, traffic := k.b, stores.step, stores.step
	for _, s := range k.streams {
		if !s.stores && slices.ContainsFunc(s.members, func(a *access) bool { return a.window != nil }) {
			traffic += abs(s.step)
		}
	}
	after := b.NewBlock()
	b.LeaveIf(b.Op(ir.Not, k.atLeast(b.Get(k.total), int(streamedBytes/traffic))), after)
	b.LeaveIf(b.OpInt(ir.NotEqual, k.skew(stores), 0), after)
	for _, h := range k.hazards {
		if h.other.step == step && !h.other.dynamic { // A loop that works in place has the lines in the cache already.
			b.LeaveIf(b.Op(ir.Equal, k.base(h.store), k.base(h.other)), after)
		}
	}
	total := b.Get(k.total)
	b.Set(k.total, b.OpInt(ir.Sub, total, int64(2*main.width())))
	lanes := max(k.lanes, int(cacheLine/step))
	k.stage(stage{lanes: k.lanes, copies: floorPowerOfTwo(lanes / k.lanes)}, slices.Repeat([]*partials{own}, lanes), true, giveUp)
	b.Op(ir.Fence)
	b.Set(k.total, total)
	b.Enter(after)
}
