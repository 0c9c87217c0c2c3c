package front

import (
	"fmt"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/intrinsic"
)

var rows = func() map[string]intrinsic.Record {
	byName := map[string]intrinsic.Record{}
	for _, row := range intrinsic.All() {
		byName[row.Name] = row
	}
	return byName
}()

// scalar translates a function of package scalar that is one operation.
func (c *call) scalar() value {
	switch row, ok := rows[c.name]; {
	case c.name == "MinOf" || c.name == "MaxOf":
		return c.foldAll(ir.Op(c.name[:3]))
	case ok && row.Result != intrinsic.Pair && (row.LaneWise() || row.Group == intrinsic.Conversion):
		return c.Typed(ir.Op(c.name), c.result(), c.args()...)
	}
	return c.mixed(c.name)
}

// exactMath gives the operation for each function of package math that is one.
var exactMath = map[string]ir.Op{
	"Abs": ir.Abs, "Sqrt": ir.Sqrt, "FMA": ir.MulAdd, "Mod": ir.Rem,
	"Floor": ir.Floor, "Ceil": ir.Ceil, "Trunc": ir.Trunc, "RoundToEven": ir.RoundToEven,
	"Round": "Round", "Copysign": "Copysign", "Signbit": "Signbit",
	"Float32bits": ir.Bitcast, "Float32frombits": ir.Bitcast, "Float64bits": ir.Bitcast, "Float64frombits": ir.Bitcast,
}

// plainMath lists the functions of package math that are exact and in plain Go on every machine.
var plainMath = []string{"Dim", "Inf", "IsInf", "IsNaN", "NaN", "Nextafter", "Nextafter32"}

func (c *call) math(fn *types.Func) value {
	switch op, ok := exactMath[c.name]; {
	case ok:
		return c.Typed(op, c.result(), c.args()...)
	case c.name == "Min":
		return c.extreme(ir.Min, math.Inf(-1))
	case c.name == "Max":
		return c.extreme(ir.Max, math.Inf(1))
	case c.name == "Ldexp" || c.name == "Frexp":
		return c.mixed(c.name)
	case slices.Contains(plainMath, c.name):
		return nil
	}
	switch standIn, ok := StandIn(fn); {
	case !ok:
		panic(refusal("it calls math." + c.name + ", which package scalar lacks"))
	case !c.frame.kernel.Approx:
		panic(refusal(fmt.Sprintf("it calls math.%s, whose bits differ from machine to machine; "+
			"to compute that as scalar.%s, add the word approx to the //lanes:kernel line", c.name, standIn)))
	default:
		return c.approximate(standIn)
	}
}

// extreme is math.Min or math.Max. Unlike the built-ins, they let one infinity beat a NaN.
func (c *call) extreme(op ir.Op, winner float64) *ir.Value {
	x, y, infinity := c.arg(0), c.arg(1), c.Float(ir.Float64.Scalar(), winner)
	isFinite := func(v *ir.Value) bool {
		return v.Op == ir.Const && math.Abs(ir.Float64.Float(v.Bits[0])) <= math.MaxFloat64
	}
	if isFinite(x) || isFinite(y) {
		return c.Op(op, x, y)
	}
	wins := c.Op(ir.Or, c.Op(ir.Equal, x, infinity), c.Op(ir.Equal, y, infinity))
	return c.Op(ir.Select, wins, infinity, c.Op(op, x, y))
}

// bits translates the functions of math/bits, but for those that divide.
func (c *call) bits() value {
	x := c.arg(0)
	switch name := strings.TrimRight(c.name, "123468"); name {
	case "LeadingZeros", "TrailingZeros", "OnesCount":
		return c.Convert(ir.Int, c.bitOp(ir.Op(name), x))
	case "Len":
		return c.Convert(ir.Int, c.Op(ir.Sub, c.width(x.Kind()), c.bitOp(ir.LeadingZeros, x)))
	case "RotateLeft":
		return c.bitOp(ir.RotateLeft, x, c.Convert(x.Kind(), c.arg(1)))
	case "ReverseBytes":
		return c.bitOp(ir.ReverseBytes, x)
	case "Reverse":
		return c.reverseBits(x)
	case "Mul":
		return aggregate{c.bitOp(ir.MulHigh, x, c.arg(1)), c.Op(ir.Mul, x, c.arg(1))}
	case "Add":
		partial := c.Op(ir.Add, x, c.arg(1))
		sum := c.Op(ir.Add, partial, c.arg(2))
		return aggregate{sum, c.carry(c.Op(ir.Less, partial, x), c.Op(ir.Less, sum, partial))}
	case "Sub":
		partial := c.Op(ir.Sub, x, c.arg(1))
		return aggregate{c.Op(ir.Sub, partial, c.arg(2)), c.carry(c.Op(ir.Less, x, c.arg(1)), c.Op(ir.Less, partial, c.arg(2)))}
	}
	if c.name != "Rem32" {
		c.refuse("it calls bits.%s, which divides numbers of two words", c.name)
	}
	return nil
}

// bitOp applies an operation that exists only for kinds of fixed size. On a
// uint it picks between two, by a test that folds once the machine is known.
func (t *translator) bitOp(op ir.Op, args ...*ir.Value) *ir.Value {
	if args[0].Kind() != ir.Uint {
		return t.Op(op, args...)
	}
	as := func(k ir.Kind) *ir.Value {
		var sized []*ir.Value
		for _, arg := range args {
			sized = append(sized, t.Convert(k, arg))
		}
		return t.Convert(ir.Uint, t.Op(op, sized...))
	}
	return t.Op(ir.Select, t.OpInt(ir.Equal, t.width(ir.Uint), 64), as(ir.Uint64), as(ir.Uint32))
}

// width is the number of bits in an unsigned kind, as a value of that kind.
func (t *translator) width(k ir.Kind) *ir.Value {
	return t.Convert(k, t.Op(ir.OnesCount, t.Convert(ir.Uint64, t.Op(ir.Not, t.Const(k.Scalar(), 0)))))
}

// carry is 1 if either step of an addition or subtraction wrapped.
func (c *call) carry(first, second *ir.Value) *ir.Value {
	return c.Op(ir.Select, c.Op(ir.Or, first, second), c.Int(c.result(), 1), c.Int(c.result(), 0))
}

func (c *call) reverseBits(x *ir.Value) *ir.Value {
	if x.Kind().Size() > 1 {
		x = c.bitOp(ir.ReverseBytes, x)
	}
	ones := c.Op(ir.Not, c.Const(x.Type, 0))
	for _, n := range []int64{4, 2, 1} {
		low := c.OpInt(ir.Div, ones, 1<<n+1) // 0x0f..., 0x33..., 0x55...
		x = c.Op(ir.Or, c.OpInt(ir.ShiftLeft, c.Op(ir.And, x, low), n), c.Op(ir.And, c.OpInt(ir.ShiftRight, x, n), low))
	}
	return x
}
