package array_test

import (
	"bytes"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/array"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

var negativeZero = math.Copysign(0, -1)

func TestString(t *testing.T) {
	long := array.New[float32](100)
	lanes.Iota(long.Values(), 0)
	for want, v := range map[string]any{
		"[]":                     vector{},
		"[0.1 -2.5]":             array.Of[float32](0.1, -2.5),
		"[-0 NaN +Inf]":          array.Of(negativeZero, math.NaN(), math.Inf(1)),
		"[(0.1+2i) (3-4i)]":      array.OfComplex64(0.1+2i, 3-4i),
		"[(3-4i)]":               array.OfComplex128(1, 3-4i).Range(1, 1),
		"[1 2 3 4 5 6 7 8 9 10]": long.Range(1, 10),
		"[0 1 2 3 4 ... 95 96 97 98 99] (len 100)": long,
		"<nil>": (*vector)(nil),
	} {
		require.Equal(t, want, fmt.Sprint(v))
	}
}

func TestFormatAppliesTheVerbToEachElement(t *testing.T) {
	v := array.Of(0.125, -2)
	require.Equal(t, "[0.12 -2.00] [ 0.1 -2.0] [0.125 -2] [0.125 -2]", fmt.Sprintf("%.2f %4.1[1]f %[1]s %#[1]v", v))
	require.Equal(t, v.String(), fmt.Sprint(v))
	require.Equal(t, "[(1.0-2.0i)]", fmt.Sprintf("%.1f", array.OfComplex64(1-2i)))
}

// Stored data must open in every later release: add to these, but never change one.
func TestGoldenFormats(t *testing.T) {
	checkGolden(t, new(vector), `[]`, "01 04 00 0000000000000000")
	checkGolden(t, array.OfComplex128(), `{"real":[],"imag":[]}`, "01 08 01 0000000000000000")
	checkGolden(t, array.Of(0.1, float32(negativeZero)), `[0.1,-0]`, "01 04 00 0200000000000000 cdcccc3d 00000080")
	checkGolden(t, array.Of(-2.5), `[-2.5]`, "01 08 00 0100000000000000 00000000000004c0")
	checkGolden(t, array.OfComplex64(1+3i, 2+4i), `{"real":[1,2],"imag":[3,4]}`, "01 04 01 0200000000000000 0000803f 00004040 00000040 00008040")
	checkGolden(t, array.OfComplex128(1-2i), `{"real":[1],"imag":[-2]}`, "01 08 01 0100000000000000 000000000000f03f 00000000000000c0")

	const stream = "1b7f030101015201ff80000101010753616d706c657301ff820000001bff810501010f566563746f725b666c6f617433" +
		"325d01ff8200000018ff80011301040101000000000000000000803f0000404000"
	var stored struct{ Samples vector }
	require.NoError(t, gob.NewDecoder(bytes.NewReader(unhex(t, stream))).Decode(&stored))
	requireSame(t, array.OfComplex64(1+3i), &stored.Samples)
}

func unhex(t *testing.T, text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	require.NoError(t, err)
	return data
}

func checkGolden[T array.Float](t *testing.T, v *array.Vector[T], jsonText, gobHex string) {
	text, err := json.Marshal(v)
	require.NoError(t, err)
	require.Equal(t, jsonText, string(text))
	data, err := v.GobEncode()
	require.NoError(t, err)
	require.Equal(t, unhex(t, gobHex), data)

	fromJSON, fromGob := ordinary[T](1, 3, !v.IsComplex()), ordinary[T](1, 3, !v.IsComplex())
	require.NoError(t, json.Unmarshal([]byte(jsonText), fromJSON))
	require.NoError(t, fromGob.GobDecode(data))
	requireSame(t, v, fromJSON)
	requireSame(t, v, fromGob)
}

func TestRoundTrips(t *testing.T) {
	inBothPrecisions(t, testRoundTrips[float32], testRoundTrips[float64])
}

func testRoundTrips[T array.Float](t *testing.T) {
	type record struct {
		Value   array.Vector[T]
		Pointer *array.Vector[T]
	}
	forms := func(values []T) []*array.Vector[T] {
		z := complexOf(values[:len(values)&^1]...)
		return []*array.Vector[T]{array.Of(values...), z, z.Range(1, 2), z.Range(1, 0), array.Of(T(negativeZero)), {}}
	}
	signalling := lanetest.FromBits[T](lanetest.Bits(T(math.Inf(-1))) + 5)
	for _, v := range forms(append([]T{signalling}, lanetest.Edges[T]()...)) {
		var stream bytes.Buffer
		var got record
		require.NoError(t, gob.NewEncoder(&stream).Encode(record{*v, v}))
		require.NoError(t, gob.NewDecoder(&stream).Decode(&got))
		requireSame(t, v, &got.Value)
		requireSame(t, v, got.Pointer)
		for i, x := range v.Values() {
			require.Equal(t, lanetest.Bits(x), lanetest.Bits(got.Value.Values()[i]))
		}
	}
	for _, v := range forms(slices.DeleteFunc(lanetest.Edges[T](), func(x T) bool { return !scalar.IsFinite(x) })) {
		text, err := json.MarshalIndent(record{*v, v}, "", " ")
		require.NoError(t, err)
		var got record
		require.NoError(t, json.Unmarshal(text, &got))
		requireSame(t, v, &got.Value)
		requireSame(t, v, got.Pointer)
	}
}

func TestJSONCannotHoldNonFinite(t *testing.T) {
	_, err := json.Marshal(array.Of(1, math.NaN()))
	require.ErrorContains(t, err, "element 1 is NaN, which JSON cannot hold")
	_, err = json.Marshal(array.OfComplex128(1, 2, complex(3, math.Inf(-1))))
	require.ErrorContains(t, err, "element 2 is (3-Infi), which JSON cannot hold")
}

func TestBadDataChangesNothing(t *testing.T) {
	v := array.Of[float32](7, 8)
	for text, want := range map[string]string{
		`[1,"2"]`: "cannot unmarshal string", `[1,null]`: "null is not a number", `[1,1e39]`: "1e39", `[[1,2]]`: "cannot unmarshal array",
		`3`: "cannot unmarshal number", `[1,`: "unexpected end", ``: "unexpected end", `{}`: "keys", `{"real":[1]}`: "keys",
		`{"real":[],"imag":[],"scale":[2]}`: "keys", `{"real":[1],"imag":[]}`: "1 real parts, but 0 imaginary", `{"real":1}`: "cannot unmarshal",
	} {
		require.ErrorContains(t, v.UnmarshalJSON([]byte(text)), want, text)
	}
	for text, want := range map[string]string{
		"":                                     "0 bytes are too few",
		"01 04 00 00000000000000":              "10 bytes are too few",
		"02 04 00 0000000000000000":            "unknown format version 2",
		"01 08 00 0000000000000000":            "the data holds float64, but the vector holds float32",
		"01 04 02 0000000000000000":            "unknown kind 2",
		"01 04 01 0100000000000000 0000803f":   "4 bytes do not make 1 elements of 8 bytes",
		"01 04 00 0100000000000000 0000803f00": "5 bytes do not make 1 elements",
		"01 04 00 0000000000000040":            "0 bytes do not make 4611686018427387904 elements",
	} {
		require.ErrorContains(t, v.GobDecode(unhex(t, text)), want)
	}
	require.NoError(t, json.Unmarshal([]byte(" null "), v))
	requireSame(t, array.Of[float32](7, 8), v)
}

func TestEncodingAndRanges(t *testing.T) {
	v := array.Of[float32](1, 2, 3)
	r := v.Range(1, 2)
	require.NoError(t, json.Unmarshal([]byte(`[8,9]`), r))
	require.ErrorAs(t, json.Unmarshal([]byte(`[4]`), r), new(*array.LengthError))
	require.ErrorAs(t, json.Unmarshal([]byte(`{"real":[1,2],"imag":[3,4]}`), r), new(*array.KindError))
	requireSame(t, array.Of[float32](1, 8, 9), v)

	v.Resize(2)
	_, jsonErr := r.MarshalJSON()
	_, gobErr := r.GobEncode()
	for _, err := range []error{jsonErr, gobErr, json.Unmarshal([]byte(`[8,9]`), r)} {
		require.ErrorAs(t, err, new(*array.RangeError))
	}
	require.Equal(t, "<array.String: a range of length 2 at index 1 does not fit a vector of length 2>", r.String())
}
