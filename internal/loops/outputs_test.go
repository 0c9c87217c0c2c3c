package loops

import (
	"bytes"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/internal/lanetest"
)

func TestBitmapsHaveTheBitsOfABigInteger(t *testing.T) {
	const size = 40 // bytes
	lanetest.EachBackend(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			from, n, every := rapid.IntRange(0, 20).Draw(t, "from"), rapid.IntRange(0, 300).Draw(t, "n"), rapid.IntRange(1, 30).Draw(t, "every")
			old := bytes.Repeat([]byte{0x24}, size)
			highestFirst, lowestFirst := new(big.Int).SetBytes(old), new(big.Int).SetBytes(old)
			flags, values := make([]bool, n), slices.Repeat([]float64{-1}, n)
			for i := range n {
				lowestFirst.SetBit(lowestFirst, from+i, 0)
				if i%every == 0 {
					flags[i], values[i] = true, 1
					highestFirst.SetBit(highestFirst, 8*size-1-from-i, 1)
					lowestFirst.SetBit(lowestFirst, from+i, 1)
				}
			}
			got := slices.Clone(old)
			MarkHighestFirst(got, flags, from)
			require.Equal(t, highestFirst.FillBytes(make([]byte, size)), got)

			got = slices.Clone(old)
			require.Equal(t, n-(n+every-1)/every, MarkValid(got, values, uint(from)))
			slices.Reverse(got)
			require.Equal(t, lowestFirst.FillBytes(make([]byte, size)), got)
		})
	})
}

func TestABitmapMayEndAfterItsLastBitThatIsSet(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		x, bitmap := make([]int32, 500), make([]uint64, 2)
		x[127] = 1
		MarkAbove(bitmap, x, 0)
		require.Equal(t, []uint64{0, 1 << 63}, bitmap)
		x[3], x[128] = 1, 1
		require.Panics(t, func() { MarkAbove(bitmap, x, 0) })
		require.Equal(t, []uint64{8, 1 << 63}, bitmap)
	})
}

func TestAFilterOfSeveralBranchesWorksInPlace(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		text := []byte(strings.Repeat("Write Go, get SIMD. ", 45))
		require.Equal(t, strings.Repeat("write-go-get-simd-", 45), string(text[:Slug(text, text)]))
	})
}
