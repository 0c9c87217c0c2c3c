package vectorize

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// partials holds the vectors in which a pass keeps its share of the carried variables.
type partials struct {
	k      *skeleton
	setup  *ir.Block // runs before the passes
	place  int       // among the copies of a pass
	all    []*partial
	copies []*partials
}

type partial struct {
	c *carried
	v *ir.Var
	// isStamp says that it holds when each lane last made a choice, or -1. That
	// is the first iteration of the first copy of the pass.
	isStamp bool
}

func (ps *partials) find(c *carried, t ir.Type, isStamp bool, start func(b *ir.Builder) *ir.Value) *ir.Var {
	switch {
	case c.role == delay || c.role == scan || c.role == polynomial:
		ps = ps.copies[0]
	case c.role == reduction && !c.reordered():
		ps = ps.copies[ps.place%ps.k.chains(c)]
	}
	i := slices.IndexFunc(ps.all, func(p *partial) bool { return p.c == c && p.v.Type == t && p.isStamp == isStamp })
	if i < 0 {
		b := ir.At(ps.setup)
		i, ps.all = len(ps.all), append(ps.all, &partial{c, b.NewVar(start(b)), isStamp})
	}
	return ps.all[i].v
}

// variable is the vector of type t for c.
func (ps *partials) variable(c *carried, t ir.Type) *ir.Var {
	return ps.find(c, t, false, func(b *ir.Builder) *ir.Value {
		if c.role == reduction {
			return b.Identity(c.op, t)
		}
		x := b.Get(ps.k.state[c])
		if c.role == polynomial {
			return b.Insert(b.Const(t, 0), t.Lanes-1, x)
		}
		if n := x.Type.Lanes; n > 0 {
			return b.Shuffle(t.Lanes, func(i int) int { return i % n }, x)
		}
		return b.Splat(x, t.Lanes)
	})
}

// stampKind is wide enough for the iterations that the limits let vector code run.
func stampKind(c *carried) ir.Kind {
	if c.key != nil && c.key.phi.Kind().Size() == 8 {
		return ir.Int64
	}
	return ir.Int32
}

// recall is the value that a carried variable has as each lane's iteration begins.
func (it *iteration) recall(c *carried) *ir.Value {
	b, t := it.b, it.wide(c.phi.Type)
	if c.role == cursor || c.role == serial || c.role == steady {
		return nil
	}
	if c.role == stepping {
		amount := c.term(c.next())
		return b.Op(ir.Add, b.Splat(it.eval.counter(c.phi), it.lanes), b.Op(ir.Mul, b.Splat(amount, it.lanes), b.Iota(t)))
	}
	earlier := b.Get(it.partials.variable(c, t))
	if c.role == delay || c.role == scan {
		return it.previous(c, earlier)
	}
	return earlier
}

// carry builds a member of a carried variable.
func (it *iteration) carry(c *carried, v *ir.Value) {
	if v.Op == ir.Phi {
		if c.role == scan && v != c.phi {
			it.vectors[v] = it.b.Get(it.scanned(c))
		}
		return
	}
	b, mask := it.b, it.masks[v.Block]
	switch c.role {
	case reduction:
		it.accumulate(c, v, mask)
	case choice, extreme:
		it.choose(c, v, mask)
	case cursor:
		kept := b.Op(ir.Count, it.spread(mask, ir.Bool.Vector(it.lanes)))
		place := it.draft(it.k.state[c])
		b.Set(place, b.Op(ir.Add, b.Get(place), b.Op(ir.Mul, b.Convert(v.Kind(), kept), it.scalar(v.Args[1], v.Block))))
	case scan:
		if v == c.update() {
			it.vectors[v] = it.advance(c, mask)
		}
	case polynomial:
		if v == c.next() {
			total := it.draft(it.partials.variable(c, it.wide(v.Type)))
			b.Set(total, b.Op(ir.Add, b.OpInt(ir.Mul, b.Get(total), int64(c.power(it.lanes))), it.vector(c.term(v), v.Block)))
		}
	}
}

