package scalar_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/accuracy"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

// specialCases returns Annex F of C99, as {x, result} or {x, y, result}.
func specialCases() map[string][][]float64 {
	const pi = math.Pi
	inf, nan, minus0 := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	exp := [][]float64{{0, 1}, {minus0, 1}, {inf, inf}, {-inf, 0}, {1e30, inf}, {-1e30, 0}}
	log := [][]float64{{0, -inf}, {minus0, -inf}, {1, 0}, {-1, nan}, {-1e-44, nan}, {inf, inf}, {-inf, nan}}
	keepsZero := func(more ...[]float64) [][]float64 { return append(more, []float64{0, 0}, []float64{minus0, minus0}) }
	return map[string][][]float64{
		"Exp": exp, "Exp2": exp, "Exp10": exp, "Log": log, "Log2": log, "Log10": log,
		"Expm1":   keepsZero([][]float64{{inf, inf}, {-inf, -1}, {1e30, inf}, {-1e30, -1}}...),
		"Log1p":   keepsZero([][]float64{{-1, -inf}, {-2, nan}, {inf, inf}, {-inf, nan}}...),
		"Sin":     keepsZero([][]float64{{inf, nan}, {-inf, nan}}...),
		"Tan":     keepsZero([][]float64{{inf, nan}, {-inf, nan}}...),
		"Asin":    keepsZero([][]float64{{1, pi / 2}, {-1, -pi / 2}, {1.5, nan}, {-inf, nan}}...),
		"Atan":    keepsZero([][]float64{{1, pi / 4}, {inf, pi / 2}, {-inf, -pi / 2}}...),
		"Sinh":    keepsZero([][]float64{{inf, inf}, {-inf, -inf}, {-1e30, -inf}}...),
		"Tanh":    keepsZero([][]float64{{inf, 1}, {-inf, -1}, {30, 1}}...),
		"Cbrt":    keepsZero([][]float64{{inf, inf}, {-inf, -inf}}...),
		"Erf":     keepsZero([][]float64{{inf, 1}, {-inf, -1}, {7, 1}}...),
		"Asinh":   keepsZero([][]float64{{inf, inf}, {-inf, -inf}}...),
		"Atanh":   keepsZero([][]float64{{1, inf}, {-1, -inf}, {1.5, nan}, {-inf, nan}}...),
		"SinPi":   keepsZero([][]float64{{1, 0}, {2, 0}, {-1, minus0}, {-1e30, minus0}, {0.5, 1}, {-0.5, -1}, {0x1p22 + 1.5, -1}, {inf, nan}}...),
		"CosPi":   {{0, 1}, {minus0, 1}, {0.5, 0}, {-0.5, 0}, {1.5, 0}, {-3, -1}, {0x1p23 + 1, -1}, {1e30, 1}, {-inf, nan}},
		"Acosh":   {{1, 0}, {inf, inf}, {0.5, nan}, {0, nan}, {-1, nan}, {-1e30, nan}, {-inf, nan}},
		"Erfc":    {{0, 1}, {minus0, 1}, {inf, 0}, {-inf, 2}, {28, 0}, {-7, 2}},
		"Cos":     {{0, 1}, {minus0, 1}, {inf, nan}, {-inf, nan}},
		"Acos":    {{1, 0}, {0, pi / 2}, {-1, pi}, {-1.5, nan}, {inf, nan}},
		"Cosh":    {{0, 1}, {minus0, 1}, {inf, inf}, {-inf, inf}, {-1e30, inf}},
		"Rsqrt":   {{0, inf}, {minus0, -inf}, {inf, 0}, {-1, nan}, {-inf, nan}},
		"Sigmoid": {{0, 0.5}, {minus0, 0.5}, {inf, 1}, {-inf, 0}, {1e30, 1}, {-1e30, 0}},
		"Hypot":   {{inf, nan, inf}, {nan, -inf, inf}, {nan, 0, nan}, {1, nan, nan}, {-3, minus0, 3}, {minus0, minus0, 0}},
		"Atan2": {
			{0, 0, 0}, {minus0, 0, minus0}, {0, minus0, pi}, {minus0, minus0, -pi},
			{0, 2, 0}, {minus0, 2, minus0}, {0, -2, pi}, {minus0, -2, -pi},
			{2, 0, pi / 2}, {2, minus0, pi / 2}, {-2, 0, -pi / 2}, {inf, 2, pi / 2}, {-inf, -2, -pi / 2},
			{2, inf, 0}, {-2, inf, minus0}, {2, -inf, pi}, {-2, -inf, -pi},
			{inf, inf, pi / 4}, {-inf, inf, -pi / 4}, {inf, -inf, 3 * pi / 4}, {-inf, -inf, -3 * pi / 4},
			{nan, 0, nan}, {0, nan, nan}, {inf, nan, nan},
		},
		"Pow": {
			{nan, 0, 1}, {inf, minus0, 1}, {0, 0, 1}, {1, nan, 1}, {1, -inf, 1}, {-1, inf, 1}, {-1, -inf, 1},
			{0, -3, inf}, {minus0, -3, -inf}, {minus0, -2, inf}, {minus0, -0.5, inf}, {minus0, -inf, inf},
			{0, 3, 0}, {minus0, 3, minus0}, {minus0, 2, 0}, {minus0, 0.5, 0}, {minus0, inf, 0},
			{-0.5, -inf, inf}, {-2, -inf, 0}, {0.5, inf, 0}, {2, inf, inf},
			{-inf, -3, minus0}, {-inf, -2, 0}, {-inf, 3, -inf}, {-inf, 0.5, inf}, {inf, -1e-44, 0}, {inf, 1e-44, inf},
			{-2, 0.5, nan}, {-2, 3, -8}, {-1, 1e30, 1}, {-2, 1e30, inf}, {-2, -2001, minus0},
			{nan, 1, nan}, {2, nan, nan}, {-1, nan, nan}, {0, nan, nan}, {inf, nan, nan},
		},
	}
}

