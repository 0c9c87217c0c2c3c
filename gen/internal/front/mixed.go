package front

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// mixed translates the functions and methods that work on each lane or pair of
// lanes, but whose operands or results differ in type. It returns nil for any other.
func (c *call) mixed(name string) value {
	switch name {
	case "CarrylessMultiply":
		return aggregate{c.Op(ir.CarrylessHigh, c.args()...), c.Op(ir.CarrylessLow, c.args()...)}
	case "CarrylessMultiplyEven", "CarrylessMultiplyOdd":
		return c.Emit(ir.CarrylessPairs, c.result(), ir.Aux{Int: terse.If(name == "CarrylessMultiplyOdd", 1, 0)}, c.args()...)
	case "GaloisFieldAffineTransform":
		lanes := c.result().Lanes
		return c.Op(ir.GaloisAffine, c.arg(0), c.Splat(c.arg(1), lanes), c.Splat(c.arg(2), lanes))
	case "Ldexp":
		return c.ldexp(c.arg(0), c.arg(1))
	case "Frexp":
		frac, exp := c.frexp(c.arg(0))
		return aggregate{frac, c.Convert(c.irType(c.signature.Results().At(1).Type()).Kind, exp)}
	}
	return nil
}

// floatFormat returns the number of bits below a float's exponent, and the bias of that.
func floatFormat(k ir.Kind) (fraction, bias int64) {
	if k == ir.Float32 {
		return 23, 127
	}
	return 52, 1023
}

// ldexp multiplies by three normal powers of two, which span every change of exponent. The last
// is the most extreme, so an earlier product is rounded only where the result is 0 or infinite.
func (t *translator) ldexp(x, exp *ir.Value) *ir.Value {
	fraction, bias := floatFormat(x.Kind())
	clamp := func(n *ir.Value, lo, hi int64) *ir.Value { return t.OpInt(ir.Min, t.OpInt(ir.Max, n, lo), hi) }
	if exp.Kind() != ir.Int32 {
		exp = t.Convert(ir.Int32, clamp(exp, -3*bias, 3*bias))
	}
	var factors [3]*ir.Value
	for i := range factors {
		step := clamp(exp, 1-bias, bias)
		exp = t.Op(ir.Sub, exp, step)
		field := t.Convert(x.Kind().Unsigned(), t.Convert(ir.Uint32, t.OpInt(ir.Add, step, bias)))
		factors[i] = t.Bitcast(x.Kind(), t.OpInt(ir.ShiftLeft, field, fraction))
	}
	return t.Op(ir.Mul, t.Op(ir.Mul, t.Op(ir.Mul, x, factors[2]), factors[1]), factors[0])
}

// frexp returns the exponent in signed lanes of the size of x's.
func (t *translator) frexp(x *ir.Value) (frac, exp *ir.Value) {
	const lift = 64 // makes any denormal normal
	fraction, bias := floatFormat(x.Kind())
	words := x.Type.With(x.Kind().Signed())
	field := t.Int(words, (2*bias+1)<<fraction)
	fieldOf := func(x *ir.Value) *ir.Value { return t.Op(ir.And, t.Bitcast(words.Kind, x), field) }

	tiny := t.OpInt(ir.Equal, fieldOf(x), 0)
	normal := t.Op(ir.Select, tiny, t.Op(ir.Mul, x, t.Float(x.Type, 1<<lift)), x)
	frac = t.Bitcast(x.Kind(), t.OpInt(ir.Or, t.Op(ir.AndNot, t.Bitcast(words.Kind, normal), field), (bias-1)<<fraction))
	exp = t.Convert(words.Kind, t.OpInt(ir.ShiftRight, t.Convert(words.Kind.Unsigned(), fieldOf(normal)), fraction))
	exp = t.Op(ir.Sub, exp, t.Op(ir.Select, tiny, t.Int(words, bias-1+lift), t.Int(words, bias-1)))

	special := t.Op(ir.Or, t.OpInt(ir.Equal, x, 0), t.Op(ir.Equal, fieldOf(x), field))
	return t.Op(ir.Select, special, x, frac), t.Op(ir.Select, special, t.Int(words, 0), exp)
}
