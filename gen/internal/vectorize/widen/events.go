package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// An event is an exit, a failed check or a wrong guess. A pass gives up on one before it has stored anything.

// fails is true if a check fails in a lane that needs it.
func (it *Pass) fails(check *ir.Value) *ir.Value {
	b, cond, block := it.B, check.Args[0], check.Block
	if it.ShapeAt(cond, block).Uniform() {
		return b.Op(ir.Not, it.Scalar(cond, block))
	}
	needed := it.Live() // a strided load reads for the lanes that are switched off too
	if it.ChecksOwnLane(check) {
		needed = it.Masks[block]
	}
	if check.Fault.Kind != ir.BadIndex || len(check.Args) < 3 || !it.ShapeAt(check.Args[2], block).Uniform() {
		return it.any(it.And(needed, b.Op(ir.Not, it.Vector(cond, block))))
	}
	index, length := check.Args[1], b.Convert(ir.Uint64, it.Scalar(check.Args[2], block))
	if s := it.ShapeAt(index, block); !s.Varying {
		first, last := it.ends(index, block)
		if s.Packed {
			// No lane may be kept, and then the cursor can be just past the end.
			kept := b.Convert(ir.Uint64, b.Op(ir.Count, it.Spread(it.Masks[block], ir.Bool.Vector(it.Lanes))))
			if s.Step < 0 {
				above := b.OpInt(ir.Sub, first, s.Step)
				b.LeaveIf(b.Op(ir.LessEqual, b.OpInt(ir.Sub, length, s.Step), above), it.giveUp)
				return b.Op(ir.Less, above, facts.Times(b, kept, -s.Step))
			}
			end := b.OpInt(ir.Add, length, s.Step)
			b.LeaveIf(b.Op(ir.LessEqual, end, first), it.giveUp)
			return b.Op(ir.LessEqual, end, b.Op(ir.Add, first, facts.Times(b, kept, s.Step)))
		}
		b.LeaveIf(b.Op(ir.LessEqual, length, first), it.giveUp)
		return b.Op(ir.LessEqual, length, last)
	}
	return it.exceeds(index, length, needed, block)
}

// ends is an index that steps, in the first lane and in the last that counts, as Uint64.
func (it *Pass) ends(index *ir.Value, user *ir.Block) (first, last *ir.Value) {
	b := it.B
	first, lastLane := b.Convert(ir.Uint64, it.Scalar(index, user)), b.Int(ir.Uint64.Scalar(), int64(it.Lanes-1))
	if it.count != nil {
		lastLane = b.OpInt(ir.Sub, b.Convert(ir.Uint64, it.count), 1)
	}
	return first, b.Op(ir.Add, first, facts.Times(b, lastLane, it.ShapeAt(index, user).Step))
}

// exceeds is true if an index is out of range in one of the needed lanes.
func (it *Pass) exceeds(index, length, needed *ir.Value, block *ir.Block) *ir.Value {
	b := it.B
	// Compare in the index's own lanes, where a negative one is too great.
	b.LeaveIf(b.OpInt(ir.Equal, length, 0), it.giveUp)
	indices := it.narrowest(index, block)
	k := indices.Kind()
	greatest := b.Convert(k.Unsigned(), b.Op(ir.Min, b.OpInt(ir.Sub, length, 1), b.Const(length.Type, k.Max())))
	return it.any(it.And(needed, b.Op(ir.Less, b.Splat(greatest, it.Lanes), b.Convert(k.Unsigned(), indices))))
}

// check gives up if a Check fails.
func (it *Pass) check(v *ir.Value) {
	b := it.B
	test := func() { b.LeaveIf(it.fails(v), it.giveUp) }
	if span := it.Skeleton.Ragged[v]; span != nil {
		it.ragged(span, v.Block, func() {}, func(length *ir.Value) {
			b.LeaveIf(it.exceeds(span.Index, length, it.Masks[v.Block], v.Block), it.giveUp)
		})
		return
	}
	if it.Skeleton.Monotone[v] != nil {
		either(b, it.holdsAtEnds(v), func() {}, func() { it.otherwise(test, v.Args...) })
		return
	}
	if v.Fault.Kind != ir.BadIndex || len(v.Args) < 3 || !it.ChecksOwnLane(v) || !it.ShapeAt(v.Args[2], v.Block).Uniform() {
		test()
		return
	}
	r, isAffine := it.affineOf(v.Args[1], v.Block, affineDepth)
	if !isAffine {
		test()
		return
	}
	length := b.Convert(ir.Uint64, it.Scalar(v.Args[2], v.Block))
	inRange := func(index *ir.Value) *ir.Value { return b.Op(ir.Less, b.Convert(ir.Uint64, index), length) }
	conds := []*ir.Value{r.ok, inRange(r.first), inRange(it.last(r))}
	if r.stride != nil {
		// The lanes between two that are in range are so too, unless they wrap.
		conds = append(conds, b.OpInt(ir.Less, b.Convert(ir.Uint64, b.OpInt(ir.Add, it.distance(r), 1<<48)), 1<<49))
	}
	either(b, conds, func() {}, func() { it.otherwise(test, v.Args[1]) })
}

