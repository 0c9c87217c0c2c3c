package widen

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// This file builds the parts of positions in 32-bit lanes, and the Loads at those from registers.

// boundPositions finds the step of each position. It branches away unless they are all natural, with steps that suit their Loads.
func (k *Skeleton) boundPositions(refused *ir.Block) {
	b := k.B
	k.steps = map[*ir.Value]*ir.Value{}
	exceeds := func(x *ir.Value, most int64) *ir.Value {
		return b.Op(ir.Less, b.Int(ir.Uint64.Scalar(), most), b.Convert(ir.Uint64, x))
	}
	for v := range k.Values {
		if near := k.Near[v]; near.Part != nil {
			position := k.Parts[near.Part].Position
			if k.steps[position] == nil {
				at := func(t int64) *ir.Value { return k.EvaluatorAt(b.Int(ir.Uint64.Scalar(), t)).At(position) }
				b.LeaveIf(exceeds(at(0), 1<<opt.NoWrapBits), refused)
				k.steps[position] = b.Op(ir.Sub, at(1), at(0))
			}
			b.LeaveIf(exceeds(k.steps[position], min(k.LongestStep(v, plan.WidestNear), longestPositionStep)), refused)
		}
	}
}

// longestPositionStep keeps the distances within a pass in 30 bits.
const longestPositionStep = 1 << 30 / legality.MostLanes

// atLane builds in scalar code what follows from positions, for one lane.
func (it *Pass) atLane(v *ir.Value, lane int) *ir.Value {
	b, part := it.B, it.Skeleton.Parts[v]
	switch {
	case part.Whole:
		return b.OpInt(ir.ShiftRight, b.Op(ir.Add, it.eval.At(part.Position), facts.Times(b, it.Skeleton.steps[part.Position], int64(lane))), part.Bits)
	case it.Shapes[v].Varying:
		return it.replay(v, func(arg *ir.Value) *ir.Value { return it.atLane(arg, lane) })
	}
	return it.eval.At(v)
}

// beyondFirst is the lanes of a position, less the whole part of the first.
func (it *Pass) beyondFirst(part legality.Part) *ir.Value {
	b, t := it.B, ir.Uint32.Vector(it.Lanes)
	spread := func(x *ir.Value) *ir.Value { return b.Splat(b.Convert(t.Kind, x), it.Lanes) }
	return b.Op(ir.Add, spread(b.OpInt(ir.And, it.eval.At(part.Position), 1<<part.Bits-1)), b.Op(ir.Mul, spread(it.Skeleton.steps[part.Position]), b.Iota(t)))
}

// part builds a part of a position.
func (it *Pass) part(v *ir.Value) *ir.Value {
	b, part := it.B, it.Skeleton.Parts[v]
	if !part.Whole {
		return b.Convert(v.Kind(), b.OpInt(ir.And, it.beyondFirst(part), 1<<part.Bits-1))
	}
	return b.Op(ir.Add, b.Splat(it.atLane(v, 0), it.Lanes), b.Convert(v.Kind(), b.OpInt(ir.ShiftRight, it.beyondFirst(part), part.Bits)))
}

// holdsAtEnds is conditions under which a monotone Check holds in all lanes.
func (it *Pass) holdsAtEnds(check *ir.Value) []*ir.Value {
	b, cond, side, last := it.B, check.Args[0], it.Skeleton.Monotone[check], it.Lanes-1
	conds := []*ir.Value{it.atLane(cond, 0), it.atLane(cond, last)}
	if isIndex := check.Fault.Kind == ir.BadIndex && side == cond.Args[0]; !isIndex {
		// Ends of one sign have no wrap between them.
		conds = append(conds, b.Op(ir.LessEqual, b.Int64(0), b.Convert(ir.Int64, b.Op(ir.Xor, it.atLane(side, 0), it.atLane(side, last)))))
	}
	return conds
}

// loadNear builds a near Load. It gathers where a register's worth would reach past the slice.
func (it *Pass) loadNear(v *ir.Value) *ir.Value {
	b, k, a := it.B, it.Skeleton, it.Skeleton.Accesses[v]
	group, result := min(k.NearGroup(v), it.Lanes), &ir.Var{Type: it.Wide(v.Type)}
	start, size := a.Root, (*ir.Value)(nil)
	if legality.HasExtent(a.Root) {
		size = legality.RootSize(b, a.Root)
	} else {
		start, size = k.spanStart(a.Span), b.OpInt(ir.Add, facts.Times(b, k.spanEntries(a.Span), a.Span.Scale), a.Size-a.Span.Scale)
	}
	offset := func(lane int) *ir.Value {
		form, from := facts.FormOf(it.atLane(v.Args[0], lane)), facts.FormOf(start)
		return b.OpInt(ir.Add, b.Op(ir.Sub, facts.Offset(b, form.Terms), facts.Offset(b, from.Terms)), form.Const-from.Const)
	}
	within := func(registers int) func() {
		return func() {
			lanes := registers * k.NearGroup(v)
			first, last := offset(0), offset(it.Lanes-group)
			either(b, []*ir.Value{b.Op(ir.Less, b.Convert(ir.Uint64, first), b.Convert(ir.Uint64, size)), b.Op(ir.LessEqual, last, b.OpInt(ir.Sub, size, int64(lanes)*a.Size))},
				func() { b.Set(result, it.pickNear(v, group, lanes)) },
				func() { it.otherwise(func() { b.Set(result, it.gather(v)) }, v.Args[0]) })
		}
	}
	step := k.steps[k.Parts[k.Near[v].Part].Position]
	choose(b, b.OpInt(ir.LessEqual, step, k.LongestStep(v, 1)), within(1), within(plan.WidestNear))
	return b.Get(result)
}

// pickNear reads so many elements' worth from where each group of a near Load starts, and shuffles the group's lanes out of that.
func (it *Pass) pickNear(v *ir.Value, group, elements int) *ir.Value {
	b, near, size := it.B, it.Skeleton.Near[v], v.Type.Size()
	part := it.Skeleton.Parts[near.Part]
	places := b.Convert(v.Kind().Unsigned(), b.OpInt(ir.ShiftRight, it.beyondFirst(part), part.Bits))
	places = b.Op(ir.Sub, places, b.Shuffle(it.Lanes, func(i int) int { return i - i%group }, places))
	// Elements that overlap are picked byte by byte.
	pieces := terse.If(near.Scale < int64(size), size, 1)
	unit := terse.If(pieces > 1, ir.Uint8, v.Kind())
	if pieces > 1 {
		places = b.Shuffle(it.Lanes*size, func(i int) int { return i - i%size }, b.Bitcast(unit, facts.Times(b, places, near.Scale)))
		places = b.Op(ir.Add, places, b.ConstOf(places.Type, func(i int) uint64 { return uint64(i % size) }))
	}
	var groups []*ir.Value
	for lane := 0; lane < it.Lanes; lane += group {
		stretch := b.Typed(ir.Load, unit.Vector(elements*pieces), it.atLane(v.Args[0], lane))
		groups = append(groups, b.Op(ir.Permute, stretch, b.Slice(places, lane*pieces, (lane+group)*pieces)))
	}
	return b.Bitcast(v.Kind(), b.Concat(groups...))
}
