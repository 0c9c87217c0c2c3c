package loops

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
)

// outcomeAt runs a function on two slices of one buffer, and returns the buffer and the panic.
func outcomeAt(f func(y, x []float32), shift, n, lacking int) (buffer []float32, panicked string) {
	defer func() { panicked = fmt.Sprint(recover()) }()
	buffer = make([]float32, 200)
	for i := range buffer {
		buffer[i] = float32(i % 29)
	}
	f(buffer[50:][:n], buffer[50+shift:][:n-lacking])
	return buffer, ""
}

func TestRolledLoopsKeepOverlapsAndPanicsWithinABody(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		for _, pair := range [][2]func(y, x []float32){{AddScaledByFours, addScaledByFours}, {HalveLoadsFirst, halveLoadsFirst}} {
			for shift := -40; shift <= 40; shift++ {
				for _, size := range [][2]int{{4, 0}, {96, 0}, {96, 2}, {99, 0}} {
					got, gotPanic := outcomeAt(pair[0], shift, size[0], size[1])
					want, wantPanic := outcomeAt(pair[1], shift, size[0], size[1])
					require.Equal(t, wantPanic, gotPanic, "shift %d, size %v", shift, size)
					require.Equal(t, want, got, "shift %d, size %v", shift, size)
				}
			}
		}
	})
}

func TestADoubleSumHoldsAcrossItsStrips(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		for _, n := range []uint64{2, 1<<15 - 2, 1 << 15, 1<<15 + 2, 200_000} {
			p := make([]byte, n)
			for i := range p {
				p[i] = 255
			}
			total, totals := FletcherByTwos(p)
			require.Equal(t, uint32(255*n), total)
			require.Equal(t, uint32(255*n*(n+1)/2), totals)
		}
	})
}
