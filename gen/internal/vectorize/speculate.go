package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// A pass may count on what is likely, as long as it gives up where that proves
// wrong. This file has those guesses, and the way back from scalar code.

// mayGuess reports whether vector code is free to give up at any iteration.
func (p *plan) mayGuess() bool { return !p.f.Trusted && len(p.loop.Reordered()) == 0 }

// holdSteady guesses that c keeps its value, if an iteration may well leave it alone.
func (p *plan) holdSteady(c *carried) bool {
	// A lane that runs on a wrong guess might never finish an inner loop.
	if !p.mayGuess() || len(p.loop.Children) > 0 || c.phi.Kind() == ir.Ptr ||
		slices.ContainsFunc(slices.Collect(p.values), func(v *ir.Value) bool { return v.Type.IsVector() }) {
		return false
	}
	keeps := map[*ir.Value]bool{c.phi: true}
	for v := range p.values {
		passes := v.Op == ir.Phi && v.Block != p.loop.Header || slices.Contains([]ir.Op{ir.Select, ir.Min, ir.Max, ir.And, ir.Or}, v.Op) ||
			len(v.Args) == 2 && v.Args[1].Op == ir.Select
		keeps[v] = keeps[v] || passes && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return keeps[arg] })
	}
	if !keeps[c.next()] && c.phi.Kind() != ir.Bool {
		return false
	}
	changers := c.updates
	*c = carried{phi: c.phi, role: steady, members: map[*ir.Value]bool{c.phi: true}}
	p.shapes[c.phi], p.eventful, p.resumes = shape{}, true, true
	// What is chosen along with it is as steady.
	for _, d := range p.carried {
		if d.role == choice && d.key == nil && len(d.updates) == 1 &&
			slices.ContainsFunc(changers, func(v *ir.Value) bool { return v.Op == ir.Select && v.Args[0] == d.updates[0].Args[0] }) {
			p.holdSteady(d)
		}
	}
	return true
}

// isRecord reports whether a least or greatest value is only asked whether it is beaten.
func isRecord(u usage, c *carried) bool {
	readers, steers := u.readers(c)
	return !steers && !slices.ContainsFunc(readers, func(v *ir.Value) bool {
		return !v.Op.Is(ir.Compares) || !slices.Contains(v.Args, c.term(c.update()))
	})
}

// watchSteady counts it as an event that a lane changes a steady variable.
func (it *iteration) watchSteady() {
	for _, c := range it.k.carried {
		if c.role == steady {
			it.raise(it.and(it.live(), it.changes(c.phi, c.next(), 4)))
		}
	}
}

// changes is the lanes in which v may differ from phi.
func (it *iteration) changes(phi, v *ir.Value, depth int) *ir.Value {
	b, latch, mask := it.b, it.loop.Latch(), ir.Bool.Vector(it.lanes)
	switch s := it.shapeAt(v, latch); {
	case v == phi:
		return b.Const(mask, 0)
	case !s.varying && s.step != 0:
		return b.Const(mask, 1)
	case v.Op == ir.Select && it.holds(v.Block) && depth > 0:
		return b.Op(ir.Select, it.vector(v.Args[0], latch), it.changes(phi, v.Args[1], depth-1), it.changes(phi, v.Args[2], depth-1))
	case v.Op == ir.Min && v.Args[0] == phi && v.Kind().IsInteger():
		return b.Op(ir.Less, it.vector(v.Args[1], latch), it.vector(phi, latch))
	case v.Op == ir.Max && v.Args[0] == phi && v.Kind().IsInteger():
		return b.Op(ir.Less, it.vector(phi, latch), it.vector(v.Args[1], latch))
	case v.Kind() == ir.Bool:
		return b.Op(ir.Xor, it.vector(v, latch), it.vector(phi, latch))
	}
	bits := v.Kind().Unsigned()
	return b.Op(ir.NotEqual, b.Bitcast(bits, it.vector(v, latch)), b.Bitcast(bits, it.vector(phi, latch)))
}

// leastTruncationBits is the least magnitude that is safe to expect of the integer part of a float.
const leastTruncationBits = 16

// boundTruncations guesses that integers made of floats are small, unless all their 64 bits are kept.
func (p *plan) boundTruncations() {
	u := p.uses
	keepsAll := func(v *ir.Value) bool {
		kept := v.Type
		if v.Op == ir.Store {
			kept = v.Args[1].Type
		} else if p.phiOf(v) == nil {
			return false
		}
		return kept.Kind.IsInteger() && kept.Kind.Size() == 8
	}
	var operations, truncations []*ir.Value
	for v := range p.values {
		if operations = append(operations, v); !opt.IsTruncation(v) || !p.shapes[v].varying || !p.mayGuess() {
			continue
		}
		wide := []*ir.Value{v}
		for i := 0; i < len(wide); i++ {
			for _, user := range u.users[wide[i]] {
				if (user.Op == ir.Store || user.Kind() == ir.Int64 || user.Kind() == ir.Uint64) && !slices.Contains(wide, user) &&
					p.ranges.Of(wide[i]) == facts.Unknown {
					wide = append(wide, user)
				}
			}
		}
		if !slices.ContainsFunc(wide, keepsAll) {
			truncations = append(truncations, v)
		}
	}
	if len(truncations) == 0 {
		return
	}
	p.truncationBits, _ = opt.Assume(p.loop, operations, truncations, leastTruncationBits)
	p.ranges, p.eventful = facts.Ranges{}, true
	for _, v := range truncations {
		p.guesses[v], p.ranges[v] = true, facts.Magnitude(p.truncationBits)
	}
}

