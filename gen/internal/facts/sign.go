package facts

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// signDepth bounds the operations that [IsMagnitude] looks through.
const signDepth = 5

// IsMagnitude reports whether a float has no minus sign, unless it is a NaN. As unsigned
// integers, the bits of such floats are in their order, and those of any NaN come last.
func IsMagnitude(v *ir.Value) bool { return isMagnitude(v, signDepth) }

func isMagnitude(v *ir.Value, depth int) bool {
	allAre := func(args []*ir.Value) bool {
		return depth > 0 && !slices.ContainsFunc(args, func(arg *ir.Value) bool { return !isMagnitude(arg, depth-1) })
	}
	switch v.Op {
	case ir.Abs:
		return true
	case ir.Const:
		return !slices.ContainsFunc(v.Bits, func(bits uint64) bool { return math.Signbit(v.Kind().Float(bits)) })
	case ir.Mul:
		return v.Args[0] == v.Args[1] || allAre(v.Args)
	case ir.Add, ir.Div, ir.Sqrt, ir.Min, ir.Max:
		return allAre(v.Args)
	case ir.Select:
		return allAre(v.Args[1:])
	case ir.Convert:
		return v.Args[0].Kind().IsUnsigned() || v.Args[0].Kind().IsFloat() && allAre(v.Args)
	}
	return false
}
