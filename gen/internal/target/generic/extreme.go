package generic

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// speedExtremes rewrites the Min and Max that Go compiles badly.
func speedExtremes(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.Min && v.Op != ir.Max {
		return nil
	}
	running := slices.IndexFunc(v.Args, func(arg *ir.Value) bool { return arg.Op == ir.Phi && slices.Contains(arg.Args, v) })
	switch {
	case running >= 0 && v.Kind().IsFloat():
		// Minding NaN and -0 takes a long chain of instructions, and a running extreme seldom changes.
		best, x := v.Args[running], v.Args[1-running]
		result := b.NewVar(best)
		lo, hi := best, x
		if v.Op == ir.Max {
			lo, hi = x, best
		}
		b.If(b.Op(ir.Not, b.Op(ir.Less, lo, hi)), func() { b.Set(result, b.Op(v.Op, v.Args...)) })
		return b.Get(result)
	case running < 0 && v.Kind().Size() == 1:
		// On amd64 Go has no conditional move for a byte, and would branch.
		wide := v.Kind().Resize(4)
		w := b.Convert(v.Kind(), b.Op(v.Op, b.Convert(wide, v.Args[0]), b.Convert(wide, v.Args[1])))
		w.Name = v.Name
		return w
	}
	return nil
}
