package nearest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/examples/nearest"
	"github.com/lanes/lanes/internal/lanetest"
)

// Random embeddings of so many dimensions are almost at right angles, so each is nearest to itself.
func TestEachEmbeddingFindsItself(t *testing.T) {
	floats, bytes := make([][nearest.Dimensions]float32, 21), make([][nearest.Dimensions]int8, 21)
	for i := range floats {
		floats[i] = [nearest.Dimensions]float32(lanetest.Ordinary[float32](uint64(i), nearest.Dimensions))
		for d, x := range floats[i] {
			bytes[i][d] = int8(x)
		}
	}
	lanetest.EachBackend(t, func(t *testing.T) {
		for i := range floats {
			assert.Equal(t, i, nearest.Float32s(floats, &floats[i]))
			assert.Equal(t, i, nearest.Int8s(bytes, &bytes[i]))
		}
		assert.Equal(t, -1, nearest.Int8s(nil, &bytes[0]))
	})
}
