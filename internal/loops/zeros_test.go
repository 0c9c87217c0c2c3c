package loops

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
)

// Random input seldom has both zeros as its extreme, where the order of the iterations shows.
func TestBoundsKeepTheZeroThatTheLoopWould(t *testing.T) {
	const n = 70
	minusZero := float32(math.Copysign(0, -1))
	lanetest.EachBackend(t, func(t *testing.T) {
		for minus := range n {
			for plus := minus % 3; plus < n; plus += 3 {
				if minus == plus {
					continue
				}
				above, below := slices.Repeat([]float32{1}, n), slices.Repeat([]float32{-1}, n)
				above[minus], above[plus], below[minus], below[plus] = minusZero, 0, minusZero, 0
				first, _ := Bounds(above, 9, -9)
				_, last := Bounds(below, 9, -9)
				require.Equal(t, minus < plus, math.Signbit(float64(first)), "-0 at %d, +0 at %d", minus, plus)
				require.Equal(t, minus > plus, math.Signbit(float64(last)), "-0 at %d, +0 at %d", minus, plus)
			}
		}
	})
}
