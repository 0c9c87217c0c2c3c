package ir

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/scalar"
)

// Eval computes one lane of a lane-wise primitive from the bits of its
// operands, the last of which has kind k. It fails on any other operation, and
// on an integer division by zero.
func Eval(op Op, result, k Kind, args ...uint64) (uint64, bool) {
	var x [3]uint64
	copy(x[:], args)
	var r uint64
	ok := true
	switch {
	case op == Select:
		r = terse.If(x[0] != 0, x[1], x[2])
	case op == Assume:
		r = x[0]
	case op == Convert || op == Saturate:
		r = convertLane(op, result, k, x[0])
	case k.IsFloat():
		r, ok = evalFloat(op, k, x)
	default:
		r, ok = evalInteger(op, k, x[0], x[1])
	}
	if op.Is(Compares) {
		r = -r // in legal code a mask may hold integers
	}
	return result.Wrap(r), ok
}

// MatrixTimesByte is one lane of a MatrixBytes.
func MatrixTimesByte(matrix, x uint64) uint64 {
	return uint64(scalar.GaloisFieldAffineTransform(uint8(x), matrix, 0))
}

func truth(x bool) uint64 {
	if x {
		return 1
	}
	return 0
}

func evalInteger(op Op, k Kind, a, b uint64) (uint64, bool) {
	x, y, width, signed := k.Extend(a), k.Extend(b), uint64(k.Bits()), k.IsSigned()
	less := terse.If(signed, x < y, a < b)
	switch op {
	case Add:
		return a + b, true
	case Sub:
		return a - b, true
	case Mul:
		return a * b, true
	case Div, Rem:
		if b == 0 {
			return 0, false
		}
		quotient := terse.If(signed, uint64(x/y), a/b)
		return terse.If(op == Div, quotient, a-quotient*b), true
	case Neg:
		return -a, true
	case Abs:
		return terse.If(signed && x < 0, -a, a), true
	case Min:
		return terse.If(less, a, b), true
	case Max:
		return terse.If(less, b, a), true
	case And:
		return a & b, true
	case Or:
		return a | b, true
	case Xor:
		return a ^ b, true
	case AndNot:
		return a &^ b, true
	case Not:
		return ^a, true
	case ShiftLeft:
		return a << b, true
	case ShiftRight:
		return terse.If(signed, uint64(x>>b), a>>b), true
	case RotateLeft:
		return a<<(b%width) | a>>(width-b%width), true
	case MulHigh:
		if width < 64 {
			return uint64(x*y) >> width, true
		}
		return terse.If(signed, uint64(scalar.MulHigh(x, y)), scalar.MulHigh(a, b)), true
	case CarrylessLow, CarrylessHigh:
		hi, lo := scalar.CarrylessMultiply(a, b)
		return terse.If(op == CarrylessHigh, hi, lo), true
	case LeadingZeros:
		return width - uint64(bits.Len64(a)), true
	case TrailingZeros:
		return min(width, uint64(bits.TrailingZeros64(a))), true
	case OnesCount:
		return uint64(bits.OnesCount64(a)), true
	case ReverseBytes:
		return bits.ReverseBytes64(a) >> (64 - width), true
	}
	return compare(op, less, a == b)
}

func compare(op Op, less, equal bool) (uint64, bool) {
	holds := less && (op == Less || op == LessEqual) || equal && (op == Equal || op == LessEqual) || !equal && op == NotEqual
	return truth(holds), op.Is(Compares)
}

// evalFloat works in float64, which rounds these float32 operations right.
func evalFloat(op Op, k Kind, args [3]uint64) (uint64, bool) {
	x, y, z := k.Float(args[0]), k.Float(args[1]), k.Float(args[2])
	sign := uint64(1) << (k.Bits() - 1)
	var r float64
	switch op {
	case Neg:
		return args[0] ^ sign, true
	case Abs:
		return args[0] &^ sign, true
	case Add:
		r = x + y
	case Sub:
		r = x - y
	case Mul:
		r = x * y
	case Div:
		r = x / y
	case Min:
		r = min(x, y)
	case Max:
		r = max(x, y)
	case Sqrt:
		r = math.Sqrt(x)
	case MulAdd:
		r = terse.If(k == Float32, float64(scalar.MulAdd(float32(x), float32(y), float32(z))), math.FMA(x, y, z))
	case Floor:
		r = math.Floor(x)
	case Ceil:
		r = math.Ceil(x)
	case Trunc:
		r = math.Trunc(x)
	case RoundToEven:
		r = math.RoundToEven(x)
	default:
		return compare(op, x < y, x == y)
	}
	// Machines differ in the NaN that they compute, and gen's output must not.
	return k.FloatBits(terse.If(math.IsNaN(r), math.NaN(), r)), true
}

func convertLane(op Op, to, from Kind, a uint64) uint64 {
	x := from.Extend(a)
	switch {
	case from.IsFloat() && to.IsFloat():
		return to.FloatBits(from.Float(a))
	case from.IsFloat() && to.IsSigned():
		return convertLane(Saturate, to, Int64, uint64(scalar.Convert[int64](from.Float(a))))
	case from.IsFloat():
		return convertLane(Saturate, to, Uint64, scalar.Convert[uint64](from.Float(a)))
	case to == Float32:
		return to.FloatBits(float64(terse.If(from.IsSigned(), scalar.Convert[float32](x), scalar.Convert[float32](a))))
	case to == Float64:
		return to.FloatBits(terse.If(from.IsSigned(), float64(x), float64(a)))
	case op == Convert:
		return uint64(x)
	case from.IsSigned() && x < 0:
		return uint64(max(x, to.Min()))
	}
	return min(a, to.Max())
}
