package facts

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Range holds every value that the lanes of an integer may have, Lo and Hi included.
type Range struct{ Lo, Hi int64 }

// Unknown is the range of a 64-bit integer of which nothing is known. No
// narrower kind holds it, and no arithmetic is done on it.
var Unknown = Range{math.MinInt64, math.MaxInt64}

// tracked bounds the ranges that are worth knowing, so that sums of them cannot overflow.
const tracked = 1 << 61

// Whole is the range of a kind.
func Whole(k ir.Kind) Range {
	if k.Size() == 8 {
		return Unknown
	}
	return Range{k.Min(), int64(k.Max())}
}

// Magnitude is the range of the numbers whose magnitude has at most so many bits.
func Magnitude(bits int) Range {
	if bits >= 64 {
		return Unknown
	}
	return Range{1 - 1<<bits, 1<<bits - 1}
}

// Bits is the number of bits in the greatest magnitude of r.
func (r Range) Bits() int { return bits.Len64(max(uint64(max(r.Hi, 0)), -uint64(min(r.Lo, 0)))) }

// Meet is the part of r that lies in s. It is r if there is none, as in code that never runs.
func (r Range) Meet(s Range) Range {
	if both := (Range{max(r.Lo, s.Lo), min(r.Hi, s.Hi)}); both.Lo <= both.Hi {
		return both
	}
	return r
}

// Assume builds v with the promise that it lies in r.
func (r Range) Assume(b *ir.Builder, v *ir.Value) *ir.Value {
	if r == Unknown {
		return v
	}
	return b.Emit(ir.Assume, v.Type, ir.Aux{Bits: []uint64{uint64(r.Lo), uint64(r.Hi)}}, v)
}

// Fits reports whether the kind holds all of a known range.
func (r Range) Fits(k ir.Kind) bool {
	return r != Unknown && r.Lo >= k.Min() && (r.Hi < 0 || uint64(r.Hi) <= k.Max())
}

// Join is the least range that holds r and s.
func (r Range) Join(s Range) Range { return Range{min(r.Lo, s.Lo), max(r.Hi, s.Hi)} }

// Ranges finds ranges on demand. They hold wherever a value is computed,
// whichever branches led there, so they hold for lanes that are switched off too.
type Ranges map[*ir.Value]Range

// Of is the range of an integer value.
func (rs Ranges) Of(v *ir.Value) Range {
	v = v.Resolve()
	r, ok := rs[v]
	if !ok {
		rs[v] = Whole(v.Kind()) // what a cycle of Phis sees
		if r = rs.derive(v); !r.Fits(v.Kind()) || r.Lo < -tracked || r.Hi > tracked {
			r = Whole(v.Kind())
		}
		rs[v] = r
	}
	return r
}

