package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A cursor is a counter that only some iterations advance, as the n of
// "if p { dst[n] = x; n++ }". What follows from it has a packed shape: lane j stands
// for the j-th of the iterations that advance it, and not for the j-th iteration.

// longestAdvance bounds the step of a cursor.
const longestAdvance = 64

// advance is how far a cursor goes in an iteration that moves it, or 0 if that is no small positive constant.
func (c *carried) advance() (step int64) {
	for _, v := range c.updates {
		if v.Op != ir.Add {
			return 0
		}
		n, isConst := v.Args[1].ConstInt()
		if step += n; !isConst || n <= 0 || n > longestAdvance || step > longestAdvance {
			return 0
		}
	}
	return step
}

// isCursor reports whether a counter only places the stores of the iterations that
// advance it, and is otherwise only tested for whether to stop.
func (p *plan) isCursor(u usage, c *carried) bool {
	home := c.updates[0].Block
	if c.phi.Type.IsVector() || !c.phi.Kind().IsInteger() || c.phi.Kind().Size() < 4 || c.advance() == 0 || p.nest.Of(home) != p.loop {
		return false
	}
	isMerge := func(v *ir.Value) bool { return c.members[v] && v.Op == ir.Phi && v != c.phi }
	depends := u.dependents(c.phi)
	for v := range depends {
		_, scales := facts.Factor(v)
		switch {
		case c.members[v]:
			if v.Op != ir.Phi && !p.together(v.Block, home) {
				return false
			}
		case slices.ContainsFunc(v.Args, isMerge):
			return false
		case v.Op == ir.Store || v.Op == ir.Check:
			if !p.together(v.Block, home) || v.Op == ir.Store && depends[v.Args[1]] {
				return false
			}
		case v.Op.Is(ir.Compares):
			if p.steers(v) {
				return false
			}
		case !scales && !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.AddPtr}, v.Op) && (v.Op != ir.Convert || !v.Kind().IsInteger() || v.Kind().Size() < 8):
			return false
		}
	}
	return true
}

// admitCursors makes sure that cursors are combined only with what is the same in all
// iterations, since lane j of any other value belongs to another iteration than theirs.
func (p *plan) admitCursors() error {
	for _, c := range p.carried {
		if c.role != cursor {
			continue
		}
		depends := p.uses.dependents(c.phi)
		foreign := func(arg *ir.Value) bool { return !depends[arg] && !p.shapes[arg].uniform() }
		for v := range p.values {
			if depends[v] && !c.members[v] && v.Op != ir.Store && slices.ContainsFunc(v.Args, foreign) {
				return obstacleAt(v, "each iteration needs the value of %s from the one before", c.name())
			}
		}
	}
	return nil
}

// cursorTest is the position of the operand of an exit's comparison that follows a cursor, if
// just the iterations that advance the cursor come to that exit. Otherwise it is -1.
func (r *region) cursorTest(exit *ir.Block) int {
	test := exit.Controls[0]
	if !test.Op.Is(ir.Compares) {
		return -1
	}
	side := slices.IndexFunc(test.Args, func(arg *ir.Value) bool { return r.shapes[arg].packed })
	leavesIfUnequal := test.Op == ir.NotEqual && !r.holds(exit.Succs[0]) || test.Op == ir.Equal && r.holds(exit.Succs[0])
	if side < 0 || leavesIfUnequal || r.shapes[test.Args[side]].step <= 0 || !r.shapes[test.Args[1-side]].uniform() {
		return -1
	}
	for _, t := range facts.FormOf(test.Args[side]).Terms {
		if home := r.cursors[t.Value]; home != nil && r.together(home, exit) {
			return side
		}
	}
	return -1
}

// cursorLeaves is true if a value that the cursor takes in this pass leaves the loop at an exit.
func (it *iteration) cursorLeaves(exit *ir.Block, side int) *ir.Value {
	b, test := it.b, exit.Controls[0]
	first, bound := it.scalar(test.Args[side], exit), it.scalar(test.Args[1-side], exit)
	kept := b.Op(ir.Count, it.spread(it.masks[exit], ir.Bool.Vector(it.lanes)))
	step := it.shapes[test.Args[side]].step
	distance := facts.Times(b, b.Convert(first.Kind(), kept), step)
	if unsigned := first.Kind().Unsigned(); test.Op == ir.Equal || test.Op == ir.NotEqual {
		return b.Op(ir.Less, b.Convert(unsigned, b.Op(ir.Sub, bound, first)), b.Convert(unsigned, distance))
	}
	leavesAt := func(x *ir.Value) *ir.Value {
		args := []*ir.Value{bound, bound}
		args[side] = x
		if it.holds(exit.Succs[0]) {
			return b.Op(ir.Not, b.Op(test.Op, args...))
		}
		return b.Op(test.Op, args...)
	}
	// An ordering that holds at both ends holds between them, unless the cursor wraps.
	last := b.OpInt(ir.Sub, b.Op(ir.Add, first, distance), step)
	decisive := first
	if boundsAbove := (side == 0) == it.holds(exit.Succs[0]); boundsAbove {
		decisive = last
	}
	return b.Op(ir.And, b.OpInt(ir.NotEqual, kept, 0), b.Op(ir.Or, leavesAt(decisive), b.Op(ir.Less, last, first)))
}
