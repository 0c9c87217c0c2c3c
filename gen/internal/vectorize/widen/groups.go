package widen

import (
	"math"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// Updates whose order does not matter may go to totals in the frame, as [plan.Grouping] says.

// groups holds those totals.
type groups struct {
	few, spread *ir.Value                   // whether this run keeps them in either way
	partials    map[*legality.Update]totals // for few entries, a count or a register of partial results for each
	copies      map[*legality.Update]totals // for more, the copies of them all
}

// The iterations for each entry from which it pays to clear its totals, and to add them up in the end.
const (
	tripsPerGroup = 16
	tripsPerCopy  = 32
)

// partialType is what a pass adds to the total of one of few entries.
func (k *Skeleton) partialType(u *legality.Update) ir.Type {
	if k.Counts(u) {
		return ir.Int64.Scalar()
	}
	return u.Load.Kind().Vector(k.Traits.VectorBytes / u.Load.Type.Size())
}

// totals is some copies of an array in the frame, with an element of the type for each entry of an update.
type totals struct {
	ir.Type
	starts  []*ir.Value
	counted bool // they are only counts of keys
}

// newTotals leaves a gap after each copy. It takes the rest of a register that clears the
// last entries, and keeps a load from being taken for a store a page away.
func (k *Skeleton) newTotals(t ir.Type, entries int64, copies int) totals {
	const gap = 64
	frame, size := ir.At(k.Func.Entry()), int(entries)*t.Size()+gap
	kept, first := totals{Type: t}, frame.Local("totals", copies*size)
	for i := range copies {
		kept.starts = append(kept.starts, k.B.OpInt(ir.AddPtr, first, int64(i*size)))
	}
	return kept
}

// at is the address of an entry in each copy.
func (t totals) at(b *ir.Builder, entry *ir.Value) []*ir.Value {
	return terse.Map(t.starts, func(start *ir.Value) *ir.Value { return b.Op(ir.AddPtr, start, facts.Times(b, entry, int64(t.Size()))) })
}

// startGroups decides how a run makes its updates, and clears the totals. It branches away if scalar code does better.
func (k *Skeleton) startGroups(refused *ir.Block) {
	b, g := k.B, &k.groups
	*g = groups{b.Bool(false), b.Bool(false), map[*legality.Update]totals{}, map[*legality.Update]totals{}}
	if len(k.Keyed) == 0 {
		return
	}
	atMost := func(entries *ir.Value) *ir.Value {
		ok := b.Bool(true)
		for _, u := range k.Keyed {
			// A count of 0 wraps, and so is too great.
			ok = b.Op(ir.And, ok, b.Op(ir.Less, b.Convert(ir.Uint64, b.OpInt(ir.Sub, k.spanEntries(u.Span), 1)), entries))
		}
		return ok
	}
	suits := func(most, trips int64) *ir.Value {
		return atMost(b.OpInt(ir.Min, b.OpInt(ir.Div, b.Get(k.total), trips), most))
	}
	if k.Grouping.Few > 0 {
		g.few = suits(k.Grouping.Few, tripsPerGroup)
		for _, u := range k.Keyed {
			kept := k.newTotals(k.partialType(u), k.Grouping.Few, 1)
			kept.counted = k.Counts(u)
			g.partials[u] = kept
		}
	}
	if k.Grouping.Copies > 0 {
		g.spread = suits(plan.SpreadEntries, tripsPerCopy)
		for _, u := range k.Keyed {
			g.copies[u] = k.newTotals(u.Load.Type, min(u.Most, plan.SpreadEntries), k.Grouping.Copies)
		}
	}
	gains := b.Op(ir.Or, g.few, g.spread)
	if k.Grouping.InTurn {
		gains = atMost(b.Int(ir.Uint64.Scalar(), math.MaxUint32))
	} else if k.Grouping.Copies == 0 {
		g.few = b.Bool(true)
	}
	b.LeaveIf(b.Op(ir.Not, gains), refused)
	k.eachGrouping(func(u *legality.Update, kept totals) {
		register := kept.Type
		if !register.IsVector() {
			register.Lanes = k.Traits.VectorBytes / register.Size()
		}
		k.eachEntry(u, int64(register.Size()/kept.Size()), func(entry *ir.Value) {
			for _, address := range kept.at(b, entry) {
				b.Op(ir.Store, address, b.Identity(u.Combiner(), register))
			}
		})
	})
}

// eachGrouping runs what body builds for the totals of each update, if this run keeps any.
func (k *Skeleton) eachGrouping(body func(u *legality.Update, kept totals)) {
	for _, u := range k.Keyed {
		choose(k.B, k.groups.few, func() { body(u, k.groups.partials[u]) }, func() {
			choose(k.B, k.groups.spread, func() { body(u, k.groups.copies[u]) }, func() {})
		})
	}
}

// eachEntry runs what body builds for the entries of an update, so many at a time. There are some, but not many.
func (k *Skeleton) eachEntry(u *legality.Update, step int64, body func(entry *ir.Value)) {
	b := k.B
	entry, end := b.NewVar(b.Int64(0)), k.spanEntries(u.Span)
	b.Repeat(func() *ir.Value {
		body(b.Get(entry))
		b.Set(entry, b.OpInt(ir.Add, b.Get(entry), step))
		return b.Op(ir.Less, b.Get(entry), end)
	}).Brief = true
}

// endGroups brings the totals to memory. It leaves alone the entries that they would not change, as the source may never touch those.
func (k *Skeleton) endGroups() {
	b := k.B
	k.eachGrouping(func(u *legality.Update, kept totals) {
		k.eachEntry(u, 1, func(entry *ir.Value) {
			parts := terse.Map(kept.at(b, entry), func(address *ir.Value) *ir.Value { return b.Typed(ir.Load, kept.Type, address) })
			total := Fold(b, u.Combiner(), parts, 0)
			if kept.counted {
				total = b.Op(ir.Mul, b.Convert(u.Load.Kind(), total), k.first.At(u.Term))
			}
			b.If(b.Op(ir.NotEqual, total, b.Identity(u.Combiner(), total.Type)), func() {
				to := b.Op(ir.AddPtr, k.spanStart(u.Span), facts.Times(b, entry, u.Scale))
				b.Op(ir.Store, to, b.Op(u.Op, b.Typed(ir.Load, total.Type, to), total))
			})
		})
	})
}

// addToCopies is updateInTurn, with the lanes taking turns among the copies.
func (it *Pass) addToCopies() {
	b, k := it.B, it.Skeleton
	for _, u := range k.Keyed {
		change := it.changer(u)
		for lane := range it.Lanes {
			change(b.Int64(int64(lane)), k.groups.copies[u].starts[lane%k.Grouping.Copies], u.Combiner())
		}
	}
}

// addByGroup adds to the total of each entry the lanes that have its key.
func (it *Pass) addByGroup() {
	b, k := it.B, it.Skeleton
	for _, u := range k.Keyed {
		p, t, kind := it.updates[u], k.partialType(u), ir.Uint8
		var terms *ir.Value
		if !k.Counts(u) {
			terms, kind = it.terms(u), k.TermKind(u)
		}
		keys := b.Convert(kind, it.keys(u))
		keys = b.Op(ir.Select, b.Get(p.mask), keys, b.Int(keys.Type, -1))
		sought := b.NewVar(b.Int(keys.Type, 0))
		k.eachEntry(u, 1, func(entry *ir.Value) {
			match := b.Op(ir.Equal, keys, b.Get(sought))
			b.Set(sought, b.OpInt(ir.Sub, b.Get(sought), -1))
			var x *ir.Value
			if terms == nil {
				x = b.Op(ir.Count, match)
			} else {
				x = fitTo(b, u.Combiner(), b.Op(ir.Select, match, terms, b.Identity(u.Combiner(), terms.Type)), t)
			}
			address := k.groups.partials[u].at(b, entry)[0]
			b.Op(ir.Store, address, b.Op(u.Combiner(), b.Typed(ir.Load, x.Type, address), x))
		})
	}
}

// terms is what each lane of an update combines its entry with.
func (it *Pass) terms(u *legality.Update) *ir.Value {
	if lanes := it.updates[u].lanes[u.Term]; lanes != nil {
		return it.B.Convert(it.Skeleton.TermKind(u), it.B.Get(lanes))
	}
	return it.B.Splat(it.Skeleton.first.At(u.Term), it.Lanes)
}

// fitTo combines the lanes of x until they are of t's kind, and no more than it has. Only a sum has narrower terms.
func fitTo(b *ir.Builder, op ir.Op, x *ir.Value, t ir.Type) *ir.Value {
	if size := t.Kind.Size(); x.Kind().Size() < size && x.Type.Size() >= size {
		x = b.Emit(ir.AddGroups, t.Kind.Vector(x.Type.Size()/size), ir.Aux{Int: 1}, x)
	}
	return b.Halve(op, b.Convert(t.Kind, x), t.Lanes)
}
