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
	return T(math.Abs(float64(a)))
}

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
