package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// This file has the variables whose lanes come from the lanes before: scans, delays and polynomials.

// isScan reports whether every iteration combines c with something once, by an
// operation that gives the same bits however it is bracketed. It may first start afresh.
func (p *plan) isScan(u usage, c *carried) bool {
	if _, linear := p.trace(u, c.phi); !linear || len(c.updates) > 2 || c.phi.Type.IsVector() {
		return false
	}
	update := c.update()
	// Under a branch, nothing can read it before the update is known.
	reads := func(v *ir.Value) bool { return !c.members[v] }
	branches := len(c.members) > len(c.updates)+1
	if p.nest.Of(update.Block) != p.loop || !branches && !p.unconditional(update.Block) ||
		branches && (len(c.members) != 3 || slices.ContainsFunc(u.users[c.phi], reads) || len(u.controls[c.phi]) > 0) {
		return false
	}
	c.role, c.op = scan, update.Op
	if gate := c.updates[0]; gate != update {
		c.gate = gate
		restarts := gate.Op == ir.Select && c.term(gate).IsInt(0) || gate.Op == ir.And && gate.Kind() == ir.Bool
		return restarts && len(u.users[gate]) == 1 && len(u.controls[gate]) == 0 && !u.dependents(c.phi)[c.sources()[1]] &&
			(c.op == ir.Add || c.op == ir.Xor || c.op == ir.Or)
	}
	if test := update.Args[0]; update.Op == ir.Select {
		if !u.dependents(c.phi)[test] {
			c.gate = update
			return true
		}
		c.op = ir.Min
		if test.Op == ir.Less && test.Args[0] == c.phi {
			c.op = ir.Max
		}
		return test.Op == ir.Less && c.phi.Kind().IsFloat() && update.Args[2] == c.phi &&
			slices.Contains(test.Args, c.phi) && slices.Contains(test.Args, update.Args[1])
	}
	op, _ := c.combiner()
	return op == update.Op && !c.rounds()
}

// update is the last update of c.
func (c *carried) update() *ir.Value { return c.updates[len(c.updates)-1] }

// sources is what the next value of a delay or a scan is made of: a term, and then any gate's condition.
func (c *carried) sources() []*ir.Value {
	switch {
	case c.role == delay:
		return []*ir.Value{c.next()}
	case c.gate == nil:
		return []*ir.Value{c.term(c.update())}
	case c.gate.Op == ir.Select:
		return []*ir.Value{c.term(c.update()), c.gate.Args[0]}
	}
	return []*ir.Value{c.term(c.update()), c.term(c.gate)}
}

