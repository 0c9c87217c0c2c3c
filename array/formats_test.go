package array_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/array"
	"github.com/lanes/lanes/internal/lanetest"
)

func TestWhatAnEarlierReleaseStored(t *testing.T) {
	checkStored(t, "array.empty", array.Of[float32]())
	checkStored(t, "array.float32", array.Of(0.1, float32(negativeZero), 1e-45, 3e38))
	checkStored(t, "array.float64", array.Of(0.1, negativeZero, 5e-324, 1e308))
	checkStored(t, "array.complex64", array.OfComplex64(1+3i, 0.1-4i))
	checkStored(t, "array.complex128", array.OfComplex128(1+3i, 0.1-4i))
}

func checkStored[T array.Float](t *testing.T, name string, want *array.Vector[T]) {
	type record struct {
		Samples array.Vector[T]
		Rate    int
	}
	var fromGob, fromJSON record
	text := lanetest.Stored(t, name, "JSON")
	require.NoError(t, gob.NewDecoder(bytes.NewReader(lanetest.Stored(t, name, "gob"))).Decode(&fromGob))
	require.NoError(t, json.Unmarshal(text, &fromJSON))
	for _, got := range []record{fromGob, fromJSON} {
		requireSame(t, want, &got.Samples)
		written, err := json.Marshal(got)
		require.NoError(t, err)
		require.Equal(t, string(text), string(written))
	}
}
