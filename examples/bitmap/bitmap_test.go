package bitmap_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/examples/bitmap"
	"github.com/lanes/lanes/internal/lanetest"
)

const words = 157

func multiplesOf(n int) []uint64 {
	set := make([]uint64, words)
	for i := 0; i < 64*words; i += n {
		set[i/64] |= 1 << (i % 64)
	}
	return set
}

func TestMultiplesOfThreeAndFiveAreThoseOfFifteen(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		both := make([]uint64, words)
		assert.Equal(t, (64*words+14)/15, bitmap.Intersect(both, multiplesOf(3), multiplesOf(5)))
		assert.Equal(t, multiplesOf(15), both)
	})
}
