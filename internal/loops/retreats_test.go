package loops

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/internal/lanetest"
)

// Stretches that suit vector code alternate with ones that do not, so Go and assembly take several turns.
func TestNoIterationIsLostOrRepeatedInARetreat(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			x, ends := []int32{0, 0}, []int32(nil)
			var text strings.Builder
			for i, length := range rapid.SliceOfN(rapid.IntRange(1, 2000), 1, 6).Draw(t, "stretches") {
				for j := range length {
					x = append(x, int32(i%2*len(x)))
					if i%2 == 1 || j%300 == 299 {
						ends = append(ends, int32(text.Len()))
						text.WriteByte(',')
					} else {
						text.WriteByte('a')
					}
				}
			}
			sorted := slices.Sorted(slices.Values(x))
			first, second := GreatestTwo(x)
			require.Equal(t, sorted[len(x)-2:], []int32{second, first})

			text.WriteByte('a')
			ends = append(ends, int32(text.Len()))
			got := make([]int32, len(ends))
			require.Equal(t, len(ends), FieldEnds(got, []byte(text.String())))
			require.Equal(t, ends, got)
		})
	})
}