func (it *iteration) accumulate(c *carried, v, mask *ir.Value) {
	b := it.b
	if v.Op == ir.MulAdd {
		total := it.draft(it.partials.variable(c, it.wide(v.Type)))
		it.assign(total, mask, b.Op(ir.MulAdd, it.vector(v.Args[0], v.Block), it.vector(v.Args[1], v.Block), b.Get(total)))
		return
	}
	var x *ir.Value
	switch term := c.term(v); {
	case c.op == ir.Or && it.k.bitPlace(term) != nil && it.lanes <= 64:
		if term.Op == ir.Select {
			mask = it.and(mask, it.vector(term.Args[0], v.Block))
		}
		set := b.Convert(v.Kind(), b.Op(ir.MaskBits, it.spread(mask, ir.Bool.Vector(it.lanes))))
		x = b.Op(ir.ShiftLeft, set, it.scalar(it.k.bitPlace(term), v.Block))
	case c.op == ir.Add && v.Kind().IsInteger() && !v.Type.IsVector():
		x = it.addends(term, v, mask)
	case c.op == ir.Max && term.Op == ir.Abs && v.Type == ir.Float32.Scalar() && it.k.alwaysRuns(v.Block):
		// Magnitudes are in the order of their bits, NaN included.
		x = b.Bitcast(ir.Uint32, it.vector(term, v.Block))
		x = it.pick(mask, x, b.Const(x.Type, 0))
	case c.op != ir.Add && c.op != ir.Mul && c.op != ir.And && v.Kind().IsInteger() && it.k.alwaysRuns(v.Block):
		term = opt.Exact(it.k.ranges, term)
		fallthrough
	default:
		x = it.vector(term, v.Block)
		x = it.pick(mask, x, b.Identity(v.Op, x.Type))
	}
	total := it.draft(it.partials.variable(c, x.Type))
	b.Set(total, b.Op(v.Op, b.Get(total), x))
}

// bitPlace is j, if a term is 1<<j for a counter j that goes up by one, or else 0.
func (p *plan) bitPlace(term *ir.Value) *ir.Value {
	if term.Op == ir.Select && term.Args[2].IsInt(0) && p.nest.Of(term.Block) == p.loop {
		term = term.Args[1]
	}
	if term.Op != ir.ShiftLeft || term.Type.IsVector() || !term.Args[0].IsInt(1) {
		return nil
	}
	place := term.Args[1]
	if r := p.ranges.Of(place); p.shapes[place] != (shape{step: 1}) || r.Lo < 0 || r.Hi >= 64 {
		return nil
	}
	return place
}

// alwaysRuns reports whether a run is sure to take a term from b, so that its
// partial results may start from a value that only its terms are sure to beat.
func (p *plan) alwaysRuns(b *ir.Block) bool { return p.unconditional(b) && !p.eventful }

