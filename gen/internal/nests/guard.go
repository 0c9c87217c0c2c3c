package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// With counts and strides below their limits, a sum moves by less than huge
// within a nest. So if its least value is below huge too, it never wraps.
const (
	countLimit  = 1 << 28
	strideLimit = 1 << 31
	huge        = mostLevels * countLimit * strideLimit
	// mostScannedRows bounds a loop over the rows of a slice of slices. It cannot poll, as it compares addresses.
	mostScannedRows = 1 << 20
)

// guard builds the tests before a new nest, which lead to the old one if they fail. It builds
// counts and early values as they are asked for, each after the premises that make its loads safe.
type guard struct {
	*nest
	b        *ir.Builder
	fallback *ir.Block
	counts   turns
	last     *ir.Block               // the header of the loop that was finished last
	copies   map[*ir.Value]*ir.Value // of the early values
	taken    int                     // how many premises have been built
	// bounded holds numbers that are yet to be compared with a limit. That is a power of two, so they are joined by Or.
	bounded map[int64]*ir.Value
	// These counts and strides have been given their bounds.
	counted levelSet
	strides []polynomial
}

// newGuard starts on the way into the nest.
func newGuard(n *nest) *guard {
	old := n.levels[0]
	entry := old.Preheader().SplitEdge(old.Header)
	fallback := entry.SplitEdge(old.Header)
	entry.Unlink(fallback)
	return (&guard{b: &ir.Builder{Block: entry, Pos: old.Header.Pos}, fallback: fallback}).sibling(n)
}

// sibling is a guard for another nest in the same loop, which builds in the same place.
func (g *guard) sibling(n *nest) *guard {
	return &guard{nest: n, b: g.b, fallback: g.fallback, copies: map[*ir.Value]*ir.Value{}, bounded: map[int64]*ir.Value{}}
}

func (g *guard) require(cond *ir.Value) {
	passed := g.b.NewBlock()
	g.b.Branch(cond, passed, g.fallback)
	g.b.Block = passed
}

// requireEither builds tests that run only if a condition fails.
func (g *guard) requireEither(first *ir.Value, otherwise func()) {
	g.b.IfElse(first, func() {}, otherwise)
}

func (g *guard) requireAtLeast(x *ir.Value, n int) { g.require(g.atLeast(x, n)) }

// requireBelow tests that x is a natural number below a limit.
func (g *guard) requireBelow(x *ir.Value, limit int64) {
	g.require(g.b.OpInt(ir.Less, g.b.Convert(ir.Uint64, x), limit))
}

func (g *guard) atLeast(x *ir.Value, n int) *ir.Value {
	return g.b.Op(ir.LessEqual, g.b.Int64(int64(n)), x)
}

// bound notes that x must be a natural number below a limit, which the next call of settle tests.
func (g *guard) bound(x *ir.Value, limit int64) {
	if n, isConst := x.ConstInt(); isConst && 0 <= n && n < limit {
		return
	}
	if earlier := g.bounded[limit]; earlier != nil {
		x = g.b.Op(ir.Or, earlier, x)
	}
	g.bounded[limit] = x
}

func (g *guard) settle() {
	for _, limit := range []int64{countLimit, 2 * strideLimit, huge} {
		if x := g.bounded[limit]; x != nil {
			g.requireBelow(x, limit)
		}
	}
	clear(g.bounded)
}

// establish tests the first so many premises.
func (g *guard) establish(premises int) {
	for g.taken < premises {
		p := g.premises[g.taken]
		if g.taken++; p.truth != nil {
			g.require(g.known(p.truth))
		} else {
			g.bound(g.extreme(p.natural, ir.Min), huge)
		}
	}
	g.settle()
}

// establishAll tests that no check fails, and builds all that the new nest may ask for.
func (g *guard) establishAll() {
	for i := range g.levels {
		g.boundedCount(i)
	}
	g.establish(len(g.premises))
	for _, v := range g.early {
		g.known(v)
	}
}

// count is the turns of a level, or of the rectangle around its triangle.
func (g *guard) count(level int) *ir.Value {
	if l := g.levels[level]; g.counts[level] == nil {
		count := g.number(l.count)
		if b := g.b; l.divisor != nil {
			divisor := g.number(l.divisor)
			g.requireBelow(b.OpInt(ir.Sub, divisor, 1), strideLimit)
			g.requireBelow(count, huge)
			count = b.Convert(ir.Int64, b.Op(ir.Div, b.Convert(ir.Uint64, count), b.Convert(ir.Uint64, divisor)))
		}
		if l.slope > 0 {
			count = g.b.Op(ir.Add, count, g.b.OpInt(ir.Sub, g.count(l.apex), 1))
		}
		g.counts[level] = count
	}
	return g.counts[level]
}

func (g *guard) iterations() *ir.Value {
	product := g.b.Int64(1)
	for i := range g.levels {
		product = g.b.Op(ir.Mul, product, g.count(i))
	}
	return product
}

func (g *guard) number(p polynomial) *ir.Value { return p.build(g.b, g.known) }

