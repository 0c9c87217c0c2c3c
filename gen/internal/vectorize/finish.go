package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// copiesOf is the values that the copies of a pass hold for c, grouped by type.
func (k *skeleton) copiesOf(copies []*partials, c *carried, stamps bool) (groups [][]*ir.Value) {
	for _, ps := range copies {
		for _, p := range ps.all {
			if p.c != c || p.isStamp != stamps {
				continue
			}
			i := slices.IndexFunc(groups, func(g []*ir.Value) bool { return g[0].Type == p.v.Type })
			if i < 0 {
				i, groups = len(groups), append(groups, nil)
			}
			groups[i] = append(groups[i], k.b.Get(p.v))
		}
	}
	return groups
}

// finish folds the partial results of a run into the state of the scalar loop.
func (k *skeleton) finish(copies []*partials) {
	b := k.b
	for _, c := range k.carried {
		if c.role == choice {
			if k.stampOwner(c) == c {
				k.finishChoices(copies, c)
			}
			continue
		}
		for _, group := range k.copiesOf(copies, c, false) {
			switch x, n := group[0], c.phi.Type.Lanes; {
			case c.reordered():
				b.Set(k.wholeBlocks[c], b.Op(c.op, b.Get(k.wholeBlocks[c]), b.Halve(c.op, b.Concat(group...), ir.ShortBlock)))
			case c.role == extreme:
				k.finishExtreme(c, group)
			case c.role == polynomial:
				b.Set(k.state[c], b.Reduce(ir.Add, c.weigh(b, x)))
			case c.role == reduction:
				total, op := fold(b, c.op, group, n), ir.Convert
				if c.phi.Kind().IsFloat() {
					op = ir.Bitcast // they may have been kept as bits
				}
				b.Set(k.state[c], b.Op(c.op, b.Get(k.state[c]), b.Typed(op, c.phi.Type, total)))
			case n > 0:
				b.Set(k.state[c], b.Slice(x, x.Type.Lanes-n, x.Type.Lanes))
			default:
				b.Set(k.state[c], b.Extract(x, x.Type.Lanes-1))
			}
		}
	}
	for _, store := range k.totals {
		b.If(b.OpInt(ir.NotEqual, b.Get(k.done), 0), func() { b.Op(ir.Store, store.Args[0], b.Get(k.state[k.carrier(store.Args[1])])) })
	}
}

// fold combines values of one type into the given number of lanes, or a scalar for 0.
func fold(b *ir.Builder, op ir.Op, values []*ir.Value, lanes int) *ir.Value {
	for len(values) > 1 {
		values = append(values[2:], b.Op(op, values[0], values[1]))
	}
	switch x := values[0]; {
	case !x.Type.IsVector():
		return x
	case lanes > 0:
		return b.Halve(op, x, lanes)
	case x.Kind() != ir.Bool:
		return b.Reduce(op, x)
	case op == ir.Or:
		return b.Op(ir.Any, x)
	case op == ir.And:
		return b.Op(ir.All, x)
	default:
		return b.OpInt(ir.NotEqual, b.OpInt(ir.And, b.Op(ir.Count, x), 1), 0)
	}
}

// finishChoices finds the iteration whose choice the scalar loop would have
// kept: the last, or the first or last of those with the best key.
func (k *skeleton) finishChoices(copies []*partials, owner *carried) {
	b := k.b
	lanesOf := func(c *carried, stamps bool) *ir.Value { return b.Concat(k.copiesOf(copies, c, stamps)[0]...) }
	stamps := lanesOf(owner, true)
	none := b.Int(stamps.Type, -1)
	stamps = b.Op(ir.Select, b.Op(ir.Equal, stamps, none), none, b.Op(ir.Add, stamps, b.Iota(stamps.Type)))
	var winner *ir.Value
	if key := owner.key; key != nil {
		keys := lanesOf(key, false)
		best := b.Splat(b.Reduce(key.op, keys), keys.Type.Lanes)
		stamps = b.Op(ir.Select, b.Op(ir.Equal, keys, best), stamps, none)
	}
	if owner.key != nil && owner.key.strict {
		winner = b.Convert(stamps.Kind(), b.Reduce(ir.Min, b.Convert(stamps.Kind().Unsigned(), stamps)))
	} else {
		winner = b.Reduce(ir.Max, stamps)
	}
	won := b.Op(ir.Equal, stamps, b.Splat(winner, stamps.Type.Lanes))
	chosen := b.Op(ir.LessEqual, b.Int(winner.Type, 0), winner)
	for _, c := range k.carried {
		if c.role != choice || k.stampOwner(c) != owner {
			continue
		}
		var x *ir.Value
		switch kind := c.phi.Kind(); {
		case k.followsStamp(c):
			x = k.evaluatorAt(b.Convert(ir.Uint64, winner)).at(c.term(c.updates[0]))
		case kind == ir.Bool:
			x = b.Op(ir.Any, b.Op(ir.And, won, lanesOf(c, false)))
		default:
			bits := b.Bitcast(kind.Unsigned(), lanesOf(c, false))
			x = b.Bitcast(kind, b.Reduce(ir.Or, b.Op(ir.Select, won, bits, b.Const(bits.Type, 0))))
		}
		b.Set(k.state[c], b.Op(ir.Select, chosen, x, b.Get(k.state[c])))
	}
}

// finishExtreme takes the best of the lanes. If that is a zero, and they hold
// both signs of it, only the scalar loop can tell which came first.
func (k *skeleton) finishExtreme(c *carried, copies []*ir.Value) {
	b, kind := k.b, c.phi.Kind()
	all := b.Concat(copies...)
	best := all
	for n := all.Type.Lanes; n > 1; n /= 2 {
		best = c.combine(b, b.Slice(best, 0, n/2), b.Slice(best, n/2, n))
	}
	best = b.Extract(best, 0)
	b.Set(k.state[c], best)
	b.If(b.Op(ir.Equal, best, b.Int(best.Type, 0)), func() {
		b.Block.Unlikely = true
		other := b.Splat(b.Bitcast(kind.Unsigned(), b.Op(ir.Neg, best)), all.Type.Lanes)
		b.LeaveIf(b.Op(ir.Any, b.Op(ir.Equal, b.Bitcast(kind.Unsigned(), all), other)), k.restart)
	})
}
