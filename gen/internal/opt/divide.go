package opt

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// reduceDivisions turns integer division by a constant into multiplication, and
// that of vectors of small numbers into work on floats.
func reduceDivisions(f *ir.Func) {
	ranges := facts.Ranges{}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.Div && v.Op != ir.Rem {
			return nil
		}
		x, k := v.Args[0], v.Kind()
		if !k.IsInteger() {
			return nil
		}
		d, isConst := v.Args[1].ConstInt()
		_, isPower := facts.Log2(uint64(d))
		r := ranges.Of(x)
		inLanes := v.Type.IsVector() && (!isConst || !isPower)
		switch {
		case inLanes && isConst && v.Op == ir.Rem && k.Size() < 8 && r.Lo >= 0 && 0 < d && r.Hi/d < 4:
			return remainderBySubtracting(b, x, d, r.Hi)
		case inLanes && k.Size() == 4 && r.Join(floatDividends) == floatDividends && ranges.Of(v.Args[1]).Fits(ir.Int32) &&
			(!isConst || r.Lo < 0 || r.Hi > math.MaxInt16):
			return divideAsFloat32(b, v)
		case !isConst || d == 0:
			return nil
		case inLanes && k.Size() == 8 && 0 < d && d < 1<<wordDividendBits && !r.Fits(ir.Int32):
			result := &ir.Var{Type: v.Type}
			// An offset makes moderate dividends natural, so that one test is enough.
			offset := terse.If[int64](k.IsSigned() && r.Lo < 0, 1<<wordDividendBits, 0)
			high := b.OpInt(ir.ShiftRight, b.Convert(ir.Uint64, b.OpInt(ir.Add, x, offset)), terse.If[int64](offset > 0, wordDividendBits+1, wordDividendBits))
			b.IfElse(b.Op(ir.All, b.OpInt(ir.Equal, high, 0)),
				func() { b.Set(result, divideAsFloat64(b, v, float64(d), offset > 0)) },
				func() { b.Set(result, divideByMultiplying(b, v, d, r)) })
			return b.Get(result)
		}
		return divideByMultiplying(b, v, d, r)
	})
}

// floatDividends is those whose quotients survive two roundings to float32.
var floatDividends = facts.Magnitude(22)

// wordDividendBits is the bits in the magnitudes of those for float64.
const wordDividendBits = 50

func divideAsFloat32(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := b.Convert(ir.Float32, b.Convert(ir.Int32, v.Args[0])), b.Convert(ir.Float32, b.Convert(ir.Int32, v.Args[1]))
	var quotient *ir.Value
	if d, ok := v.Args[1].ConstInt(); ok {
		// A reciprocal that is rounded away from 0 keeps a whole quotient from falling short.
		m := float32(1 / float64(d))
		if math.FMA(float64(m), float64(d), -1) < 0 {
			m = math.Nextafter32(m, 2*m)
		}
		quotient = b.Op(ir.Mul, x, b.Float(x.Type, float64(m)))
	} else {
		quotient = b.Op(ir.Div, x, y)
	}
	quotient = b.Convert(v.Kind(), b.Emit(ir.Convert, v.Type.With(ir.Int32), ir.Aux{InRange: true}, quotient))
	if v.Op == ir.Rem {
		return b.Op(ir.Sub, v.Args[0], b.Op(ir.Mul, quotient, v.Args[1]))
	}
	return quotient
}

// divideAsFloat64 moves x towards zero by (d-1)/2, so that its quotient is never near a tie, and rounds that to the
// nearest integer. Adding 1.5 * 2**52 does so, and leaves the integer in the low bits; x becomes a float the same way.
func divideAsFloat64(b *ir.Builder, v *ir.Value, d float64, signed bool) *ir.Value {
	float := func(x float64) *ir.Value { return b.Float(v.Type.With(ir.Float64), x) }
	bitsOf := func(x *ir.Value) *ir.Value { return b.Bitcast(v.Kind(), x) }
	bias, half := float(0x1.8p52), float((d-1)/2)
	biased := b.Bitcast(ir.Float64, b.Op(ir.Add, v.Args[0], bitsOf(bias)))
	if signed {
		half = b.Bitcast(ir.Float64, b.Op(ir.Or, b.OpInt(ir.And, v.Args[0], math.MinInt64), bitsOf(half)))
	}
	result := b.Op(ir.MulAdd, b.Op(ir.Sub, b.Op(ir.Sub, biased, bias), half), float(1/d), bias)
	if v.Op == ir.Rem {
		result = b.Op(ir.MulAdd, b.Op(ir.Sub, result, bias), float(-d), biased)
	}
	return b.Op(ir.Sub, bitsOf(result), bitsOf(bias))
}

// remainderBySubtracting takes multiples of d from x, which is from 0 to greatest. A difference that wraps is not the least.
func remainderBySubtracting(b *ir.Builder, x *ir.Value, d, greatest int64) *ir.Value {
	rest := b.Convert(x.Kind().Unsigned(), x)
	for shift := bits.Len64(uint64(greatest/d)) - 1; shift >= 0; shift-- {
		rest = b.Op(ir.Min, rest, b.OpInt(ir.Sub, rest, d<<shift))
	}
	return b.Convert(x.Kind(), rest)
}

// divideByMultiplying uses a rounded-up reciprocal, after Granlund and Montgomery. The dividend lies in r.
func divideByMultiplying(b *ir.Builder, v *ir.Value, d int64, r facts.Range) *ir.Value {
	x, k := v.Args[0], v.Kind()
	var quotient *ir.Value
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
	if n, ok := facts.Log2(d + 1); ok && x.Type.IsVector() && width > 16 && greatest/d <= d+1 && greatest>>n < x.Kind().Max()-greatest {
		// The high bits of x are the quotient or one less, and adding them makes up for what 2^n exceeds d by.
		return b.OpInt(ir.ShiftRight, b.OpInt(ir.Add, b.Op(ir.Add, x, b.OpInt(ir.ShiftRight, x, n)), 1), n)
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

// divideCounters gives a counter of its own to a quotient such as i/4, where i goes up by a multiple of 4.
func divideCounters(f *ir.Func) (changed bool) {
	for _, l := range f.SimplifyLoops().All {
		for _, v := range slices.Collect(l.Values) {
			if v.Op != ir.Div && v.Op != ir.ShiftRight || v.Type != ir.Int64.Scalar() || v.Args[0].Op != ir.Phi || v.Args[0].Block != l.Header {
				continue
			}
			counter := v.Args[0]
			d, isConst := v.Args[1].ConstInt()
			if v.Op == ir.ShiftRight {
				d = 1 << min(uint64(d), 62)
			}
			// From a small start, steps this short cannot wrap in any time that a program has.
			step, _ := facts.Step(counter)
			if !isConst || d <= 1 || step <= 0 || step > 1<<6 || step%d != 0 || !(facts.Ranges{}).Of(counter.Args[0]).Fits(ir.Uint32) {
				continue
			}
			quotient := l.Header.NewPhi(v.Type, ir.At(l.Preheader()).OpInt(ir.Div, counter.Args[0], d))
			quotient.Args = append(quotient.Args, ir.At(l.Latch()).OpInt(ir.Add, quotient, step/d))
			v.Replace(quotient)
			changed = true
		}
	}
	f.Clean()
	return changed
}