// addends is lanes, or a scalar, with the sum that an integer term has over the
// mask. Narrow terms are summed in groups rather than extended one by one.
func (it *iteration) addends(term, user, mask *ir.Value) *ir.Value {
	b, k, block := it.b, user.Kind(), user.Block
	term = opt.Exact(it.k.ranges, term)
	if term.Op == ir.Select && (term.Args[1].IsInt(0) || term.Args[2].IsInt(0)) && it.nest.Of(term.Block) == it.nest.Of(block) {
		cond := it.vector(term.Args[0], block)
		if term.Args[1].IsInt(0) {
			return it.addends(term.Args[2], user, it.and(mask, b.Op(ir.Not, cond)))
		}
		return it.addends(term.Args[1], user, it.and(mask, cond))
	}
	masked := func(x *ir.Value) *ir.Value { return it.pick(mask, x, b.Const(x.Type, 0)) }
	groups := func(op ir.Op, to ir.Kind, args ...*ir.Value) *ir.Value {
		size := args[0].Type.Size()
		if args[0].Kind().Size() >= to.Size() || size < to.Size() {
			return b.Convert(to, args[0])
		}
		return b.Emit(op, to.Vector(size/to.Size()), ir.Aux{Int: 1}, args...) // only the total matters
	}
	if mask != nil && it.shapeAt(term, block).uniform() {
		mask = it.spread(mask, ir.Bool.Vector(it.lanes))
		lane := ir.IntegerKind(it.k.laneSize(), false)
		switch ones := b.Int(lane.Vector(it.lanes), 1); {
		case term.IsInt(1) && (lane.Size() >= k.Size() || it.k.countsNarrowly(it.k.carrier(user))):
			return masked(ones)
		case term.IsInt(1) && (!it.k.traits.MaskBits || lane.Size() == 1 && !it.k.traits.MaskRegisters): // which beats moving masks of bytes
			return groups(ir.AddGroups, k, masked(ones))
		}
		return b.Op(ir.Mul, b.Convert(k, b.Op(ir.Count, mask)), b.Convert(k, it.scalar(term, block)))
	}
	if x, y, ok := it.factors(term, block); ok && k.Size() >= 4 && x.Type.Size() >= 4 {
		// Wrapping in 32 bits is harmless if the sum does so anyway.
		if r := it.k.ranges.Of(term); k.Size() == 4 || (facts.Range{Lo: r.Lo * 4, Hi: r.Hi * 4}).Fits(ir.Int32) {
			return groups(ir.AddGroups, k, groups(ir.MulAddGroups, ir.Int32, masked(x), y))
		}
		if x.Type.Size() >= k.Size() {
			return groups(ir.MulAddGroups, k, masked(x), y)
		}
	}
	return groups(ir.AddGroups, k, masked(it.vector(term, block)))
}

// factors is the two small integers of one kind that term is the exact product of.
func (it *iteration) factors(term *ir.Value, block *ir.Block) (x, y *ir.Value, ok bool) {
	ranges := it.k.ranges
	if term.Op != ir.Mul || it.nest.Of(term.Block) != it.nest.Of(block) || term.Kind().Size() < 4 && ranges.Of(term) == facts.Whole(term.Kind()) {
		return nil, nil, false
	}
	x, y = opt.Exact(ranges, term.Args[0]), opt.Exact(ranges, term.Args[1])
	r := ranges.Of(x).Join(ranges.Of(y))
	for _, k := range []ir.Kind{ir.Int8, ir.Uint8, ir.Int16} {
		if r.Fits(k) {
			return it.b.Convert(k, it.vector(x, block)), it.b.Convert(k, it.vector(y, block)), true
		}
	}
	return nil, nil, false
}

// choose builds "if cond { c = x }" for each lane by itself.
func (it *iteration) choose(c *carried, v, mask *ir.Value) {
	b, t := it.b, it.wide(v.Type)
	if v.Op != ir.Select {
		best := it.draft(it.partials.variable(c, t))
		it.assign(best, mask, b.Op(v.Op, b.Get(best), it.vector(c.term(v), v.Block)))
		return
	}
	taken := it.vector(v.Args[0], v.Block)
	if c.members[v.Args[1]] {
		taken = b.Op(ir.Not, taken)
	}
	taken = it.and(mask, taken)
	if !it.k.followsStamp(c) {
		it.assign(it.draft(it.partials.variable(c, t)), taken, it.vector(c.term(v), v.Block))
	}
	if c.role == choice && it.k.stampOwner(c) == c {
		now := b.Splat(b.Convert(stampKind(c), b.OpInt(ir.Sub, it.t, int64(it.partials.place*it.lanes))), it.lanes)
		stamp := it.partials.find(c, now.Type, true, func(b *ir.Builder) *ir.Value { return b.Int(now.Type, -1) })
		it.assign(it.draft(stamp), taken, now)
	}
}

// stampOwner is the choice that keeps the stamps for c, of those that share its key.
func (p *plan) stampOwner(c *carried) *carried {
	if c.key == nil {
		return c
	}
	return p.carried[slices.IndexFunc(p.carried, func(d *carried) bool { return d.key == c.key && d.updates[0].Op == ir.Select })]
}

// followsStamp reports whether the value that c chooses can be worked out from the iteration that chose it.
func (p *plan) followsStamp(c *carried) bool {
	return c.key != c && len(c.updates) == 1 && p.shapes[c.term(c.updates[0])].static()
}

