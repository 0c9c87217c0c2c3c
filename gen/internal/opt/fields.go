package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// sinkShuffles undoes a needless trip apart and back together. A loop over
// structs gives each field a vector, and interleaves them again to store them.
// Where the fields go through like operations, those can run on the
// interleaved lanes instead. Likewise a loop that counts down need not reverse its lanes twice.
func sinkShuffles(f *ir.Func) bool {
	uses, nest := f.Uses(), f.Loops()
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op == ir.Any {
			return anyUnreversed(b, v)
		}
		if v.Op != ir.Shuffle || len(v.Args) < 2 && !reverses(v) || len(v.Index) != len(v.Args)*v.Args[0].Type.Lanes || slices.Contains(v.Index, -1) {
			return nil
		}
		s := sinker{b, v, uses, nest.Of(v.Block)}
		if _, ok := s.shared(v.Args); !ok || !s.sinks(v.Args, sunkDepth) {
			return nil
		}
		return s.build(v.Args)
	})
}

// reverses reports whether v is the lanes of one vector in the opposite order.
func reverses(v *ir.Value) bool {
	if v.Op != ir.Shuffle || len(v.Args) != 1 || v.Args[0].Type != v.Type {
		return false
	}
	for i, lane := range v.Index {
		if lane != len(v.Index)-1-i {
			return false
		}
	}
	return true
}

// anyUnreversed asks whether any lane is set without first reversing what a search that counts down has loaded.
func anyUnreversed(b *ir.Builder, test *ir.Value) *ir.Value {
	saves := false
	var unreversed func(v *ir.Value, depth int) *ir.Value
	unreversed = func(v *ir.Value, depth int) *ir.Value {
		switch v = v.Resolve(); {
		case reverses(v):
			saves = true
			return v.Args[0]
		case v.Op == ir.Splat, v.Op == ir.Const && len(v.Bits) == 1:
			return v
		case depth == 0 || !v.Op.Is(ir.LaneWise):
			return nil
		}
		args := terse.Map(v.Args, func(arg *ir.Value) *ir.Value { return unreversed(arg, depth-1) })
		if slices.Contains(args, nil) {
			return nil
		}
		return b.Emit(v.Op, v.Type, v.Aux, args...)
	}
	if mask := unreversed(test.Args[0], unreversedDepth); mask != nil && saves {
		return b.Op(ir.Any, mask)
	}
	return nil
}

const sunkDepth, unreversedDepth = 12, 5

type sinker struct {
	b       *ir.Builder
	shuffle *ir.Value
	uses    []int
	loop    *ir.Loop
}

func all(values []*ir.Value, holds func(*ir.Value) bool) bool {
	return !slices.ContainsFunc(values, func(v *ir.Value) bool { return !holds(v) })
}

// shared is the operation that computes each of the fields for nothing else. A Sub counts as an Add.
func (s sinker) shared(fields []*ir.Value) (ir.Op, bool) {
	first := fields[0]
	private := func(v *ir.Value) bool {
		return v.ID < len(s.uses) && s.uses[v.ID] == 1 && v.Type == first.Type && v.Op.Is(ir.LaneWise) &&
			v.Args[len(v.Args)-1].Type == first.Args[len(first.Args)-1].Type && v.InRange == first.InRange && slices.Equal(v.Bits, first.Bits)
	}
	if !all(fields, private) {
		return "", false
	}
	if all(fields, func(v *ir.Value) bool { return v.Op == first.Op }) {
		return first.Op, true
	}
	return ir.Add, first.Kind().IsFloat() && all(fields, func(v *ir.Value) bool { return v.Op == ir.Add || v.Op == ir.Sub })
}

// isLeaf reports whether the fields interleave for free, or in one shuffle that saves others.
func (s sinker) isLeaf(fields []*ir.Value) bool {
	first := fields[0]
	if len(fields) == 1 {
		return reverses(first) || first.Op == ir.Const || first.Op == ir.Splat
	}
	return all(fields, func(v *ir.Value) bool { return v.Type == first.Type }) &&
		(all(fields, func(v *ir.Value) bool { return v.Op == ir.Const || !s.loop.Contains(v.Block) }) ||
			all(fields, func(v *ir.Value) bool { return v.Op == ir.Shuffle && len(v.Args) == 1 && v.Args[0] == first.Args[0] }) ||
			all(fields, func(v *ir.Value) bool { return v == first }))
}

func operands(fields []*ir.Value, i int) (column []*ir.Value) {
	for _, v := range fields {
		column = append(column, v.Args[i].Resolve())
	}
	return column
}

func (s sinker) sinks(fields []*ir.Value, depth int) bool {
	if _, ok := s.shared(fields); !ok || depth == 0 {
		return s.isLeaf(fields)
	}
	for i := range fields[0].Args {
		if !s.sinks(operands(fields, i), depth-1) {
			return false
		}
	}
	return true
}

func (s sinker) interleave(fields []*ir.Value) *ir.Value {
	return s.b.Emit(ir.Shuffle, s.shuffle.Type.With(fields[0].Kind()), s.shuffle.Aux, fields...)
}

func (s sinker) build(fields []*ir.Value) *ir.Value {
	op, ok := s.shared(fields)
	if !ok {
		return s.interleave(fields)
	}
	args := make([]*ir.Value, len(fields[0].Args))
	for i := range args {
		args[i] = s.build(operands(fields, i))
	}
	if k := fields[0].Kind(); !all(fields, func(v *ir.Value) bool { return v.Op == op }) {
		var signs []*ir.Value
		for _, v := range fields {
			signs = append(signs, s.b.Int(v.Type.With(k.Unsigned()), map[ir.Op]int64{ir.Sub: k.Signed().Min()}[v.Op]))
		}
		args[1] = s.b.Bitcast(k, s.b.Op(ir.Xor, s.b.Bitcast(k.Unsigned(), args[1]), s.interleave(signs)))
	}
	return s.b.Emit(op, s.shuffle.Type.With(fields[0].Kind()), fields[0].Aux, args...)
}