// sumAt is the value of a sum in one iteration.
func (g *guard) sumAt(a affine, at turns) *ir.Value {
	sum := g.number(a.base)
	for i, stride := range a.strides {
		if !stride.is(0) {
			sum = g.b.Op(ir.Add, sum, g.b.Op(ir.Mul, at[i], g.number(stride)))
		}
	}
	return sum
}

// extreme is the Min or the Max of a sum over all iterations.
func (g *guard) extreme(sum affine, which ir.Op) *ir.Value {
	b := g.b
	x := g.number(sum.base)
	for i, stride := range sum.strides {
		if stride.is(0) {
			continue
		}
		last := b.OpInt(ir.Sub, g.boundedCount(i), 1)
		if n, isConst := stride.number(); isConst && -strideLimit < n && n < strideLimit {
			x = b.Op(ir.Add, x, facts.Offset(b, []facts.Term{{Value: last, Scale: terse.If(which == ir.Min, min(n, 0), max(n, 0))}}))
			continue
		}
		if !slices.ContainsFunc(g.strides, stride.equals) {
			g.strides = append(g.strides, stride)
			g.bound(b.OpInt(ir.Add, g.number(stride), strideLimit), 2*strideLimit)
		}
		x = b.Op(ir.Add, x, b.OpInt(which, b.Op(ir.Mul, last, g.number(stride)), 0))
	}
	return x
}

func (g *guard) boundedCount(level int) *ir.Value {
	count := g.count(level)
	if !g.counted.has(level) {
		g.counted |= only(level)
		g.bound(g.b.OpInt(ir.Sub, count, 1), countLimit)
	}
	return count
}

// known is a value that no iteration changes, as it is before the nest.
func (g *guard) known(v *ir.Value) *ir.Value {
	if v = g.resolve(v); !g.holds(v) {
		return v
	}
	switch {
	case g.copies[v] != nil:
	case v.Op == ir.Load:
		g.copies[v] = g.loadEarly(g.accessOf(v))
	case !g.hasFixedOperands(v) && v.Kind() == ir.Bool:
		g.copies[v] = g.b.Bool(true) // It is a premise.
	case !g.hasFixedOperands(v):
		g.copies[v] = g.b.Convert(v.Kind(), g.number(g.form(v).base))
	default:
		g.copies[v] = g.b.Emit(v.Op, v.Type, v.Aux, terse.Map(v.Args, g.known)...)
	}
	return g.copies[v]
}

// loadEarly builds a load of the first iteration. If it is the length of a row, all other rows must have that too.
func (g *guard) loadEarly(a *access) *ir.Value {
	level := a.levels().single()
	if level != none {
		g.count(level)
	}
	g.known(a.root)
	g.sumAt(a.offset, g.allAt(g.b.Int64(0)))
	g.establish(a.premises)
	first := g.loadHeader(a, g.b.Int64(0))
	if level != none {
		g.scan(g.b.Int64(0), g.count(level), func(turn *ir.Value) { g.require(g.b.Op(ir.Equal, g.loadHeader(a, turn), first)) })
	}
	return first
}

// loadHeader builds a load that moves with at most one level, for a turn of that.
func (g *guard) loadHeader(a *access, turn *ir.Value) *ir.Value {
	return g.b.Emit(ir.Load, a.Type, ir.Aux{ReadOnly: a.ReadOnly}, g.b.Op(ir.AddPtr, g.known(a.root), g.sumAt(a.offset, g.allAt(turn))))
}

func (g *guard) allAt(turn *ir.Value) (at turns) {
	for i := range at {
		at[i] = turn
	}
	return at
}

// scan builds a loop over some rows of a slice of slices, of which there must be at least one.
func (g *guard) scan(from, to *ir.Value, body func(turn *ir.Value)) {
	g.requireBelow(g.b.OpInt(ir.Sub, to, 1), mostScannedRows)
	finish(g.repeat(span{from, to}, 1, body), true)
}

// span is the turns from one up to another.
type span struct{ from, to *ir.Value }

// repeat builds a loop that runs at least once, and returns its header.
func (g *guard) repeat(s span, step int, body func(turn *ir.Value)) *ir.Block {
	b := g.b
	turn := b.NewVar(s.from)
	g.last = b.Repeat(func() *ir.Value {
		now := b.Get(turn)
		body(now)
		b.Set(turn, b.OpInt(ir.Add, now, int64(step)))
		return b.Op(ir.Less, b.Get(turn), s.to)
	})
	return g.last
}

// finish keeps later passes from rebuilding a loop, and says whether it can do without a Poll.
func finish(header *ir.Block, brief bool) { header.Scheduled, header.Brief = true, brief }

// leave ends the new nest where the old one ends.
func (g *guard) leave() {
	latch := g.levels[0].Latch()
	after := latch.Succs[1]
	for _, phi := range after.Phis() {
		phi.Args = append(phi.Args, phi.Incoming(latch))
	}
	g.b.Jump(after)
}