// laneSize is the size of the lanes that fill a register, which masks are likely to have.
func (p *plan) laneSize() int { return min(p.traits.VectorBytes/p.lanes, 8) }

// countsNarrowly reports whether c is a count that may be kept in 32-bit lanes.
func (p *plan) countsNarrowly(c *carried) bool {
	if c.role != reduction || c.op != ir.Add || c.phi.Kind().Size() != 8 || !c.phi.Kind().IsInteger() || len(c.updates) > 1 || p.laneSize() != 4 {
		return false
	}
	update := c.updates[0]
	term := opt.Exact(p.ranges, c.term(update))
	return update.Op == ir.Add && p.nest.Of(update.Block) == p.loop && p.ranges.Of(term).Join(facts.Range{Hi: 1}) == facts.Range{Hi: 1}
}

// needsShortRun reports whether c keeps something in 32 bits that grows with the iterations.
func (p *plan) needsShortRun(c *carried) bool {
	return c.role == choice && stampKind(c) == ir.Int32 || p.countsNarrowly(c)
}

// chains is the number of vectors that the copies of a pass share for a
// reduction: enough to hide the time that an update takes, if the registers allow.
func (p *plan) chains(c *carried) int {
	wanted := 2
	comparesLongs := c.phi.Kind().Size() == 8 && (c.op == ir.Min || c.op == ir.Max)
	if c.phi.Kind().IsFloat() || c.op == ir.Mul || comparesLongs || opt.Exact(p.ranges, c.term(c.updates[0])).Op == ir.Mul {
		wanted = 4
	}
	return max(1, floorPowerOfTwo(min(wanted, p.traits.VectorRegisters/2/len(p.carried))))
}

// runSerials works out the serial variables for one lane after another.
func (it *iteration) runSerials() {
	b, now := it.b, map[*ir.Value]*ir.Value{}
	serials := slices.DeleteFunc(slices.Clone(it.k.carried), func(c *carried) bool { return c.role != serial })
	if len(serials) == 1 && it.leap(serials[0]) {
		return
	}
	for _, c := range serials {
		now[c.phi] = b.Get(it.k.state[c])
		it.vectors[c.phi] = b.Splat(now[c.phi], it.lanes)
	}
	for lane := 0; lane < it.lanes && len(serials) > 0; lane++ {
		e, built := it.k.evaluatorAt(b.OpInt(ir.Add, it.t, int64(lane))), maps.Clone(now)
		for _, c := range serials {
			if lane > 0 {
				it.vectors[c.phi] = b.Insert(it.vectors[c.phi], lane, built[c.phi])
			}
			now[c.phi] = e.branching(c.next(), built)
		}
	}
	for _, c := range serials {
		b.Set(it.draft(it.k.state[c]), now[c.phi])
	}
}

// leap works out all the lanes of a serial variable at once, if each iteration multiplies it by a constant and adds another.
func (it *iteration) leap(c *carried) bool {
	b, next := it.b, c.next()
	if next.Op != ir.Add || next.Args[1].Op != ir.Const {
		return false
	}
	factor, scales := facts.Factor(next.Args[0])
	if !scales || next.Args[0].Args[0] != c.phi || next.Args[0].Type != c.phi.Type {
		return false
	}
	factors, terms := []uint64{1}, []uint64{0}
	for lane := range it.lanes {
		factors, terms = append(factors, factors[lane]*uint64(factor)), append(terms, terms[lane]*uint64(factor)+next.Args[1].Bits[0])
	}
	after := func(x *ir.Value, from int) *ir.Value {
		lanes := func(of []uint64) *ir.Value { return b.Const(x.Type, of[from:from+x.Type.Len()]...) }
		return b.Op(ir.Add, b.Op(ir.Mul, x, lanes(factors)), lanes(terms))
	}
	state := b.Get(it.k.state[c])
	it.vectors[c.phi] = after(b.Splat(state, it.lanes), 0)
	b.Set(it.draft(it.k.state[c]), after(state, it.lanes))
	return true
}
