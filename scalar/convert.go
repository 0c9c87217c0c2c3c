package scalar

import (
	"math"
	"unsafe"
)

// Convert returns a as a D. Between integers it wraps, and to a float it rounds
// to nearest. From a float to an integer it truncates and saturates, and NaN
// gives 0.
func Convert[D, S Number](a S) D {
	if S(1)/2 == 0 || D(1)/2 != 0 {
		return D(a)
	}
	var lowest D
	highest := uint64(math.MaxUint64) >> (64 - 8*unsafe.Sizeof(lowest))
	if lowest-1 < 0 {
		highest >>= 1
		lowest = -D(highest) - 1
	}
	// Go leaves a conversion out of range to the machine, so test first. If
	// S(highest) is inexact, it is rounded up to the first value out of range.
	switch {
	case a >= S(highest):
		return D(highest)
	case a > S(lowest):
		return D(a)
	case a <= S(lowest):
		return lowest
	}
	return 0
}

// Saturate returns a as a D, clamped to the range of D.
func Saturate[D, S Integer](a S) D {
	d := D(a)
	if S(d) == a && (d < 0) == (a < 0) {
		return d
	}
	highest := ^D(0)
	if highest < 0 {
		highest = D(1)<<(8*unsafe.Sizeof(d)-1) - 1
	}
	if a < 0 {
		return ^highest
	}
	return highest
}

// The layout of float32 and of IEEE binary16.
const (
	singleInf   = 0x7f800000
	singleQuiet = 1 << 22
	halfInf     = 0x7c00
	halfQuiet   = 1 << 9
	halfNormal  = 1 << 10          // the least normal value
	halfShift   = 23 - 10          // the fraction bits that a half lacks
	halfRebias  = (127 - 15) << 23 // the difference of the exponent biases
)

// Float32ToFloat16 returns the bits of the IEEE binary16 value nearest to a,
// with ties to even. A NaN becomes quiet, and keeps the top of its payload.
func Float32ToFloat16(a float32) uint16 {
	u := math.Float32bits(a)
	magnitude := u &^ (1 << 31)
	h := min(shiftToEven(magnitude-halfRebias, halfShift), halfInf)
	if magnitude < halfNormal<<halfShift+halfRebias {
		// Floats just above 0.5 are spaced as denormal halves are, so this sum rounds for us.
		h = math.Float32bits(math.Float32frombits(magnitude)+0.5) - math.Float32bits(0.5)
	}
	if magnitude > singleInf {
		h = magnitude>>halfShift&0x7fff | halfQuiet
	}
	return uint16(u>>16&0x8000 | h)
}

// Float16ToFloat32 returns the value of the IEEE binary16 bits a. A NaN becomes quiet.
func Float16ToFloat32(a uint16) float32 {
	magnitude := uint32(a) & 0x7fff
	u := magnitude<<halfShift + halfRebias
	if magnitude < halfNormal {
		u = math.Float32bits(float32(int32(magnitude)) * 0x1p-24)
	}
	if magnitude >= halfInf {
		u |= singleInf
	}
	if magnitude > halfInf {
		u |= singleQuiet
	}
	return math.Float32frombits(uint32(a)&0x8000<<16 | u)
}

// Float32ToBFloat16 returns the bits of the bfloat16 value nearest to a, with
// ties to even. A NaN becomes quiet, and keeps the top of its payload.
func Float32ToBFloat16(a float32) uint16 {
	u := math.Float32bits(a)
	b := shiftToEven(u, 16)
	if IsNaN(a) {
		b = (u | singleQuiet) >> 16
	}
	return uint16(b)
}

// BFloat16ToFloat32 returns the value of the bfloat16 bits a.
func BFloat16ToFloat32(a uint16) float32 { return math.Float32frombits(uint32(a) << 16) }

// shiftToEven returns u / 2^n, rounded to nearest with ties to even.
func shiftToEven(u, n uint32) uint32 { return (u + (1<<(n-1) - 1) + u>>n&1) >> n }
