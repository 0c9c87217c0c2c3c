package scalar

import (
	"math/bits"
	"unsafe"
)

// BitSelect returns the bits of b where c has ones, and those of a elsewhere.
func BitSelect[T Integer](a, b, c T) T { return a&^c | b&c }

// ShiftLeft returns a << b, with b read as unsigned.
func ShiftLeft[T Integer](a, b T) T { return a << uint64(b) }

// ShiftRight returns a >> b, with b read as unsigned.
func ShiftRight[T Integer](a, b T) T { return a >> uint64(b) }

// RotateLeft returns a rotated left by b bits, modulo its width.
func RotateLeft[T Integer](a, b T) T {
	switch unsafe.Sizeof(a) {
	case 1:
		return T(bits.RotateLeft8(uint8(a), int(b)))
	case 2:
		return T(bits.RotateLeft16(uint16(a), int(b)))
	case 4:
		return T(bits.RotateLeft32(uint32(a), int(b)))
	}
	return T(bits.RotateLeft64(uint64(a), int(b)))
}

// RotateRight returns a rotated right by b bits, modulo its width.
func RotateRight[T Integer](a, b T) T { return RotateLeft(a, -b) }

// AbsDiff returns the greater of a and b minus the lesser. A signed result wraps.
func AbsDiff[T Integer](a, b T) T { return max(a, b) - min(a, b) }

// AddSaturated returns a + b, clamped to the range of T.
func AddSaturated[T Integer](a, b T) T {
	if ^T(0) > 0 {
		return a + min(b, ^a)
	}
	sum := a + b
	if (sum^a)&(sum^b) < 0 {
		sum = signedLimit(a)
	}
	return sum
}

// SubSaturated returns a - b, clamped to the range of T.
func SubSaturated[T Integer](a, b T) T {
	if ^T(0) > 0 {
		return max(a, b) - b
	}
	diff := a - b
	if (a^b)&(a^diff) < 0 {
		diff = signedLimit(a)
	}
	return diff
}

// signedLimit returns the end of a signed type's range that has the sign of a.
func signedLimit[T Integer](a T) T {
	top := 8*unsafe.Sizeof(a) - 1
	return a>>top ^ (T(1)<<top - 1)
}

// Average returns (a + b + 1) >> 1, without overflow.
func Average[T Integer](a, b T) T { return (a | b) - (a^b)>>1 }

// AverageFloor returns (a + b) >> 1, without overflow.
func AverageFloor[T Integer](a, b T) T { return a&b + (a^b)>>1 }

// MulHigh returns the upper half of the full product a * b.
func MulHigh[T Integer](a, b T) T {
	if unsafe.Sizeof(a) < 8 {
		return T(uint64(a) * uint64(b) >> (8 * unsafe.Sizeof(a)))
	}
	hi, _ := bits.Mul64(uint64(a), uint64(b))
	if ^T(0) < 0 {
		// Read as unsigned, a negative factor is too large by 1<<64.
		hi -= uint64(int64(a)>>63&int64(b) + int64(b)>>63&int64(a))
	}
	return T(hi)
}

// MulHighAdd returns MulHigh(a, b) + c.
func MulHighAdd[T Integer](a, b, c T) T { return MulHigh(a, b) + c }

// MulAddSaturated returns the exact a*b + c, clamped to the range of T.
func MulAddSaturated[T Integer](a, b, c T) T {
	switch unsafe.Sizeof(a) {
	case 1:
		return mulAddIn[int16, uint16](a, b, c)
	case 2:
		return mulAddIn[int32, uint32](a, b, c)
	case 4:
		return mulAddIn[int64, uint64](a, b, c)
	}
	hi, lo := MulHigh(a, b), a*b+c
	if uint64(lo) < uint64(c) {
		hi++
	}
	if ^T(0) > 0 {
		if hi != 0 {
			return ^T(0)
		}
		return lo
	}
	hi += T(int64(c) >> 63)
	if hi != T(int64(lo)>>63) {
		return signedLimit(hi)
	}
	return lo
}

// mulAddIn computes MulAddSaturated in S or U, which have twice the size of T.
func mulAddIn[S Signed, U Unsigned, T Integer](a, b, c T) T {
	if ^T(0) < 0 {
		return Saturate[T](S(a)*S(b) + S(c))
	}
	return Saturate[T](U(a)*U(b) + U(c))
}

// LeadingZeros returns the number of leading zero bits in a.
func LeadingZeros[T Integer](a T) T { return T(8*unsafe.Sizeof(a)) - T(bits.Len64(zeroExtend(a))) }

// TrailingZeros returns the number of trailing zero bits in a, which for 0 is its width.
func TrailingZeros[T Integer](a T) T {
	return T(bits.TrailingZeros64(uint64(a) | 1<<(8*unsafe.Sizeof(a))))
}

// OnesCount returns the number of one bits in a.
func OnesCount[T Integer](a T) T { return T(bits.OnesCount64(zeroExtend(a))) }

// ReverseBytes returns a with its bytes in reverse order.
func ReverseBytes[T Integer](a T) T {
	return T(bits.ReverseBytes64(uint64(a)) >> (64 - 8*unsafe.Sizeof(a)))
}

func zeroExtend[T Integer](a T) uint64 { return uint64(a) & (1<<(8*unsafe.Sizeof(a)) - 1) }
