package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// mostSweeps bounds the loops within a loop over columns, as each has tests of its own.
const mostSweeps = 4

// columnar is a loop over columns that holds any mixture of statements and loops down the column, as one that
// standardises each column does. No iteration touches what another writes, so strips of them run side by side.
type columnar struct {
	sweeps []*nest // the outer loop with each of those within it
	arrays []*array
	width  int
}

// The levels of a sweep.
const across, down = 0, 1

// asColumnar describes such a loop, or returns nil.
func asColumnar(outer *ir.Loop, dom *ir.Dominators, traits target.Traits) *columnar {
	if len(outer.Children) == 0 || len(outer.Children) > mostSweeps {
		return nil
	}
	c := &columnar{}
	for _, inner := range outer.Children {
		n := recogniseWithin(outer, inner, dom)
		if n == nil || len(n.levels) != 2 || n.mark != nil || n.hasTriangle() || n.levels[across].carried != nil || len(n.results()) > 0 || !n.isLight() {
			return nil
		}
		c.sweeps = append(c.sweeps, n)
	}
	if c.arrays = arraysOf(c.sweeps); slices.ContainsFunc(c.arrays, func(a *array) bool { return a.isWritten() && !a.isColumnar() }) {
		return nil
	}
	// Most of what the inner loops touch must lie side by side in the lanes, and apart in the source's order.
	balance, size := 0, int64(0)
	for _, n := range c.sweeps {
		for _, a := range n.accesses {
			switch {
			case n.isHeader(a.Value) || !a.levels().has(across):
				continue
			case a.level == down && a.steps(across, 1) && a.leaps(down):
				balance++
			case a.level == down && a.leaps(across):
				balance -= 2
			}
			size = max(size, a.size)
		}
	}
	if balance <= 0 {
		return nil
	}
	// Two vectors hide some of the latency of a recurrence, and use most of a cache line.
	c.width = min(max(2*traits.VectorBytes/int(size), leastColumns), 64)
	if count, isConst := c.sweeps[0].levels[across].constantCount(); isConst && count < int64(c.width) {
		return nil
	}
	return c
}

func (c *columnar) change() Change {
	change := c.sweeps[0].describe(Columnar, across, c.width, 1)
	for _, n := range c.sweeps[1:] {
		change.Loops = append(change.Loops, n.levels[down].Header.Pos)
	}
	return change
}

func (c *columnar) beats(plain decisions) bool {
	outer := c.sweeps[0].levels[across].Loop
	return c.sweeps[0].keepsLanes(plain) && (plain[outer].Verdict != plan.InLanes || c.sweeps[0].hasRowPointers())
}

// narrowStrip is the width of the strips that follow the full ones, as a share of theirs.
const narrowStrip = 4

func (c *columnar) write(memory *ir.Symbol) (last, columns *ir.Block) {
	first := newGuard(c.sweeps[0])
	b, guards := first.b, map[*nest]*guard{}
	for _, n := range c.sweeps {
		g := first.sibling(n)
		g.requireAtLeast(g.count(across), c.width/narrowStrip)
		if g.establishAll(); n.hasRowPointers() {
			g.require(b.OpInt(ir.LessEqual, g.count(down), mostBriefTurns))
		}
		guards[n] = g
	}
	g := guards[c.sweeps[0]]
	g.requireAtLeast(g.iterations(), leastBlock)
	c.requireOwnColumns(guards, memory)

	count, done := g.count(across), b.Int64(0)
	for _, width := range []int{c.width, c.width / narrowStrip} {
		end := b.OpInt(ir.And, count, int64(-width))
		b.Pos = g.levels[across].Header.Pos
		b.If(b.Op(ir.Less, done, end), func() {
			last = g.repeat(span{done, end}, width, func(column *ir.Value) { c.writeStrip(guards, column, width) })
			finish(last, false)
		})
		done = end
	}
	// The loop as it was takes the last few columns.
	b.If(b.Op(ir.Less, done, count), func() {
		header := g.levels[across].Header
		for _, phi := range header.Phis() {
			phi.Args = append(phi.Args, b.Convert(phi.Kind(), g.sumAt(*g.form(phi), turns{across: done})))
		}
		b.Jump(header)
		b.Block = b.NewBlock()
	})
	g.leave()
	return last, nil
}

// writeStrip builds one iteration of the outer loop, for so many columns at once.
func (c *columnar) writeStrip(guards map[*nest]*guard, column *ir.Value, width int) {
	values := map[*ir.Value]*ir.Value{}
	for _, n := range c.sweeps {
		it := &iteration{guard: guards[n], at: turns{across: column}, lanes: width, along: across, values: values, unanchored: only(down)}
		inner := n.levels[down]
		isBefore := func(a *access) bool { return a.level == across && n.dom.Dominates(a.Block, inner.Header) }
		it.access(isBefore)
		it.descend()
		if n == c.sweeps[len(c.sweeps)-1] {
			it.access(func(a *access) bool { return a.level == across && !isBefore(a) })
		}
	}
}

// access builds the loads and stores that are wanted, in the source's order, unless the nest of an earlier loop has.
func (it *iteration) access(wanted func(*access) bool) {
	for _, a := range it.accesses {
		switch {
		case !wanted(a) || it.values[a.Value] != nil:
		case a.Op == ir.Store:
			x := it.vector(a.Args[1])
			it.b.Pos = a.Pos
			it.values[a.Value] = it.b.Op(ir.Store, it.address(a, 0), x)
		case !it.isHeader(a.Value):
			it.value(a.Value)
		}
	}
}

// descend builds the loop down the columns of a strip, and what later code needs of its last turn.
func (it *iteration) descend() {
	b, inner := it.b, it.levels[down]
	var variables []*ir.Var
	for _, phi := range inner.carried {
		variables = append(variables, b.NewVar(it.vector(phi.Args[0])))
	}
	b.Pos = inner.Header.Pos
	finish(it.repeat(span{b.Int64(0), it.count(down)}, 1, func(turn *ir.Value) {
		it.at[down] = turn
		for i, phi := range inner.carried {
			it.values[phi] = b.Get(variables[i])
		}
		it.access(func(a *access) bool { return a.level == down })
		for i, phi := range inner.carried {
			b.Set(variables[i], it.vector(phi.Args[1]))
		}
		for _, v := range inner.Header.Func.Escaping(inner.Blocks) {
			if v.Kind() != ir.Ptr {
				it.values[v] = it.value(v)
			}
		}
	}), it.hasRowPointers())
}
