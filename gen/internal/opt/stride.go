package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Code in the manner of BLAS takes its strides as arguments, though they are mostly 1.
// This file gives such a loop a copy in which they are, and whose elements are then adjacent.

// versionStrides makes that copy of each innermost loop whose addresses step by arguments of the function.
func versionStrides(f *ir.Func) (changed bool) {
	nest := f.SimplifyLoops()
	for _, l := range nest.All {
		strides := stridesOf(l)
		if len(strides) == 0 || len(l.Children) > 0 || l.Header.Unlikely || size(l.Blocks...) > unswitchValues || !l.Sealable() {
			continue
		}
		b := &ir.Builder{Block: l.Preheader(), Pos: l.Header.Pos}
		allOne := b.Bool(true)
		for _, stride := range strides {
			allOne = b.Op(ir.And, allOne, b.OpInt(ir.Equal, stride, 1))
		}
		f.Seal(l.Blocks)
		c := Version(l, allOne)
		Substitute(l, c, strides, 1)
		changed = true
	}
	f.Clean()
	return changed
}

// substitutedDepth bounds the arithmetic before a loop that is built again for a constant.
const substitutedDepth = 4

// Substitute makes the copy that [Version] has made of l use n in the place of some
// invariants. That goes for what has been worked out from them before the loop too.
func Substitute(l *ir.Loop, c ir.Copy, invariants []*ir.Value, n int64) {
	twin := c.Blocks[l.Header]
	b := &ir.Builder{Block: twin.Preds[len(twin.Preds)-1], Pos: l.Header.Pos}
	var rebuild func(v *ir.Value, depth int) *ir.Value
	rebuild = func(v *ir.Value, depth int) *ir.Value {
		if slices.Contains(invariants, v) {
			return b.Int(v.Type, n)
		}
		if depth == 0 || !v.Op.Is(ir.LaneWise) && v.Op != ir.Bitcast || v.MayTrap() {
			return v
		}
		args := terse.Map(v.Args, func(arg *ir.Value) *ir.Value { return rebuild(arg, depth-1) })
		if slices.Equal(args, v.Args) {
			return v
		}
		return b.Emit(v.Op, v.Type, v.Aux, args...)
	}
	isCopied := map[*ir.Block]bool{}
	for _, block := range c.Blocks {
		isCopied[block] = true
	}
	replace := func(operands []*ir.Value) {
		for i, x := range operands {
			if !isCopied[x.Block] {
				operands[i] = rebuild(x, substitutedDepth)
			}
		}
	}
	for _, block := range l.Blocks {
		for _, v := range c.Blocks[block].Values {
			replace(v.Args)
		}
		replace(c.Blocks[block].Controls)
	}
}

// stridesOf is the arguments by which the indices of l grow in each iteration. In a nest, the factor of a counter
// is left out, as that is the width of a row.
func stridesOf(l *ir.Loop) (strides []*ir.Value) {
	isCounter := func(v *ir.Value) bool { return v.Op == ir.Phi && v.Block == l.Header }
	for v := range l.Values {
		if v.Op != ir.Load && v.Op != ir.Store {
			continue
		}
		for _, t := range facts.FormOf(v.Args[0]).Terms {
			step := t.Value
			switch {
			case isCounter(step) && step.Args[1].Op == ir.Add && slices.Contains(step.Args[1].Args, step):
				step = step.Args[1]
			case step.Op != ir.Mul || l.Parent != nil || !slices.ContainsFunc(step.Args, isCounter):
				continue
			}
			for _, arg := range step.Args {
				if isArgument := arg.Op == ir.Param || arg.Op == ir.Bitcast && arg.Args[0].Op == ir.Param; isArgument && !slices.Contains(strides, arg) {
					strides = append(strides, arg)
				}
			}
		}
	}
	return strides
}