func (rs Ranges) derive(v *ir.Value) Range {
	switch v.Op {
	case ir.Const:
		r := Range{math.MaxInt64, math.MinInt64}
		for _, lane := range v.Bits {
			n := v.Kind().Extend(lane)
			r = r.Join(Range{n, n})
		}
		return r
	case ir.Select:
		return rs.join(v.Args[1:])
	case ir.Phi:
		if start, bound, ok := counter(v); ok && bound.Op == ir.Const && rs.Of(start) != Unknown && rs.Of(bound) != Unknown {
			return Range{rs.Of(start).Lo, max(rs.Of(start).Hi, rs.Of(bound).Hi-1)}
		}
		return rs.join(v.Args)
	case ir.Splat, ir.Extract, ir.Insert, ir.Shuffle:
		return rs.join(v.Args)
	case ir.Convert, ir.Saturate, ir.Bitcast:
		if from := v.Args[0]; from.Kind().IsInteger() && from.Type.Lanes == v.Type.Lanes {
			return rs.Of(from)
		}
	case ir.Assume:
		return rs.Of(v.Args[0]).Meet(Range{int64(v.Bits[0]), int64(v.Bits[1])})
	case ir.OnesCount, ir.LeadingZeros, ir.TrailingZeros:
		if a := rs.Of(v.Args[0]); v.Op == ir.LeadingZeros && a.Lo >= 0 {
			return Range{int64(v.Kind().Bits() - bits.Len64(uint64(a.Hi))), int64(v.Kind().Bits() - bits.Len64(uint64(a.Lo)))}
		}
		return Range{0, int64(v.Kind().Bits())}
	case ir.Count, ir.First:
		return Range{0, int64(v.Args[0].Type.Lanes)}
	case ir.Neg, ir.Abs:
		if a := rs.Of(v.Args[0]); a != Unknown && v.Op == ir.Neg {
			return Range{-a.Hi, -a.Lo}
		} else if a != Unknown {
			return Range{0, max(a.Hi, -a.Lo)}
		}
	case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor, ir.ShiftLeft, ir.ShiftRight, ir.MulHigh:
		if r, ok := rs.related(v); ok {
			return r
		}
		return binary(v.Op, v.Kind(), rs.Of(v.Args[0]), rs.Of(v.Args[1]))
	}
	return Unknown
}

// related bounds what the ranges of the operands alone do not: a clamp of any
// number, a counter's remainder, a sum that always wraps, and a blend, whose weights are never both great.
func (rs Ranges) related(v *ir.Value) (Range, bool) {
	x, y := v.Args[0].Resolve(), v.Args[1].Resolve()
	switch {
	case (v.Op == ir.Min && x.Op == ir.Max || v.Op == ir.Max && x.Op == ir.Min) && rs.Of(x) == Unknown:
		return rs.Of(y).Join(rs.Of(x.Args[1])), true
	case v.Op == ir.Rem && rs.IsNatural(x) && rs.Of(y).Lo > 0:
		return Range{0, min(rs.Of(x).Hi, rs.Of(y).Hi-1)}, true
	case v.Op == ir.Add && v.Kind().IsUnsigned() && v.Kind().Size() < 8 && y.Op == ir.Const:
		// This is how a constant is subtracted.
		sum, period := binary(ir.Add, v.Kind(), rs.Of(x), rs.Of(y)), int64(v.Kind().Max())+1
		return Range{sum.Lo - period, sum.Hi - period}, sum.Lo >= period
	case v.Op != ir.Add || x.Op != ir.Mul || y.Op != ir.Mul:
		return Unknown, false
	}
	for _, pair := range [][2]*ir.Value{{x, y}, {y, x}} {
		for i := range 4 {
			weight, rest := pair[0].Args[i/2].Resolve(), pair[1].Args[i%2].Resolve()
			if rest.Op != ir.Sub || rest.Args[1].Resolve() != weight || rest.Args[0].Op != ir.Const {
				continue
			}
			if whole, w := rs.Of(rest.Args[0]), rs.Of(weight); 0 <= w.Lo && w.Hi <= whole.Lo {
				return binary(ir.Mul, v.Kind(), whole, rs.Of(pair[0].Args[1-i/2]).Join(rs.Of(pair[1].Args[1-i%2]))), true
			}
		}
	}
	return Unknown, false
}

func (rs Ranges) join(values []*ir.Value) Range {
	r := rs.Of(values[0])
	for _, v := range values[1:] {
		r = r.Join(rs.Of(v))
	}
	return r
}

