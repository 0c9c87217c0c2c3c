package generic

import (
	"strconv"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// standard spells v with package math or math/bits, if they have it. Go turns
// those into instructions even in a function that is too large to inline into.
func (fn *function) standard(v *ir.Value, args []expr) (_ expr, ok bool) {
	k, name := v.Kind(), string(v.Op)
	as := func(to, from ir.Kind, e expr) expr {
		if to == from {
			return e
		}
		return call(to.String(), e)
	}
	switch v.Op {
	case ir.Sqrt, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundToEven, "Round":
		return as(k, ir.Float64, call(fn.pkg.Qualify("math", name), as(ir.Float64, k, args[0]))), true
	case ir.CarrylessLow, ir.CarrylessHigh:
		halves, product := terse.If(v.Op == ir.CarrylessHigh, "x, _", "_, x"), fn.pkg.Qualify(gofile.Scalar, "CarrylessMultiply")
		return call("func("+halves+" uint64) uint64 { return x }", call(product, args...)), true
	case ir.RotateLeft, ir.OnesCount, ir.LeadingZeros, ir.TrailingZeros:
		if k != ir.Int && k != ir.Uint {
			name += strconv.Itoa(k.Bits())
		}
		name, x := fn.pkg.Qualify("math/bits", name), fn.opaque(args[0])
		if x = as(k.Unsigned(), k, x); v.Op != ir.RotateLeft {
			return as(k, ir.Int, call(name, x)), true
		}
		count := as(ir.Int, k, args[1])
		if n, known := v.Args[1].ConstBits(); known {
			count = primary("%d", n%uint64(k.Bits()))
		}
		return as(k, k.Unsigned(), call(name, x, count)), true
	}
	return expr{}, false
}