// findLevelTests finds the comparisons of integers that only steer the branches of the loop.
func (p *plan) findLevelTests() {
	u := p.uses
	for v := range p.values {
		isLogic := func(user *ir.Value) bool { return user.Op == ir.And || user.Op == ir.Or || user.Op == ir.AndNot }
		p.level[v] = v.Op.Is(ir.Compares) && v.Args[0].Type == ir.Int64.Scalar() && p.mayGuess() &&
			!slices.ContainsFunc(u.users[v], func(user *ir.Value) bool { return !isLogic(user) }) &&
			!slices.ContainsFunc(u.controls[v], func(b *ir.Block) bool { return len(p.stays(b)) < 2 })
	}
}

// isLevel reports whether a comparison is likely to be the same in all lanes:
// its operands move together, or it tests an inner loop's index against an edge.
func (r *region) isLevel(v *ir.Value) bool {
	if !r.level[v] {
		return false
	}
	x, y := r.shapeAt(v.Args[0], v.Block), r.shapeAt(v.Args[1], v.Block)
	if x.step == 0 {
		x, y = y, x
	}
	if x.varying || y.varying || x.packed || y.packed || x.step == 0 {
		return false
	}
	l := r.nest.Of(v.Block)
	ends := l != r.loop && slices.ContainsFunc(l.Exits(), func(e ir.Edge) bool { return e.From.Controls[0] == v })
	return x.step == y.step || (v.Op == ir.Less || v.Op == ir.LessEqual) && x.dynamic && y == shape{} && l != r.loop && !ends
}

// guess builds a truncation or a level test, and gives up if it is not as expected.
func (it *iteration) guess(v *ir.Value) {
	b := it.b
	if v.Op.Is(ir.Compares) {
		x, y := it.scalar(v.Args[0], v.Block), it.scalar(v.Args[1], v.Block)
		moderate := b.Op(ir.Or, b.OpInt(ir.Add, x, 1<<62), b.OpInt(ir.Add, y, 1<<62))
		b.LeaveIf(b.OpInt(ir.Less, moderate, 0), it.giveUp)
		it.scalars[v] = b.Op(v.Op, x, y)
		if closing := it.closing(v); closing != 0 {
			b.LeaveIf(b.Op(ir.Xor, it.scalars[v], b.Op(v.Op, b.OpInt(ir.Add, x, closing*int64(it.lanes-1)), y)), it.giveUp)
		}
		return
	}
	x, bits := it.vector(v.Args[0], v.Block), it.k.truncationBits
	small := b.OpInt(ir.Less, b.Op(ir.Abs, x), 1<<bits)
	b.LeaveIf(it.any(it.and(it.masks[v.Block], b.Op(ir.Not, small))), it.giveUp)
	it.vectors[v] = b.Convert(ir.Int64, b.Emit(ir.Convert, x.Type.With(ir.Int32), ir.Aux{InRange: true, Int: bits}, x))
}

// The scalar loop runs twice as long after each try of vector code that gets through fewer than goodRun iterations.
const (
	goodRun      = 64
	longestPause = 1 << 14
)

// resume makes the scalar loop, which starts at a block, go back to the guard after a while.
func (k *skeleton) resume(guard, scalar *ir.Block, entering []*ir.Var) {
	b, header := k.b, k.loop.Header
	pause := &ir.Var{Type: ir.Uint64.Scalar()}
	ir.At(guard.Preds[0]).Set(pause, ir.At(guard.Preds[0]).Int(pause.Type, 0))
	b.Set(pause, b.Op(ir.Select, k.atLeast(b.Get(k.done), goodRun), b.Int(pause.Type, 0), b.Get(pause)))

	start := ir.At(scalar)
	left := start.NewVar(start.OpInt(ir.Add, start.Get(pause), int64(k.lanes)))
	start.Set(pause, start.OpInt(ir.Min, start.OpInt(ir.ShiftLeft, start.Get(left), 1), longestPause))

	again, back := ir.At(header.Preds[1].SplitEdge(header)), ir.At(b.NewBlock())
	again.Set(left, again.OpInt(ir.Sub, again.Get(left), 1))
	again.Block.Exit, again.Block.Controls = ir.Branch, []*ir.Value{again.OpInt(ir.NotEqual, again.Get(left), 0)}
	again.Jump(back.Block)
	for i, phi := range header.Phis() {
		back.Set(entering[i], phi.Args[1])
	}
	back.Jump(guard)
}

// closing is how much the first operand of a comparison gains on the second, from lane to lane.
func (r *region) closing(v *ir.Value) int64 {
	return r.shapeAt(v.Args[0], v.Block).step - r.shapeAt(v.Args[1], v.Block).step
}
