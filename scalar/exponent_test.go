package scalar_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

func TestLdexpAndFrexp(t *testing.T) {
	checkExponents(t, func(x *big.Float) float32 { f, _ := x.Float32(); return f })
	checkExponents(t, func(x *big.Float) float64 { f, _ := x.Float64(); return f })
}

func checkExponents[T scalar.Float](t *testing.T, round func(*big.Float) T) {
	for _, x := range append(lanetest.Edges[T](), lanetest.Random[T](5, 200)...) {
		frac, exp := scalar.Frexp(x)
		if scalar.IsNaN(x) {
			require.True(t, scalar.IsNaN(frac) && exp == 0 && scalar.IsNaN(scalar.Ldexp(x, 3)))
			continue
		}
		exact, wantFrac := big.NewFloat(float64(x)), new(big.Float)
		require.Equal(t, exact.MantExp(wantFrac), exp, x)
		lanetest.RequireSame(t, []T{round(wantFrac)}, []T{frac})
		// These take x to each end of the range, through the denormals, and far past.
		for _, by := range []int{0, 1, -1, 128 - exp, 129 - exp, -140 - exp, -149 - exp, 1024 - exp, 1025 - exp, -1060 - exp, -1074 - exp, math.MaxInt, math.MinInt} {
			want := round(new(big.Float).SetMantExp(exact, min(max(by, -1e6), 1e6)))
			lanetest.RequireSame(t, []T{want}, []T{scalar.Ldexp(x, by)}, "%v * 2^%d", x, by)
		}
	}
}
