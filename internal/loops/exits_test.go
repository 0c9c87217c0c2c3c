package loops

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/lanetest"
)

// From 3, 7 and 27, the Collatz sequence takes 7, 16 and 111 steps to reach 1.
func TestVectorCodeEndsWhereTheSourceDoes(t *testing.T) {
	x := append([]uint8{3, 7, 27}, make([]uint8, 500)...)
	want := append([]int32{7, 16}, make([]int32, len(x)-2)...)
	lanetest.EachBackend(t, func(t *testing.T) {
		steps := make([]int32, len(x))
		assert.PanicsWithValue(t, "too many steps", func() { StepsOrPanic(steps, x, 0x80) })
		assert.Equal(t, want, steps)

		clear(steps)
		assert.Equal(t, 2, StepsOrReturn(steps, x, 0x80))
		assert.Equal(t, want, steps)

		table := make([]int32, 100)
		assert.PanicsWithError(t, "runtime error: index out of range [111] with length 100", func() { StepsAsIndex(steps, table, x, 0x80) })
	})
}
