package lanetest

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

// Number is the set of lane types.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int |
		~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | ~float32 | ~float64
}

func isFloat[T Number]() bool { return T(1)/2 != 0 }

func bitSize[T Number]() int { return 8 * int(unsafe.Sizeof(T(0))) }

// Bits returns the bit pattern of x, extended with zeros.
func Bits[T Number](x T) uint64 {
	switch {
	case !isFloat[T]():
		return uint64(x) & (math.MaxUint64 >> (64 - bitSize[T]()))
	case bitSize[T]() == 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(float64(x))
}

// FromBits returns the T whose bit pattern is the low end of bits.
func FromBits[T Number](bits uint64) T {
	switch {
	case !isFloat[T]():
		return T(bits)
	case bitSize[T]() == 32:
		return T(math.Float32frombits(uint32(bits)))
	}
	return T(math.Float64frombits(bits))
}

// Same reports whether a and b have the same bits, or are both NaN.
func Same[T Number](a, b T) bool {
	if a == b {
		return a != 0 || Bits(a) == Bits(b)
	}
	return math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

// RequireSame stops the test, naming the first lane that differs, unless want
// and got have one length and are the [Same] in every lane.
func RequireSame[T Number](t testing.TB, want, got []T, msgAndArgs ...any) {
	if slices.EqualFunc(want, got, Same) {
		return
	}
	t.Helper()
	require.Len(t, got, len(want), msgAndArgs...)
	for i, w := range want {
		if g := got[i]; !Same(w, g) {
			require.Fail(t, fmt.Sprintf("%T lane %d of %d: want %v (%#x), got %v (%#x)",
				w, i, len(want), w, Bits(w), g, Bits(g)), msgAndArgs...)
		}
	}
}
