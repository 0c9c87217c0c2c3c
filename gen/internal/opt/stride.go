package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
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
		for _, stride := range strides {
			Substitute(c, stride, b.Int(stride.Type, 1))
		}
		changed = true
	}
	f.Clean()
	return changed
}

// Substitute makes a copy of a loop use x in the place of v, which lies outside it.
func Substitute(c ir.Copy, v, x *ir.Value) {
	for _, twin := range c.Values {
		for i, arg := range twin.Args {
			if arg == v {
				twin.Args[i] = x
			}
		}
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
