package gobv1_test

import (
	"bytes"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/vec"
	"github.com/lanes/lanes/vec/gobv1"
	"github.com/lanes/lanes/vec/internal/uneven"
)

// Package vec's TestStoredFormats reads each width by itself.

func decode(t *testing.T, name string, into any) error {
	return gob.NewDecoder(bytes.NewReader(lanetest.Stored(t, name, "gob"))).Decode(into)
}

func TestEveryPlaceOfAVector(t *testing.T) {
	type pair = gobv1.Value[vec.Float2]
	var got struct {
		Name      string
		Field     gobv1.Value[uneven.Float6]
		Zero      pair
		Pointer   *pair
		Array     [1]pair
		Slice     []gobv1.Value[vec.Double2]
		Map       map[pair]pair
		Interface any
		Defined   struct{ Lo, Hi gobv1.Value[vec.Float4] } // It was of a type defined from Float8.
		Integers  vec.Int2
	}
	gob.RegisterName("github.com/lanes/lanes/vec.Float2", pair{})
	require.NoError(t, decode(t, "record", &got))
	assert.Equal(t, "{Float2{ -0, -0 }}", fmt.Sprint(*got.Pointer))
	got.Pointer = nil
	assert.Equal(t, "{probe {Float6{ 1, 2, 3, 4, 5, -0 }} {Float2{ 0, 0 }} <nil> [{Float2{ -0, 7 }}] [{Double2{ 0.1, -Inf }} {Double2{ 0, 0 }}] "+
		"map[{Float2{ 1, 2 }}:{Float2{ 3, 4 }}] {Float2{ 5, 6 }} {{Float4{ 1, 2, 3, 4 }} {Float4{ 5, 6, 7, 8 }}} Int2{ -1, 9 }}", fmt.Sprint(got))
}

// Of a struct that embedded a vector, the old format holds only the vector.
func TestAStructThatEmbeddedAVector(t *testing.T) {
	var got gobv1.Value[vec.Float4]
	require.NoError(t, decode(t, "embedded", &got))
	assert.Equal(t, vec.NewFloat4(1, 2, 3, 4), got.Vector)
}

func TestNaNsKeepTheirBits(t *testing.T) {
	var got gobv1.Value[vec.Float4]
	require.NoError(t, decode(t, "NaNs", &got))
	assert.Equal(t, vec.NewUInt4(0x7f800001, 0xffc12345, 0x80000000, 1), got.Vector.ToBits())
}

func TestRefusals(t *testing.T) {
	narrow := gobv1.Value[vec.Float2]{Vector: vec.NewFloat2(1, math.Pi)}
	assert.EqualError(t, decode(t, "embedded", &narrow), "gobv1: got 16 bytes, but vec.Float2 has 8")
	assert.Equal(t, vec.NewFloat2(1, math.Pi), narrow.Vector)

	type mixed struct {
		A vec.Float2
		B float64
	}
	for _, into := range []any{new(gobv1.Value[vec.Int4]), new(gobv1.Value[string]), new(gobv1.Value[mixed]), new(gobv1.Value[struct{}])} {
		assert.ErrorContains(t, decode(t, "embedded", into), "is not a vector of floats")
	}
	assert.Error(t, decode(t, "embedded", new(vec.Float4)), "old data is never misread as new")
	assert.EqualError(t, gob.NewEncoder(io.Discard).Encode(narrow), "gobv1: a Value is only for reading: encode its Vector")
}

func ExampleValue() {
	// Commit 97909e6 wrote this for struct{ Position vec.Float2; Mass float32 }.
	data, _ := hex.DecodeString("287f03010104426f647901ff800001020108506f736974696f6e01ff820001044d617373010800000012ff8105010106466c" +
		"6f61743201ff8200000011ff8001080000803f0000004001fe144000")
	var body struct {
		Position gobv1.Value[vec.Float2]
		Mass     float32
	}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&body); err != nil {
		log.Fatal(err)
	}
	fmt.Println(body.Position.Vector, body.Mass)
	// Output: Float2{ 1, 2 } 5
}
