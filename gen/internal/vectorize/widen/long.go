package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

const (
	// alignedPasses is the length, in registers, from which aligning pays for its
	// extra pass. From rotatedPasses it pays for rotating reordered sums too.
	alignedPasses, rotatedPasses = 32, 96
	// streamedBytes is the traffic from which the results would not have stayed in the last cache anyway.
	streamedBytes = 24 << 20
	cacheLine     = 64
)

// prepareLong starts a long loop that is bound by memory. It aligns a stream, and
// if there are very many stores it runs most of them past the caches. It leaves
// the main stage enough iterations to run twice.
func (k *Skeleton) prepareLong(s *legality.Stream, main plan.Stage, copies []*Partials, giveUp *ir.Block) {
	b := k.B
	b.If(k.atLeast(b.Get(k.total), max(terse.If(k.Reorders(), rotatedPasses, alignedPasses)*k.Lanes, 3*main.Width())), func() {
		b.Block.Unlikely = true // which keeps it out of a short call's way
		head := b.OpInt(ir.Div, k.skew(s), s.Step)
		b.If(b.OpInt(ir.NotEqual, head, 0), func() { k.runHead(head, copies, giveUp) })
		if k.BypassesCache {
			k.storePastCaches(s, main, copies[0], giveUp)
		}
	})
}

// skew is the number of bytes from the next address of a stream up to a whole register.
func (k *Skeleton) skew(s *legality.Stream) *ir.Value {
	b := k.B
	address := b.Op(ir.Address, k.EvaluatorAt(b.Get(k.done)).At(s.First().Value.Args[0]))
	return b.Convert(ir.Uint64, b.OpInt(ir.And, b.Op(ir.Neg, address), int64(k.Traits.VectorBytes-1)))
}

// runHead runs at least the given number of first iterations, which is less than the lanes.
func (k *Skeleton) runHead(head *ir.Value, copies []*Partials, giveUp *ir.Block) {
	b, at := k.B, span{First: k.B.Get(k.done)}
	runOnce := func(own *Partials) {
		k.startPass(k.Lanes, at, own, giveUp).commit()
		b.Pos = k.Loop.Header.Pos
		b.Set(k.done, head)
	}
	switch last := copies[len(copies)-1]; {
	case k.Reorders():
		at.head = head
		runOnce(last)
		k.rotateSums(last, head)
	case k.MasksTail():
		k.partialPass(k.Lanes, head, copies[0], giveUp)
	case k.Tail == plan.HeldTail:
		k.pair(k.Lanes, span{First: head})
	case len(k.Recurrences) > 0:
		at.head = head
		runOnce(copies[0])
	default:
		b.If(k.apart, func() { runOnce(copies[0]) })
	}
}

// A reordered sum that starts head iterations late has its partial sums rotated by
// that many lanes. Folding in halves pairs them just as it would have.

// endRotated runs the last long block of such a sum, and puts its lanes back in place.
func (k *Skeleton) endRotated(main plan.Stage, copies []*Partials, giveUp *ir.Block) {
	b, last := k.B, copies[len(copies)-1]
	head := b.OpInt(ir.And, b.Get(k.done), int64(k.Lanes-1))
	b.If(b.OpInt(ir.NotEqual, head, 0), func() {
		b.Block.Unlikely = true
		k.round(plan.Stage{Lanes: k.Lanes, Copies: main.Copies - 1}, copies, false, giveUp)
		start, rest := b.Op(ir.Sub, b.Get(k.done), head), b.Op(ir.Sub, b.Int(head.Type, int64(k.Lanes)), head)
		k.rotateSums(last, rest)
		k.startPass(k.Lanes, span{First: start, tail: rest}, last, giveUp).commit()
		b.Pos = k.Loop.Header.Pos
		b.Set(k.done, b.OpInt(ir.Add, start, int64(k.Lanes)))
		k.rotateSums(last, head)
		for _, c := range k.Recurrences {
			sums := terse.Map(copies, func(ps *Partials) *ir.Var { return ps.Variable(c, c.Phi.Kind().Vector(k.Lanes)) })
			folded := rotate(b, b.Halve(c.Op, b.Concat(terse.Map(sums, b.Get)...), ir.ShortBlock), b.Op(ir.Neg, head))
			padded := b.Concat(folded, b.Identity(c.Op, c.Phi.Kind().Vector(main.Width())))
			for i, sum := range sums {
				b.Set(sum, b.Slice(padded, i*k.Lanes, (i+1)*k.Lanes))
			}
		}
	})
}

func (k *Skeleton) rotateSums(own *Partials, by *ir.Value) {
	for _, c := range k.Recurrences {
		sum := own.Variable(c, c.Phi.Kind().Vector(k.Lanes))
		k.B.Set(sum, rotate(k.B, k.B.Get(sum), by))
	}
}

// rotate has lane i+by of x in lane i, modulo their number.
func rotate(b *ir.Builder, x, by *ir.Value) *ir.Value {
	t := x.Type.With(x.Kind().Unsigned())
	return b.Op(ir.Permute, x, b.OpInt(ir.And, b.Op(ir.Add, b.Iota(t), b.Splat(b.Convert(t.Kind, by), t.Lanes)), int64(t.Lanes-1)))
}

// storePastCaches runs all but the last iterations with stores that pass the caches by, if the loop is long enough to gain.
func (k *Skeleton) storePastCaches(stores *legality.Stream, main plan.Stage, own *Partials, giveUp *ir.Block) {
	b, step, traffic := k.B, stores.Step, stores.Step
	for _, s := range k.Streams {
		if !s.Stores && slices.ContainsFunc(s.Members, func(a *legality.Access) bool { return a.Window != nil }) {
			traffic += region.Abs(s.Step)
		}
	}
	after := b.NewBlock()
	b.LeaveIf(b.Op(ir.Not, k.atLeast(b.Get(k.total), int(streamedBytes/traffic))), after)
	b.LeaveIf(b.OpInt(ir.NotEqual, k.skew(stores), 0), after)
	for _, h := range k.AliasChecks {
		if h.Other.Step == step && !h.Other.Dynamic { // A loop that works in place has the lines in the cache already.
			b.LeaveIf(b.Op(ir.Equal, k.base(h.Store), k.base(h.Other)), after)
		}
	}
	total := b.Get(k.total)
	b.Set(k.total, b.OpInt(ir.Sub, total, int64(2*main.Width())))
	lanes := max(k.Lanes, int(cacheLine/step))
	k.stage(plan.Stage{Lanes: k.Lanes, Copies: plan.FloorPowerOfTwo(lanes / k.Lanes)}, slices.Repeat([]*Partials{own}, lanes), true, giveUp)
	b.Op(ir.Fence)
	b.Set(k.total, total)
	b.Enter(after)
}
