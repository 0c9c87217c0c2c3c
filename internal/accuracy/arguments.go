package accuracy

import (
	"math"
	"math/rand/v2"

	"github.com/lanes/lanes/scalar"
)

// Arguments returns n pairs of arguments that depend only on the seed, and are
// the same on every machine. They cover the whole range, and crowd where
// errors are likely to peak.
func (f Function[T]) Arguments(seed uint64, n int) (x, y []T) {
	s := source[T]{rand.NewPCG(seed, 0), formatOf[T]()}
	x, y = make([]T, n), make([]T, n)
	for i := range x {
		x[i] = s.argument()
		switch {
		case !f.Binary:
		case i%4 == 0:
			y[i] = s.argument()
		case f.Name != "Pow":
			y[i] = T(float64(x[i]) * s.scaled(-3, 3))
		case i%4 == 1:
			y[i] = T(math.Round(s.scaled(0, 6)))
		default: // spread the results from underflow to overflow, where the logarithm's error counts most
			x[i] = scalar.Abs(x[i])
			y[i] = T(s.uniform(float64(s.tiniest)) / scalar.Log2(float64(x[i])))
		}
	}
	return x, y
}

// A source draws random floats. It rounds each product, which Go might otherwise fuse.
type source[T scalar.Float] struct {
	*rand.PCG
	format
}

func (s source[T]) argument() T {
	switch s.below(10) {
	case 0: // any float
		return T(s.scaled(s.tiniest, s.limit))
	case 1:
		return T(s.scaled(-s.bits-2, s.bits))
	case 2: // as far as the exponentials reach
		return T(s.uniform(float64(s.tiniest)))
	case 3: // near ±1
		return T(math.Copysign(1+s.scaled(-s.bits, 0), s.uniform(1)))
	case 4: // near a multiple of π/4
		return T(float64(math.Round(s.scaled(0, s.bits))*(math.Pi/4)) + s.scaled(-s.bits, -2))
	case 5:
		return T(s.uniform(40))
	case 6:
		return T(s.scaled(-5, 3))
	case 7:
		return T(s.uniform(3))
	}
	return T(s.scaled(-2, 1))
}

func (s source[T]) below(n int) int { return int(s.Uint64() % uint64(n)) }

// uniform returns a float between -limit and limit.
func (s source[T]) uniform(limit float64) float64 {
	return float64(float64(int64(s.Uint64())) * 0x1p-63 * limit)
}

// scaled returns a float of either sign, whose exponent is equally likely to be any in [lo, hi).
func (s source[T]) scaled(lo, hi int) float64 {
	significand := math.Float64frombits(s.Uint64()&^(0x7ff<<52) | math.Float64bits(1))
	return float64(math.Ldexp(significand, lo+s.below(hi-lo)))
}
