package loops

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
)

func TestAPanicFindsTheFieldsAsTheSourceLeavesThem(t *testing.T) {
	x := make([]int32, 200)
	for i := range x {
		x[i] = int32(i - 10)
	}
	lanetest.EachBackend(t, func(t *testing.T) {
		for n := 60; n < 140; n++ {
			var s statistics
			require.Panics(t, func() { Summarise(&s, x, slices.Repeat([]int32{2}, n)) })
			require.Equal(t, statistics{Count: n + 1, Least: -10, Greatest: int32(n - 11), Sum: int32(n*(n-1) - 20*n)}, s)
		}
	})
}

func TestAFieldThatIsNeverReachedNeedNotExist(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		x := make([]int8, 300)
		require.NotPanics(t, func() { CountNegatives(nil, x) })
		x[299] = -1
		require.Panics(t, func() { CountNegatives(nil, x) })
	})
}

func TestALoopMayReadTheFieldThatItCounts(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		var memory struct {
			before [200]int8
			statistics
		}
		for i := range memory.before {
			memory.before[i] = -1
		}
		// The count comes to 200, whose lowest byte is negative too.
		CountNegatives(&memory.statistics, unsafe.Slice(&memory.before[0], unsafe.Sizeof(memory)))
		require.Equal(t, 201, memory.Negatives)
	})
}
