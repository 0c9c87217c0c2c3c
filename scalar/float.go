package scalar

import (
	"math"
	"unsafe"
)

// A conversion such as T(a*b) or T(a) that changes no type forces a rounding.
// Without it, Go may fuse a product, even the caller's, into the next addition.

// Sqrt returns the correctly rounded square root of a.
func Sqrt[T Float](a T) T { return T(math.Sqrt(float64(a))) }

// MulAdd returns a*b + c, rounded once.
func MulAdd[T Float](a, b, c T) T {
	// This body is just small enough to inline, which the math functions rely on.
	if unsafe.Sizeof(a) == 8 {
		return T(math.FMA(float64(a), float64(b), float64(c)))
	}
	// The product is exact, but the sum is rounded here and again on return.
	// That can go wrong only if it lands midway between two float32 values,
	// where its low bits are zero. Then move it a little toward the true sum.
	p := float64(a) * float64(b)
	s := p + float64(c)
	if math.Float64bits(s)<<36 == 0 {
		// One bracket is the sum's error; the other is 0 or has the same sign.
		outward := s * ((p - s + float64(c)) + (float64(c) - s + p))
		if outward > 0 {
			s *= 1 + 0x1p-40
		}
		if outward < 0 {
			s *= 1 - 0x1p-40
		}
	}
	return T(s)
}

// Floor returns a rounded down to an integer.
func Floor[T Float](a T) T { return T(math.Floor(float64(a))) }

// Ceil returns a rounded up to an integer.
func Ceil[T Float](a T) T { return T(math.Ceil(float64(a))) }

// Trunc returns a rounded toward zero to an integer.
func Trunc[T Float](a T) T { return T(math.Trunc(float64(a))) }

// RoundToEven returns the integer nearest to a, with ties to even.
func RoundToEven[T Float](a T) T { return T(math.RoundToEven(float64(a))) }

// Round returns the integer nearest to a, with ties away from zero.
func Round[T Float](a T) T {
	// Adding a full half would round the float just below 0.5 up to 1.
	belowHalf := byPrecision[T](0.5-0x1p-25, 0.5-0x1p-54)
	return Trunc(T(a) + Copysign(belowHalf, a))
}

// Fract returns a - Floor(a), kept below 1. A zero or an infinity gives a zero of its sign.
func Fract[T Float](a T) T {
	if a == 0 || IsInf(a) {
		return Copysign(0, a)
	}
	return min(T(a)-Floor(a), byPrecision[T](1-0x1p-24, 1-0x1p-53))
}

// Rem returns the exact remainder of a / b, with the sign of a, as C's fmod does.
func Rem[T Float](a, b T) T {
	r, y := Abs(a), Abs(b)
	if y == 0 || IsInf(a) {
		r = T(math.Float32frombits(singleInf | singleQuiet)) // a NaN, which also ends the loops
	}
	// This is long division, with as many bits to a digit as T holds exactly.
	// Neither loop runs if the quotient has one digit.
	base := byPrecision[T](0x1p24, 0x1p53)
	d := y
	for T(d*base) <= r {
		d = T(d * base)
	}
	for d > y {
		r = remDigit(r, d)
		d = T(d / base)
	}
	return Copysign(remDigit(r, y), a)
}

// remDigit returns r mod d, for positive operands whose quotient is one digit.
func remDigit[T Float](r, d T) T {
	if r < d {
		return r
	}
	r = MulAdd(-Trunc(r/d), d, r)
	if r < 0 { // the quotient was rounded up to an integer
		r += d
	}
	return r
}

// Copysign returns the magnitude of a with the sign of b.
func Copysign[T Float](a, b T) T {
	if unsafe.Sizeof(a) == 4 {
		return T(math.Float32frombits(math.Float32bits(float32(a))&^(1<<31) | math.Float32bits(float32(b))&(1<<31)))
	}
	return T(math.Float64frombits(math.Float64bits(float64(a))&^(1<<63) | math.Float64bits(float64(b))&(1<<63)))
}

// MinNumber returns the lesser of a and b. If one is NaN, it returns the other.
func MinNumber[T Float](a, b T) T {
	if a < b || IsNaN(b) {
		return a
	}
	if a == b && Signbit(a) {
		return a
	}
	return b
}

// MaxNumber returns the greater of a and b. If one is NaN, it returns the other.
func MaxNumber[T Float](a, b T) T {
	if a > b || IsNaN(b) {
		return a
	}
	if a == b && Signbit(b) {
		return a
	}
	return b
}

// Dim returns 0 if a <= b, and otherwise a - b.
func Dim[T Float](a, b T) T {
	if a <= b {
		return 0
	}
	return T(a) - T(b)
}

// Sign returns 1 if a > 0, -1 if a < 0, 0 if a is NaN, and otherwise a.
func Sign[T Float](a T) T {
	switch {
	case a > 0:
		return 1
	case a < 0:
		return -1
	case a == 0:
		return a
	}
	return 0
}

// Step returns 0 if x < edge, and otherwise 1.
func Step[T Float](edge, x T) T {
	if x < edge {
		return 0
	}
	return 1
}

// Lerp returns a + (b-a)*t, with each step rounded.
func Lerp[T Float](a, b, t T) T { return T(a) + T((T(b)-T(a))*t) }

// Smoothstep returns t*t*(3 - 2*t), where t is Clamp((x-lo)/(hi-lo), 0, 1).
func Smoothstep[T Float](lo, hi, x T) T {
	t := Clamp((T(x)-T(lo))/(T(hi)-T(lo)), 0, 1)
	return T(T(t*t) * (3 - (t + t)))
}

// IsNaN reports whether a is NaN.
func IsNaN[T Float](a T) bool { return a != a }

// IsInf reports whether a is infinite.
func IsInf[T Float](a T) bool { return Abs(a) == T(math.Float32frombits(singleInf)) }

// IsFinite reports whether a is neither infinite nor NaN.
func IsFinite[T Float](a T) bool { return Abs(a) < T(math.Float32frombits(singleInf)) }

// IsNormal reports whether a is finite, and neither zero nor denormal.
func IsNormal[T Float](a T) bool { return Abs(a) >= byPrecision[T](0x1p-126, 0x1p-1022) && IsFinite(a) }

// Signbit reports whether the sign bit of a is set.
func Signbit[T Float](a T) bool {
	if unsafe.Sizeof(a) == 4 {
		return int32(math.Float32bits(float32(a))) < 0
	}
	return int64(math.Float64bits(float64(a))) < 0
}

// NormScale returns the power of two by which to multiply a vector with the
// given sum of squares, so that the sum neither overflows nor loses bits to
// underflow. It is 1 if the sum is already safe, or NaN.
func NormScale[T Float](squares T) T {
	switch {
	case squares < byPrecision[T](0x1p-90, 0x1p-900):
		return byPrecision[T](0x1p100, 0x1p600)
	case squares == T(math.Float32frombits(singleInf)):
		return byPrecision[T](0x1p-100, 0x1p-600)
	}
	return 1
}

// byPrecision returns whichever of two constants is meant for T.
func byPrecision[T Float](single float32, double float64) T {
	if unsafe.Sizeof(T(0)) == 4 {
		return T(single)
	}
	return T(double)
}
