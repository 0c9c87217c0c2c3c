package scalar

import "math"

// Ldexp returns frac * 2^exp, which is exact unless it overflows or is denormal.
func Ldexp[T Float](frac T, exp int) T {
	// Package math adds to exp, which must not wrap. A float32 is rounded only once, as a float64 holds the result.
	const beyondAny = 1 << 12
	return T(math.Ldexp(float64(frac), min(max(exp, -beyondAny), beyondAny)))
}

// Frexp returns the frac and exp for which x is frac * 2^exp, where the magnitude
// of frac is in [1/2, 1). A zero, an infinity or a NaN gives itself and 0.
func Frexp[T Float](x T) (frac T, exp int) {
	wide, exp := math.Frexp(float64(x))
	return T(wide), exp
}
