package opt

import (
	"math/big"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// divideByConstants turns integer division by a constant into multiplication
// by a rounded-up reciprocal, after Granlund and Montgomery.
func divideByConstants(f *ir.Func) {
	ranges := facts.Ranges{}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.Div && v.Op != ir.Rem {
			return nil
		}
		x, k := v.Args[0], v.Kind()
		d, ok := v.Args[1].ConstInt()
		if !ok || d == 0 {
			return nil
		}
		var quotient *ir.Value
		r := ranges.Of(x)
		if k.IsUnsigned() || r.Lo >= 0 && d > 0 {
			if _, isPower := facts.Log2(uint64(d)); isPower && v.Op == ir.Rem {
				return b.OpInt(ir.And, x, d-1)
			}
			quotient = b.Convert(k, divideUnsigned(b, b.Convert(k.Unsigned(), x), uint64(d), min(uint64(r.Hi)|uint64(r.Lo>>63), k.Max())))
		} else {
			quotient = divideSigned(b, x, d)
		}
		if v.Op == ir.Rem {
			return b.Op(ir.Sub, x, facts.Times(b, quotient, d))
		}
		return quotient
	})
}

// reciprocal is the least shift from first on, with the m = ceil(2**shift / d),
// for which x*m >> shift is x/d for every x up to greatest.
func reciprocal(d, greatest uint64, first int) (m *big.Int, shift int64) {
	divisor := new(big.Int).SetUint64(d)
	for shift := first; ; shift++ {
		power := new(big.Int).Lsh(big.NewInt(1), uint(shift))
		m := new(big.Int).Div(power, divisor)
		m.Add(m, big.NewInt(1))
		excess := new(big.Int).Mul(m, divisor)
		excess.Sub(excess, power).Mul(excess, new(big.Int).SetUint64(greatest))
		if excess.Cmp(power) < 0 {
			return m, int64(shift)
		}
	}
}

func divideUnsigned(b *ir.Builder, x *ir.Value, d, greatest uint64) *ir.Value {
	if shift, ok := facts.Log2(d); ok {
		return b.OpInt(ir.ShiftRight, x, shift)
	}
	width := x.Kind().Bits()
	if m, shift := reciprocal(d, greatest, 0); m.BitLen()+bits.Len64(greatest) <= width && width > 16 {
		return b.OpInt(ir.ShiftRight, b.OpInt(ir.Mul, x, m.Int64()), shift)
	}
	m, shift := reciprocal(d, greatest, width)
	shift -= int64(width)
	overflows := m.BitLen() > width
	high := b.Op(ir.MulHigh, x, b.Const(x.Type, m.SetBit(m, width, 0).Uint64()))
	if overflows {
		// The bit of m that did not fit adds x, and the sum is halved so that it fits.
		high = b.Op(ir.Add, high, b.OpInt(ir.ShiftRight, b.Op(ir.Sub, x, high), 1))
		shift--
	}
	return b.OpInt(ir.ShiftRight, high, shift)
}

func divideSigned(b *ir.Builder, x *ir.Value, d int64) *ir.Value {
	k, magnitude := x.Kind(), uint64(max(d, -d))
	negative := b.OpInt(ir.ShiftRight, x, int64(k.Bits()-1))
	var quotient *ir.Value
	if shift, ok := facts.Log2(magnitude); ok {
		quotient = b.OpInt(ir.ShiftRight, b.Op(ir.Add, x, b.OpInt(ir.And, negative, int64(magnitude-1))), shift)
	} else {
		m, shift := reciprocal(magnitude, k.Max()+1, k.Bits())
		high := b.Op(ir.MulHigh, x, b.Const(x.Type, m.Uint64()))
		if m.BitLen() == k.Bits() {
			high = b.Op(ir.Add, high, x) // m was read as negative
		}
		quotient = b.Op(ir.Sub, b.OpInt(ir.ShiftRight, high, shift-int64(k.Bits())), negative)
	}
	if d < 0 {
		return b.Op(ir.Neg, quotient)
	}
	return quotient
}
