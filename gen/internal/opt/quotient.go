package opt

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// relieveDivider has the multipliers do every second division by an invariant,
// in the loops that would otherwise only wait for the divider.
func relieveDivider(f *ir.Func) {
	chosen := map[*ir.Value]bool{}
	for _, l := range f.Loops().All {
		if len(l.Children) > 0 || l.Header.Brief {
			continue
		}
		var divisions []*ir.Value
		idle := 0 // the simple instructions that could still run while the divider works
		for v := range l.Values {
			switch {
			case !v.Type.IsVector() || v.Block.Unlikely:
			case v.Op == ir.Div && v.Kind().IsFloat() && (v.Args[1].Op == ir.Const || !l.Contains(v.Args[1].Block)):
				divisions, idle = append(divisions, v), idle+v.Kind().Size()
			case !v.Op.Is(ir.Reads | ir.Writes):
				idle -= facts.Cost(v)
			}
		}
		for pair := range slices.Chunk(divisions, 2) {
			chosen[pair[0]] = len(pair) == 2 && idle > 0
		}
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !chosen[v] {
			return nil
		}
		a, d := v.Args[0], v.Args[1]
		q := b.NewVar(quotient(b, a, d))
		b.If(b.Op(ir.Any, needsDivider(b, a, d)), func() {
			b.Block.Unlikely = true
			b.Set(q, b.Op(ir.Div, a, d))
		})
		return b.Get(q)
	})
}

// quotient is a/d, correctly rounded, unless [needsDivider].
//
// Let u be the spacing of floats at a/d. The rough quotient is off by under
// 1.5u, and the correction leaves under 3 parts in 2^precision of u. That can
// round wrongly only if a/d is as near as that to the midpoint of two floats.
// But then the rough quotient is one of those two, and by Markstein's theorem
// the excess is exact and the result is right.
func quotient(b *ir.Builder, a, d *ir.Value) *ir.Value {
	reciprocal := b.Op(ir.Div, b.Float(d.Type, 1), d)
	rough := b.Op(ir.Mul, a, reciprocal)
	excess := b.Op(ir.MulAdd, rough, d, b.Op(ir.Neg, a))
	return b.Op(ir.MulAdd, excess, b.Op(ir.Neg, reciprocal), rough)
}

// needsDivider is the lanes in which [quotient] might overflow, underflow, or
// lose the sign of a zero. What depends on d alone will leave the loop.
func needsDivider(b *ir.Builder, a, d *ir.Value) *ir.Value {
	k, t := a.Kind(), a.Type.With(ir.IntegerKind(a.Kind().Size(), true))
	reach := map[ir.Kind]int{ir.Float32: 32, ir.Float64: 256}[k] // of d's exponent; a's may be twice that
	power := func(n int) *ir.Value { return b.Float(d.Type, math.Ldexp(1, n)) }
	size := b.Op(ir.Abs, d)
	moderate := b.Op(ir.And, b.Op(ir.LessEqual, power(-reach), size), b.Op(ir.LessEqual, size, power(reach)))
	keepsZeros := b.Op(ir.And, moderate, b.Op(ir.Less, b.Float(d.Type, 0), d))
	if a.Op == ir.Convert && a.Args[0].Kind().IsInteger() && keepsZeros.IsInt(1) {
		return b.Op(ir.Not, keepsZeros)
	}

	// The offset moves the least moderate magnitude to the least integer, so that one comparison is enough.
	magnitude := b.Bitcast(t.Kind, b.Op(ir.Abs, a))
	offset := t.Kind.Min() - int64(k.FloatBits(math.Ldexp(1, -2*reach)))
	limit := offset + int64(k.FloatBits(math.Ldexp(1, 2*reach)))
	either := func(cond *ir.Value, yes, no int64) *ir.Value {
		return b.Op(ir.Select, cond, b.Int(t, yes), b.Int(t, no))
	}
	extreme := b.Op(ir.Less, either(moderate, limit, -1), b.Op(ir.Add, magnitude, either(moderate, offset, 0)))
	return b.Op(ir.AndNot, extreme, b.Op(ir.Equal, magnitude, either(keepsZeros, 0, -1)))
}
