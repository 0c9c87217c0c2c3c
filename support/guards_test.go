package support_test

import (
	"math"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/choice"
	"github.com/lanes/lanes/support"
)

func TestALaterBackEndRunsOlderRoutines(t *testing.T) {
	defer func(sets uint8) { choice.Sets = sets }(choice.Sets)
	choice.Sets = 1<<7 | uint8(support.AVX512)
	require.Equal(t, support.HasAssembly, support.Runs(support.AVX512|support.AVX2))
	require.False(t, support.Runs(support.NEON))
}

func TestAlike(t *testing.T) {
	require.True(t, support.Alike[time.Duration, int64]())
	require.False(t, support.Is[time.Duration, int64]())
	require.True(t, support.Is[int64, int64]())
	require.False(t, support.Alike[uint64, int64]())
	require.False(t, support.Alike[float32, int32]())
	require.False(t, support.Alike[int16, int32]())
}

func TestVariablesAreComparedWithTheirFirstValues(t *testing.T) {
	table := [4]byte{1, 2, 3, 4}
	require.True(t, support.Holds(&table, "\x01\x02\x03\x04"))
	require.False(t, support.Holds(&table, "\x01\x02\x03\x05"))
	require.True(t, support.Lists(table[2:], "\x03\x04"))
	require.False(t, support.Lists(table[:2], "\x01\x02"), "append could reach further")
	require.True(t, support.SameFunc(strings.ToUpper, strings.ToUpper))
	require.False(t, support.SameFunc(strings.ToUpper, strings.ToLower))

	middle := unsafe.Pointer(&table[1])
	require.True(t, support.Misses(table[3:], middle, 2))
	require.True(t, support.Misses(table[:1:1], middle, 2))
	require.False(t, support.Misses(table[2:], middle, 2))
	require.False(t, support.Misses(table[:1], middle, 2))
}

func TestPausesGrowWhileVectorCodeKeepsRetreating(t *testing.T) {
	after := func(turns ...int) (debt int) {
		for _, n := range turns {
			debt = support.Retreat(debt, n)
		}
		return support.Pause(debt)
	}
	require.Greater(t, after(30), 8*30)
	require.Greater(t, after(30, 30), 2*after(30))
	require.Greater(t, after(0), 100, "a refusal has run nothing, but costs a call")
	require.Equal(t, after(100, 100, 100, 100), after(100, 100, 100, 100, 100), "the pause is bounded")
	require.Less(t, after(100, 100, 100, 100, math.MaxInt), after(30), "a long run is no loss")
}

func TestPausesFollowHowOftenGoIsNeeded(t *testing.T) {
	after := func(turns ...int) (debt int) {
		for _, n := range turns {
			debt = support.Debt(debt, n)
		}
		return support.Pause(debt)
	}
	require.Equal(t, 1, after(2000, 0, 1, 2000))
	require.Greater(t, after(1, 1, 1, 1), after(1))
	require.Equal(t, 1, after(1, 1, 1, 1, math.MaxInt))
	require.Equal(t, int8(127), support.Advance[int8](100, 127, 1000))
	require.Equal(t, uint8(200), support.Advance[uint8](0, 255, 200))
}
