package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// RunningTotal is a running total of floats in the fixed order, which scalar code spells out. The iterations form groups,
// and two groups a block. The total is kept in levels: the sum of this group, that of this block's earlier
// group, and the total before this block. So any code that keeps the meaning of the loop keeps the order.
type RunningTotal struct {
	Levels [3]*ir.Value // the Phis
	Term   *ir.Value
	// A block starts where Counter is Phase more than a multiple of its length.
	Counter *ir.Value
	Phase   int64
}

// groupBytes is the size of the terms of a group, which every target moves about cheaply.
const groupBytes = 16

// GroupLength is the iterations in a group of a running total of kind k.
func GroupLength(k ir.Kind) int { return groupBytes / k.Size() }

// BlockLength is the iterations in a block of t.
func (t *RunningTotal) BlockLength() int { return 2 * GroupLength(t.Term.Kind()) }

// RunningTotals finds those of a simple loop.
func RunningTotals(l *ir.Loop) (totals []*RunningTotal) {
	phis := l.Header.Phis()
	for sum := range l.Values {
		if sum.Op != ir.Add || !sum.Kind().IsFloat() || sum.Type.IsVector() {
			continue
		}
		for side, group := range sum.Args {
			t := &RunningTotal{Levels: [3]*ir.Value{group}, Term: sum.Args[1-side]}
			isKnown := func(other *RunningTotal) bool { return other.Levels[0] == group }
			if slices.Contains(phis, group) && group.Args[1].Op == ir.Select && !slices.ContainsFunc(totals, isKnown) && t.findPhase(phis) {
				totals = append(totals, t)
			}
		}
	}
	return totals
}

func (t *RunningTotal) findPhase(phis []*ir.Value) bool {
	for _, t.Counter = range phis {
		if step, _ := facts.Step(t.Counter); step != 1 {
			continue
		}
		for t.Phase = range int64(t.BlockLength()) {
			if t.followsOrder(0) && t.findLevels(phis) {
				return true
			}
		}
	}
	return false
}

func (t *RunningTotal) findLevels(phis []*ir.Value) bool {
	for level := 1; level < len(t.Levels); level++ {
		if !slices.ContainsFunc(phis, func(phi *ir.Value) bool {
			t.Levels[level] = phi
			return phi.Type == t.Term.Type && t.followsOrder(level)
		}) {
			return false
		}
	}
	return true
}

// followsOrder reports whether each iteration of a block hands on a level as the order says.
func (t *RunningTotal) followsOrder(level int) bool {
	length := t.BlockLength()
	for place := range length {
		// The level that takes the sum. Those below it start afresh, and those above keep their values.
		taker := terse.If(place+1 == length, 2, terse.If(place+1 == length/2, 1, 0))
		count := uint64(t.Phase) + uint64(place)
		next := t.settle(t.Levels[level].Args[1], count)
		if level < taker && !IsEmptySum(next) || level == taker && !t.isSum(next, level, count) || level > taker && next != t.Levels[level] {
			return false
		}
	}
	return true
}

// IsEmptySum reports whether a float is -0, which changes nothing that it is added to.
func IsEmptySum(v *ir.Value) bool {
	bits, isConst := v.ConstBits()
	return isConst && bits == 1<<(v.Kind().Bits()-1)
}

// isSum reports whether v, for a count, is a level plus the sum of the one below. The term lies below the first.
func (t *RunningTotal) isSum(v *ir.Value, level int, count uint64) bool {
	if v = t.settle(v, count); level < 0 || v.Op != ir.Add {
		return level < 0 && v == t.Term
	}
	side := slices.Index(v.Args, t.Levels[level])
	return side >= 0 && t.isSum(v.Args[1-side], level-1, count)
}

// settle looks through the choices that a count decides, and through additions of nothing.
func (t *RunningTotal) settle(v *ir.Value, count uint64) *ir.Value {
	switch {
	case v == t.Term:
	case v.Op == ir.Select:
		if holds, known := t.Periodic(v.Args[0], count); known {
			return t.settle(v.Args[2-holds], count)
		}
	case v.Op == ir.Add && v.Args[1].Op == ir.Select && v.Args[1] != t.Term && IsEmptySum(t.settle(v.Args[1], count)):
		return t.settle(v.Args[0], count)
	}
	return v
}

// Periodic is the value of v for a count, if v depends only on the place of the counter in a block.
func (t *RunningTotal) Periodic(v *ir.Value, count uint64) (bits uint64, known bool) {
	if !v.Op.Is(ir.LaneWise) || v.Type.IsVector() || v.MayTrap() {
		return v.ConstBits()
	}
	if mask, isConst := v.Args[len(v.Args)-1].ConstBits(); v.Op == ir.And && isConst && mask < uint64(t.BlockLength()) {
		if low, known := t.lowBits(v.Args[0], count); known {
			return low & mask, true
		}
	}
	args := make([]uint64, len(v.Args))
	for i, arg := range v.Args {
		if args[i], known = t.Periodic(arg, count); !known {
			return 0, false
		}
	}
	return ir.Eval(v.Op, v.Kind(), v.Args[len(args)-1].Kind(), args...)
}

// lowBits agrees in its lowest byte with v for a count, if v is the counter plus a constant.
func (t *RunningTotal) lowBits(v *ir.Value, count uint64) (bits uint64, known bool) {
	switch {
	case (v.Op == ir.Convert || v.Op == ir.Bitcast) && v.Args[0].Kind().IsInteger():
		return t.lowBits(v.Args[0], count)
	case v.Op == ir.Add && v.Args[1].Op == ir.Const:
		return t.lowBits(v.Args[0], count+v.Args[1].Bits[0])
	}
	return count, v == t.Counter
}

// Place builds the place in its block of the iteration in which the counter has a value.
func (t *RunningTotal) Place(b *ir.Builder, count *ir.Value) *ir.Value {
	return b.OpInt(ir.And, b.OpInt(ir.Sub, count, t.Phase), int64(t.BlockLength()-1))
}

// Period is the iterations of which each pass must run a multiple.
func (p *Analysis) Period() int {
	period := 1
	for _, c := range p.Recurrences {
		period = max(period, c.Period)
	}
	return period
}
