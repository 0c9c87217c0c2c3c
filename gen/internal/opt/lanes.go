package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// laneSource is the operand and lane that lane i of a Shuffle comes from.
func laneSource(v *ir.Value, i int) (*ir.Value, int) {
	lane := v.Index[i]
	for _, arg := range v.Args {
		if lane < arg.Type.Lanes {
			return arg, lane
		}
		lane -= arg.Type.Lanes
	}
	panic("opt: a Shuffle reaches past its operands")
}

func (s simplifier) extraction(v *ir.Value) *ir.Value {
	switch from := v.Args[0]; {
	case from.Op == ir.Insert:
		return s.Extract(from.Args[0], v.Int)
	case from.Op == ir.Shuffle && from.Index[v.Int] >= 0:
		return s.Extract(laneSource(from, v.Int))
	}
	return nil
}

// shuffle looks through shuffles of shuffles, where that needs no more than two operands.
func (s simplifier) shuffle(v *ir.Value) *ir.Value {
	if len(v.Args) == 1 && v.Args[0].Op == ir.Splat {
		return s.Splat(v.Args[0].Args[0], v.Type.Lanes)
	}
	if !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op == ir.Shuffle }) {
		return nil
	}
	var sources []*ir.Value
	index := make([]int, len(v.Index))
	for i := range index {
		source, lane := laneSource(v, i)
		if lane >= 0 && source.Op == ir.Shuffle {
			source, lane = laneSource(source, lane)
		}
		if index[i] = lane; lane < 0 {
			continue
		}
		if !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
		if source != sources[0] {
			index[i] += sources[0].Type.Lanes
		}
	}
	// Putting values side by side is free, and one shuffle in their place may not be.
	joins := len(v.Args) > 1 && slices.IsSorted(v.Index) && !slices.IsSorted(index)
	if len(sources) == 0 || len(sources) > 2 || joins {
		return nil
	}
	return s.Emit(ir.Shuffle, v.Type, ir.Aux{Index: index}, sources...)
}
