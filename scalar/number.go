package scalar

import (
	"math"
	"unsafe"
)

// Abs returns the absolute value of a. The most negative integer stays as it is.
func Abs[T Number](a T) T {
	switch {
	case T(1)/2 == 0:
		if a < 0 {
			a = -a
		}
		return a
	case unsafe.Sizeof(a) == 4:
		return T(math.Float32frombits(math.Float32bits(float32(a)) &^ (1 << 31)))
	}
	return T(absFloat64(float64(a)))
}

// absFloat64 is not generic for a reason. Go exports the bodies of another
// package's functions only if plain code here inlines them, and without those
// every use of math.Float64bits in an instance of our generics would be a call.
func absFloat64(a float64) float64 { return math.Float64frombits(math.Float64bits(a) &^ (1 << 63)) }

// Clamp returns min(max(a, lo), hi).
func Clamp[T Number](a, lo, hi T) T { return min(max(a, lo), hi) }

// MinOf returns the least of its arguments, as Go's min does.
func MinOf[T Number](a T, rest ...T) T {
	for _, b := range rest {
		a = min(a, b)
	}
	return a
}

// MaxOf returns the greatest of its arguments, as Go's max does.
func MaxOf[T Number](a T, rest ...T) T {
	for _, b := range rest {
		a = max(a, b)
	}
	return a
}