func binary(op ir.Op, k ir.Kind, a, b Range) Range {
	switch {
	case op == ir.And && a.Lo >= 0 && b.Lo >= 0:
		return Range{0, min(a.Hi, b.Hi)}
	case (op == ir.And || op == ir.Min && k.IsUnsigned()) && b.Lo >= 0:
		return Range{0, b.Hi}
	case op == ir.And && a.Lo >= 0:
		return Range{0, a.Hi}
	case op == ir.Rem && b.Lo > 0 && (a.Lo >= 0 || k.IsUnsigned()):
		return Range{0, b.Hi - 1}
	case op == ir.Rem && b.Lo > 0:
		return Range{1 - b.Hi, b.Hi - 1}
	case op == ir.ShiftRight && a == Unknown && k.IsUnsigned() && b.Lo > 0:
		return Range{0, int64(uint64(math.MaxUint64) >> b.Lo)}
	case a != Unknown && (op == ir.ShiftRight && b.Lo < 0 || op == ir.Rem || op == ir.Div && b.Lo <= 0 && k.IsUnsigned()):
		return a.Join(Range{})
	case a != Unknown && op == ir.Div && b.Lo <= 0:
		if a.Lo >= 0 && b.Lo == 0 {
			return a.Join(Range{})
		}
		return a.Join(Range{-a.Hi, -a.Lo})
	case a == Unknown || b == Unknown:
		return Unknown
	}
	switch {
	case op == ir.Add:
		return Range{a.Lo + b.Lo, a.Hi + b.Hi}
	case op == ir.Sub:
		return Range{a.Lo - b.Hi, a.Hi - b.Lo}
	case op == ir.Mul:
		return product(a, b)
	case op == ir.MulHigh && k.Size() < 8 && product(a, b) != Unknown:
		return Range{product(a, b).Lo >> k.Bits(), product(a, b).Hi >> k.Bits()}
	case op == ir.Min:
		return Range{min(a.Lo, b.Lo), min(a.Hi, b.Hi)}
	case op == ir.Max:
		return Range{max(a.Lo, b.Lo), max(a.Hi, b.Hi)}
	case op == ir.Div && b.Lo > 0:
		return Range{min(a.Lo/b.Lo, a.Lo/b.Hi), max(a.Hi/b.Lo, a.Hi/b.Hi)}
	case (op == ir.Or || op == ir.Xor) && a.Lo >= 0 && b.Lo >= 0:
		return Range{0, 1<<bits.Len64(uint64(a.Hi|b.Hi)) - 1}
	case op == ir.ShiftLeft && b.Lo >= 0 && b.Hi < 60:
		return product(a, Range{1 << b.Lo, 1 << b.Hi})
	case op == ir.ShiftRight && b.Lo >= 0:
		return Range{min(a.Lo>>b.Lo, a.Lo>>b.Hi), max(a.Hi>>b.Lo, a.Hi>>b.Hi)}
	}
	return Unknown
}

func product(a, b Range) Range {
	if float64(max(a.Hi, -a.Lo))*float64(max(b.Hi, -b.Lo)) > tracked {
		return Unknown
	}
	w, x, y, z := a.Lo*b.Lo, a.Lo*b.Hi, a.Hi*b.Lo, a.Hi*b.Hi
	return Range{min(w, x, y, z), max(w, x, y, z)}
}

// counter is the start and the bound of a Phi that goes up by one while it is below that.
func counter(v *ir.Value) (start, bound *ir.Value, ok bool) {
	if v.Op != ir.Phi || len(v.Args) != 2 {
		return nil, nil, false
	}
	for i, next := range v.Args {
		latch := v.Block.Preds[i]
		if next.Op != ir.Add || next.Args[0] != v || !next.Args[1].IsInt(1) || latch.Exit != ir.Branch || latch.Succs[0] != v.Block {
			continue
		}
		if test := latch.Controls[0]; test.Op == ir.Less && test.Args[0] == next && v.Args[1-i].Op == ir.Const {
			return v.Args[1-i], test.Args[1], v.Args[1-i].Bits[0] != v.Kind().Max()
		}
	}
	return nil, nil, false
}

// IsNatural reports whether v is never negative, which a counter may not be though its range is unknown.
func (rs Ranges) IsNatural(v *ir.Value) bool {
	if start, _, ok := counter(v); ok {
		v = start
	}
	return rs.Of(v).Lo >= 0
}