// combine joins two partial results of c, of which x is the earlier.
func (c *carried) combine(b *ir.Builder, x, y *ir.Value) *ir.Value {
	switch {
	case c.update().Op != ir.Select:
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
		if d == nil || d.role == stepping || d.role == serial || d.role == steady {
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
		now = it.extend(c, earlier, it.running(c, it.live()))
	}
	if undo := map[ir.Op]ir.Op{ir.Add: ir.Sub, ir.Xor: ir.Xor}[c.op]; c.role == scan && c.gate == nil && undo != "" {
		return it.b.Op(undo, now, it.ahead(c.term(c.next())))
	}
	lanes := now.Type.Lanes
	return it.b.Shuffle(lanes, func(i int) int { return lanes - c.phi.Type.Len() + i }, earlier, now)
}

// stretch is what some iterations in a row do to a scan: they combine it with x
// in the lanes of keeps, and make it x in the others. Without a gate, keeps is nil.
type stretch struct{ x, keeps *ir.Value }

// extend is the value of a scan after a stretch.
func (it *iteration) extend(c *carried, before *ir.Value, s stretch) *ir.Value {
	b := it.b
	x := b.Convert(before.Kind(), s.x)
	if c.op == ir.Select {
		return it.pick(s.keeps, before, x)
	}
	return c.combine(b, it.pick(s.keeps, before, b.Const(before.Type, 0)), x)
}

// advance builds the update of a scan.
func (it *iteration) advance(c *carried, mask *ir.Value) *ir.Value {
	b, s := it.b, it.running(c, mask)
	total := it.partials.variable(c, it.wide(c.phi.Type))
	last := func(x *ir.Value) *ir.Value { return b.Shuffle(it.lanes, func(int) int { return it.lanes - 1 }, x) }
	// The next pass waits only for one operation, as the last lane is spread before it.
	whole := stretch{x: last(b.Convert(c.phi.Kind(), s.x))}
	if s.keeps != nil {
		whole.keeps = last(s.keeps)
	}
	b.Set(it.draft(total), it.extend(c, b.Get(total), whole))
	now := it.extend(c, b.Get(total), s)
	b.Set(it.scanned(c), now)
	return now
}

// scanned is the lanes of a scan, as far as the pass has come.
func (it *iteration) scanned(c *carried) *ir.Var {
	if it.scans[c] == nil {
		start := ir.At(it.start)
		it.scans[c] = start.NewVar(start.Get(it.partials.variable(c, it.wide(c.phi.Type))))
	}
	return it.scans[c]
}

// runningKind is the least kind, of size bytes or more, that holds what so many terms of a scan come to.
func (p *plan) runningKind(c *carried, size, terms int) ir.Kind {
	if c.op == ir.Add {
		r := p.ranges.Of(c.sources()[0])
		k := opt.KindFor(facts.Range{Lo: min(r.Lo, 0) * int64(terms), Hi: max(r.Hi, 0) * int64(terms)}, size)
		if r.Fits(ir.Int32) && k.Size() < c.phi.Kind().Size() {
			return k
		}
	}
	return c.phi.Kind()
}

// running is the stretch up to each lane, found in as many steps as the lane count has bits.
func (it *iteration) running(c *carried, mask *ir.Value) stretch {
	b, sources := it.b, c.sources()
	s := stretch{x: b.Convert(it.k.runningKind(c, it.k.laneSize(), it.lanes), it.ahead(sources[0]))}
	identity := s.x
	if c.op != ir.Select {
		identity = b.Identity(c.op, s.x.Type)
	}
	if c.gate != nil {
		if s.keeps = it.ahead(sources[1]); c.gate.Op == ir.Select && c.gate.Args[1] != c.phi {
			s.keeps = b.Op(ir.Not, s.keeps)
		}
		s.keeps = it.pick(mask, s.keeps, b.Const(s.keeps.Type, 1))
	} else if c.update().Op == ir.Select {
		s.x = c.combine(b, identity, s.x) // a NaN is never chosen
	}
	s.x = it.pick(mask, s.x, identity)
	for span := 1; span < it.lanes; span *= 2 {
		// The upper half of each block takes the last result of the lower half.
		lower := func(x, none *ir.Value) *ir.Value {
			return b.Shuffle(it.lanes, func(i int) int {
				if i&span == 0 {
					return it.lanes + i
				}
				return i&^(span-1) - 1
			}, x, none)
		}
		if c.op == ir.Select {
			identity = s.x
		}
		if s.x = it.extend(c, lower(s.x, identity), s); s.keeps != nil {
			s.keeps = b.Op(ir.And, s.keeps, lower(s.keeps, b.Const(s.keeps.Type, 1)))
		}
	}
	return s
}

// isPolynomial reports whether every iteration multiplies an integer by a constant and adds a term.
func (p *plan) isPolynomial(c *carried) bool {
	if len(c.members) != 3 || len(c.updates) != 2 || c.phi.Type.IsVector() {
		return false
	}
	_, scales := facts.Factor(c.updates[0])
	return scales && c.updates[0].Op != ir.Bitcast && c.next().Op == ir.Add && p.unconditional(c.next().Block)
}

// power is the factor of a polynomial, taken n times.
func (c *carried) power(n int) uint64 {
	factor, _ := facts.Factor(c.updates[0])
	product := uint64(1)
	for range n {
		product *= uint64(factor)
	}
	return product
}

// weigh multiplies each lane of a polynomial by its factor, once for each lane that follows.
func (c *carried) weigh(b *ir.Builder, x *ir.Value) *ir.Value {
	return b.Op(ir.Mul, x, b.ConstOf(x.Type, func(i int) uint64 { return c.power(x.Type.Lanes - 1 - i) }))
}
