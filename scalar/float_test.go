package scalar_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

var notANumber, minusZero = math.NaN(), math.Copysign(0, -1)

// exactMulAdd rounds the exact a*b + c once.
func exactMulAdd[T float32 | float64](a, b, c T) T {
	x, y, z := float64(a), float64(b), float64(c)
	approx := math.FMA(x, y, z)
	if _, double := any(a).(float64); double || approx == 0 || math.IsNaN(approx-approx) {
		return T(approx)
	}
	r := new(big.Float).SetPrec(1000).Mul(big.NewFloat(x), big.NewFloat(y))
	rounded, _ := r.Add(r, big.NewFloat(z)).Float32()
	return T(rounded)
}

func floatDefinitions[T float32 | float64](belowOne, leastNormal T) map[string]func(a, b, c T) T {
	unary := func(f func(float64) float64) func(a, b, c T) T {
		return func(a, _, _ T) T { return T(f(float64(a))) }
	}
	binary := func(f func(x, y float64) float64) func(a, b, c T) T {
		return func(a, b, _ T) T { return T(f(float64(a), float64(b))) }
	}
	predicate := func(f func(float64) bool) func(a, b, c T) T {
		return func(a, _, _ T) T { return oneIf[T](f(float64(a))) }
	}
	skippingNaN := func(f func(x, y float64) float64) func(a, b, c T) T {
		return binary(func(x, y float64) float64 {
			if math.IsNaN(x) {
				x = y
			} else if math.IsNaN(y) {
				y = x
			}
			return f(x, y)
		})
	}
	return map[string]func(a, b, c T) T{
		"Abs": unary(math.Abs), "Sqrt": unary(math.Sqrt), "Floor": unary(math.Floor), "Ceil": unary(math.Ceil),
		"Trunc": unary(math.Trunc), "Round": unary(math.Round), "RoundToEven": unary(math.RoundToEven),
		"Rem": binary(math.Mod), "Copysign": binary(math.Copysign), "MulAdd": exactMulAdd[T],
		"MinNumber": skippingNaN(math.Min), "MaxNumber": skippingNaN(math.Max),
		"Clamp": func(a, lo, hi T) T { return min(hi, max(lo, a)) },
		"Step":  func(edge, x, _ T) T { return 1 - oneIf[T](x < edge) },
		"Lerp":  func(a, b, t T) T { return T(t*(b-a)) + a },
		"Dim": func(a, b, _ T) T {
			if a == b { // equal infinities too, unlike math.Dim
				return 0
			}
			return max(a-b, 0)
		},
		"Smoothstep": func(lo, hi, x T) T {
			t := max(0, min(1, (x-lo)/(hi-lo)))
			return (3 - T(2*t)) * T(t*t)
		},
		"Fract": unary(func(x float64) float64 {
			if x == 0 || math.IsInf(x, 0) {
				return math.Copysign(0, x)
			}
			return min(x-math.Floor(x), float64(belowOne))
		}),
		"Sign": unary(func(x float64) float64 {
			if math.IsNaN(x) {
				return 0
			}
			return math.Copysign(oneIf[float64](x != 0), x)
		}),
		"IsNaN": predicate(math.IsNaN), "Signbit": predicate(math.Signbit),
		"IsInf":    predicate(func(x float64) bool { return math.IsInf(x, 0) }),
		"IsFinite": predicate(func(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }),
		"IsNormal": predicate(func(x float64) bool { return !math.IsInf(x, 0) && math.Abs(x) >= float64(leastNormal) }),
	}
}

func TestFloatFunctions(t *testing.T) {
	t.Run("float", func(t *testing.T) {
		checkFuncs(t, lanetest.FloatLanes[float32](), floatDefinitions(math.Nextafter32(1, 0), 0x1p-126))
	})
	t.Run("double", func(t *testing.T) {
		checkFuncs(t, lanetest.FloatLanes[float64](), floatDefinitions(math.Nextafter(1, 0), 0x1p-1022))
	})
}

// Random operands almost never round twice, so these aim at the midpoints.
func TestMulAddRoundsOnce(t *testing.T) {
	require.Equal(t, float32(16785410), scalar.MulAdd[float32](4097, 4097, 0x1p-30))

	random := rand.New(rand.NewPCG(1, 2))
	signed := func(x float64, exp int) float32 { return float32(math.Ldexp(x, exp) * float64(1-2*random.IntN(2))) }
	check := func(a, b, c float32) {
		if want, got := exactMulAdd(a, b, c), scalar.MulAdd(a, b, c); !lanetest.Same(want, got) {
			t.Fatalf("MulAdd(%x, %x, %x) = %x, want %x", a, b, c, got, want)
		}
	}
	for range 3000 {
		// An odd product of 25 bits is a midpoint, and c is lost in a float64 sum.
		odd := func() float64 { return float64(4097 + 2*random.IntN(800)) }
		check(signed(odd(), 0), signed(odd(), 0), signed(1, -30-random.IntN(100)))

		// The product is a hair under half of c's last place, which may be a denormal's.
		lastPlace := max(-149, random.IntN(300)-196)
		c := signed(float64(1<<23+random.IntN(1<<23)), lastPlace)
		if lastPlace == -149 {
			c = signed(float64(random.IntN(1<<23)), lastPlace)
		}
		check(signed(1+0x1p-23, lastPlace/2), signed(1-0x1p-23, lastPlace-lastPlace/2-1), c)
	}
}

func TestRoundNearTies(t *testing.T) {
	for in, want := range map[float32]float32{0.5: 1, 2.5: 3, 0.49999997: 0, 8388609: 8388609, -1.5: -2} {
		require.Equal(t, want, scalar.Round(in), "Round(%v)", in)
	}
	require.Zero(t, scalar.Round(math.Nextafter(0.5, 0)))
}

func TestNormScale(t *testing.T) {
	for in, want := range map[float32]float32{0: 0x1p100, 1e-30: 0x1p100, 1e-20: 1, math.MaxFloat32: 1, float32(math.Inf(1)): 0x1p-100} {
		require.Equal(t, want, scalar.NormScale(in), "NormScale(%v)", in)
	}
	for in, want := range map[float64]float64{1e-300: 0x1p600, 1e-200: 1, math.Inf(1): 0x1p-600, notANumber: 1} {
		require.Equal(t, want, scalar.NormScale(in), "NormScale(%v)", in)
	}
}