func TestMathSpecialCases(t *testing.T) {
	eachMathFunction(t, checkSpecialCases[float32], checkSpecialCases[float64])
}

func checkSpecialCases[T scalar.Float](t *testing.T, f accuracy.Function[T]) {
	cases := specialCases()[f.Name]
	require.NotEmpty(t, cases)
	var x, y, want []T
	for _, c := range append(cases, []float64{math.NaN(), math.NaN(), math.NaN()}) {
		x, y, want = append(x, T(c[0])), append(y, T(c[1])), append(want, T(c[len(c)-1]))
	}
	lanetest.RequireSame(t, want, evaluate(t, f, x, y))
}

func TestMathRange(t *testing.T) {
	assert.Equal(t, float32(3.8e-44), scalar.Exp[float32](-100))
	assert.Equal(t, float32(math.Inf(1)), scalar.Exp[float32](89))
	assert.Equal(t, float32(-0.3499935), scalar.Sin[float32](1e6))
	assert.Equal(t, float32(1e-20), scalar.Tanh[float32](1e-20))
	assert.Equal(t, float32(0.99999994), scalar.Cos[float32](0.000244500980))
	assert.Equal(t, -744.4400719213812, scalar.Log(5e-324))
	assert.Equal(t, 5e-324, scalar.Exp(-745.0))
	assert.Equal(t, float32(5e30), scalar.Hypot[float32](3e30, 4e30))
}

func TestMathExactResults(t *testing.T) {
	checkExactResults[float32](t, -149, 127, 10)
	checkExactResults[float64](t, -1074, 1023, 22)
}

// checkExactResults takes the powers of 2 and of 10 that T holds exactly.
func checkExactResults[T scalar.Float](t *testing.T, minExp2, maxExp2, maxExp10 int) {
	for n := minExp2; n <= maxExp2; n++ {
		power := T(math.Ldexp(1, n))
		require.Equal(t, power, scalar.Exp2(T(n)))
		require.Equal(t, power, scalar.Pow(2, T(n)))
		require.Equal(t, T(n), scalar.Log2(power))
	}
	for n := range maxExp10 + 1 {
		power := T(math.Pow10(n))
		require.Equal(t, power, scalar.Exp10(T(n)))
		require.Equal(t, power, scalar.Pow(10, T(n)))
		require.Equal(t, T(n), scalar.Log10(power))
	}
	for n := T(1); n <= 255; n++ {
		require.Equal(t, -n, scalar.Cbrt(-n*n*n))
		require.Equal(t, n, scalar.Pow(n, 1))
		require.Equal(t, -n*n*n, scalar.Pow(-n, 3))
		require.Equal(t, n, scalar.Pow(n*n, 0.5))
		require.Equal(t, 5*n, scalar.Hypot(3*n, 4*n))
	}
}
