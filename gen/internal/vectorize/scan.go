package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// This file has the variables whose lanes come from the lanes before: scans and delays.

// isScan reports whether every iteration combines c with something once, by an
// operation that gives the same bits however it is bracketed.
func (p *plan) isScan(u usage, c *carried) bool {
	if _, linear := p.trace(u, c.phi); !linear || !slices.Equal(c.updates, []*ir.Value{c.next()}) || c.phi.Type.IsVector() {
		return false
	}
	update := c.next()
	if !p.unconditional(update.Block) {
		return false
	}
	c.role = scan
	if test := update.Args[0]; update.Op == ir.Select {
		c.op = ir.Min
		if test.Op == ir.Less && test.Args[0] == c.phi {
			c.op = ir.Max
		}
		return test.Op == ir.Less && c.phi.Kind().IsFloat() && update.Args[2] == c.phi &&
			slices.Contains(test.Args, c.phi) && slices.Contains(test.Args, update.Args[1])
	}
	c.op, _ = c.combiner()
	return c.op == update.Op && !c.rounds() && c.phi.Kind() != ir.Bool
}

// combine joins two partial results of c, of which x is the earlier.
func (c *carried) combine(b *ir.Builder, x, y *ir.Value) *ir.Value {
	switch {
	case c.updates[0].Op != ir.Select:
		return b.Op(c.op, x, y)
	case c.op == ir.Min:
		return b.Op(ir.Select, b.Op(ir.Less, y, x), y, x)
	}
	return b.Op(ir.Select, b.Op(ir.Less, x, y), y, x)
}

// isPlain reports whether v can be built as soon as its operands are.
func (p *plan) isPlain(v *ir.Value) bool {
	return (v.Op.Is(ir.LaneWise) || v.Op == ir.Bitcast) && !v.MayTrap() && p.unconditional(v.Block) && p.carrier(v) == nil
}

// isKnownInTime reports whether source can be built before anything reads c.
// pending holds the Phis that wait for it.
func (p *plan) isKnownInTime(u usage, c *carried, source *ir.Value, pending map[*ir.Value]bool) bool {
	known := func(v *ir.Value) bool { return p.isKnownInTime(u, c, v, pending) }
	late := func(user *ir.Value) bool {
		if user.Op == ir.Phi {
			return user.Block != p.loop.Header && !p.dom.Dominates(source.Block, p.dom.Parent(user.Block))
		}
		return user == source || !p.before(source, user)
	}
	switch d := p.carrier(source); {
	case !p.holds(source.Block) || source.Op == ir.Const:
		return true
	case pending[source]:
		return false
	case source.Op == ir.Phi && source.Block == p.loop.Header:
		if d == nil || d.role == stepping || d.role == serial {
			return true
		}
		pending[source] = true
		defer delete(pending, source)
		return d.role == delay && known(d.next())
	case p.isPlain(source) && (slices.ContainsFunc(u.users[c.phi], late) || len(u.controls[c.phi]) > 0):
		return !slices.ContainsFunc(source.Args, func(arg *ir.Value) bool { return !known(arg) })
	}
	return p.unconditional(source.Block) && !slices.ContainsFunc(u.users[c.phi], late) &&
		!slices.ContainsFunc(u.controls[c.phi], func(b *ir.Block) bool { return !p.dom.Dominates(source.Block, b) })
}

// ahead is the lanes of v, which the pass may not have reached yet.
func (it *iteration) ahead(v *ir.Value) *ir.Value {
	if !it.holds(v.Block) || it.shapes[v].static() || it.vectors[v] != nil || it.scalars[v] != nil || !it.k.isPlain(v) {
		return it.vector(v, it.loop.Latch())
	}
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = it.ahead(arg)
	}
	return it.b.Emit(v.Op, it.wide(v.Type), v.Aux, args...)
}

// previous is what a delay or a scan holds as each lane's iteration begins.
func (it *iteration) previous(c *carried, earlier *ir.Value) *ir.Value {
	var now *ir.Value
	if c.role == delay {
		now = it.ahead(c.next())
	} else {
		now = c.combine(it.b, earlier, it.running(c))
	}
	if c.role == scan && c.op == ir.Add {
		return it.b.Op(ir.Sub, now, it.ahead(c.term(c.next())))
	}
	lanes := now.Type.Lanes
	return it.b.Shuffle(lanes, func(i int) int { return lanes - c.phi.Type.Len() + i }, earlier, now)
}

// running combines the terms of a scan up to each lane, in as many steps as the lane count has bits.
func (it *iteration) running(c *carried) *ir.Value {
	b := it.b
	x := it.ahead(c.term(c.next()))
	identity := b.Identity(c.op, x.Type)
	if c.next().Op == ir.Select {
		x = c.combine(b, identity, x) // a NaN is never chosen
	}
	x = it.pick(it.live(), x, identity)
	for span := 1; span < it.lanes; span *= 2 {
		// The upper half of each block takes the last result of the lower half.
		x = c.combine(b, b.Shuffle(it.lanes, func(i int) int {
			if i&span == 0 {
				return it.lanes + i
			}
			return i&^(span-1) - 1
		}, x, identity), x)
	}
	return x
}
