package loops

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
)

func TestEachLagGetsAllItsTermsAndNoMore(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		for _, n := range []int{1, 40, 131} {
			// What lies around the ones would show in a sum that went past them.
			x, got, want := slices.Repeat([]float32{1000}, n+200)[100:100+n], make([]float32, 70), make([]float32, 70)
			for i := range x {
				x[i] = 1
			}
			for lag := range want {
				want[lag] = float32(max(n-lag, 0))
			}
			Autocorrelation(got, x)
			require.Equal(t, want, got)
		}
	})
}

func TestAnInfinityBeatsANaNWhereverTheyLie(t *testing.T) {
	const n = 70
	lanetest.EachBackend(t, func(t *testing.T) {
		for nan := range n {
			x := make([]float64, n)
			x[nan] = math.NaN()
			require.True(t, math.IsNaN(GreatestOfAll(x)), nan)
			x[(nan*7+1)%n] = math.Inf(1)
			require.Equal(t, math.Inf(1), GreatestOfAll(x), nan)
		}
	})
}