func (it *Pass) leave(block *ir.Block) {
	if it.Skeleton.Bounded[block] {
		return
	}
	if side := it.CursorTest(block); side >= 0 {
		it.B.LeaveIf(it.cursorLeaves(block, side), it.giveUp)
		return
	}
	exit := block.Succs[slices.IndexFunc(block.Succs, func(succ *ir.Block) bool { return !it.Holds(succ) })]
	leaving := it.taken(block, exit)
	// A cursor's lanes hold every value that it may take, but not each in its own lane.
	if !slices.ContainsFunc(block.Controls[0].Args, func(arg *ir.Value) bool { return it.Shapes[arg].Packed }) {
		leaving = it.And(it.Masks[block], leaving)
	}
	if it.Nest.Of(block) != it.Loop {
		it.B.LeaveIf(it.any(leaving), it.giveUp)
		return
	}
	it.Raise(leaving)
}

// Raise notes lanes whose iterations scalar code must run.
func (it *Pass) Raise(lanes *ir.Value) {
	if it.events == nil {
		it.events = it.variable(ir.Bool.Scalar(), true)
	}
	it.B.Set(it.events, it.B.Op(ir.Or, it.B.Get(it.events), it.Spread(lanes, it.events.Type)))
}

// enterLoop keeps the lanes that have left from running a loop that might not end for them.
func (it *Pass) enterLoop() { it.testEvents(false) }

// testEvents gives up if a lane has left. If the lanes before it had no effect, it can skip them.
func (it *Pass) testEvents(skip bool) {
	if it.events == nil {
		return
	}
	events, found := it.B.Get(it.events), it.giveUp
	if skip {
		found = it.B.NewBlock()
		b := &ir.Builder{Block: found, Pos: it.B.Pos}
		b.Set(it.Skeleton.done, b.Op(ir.Add, it.First, b.Convert(ir.Uint64, b.Op(ir.First, events))))
		b.Jump(it.giveUp)
	}
	it.B.LeaveIf(it.any(events), found)
}

// cursorLeaves is true if a value that the cursor takes in this pass leaves the loop at an exit.
func (it *Pass) cursorLeaves(exit *ir.Block, side int) *ir.Value {
	b, test := it.B, exit.Controls[0]
	first, bound := it.Scalar(test.Args[side], exit), it.Scalar(test.Args[1-side], exit)
	kept := b.Op(ir.Count, it.Spread(it.Masks[exit], ir.Bool.Vector(it.Lanes)))
	step := it.Shapes[test.Args[side]].Step
	distance := facts.Times(b, b.Convert(first.Kind(), kept), step)
	if unsigned := first.Kind().Unsigned(); test.Op == ir.Equal || test.Op == ir.NotEqual {
		return b.Op(ir.Less, b.Convert(unsigned, b.Op(ir.Sub, bound, first)), b.Convert(unsigned, distance))
	}
	leavesAt := func(x *ir.Value) *ir.Value {
		args := []*ir.Value{bound, bound}
		args[side] = x
		if it.Holds(exit.Succs[0]) {
			return b.Op(ir.Not, b.Op(test.Op, args...))
		}
		return b.Op(test.Op, args...)
	}
	// An ordering that holds at both ends holds between them, unless the cursor wraps.
	last := b.OpInt(ir.Sub, b.Op(ir.Add, first, distance), step)
	decisive := first
	if boundsAbove := (side == 0) == it.Holds(exit.Succs[0]); boundsAbove {
		decisive = last
	}
	return b.Op(ir.And, b.OpInt(ir.NotEqual, kept, 0), b.Op(ir.Or, leavesAt(decisive), b.Op(ir.Less, last, first)))
}

// guess builds a truncation or a test that should be uniform, and gives up if it is not as expected.
func (it *Pass) guess(v *ir.Value) {
	b := it.B
	if v.Op.Is(ir.Compares) {
		x, y := it.Scalar(v.Args[0], v.Block), it.Scalar(v.Args[1], v.Block)
		b.LeaveIf(mayWrap(b, x, y), it.giveUp)
		it.Scalars[v] = b.Op(v.Op, x, y)
		if closing := it.Closing(v); closing != 0 {
			b.LeaveIf(b.Op(ir.Xor, it.Scalars[v], b.Op(v.Op, b.OpInt(ir.Add, x, closing*int64(it.Lanes-1)), y)), it.giveUp)
		}
		return
	}
	x, bits := it.Vector(v.Args[0], v.Block), it.Skeleton.Assumed[v]
	small := b.OpInt(ir.Less, b.Op(ir.Abs, x), 1<<bits)
	b.LeaveIf(it.any(it.And(it.Masks[v.Block], b.Op(ir.Not, small))), it.giveUp)
	it.Vectors[v] = b.Convert(ir.Int64, it.Ranges.Of(v).Assume(b, b.Emit(ir.Convert, x.Type.With(ir.Int32), ir.Aux{InRange: true}, x)))
}

// either runs what usual builds if all the conditions hold, with a branch for each.
func either(b *ir.Builder, conds []*ir.Value, usual, rare func()) {
	failed, join := b.NewBlock(), b.NewBlock()
	for i := 0; i < len(conds); i++ {
		if conds[i].Op == ir.And {
			conds = append(conds, conds[i].Args...)
		} else {
			b.LeaveIf(b.Op(ir.Not, conds[i]), failed)
		}
	}
	usual()
	b.Jump(join)
	b.Block = failed
	rare()
	b.Enter(join)
}
