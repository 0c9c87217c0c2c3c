package loops

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
)

func TestIndexAsAValue(t *testing.T) {
	var want []float32
	for x := float32(10); x <= 148; x++ {
		want = append(want, x)
	}
	lanetest.EachBackend(t, func(t *testing.T) {
		got := make([]float32, 139)
		Ramp(got)
		require.Equal(t, want, got)
	})
}
