package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/lanetest"
)

func TestValuesAndSlicesAreTheSameOnEveryBackEnd(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		assert.Equal(t, `Values
  ints * ints + 1      Int4{ 2, 5, 10, 17 }
  100 - ints           Int4{ 99, 98, 97, 96 }
  longs << 4 ^ longs   ULong8{ 17, 34, 51, 68, 85, 102, 119, 136 }
  floats.Floor()       Float4{ -3, 2, -1, 9 }
  a generated width    Float6{ 1, 2, 3, 4, 5, 6 }
`, values())
		for _, c := range contests(10_007) {
			assert.True(t, c.agree(), c.name)
		}
	})
}
