package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// This file makes the updates of a pass, such as "sums[key[i]] += v[i]", one lane after another.

// pendingUpdate is the lanes of an update's key and operands, as far as they are not known before the loop.
type pendingUpdate struct {
	mask  *ir.Var
	lanes map[*ir.Value]*ir.Var
}

// postponeUpdate notes what an update takes.
func (it *Pass) postponeUpdate(u *legality.Update) {
	block := u.Store.Block
	p := pendingUpdate{it.variable(ir.Bool.Scalar(), true), map[*ir.Value]*ir.Var{}}
	it.B.Set(p.mask, it.Spread(it.Masks[block], p.mask.Type))
	keep := func(v, x *ir.Value) {
		p.lanes[v] = it.variable(x.Kind().Scalar(), true)
		it.B.Set(p.lanes[v], x)
	}
	for _, v := range u.Operands() {
		if it.Shapes[v] != (region.Shape{}) {
			keep(v, it.Vector(terse.If(v.Kind().IsInteger(), opt.Exact(it.Ranges, v), v), block))
		}
	}
	keys := it.Vector(u.Index, block)
	if keys.Kind().Size() == 8 {
		keys = it.B.Convert(ir.Uint32, keys) // The guard has seen to it that there are no more entries.
	}
	keep(u.Store, keys)
	it.updates[u] = p
}

// keys is the index of each lane that makes an update.
func (it *Pass) keys(u *legality.Update) *ir.Value { return it.B.Get(it.updates[u].lanes[u.Store]) }

// commitUpdates makes the updates in the way that the number of their entries calls for.
func (it *Pass) commitUpdates() {
	k := it.Skeleton
	if len(k.Keyed) == 0 {
		return
	}
	it.B.Pos = k.Keyed[0].Store.Pos
	choose(it.B, k.groups.few, it.addByGroup, func() {
		choose(it.B, terse.If(it.Lanes == k.Main().Lanes, k.groups.spread, it.B.Bool(false)), it.addToCopies, it.updateInTurn)
	})
}

// choose is IfElse, but builds only one branch for a constant.
func choose(b *ir.Builder, cond *ir.Value, yes, no func()) {
	switch {
	case cond.IsInt(1):
		yes()
	case cond.IsInt(0):
		no()
	default:
		b.IfElse(cond, yes, no)
	}
}

// updateInTurn takes the updates of each block together. Those of different blocks never meet, or else commute.
func (it *Pass) updateInTurn() {
	b, k := it.B, it.Skeleton
	for _, block := range it.Blocks {
		updates := slices.DeleteFunc(slices.Clone(k.Keyed), func(u *legality.Update) bool { return u.Store.Block != block })
		if len(updates) == 0 {
			continue
		}
		mask := terse.If(it.Unconditional(block), it.Spread(it.Live(), ir.Bool.Vector(it.Lanes)), b.Get(it.updates[updates[0]].mask))
		changes := terse.Map(updates, it.changer)
		change := func(lane *ir.Value) {
			for i, u := range updates {
				changes[i](lane, k.spanStart(u.Span), "")
			}
		}
		choose(b, terse.If(mask.IsInt(1), b.Bool(true), b.Op(ir.All, mask)), func() {
			for lane := range it.Lanes {
				change(b.Int64(int64(lane)))
			}
		}, func() { it.eachLane(mask, change) })
	}
}

// changer puts the lanes of an update in the frame. Its result makes the change of one lane, to the update's own
// entries or, if it is given an operation that combines terms, to a copy of them.
func (it *Pass) changer(u *legality.Update) func(lane, entries *ir.Value, op ir.Op) {
	b, p := it.B, it.updates[u]
	readers := map[*ir.Value]func(lane *ir.Value) *ir.Value{}
	for _, v := range append(u.Operands(), u.Store) {
		if load := it.Skeleton.Rereads(terse.If(v == u.Store, u.Index, v)); load != nil {
			readers[v] = func(lane *ir.Value) *ir.Value {
				offset := facts.Times(b, lane, it.Shapes[load.Args[0]].Step)
				return b.Typed(ir.Load, load.Type, b.Op(ir.AddPtr, it.Scalar(load.Args[0], load.Block), offset))
			}
		} else if p.lanes[v] != nil {
			readers[v] = it.throughFrame(b.Get(p.lanes[v]), p.lanes[v].Type.Kind.Scalar())
		}
	}
	return func(lane, entries *ir.Value, op ir.Op) {
		address := b.Op(ir.AddPtr, entries, facts.Times(b, b.Convert(ir.Int64, readers[u.Store](lane)), terse.If(op == "", u.Scale, int64(u.Load.Type.Size()))))
		values := map[*ir.Value]*ir.Value{}
		for _, v := range u.Operands() {
			if read := readers[v]; read != nil {
				values[v] = b.Convert(v.Kind(), read(lane))
			} else {
				values[v] = it.Skeleton.first.At(v)
			}
		}
		values[u.Load] = b.Typed(ir.Load, u.Load.Type, address)
		if op != "" {
			b.Op(ir.Store, address, b.Op(op, values[u.Load], values[u.Term]))
			return
		}
		for _, step := range u.Steps {
			values[step] = it.replay(step, func(arg *ir.Value) *ir.Value { return values[arg] })
		}
		b.Op(ir.Store, address, values[u.Store.Args[1]])
	}
}

// throughFrame stores a vector in the frame, and gives its lanes from there as values of type t.
func (it *Pass) throughFrame(x *ir.Value, t ir.Type) func(lane *ir.Value) *ir.Value {
	b := it.B
	frame := ir.At(it.Skeleton.Func.Entry()).Local("lanes", x.Type.Size())
	b.Op(ir.Store, frame, x)
	return func(lane *ir.Value) *ir.Value {
		return b.Typed(ir.Load, t, b.Op(ir.AddPtr, frame, facts.Times(b, lane, int64(t.Size()))))
	}
}

// spanStart is the address of the first entry of a span.
func (k *Skeleton) spanStart(s *legality.Span) *ir.Value {
	address := k.first.At(s.Root)
	for _, offset := range s.Offsets {
		address = k.B.Op(ir.AddPtr, address, k.first.At(offset))
	}
	return address
}

// spanEntries is the number of entries of a span, as an Int64.
func (k *Skeleton) spanEntries(s *legality.Span) *ir.Value {
	if s.Length == nil {
		return k.B.Int64(s.Most)
	}
	return k.B.OpInt(ir.Min, k.B.Convert(ir.Int64, k.first.At(s.Length)), s.Most)
}

// spanned bounds the addresses that a stream with spans reaches.
func (k *Skeleton) spanned(s *legality.Stream) (lo, hi *ir.Value) {
	b := k.B
	for i, a := range s.Members {
		from := b.Op(ir.Address, k.spanStart(a.Span))
		to := b.OpInt(ir.Add, b.Op(ir.Add, from, facts.Times(b, k.spanEntries(a.Span), a.Span.Scale)), a.Size-a.Span.Scale)
		if i > 0 {
			from, to = b.Op(ir.Min, lo, from), b.Op(ir.Max, hi, to)
		}
		lo, hi = from, to
	}
	return lo, hi
}
