package scalar

import (
	"math"
	"unsafe"
)

// The math functions are written for vectors: each has a short main path in
// the lane's own width, and one test that sends unusual arguments to a branch
// that vector code skips when no lane takes it. This file holds their work on
// the bits of a float, which is all that differs between the two widths.

func isSingle[T Float]() bool { return unsafe.Sizeof(T(0)) == 4 }

func infinity[T Float]() T { return T(math.Float32frombits(0x7f800000)) }

func notANumber[T Float]() T { return T(math.Float32frombits(0x7fc00000)) }

// maxExponent is the exponent of the largest float, and the bias of the exponent field.
func maxExponent[T Float]() T { return byPrecision[T](127, 1023) }

// rounder is so large that adding it to a number rounds the number to an
// integer n, and leaves n in the low bits of the sum. Such a sum is named z.
func rounder[T Float]() T { return byPrecision[T](0x1.8p23, 0x1.8p52) }

// biasedRounder is a rounder that leaves the exponent field of 2^n in the low bits.
func biasedRounder[T Float]() T { return byPrecision[T](0x1.8p23+127, 0x1.8p52+1023) }

// powerOfTwo returns 2^n, which must be normal, for z = n + biasedRounder.
func powerOfTwo[T Float](z T) T {
	if isSingle[T]() {
		return T(math.Float32frombits(math.Float32bits(float32(z)) << 23))
	}
	return T(math.Float64frombits(math.Float64bits(float64(z)) << 52))
}

// addExponent returns x * 2^n, for z = n + rounder. Both x and the result must be normal.
func addExponent[T Float](x, z T) T {
	if isSingle[T]() {
		return T(math.Float32frombits(math.Float32bits(float32(x)) + math.Float32bits(float32(z))<<23))
	}
	return T(math.Float64frombits(math.Float64bits(float64(x)) + math.Float64bits(float64(z))<<52))
}

// bitAsSign returns a float whose sign is bit i of z.
func bitAsSign[T Float](z T, i uint32) T {
	if isSingle[T]() {
		return T(math.Float32frombits(math.Float32bits(float32(z)) << (31 - i)))
	}
	return T(math.Float64frombits(math.Float64bits(float64(z)) << (63 - i)))
}

// isOdd reports whether n is odd, for z = n + rounder.
func isOdd[T Float](z T) bool { return Signbit(bitAsSign(z, 0)) }

// flipSign returns x, negated if the sign bit of s is set.
func flipSign[T Float](x, s T) T {
	if isSingle[T]() {
		return T(math.Float32frombits(math.Float32bits(float32(x)) ^ math.Float32bits(float32(s))&(1<<31)))
	}
	return T(math.Float64frombits(math.Float64bits(float64(x)) ^ math.Float64bits(float64(s))&(1<<63)))
}

// outside reports whether x is NaN or not in [lo, +Inf), for a positive lo. It
// shifts the bits of +Inf to where they wrap, so that one comparison is enough.
func outside[T Float](x, lo T) bool {
	if unsafe.Sizeof(x) == 4 { // with isSingle, notPositiveNormal would not inline
		return int32(math.Float32bits(float32(x))+1<<23) < int32(math.Float32bits(float32(lo))+1<<23)
	}
	return int64(math.Float64bits(float64(x))+1<<52) < int64(math.Float64bits(float64(lo))+1<<52)
}

// notPositiveNormal reports whether x is negative, zero, denormal, infinite or NaN.
func notPositiveNormal[T Float](x T) bool { return outside(x, byPrecision[T](0x1p-126, 0x1p-1022)) }

// split returns m in [lo, 2*lo) and the integer k for which x = m * 2^k.
// It needs a positive, normal x, and lo in (1/2, 1].
func split[T Float](x, lo T) (m, k T) {
	if isSingle[T]() {
		b := math.Float32bits(float32(x))
		e := b - math.Float32bits(float32(lo))
		return T(math.Float32frombits(b - e&^(1<<23-1))), T(int32(e) >> 23)
	}
	// AVX2 has no signed shift or conversion of 64-bit integers, so k goes by way of a rounder.
	b := math.Float64bits(float64(x))
	e := b - math.Float64bits(float64(lo))
	z := math.Float64frombits(e>>52 ^ math.Float64bits(0x1p52+2048))
	return T(math.Float64frombits(b - e&^(1<<52-1))), T(z - (0x1p52 + 2048))
}

// splitAny is split around 1, for a positive x that may be denormal.
func splitAny[T Float](x T) (m, k T) {
	var lift T
	if x < 1 {
		x, lift = T(x*0x1p64), 64
	}
	m, k = split(x, sqrtHalf)
	return m, k - lift
}

const sqrtHalf = 1 / math.Sqrt2

// productSum returns a*b + c as a rounded sum and its error. The sum must be
// near enough to c that c - hi is exact.
func productSum[T Float](a, b, c T) (hi, lo T) {
	hi = MulAdd(a, b, c)
	return hi, MulAdd(a, b, c-hi)
}

// exactProduct returns a*b as a rounded product and its error.
func exactProduct[T Float](a, b T) (hi, lo T) {
	hi = T(a * b)
	return hi, MulAdd(a, b, -hi)
}
