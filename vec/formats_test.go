package vec_test

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/vec"
	"github.com/lanes/lanes/vec/gobv1"
	"github.com/lanes/lanes/vec/internal/uneven"
)

// storedValue returns the value of a type that testdata/formats holds.
func storedValue(typ reflect.Type) reflect.Value {
	v := reflect.New(typ).Elem()
	for i, lane := range fields(v) {
		bits := uint64(i+1) * 0x9e3779b97f4a7c15
		switch {
		case isMask(typ):
			lane.SetUint(bits >> (64 - lanesIn(typ)))
		case lane.CanInt():
			lane.SetInt(int64(bits))
		case lane.CanUint():
			lane.SetUint(bits)
		default:
			lane.SetFloat(float64(i) / -10) // from -0 down
		}
	}
	return v
}

func TestStoredFormats(t *testing.T) {
	for _, zero := range []any{
		vec.Char2{}, vec.Char64{}, vec.UChar3{}, uneven.UChar12{}, vec.Short4{}, uneven.Short5{}, vec.UShort32{},
		vec.Int8{}, vec.UInt16{}, vec.Long3{}, vec.ULong8{},
		vec.Half2{}, vec.Half3{}, vec.Half4{}, vec.Half8{}, vec.Half16{}, uneven.Half6{},
		vec.Mask2{}, vec.Mask3{}, vec.Mask4{}, vec.Mask8{}, vec.Mask16{}, vec.Mask32{}, vec.Mask64{}, uneven.Mask40{},
	} {
		into := reflect.New(reflect.TypeOf(zero))
		checkStored(t, into.Interface(), into.Elem())
	}
	for _, old := range []any{
		new(gobv1.Value[vec.Float2]), new(gobv1.Value[vec.Float3]), new(gobv1.Value[vec.Float4]), new(gobv1.Value[vec.Float8]),
		new(gobv1.Value[vec.Float16]), new(gobv1.Value[vec.Double2]), new(gobv1.Value[vec.Double3]), new(gobv1.Value[vec.Double4]),
		new(gobv1.Value[vec.Double8]), new(gobv1.Value[vec.Double16]), new(gobv1.Value[uneven.Float6]), new(gobv1.Value[uneven.Double40]),
	} {
		checkStored(t, old, reflect.ValueOf(old).Elem().Field(0))
	}
}

// checkStored takes what gob decodes into, and the vector that then holds the lanes.
func checkStored(t *testing.T, forGob any, got reflect.Value) {
	name, want := got.Type().Name(), storedValue(got.Type())
	check := func(format string, decode func(data []byte) error) []byte {
		got.SetZero()
		data := lanetest.Stored(t, name, format)
		require.NoError(t, decode(data), "%s in %s", name, format)
		assert.Equal(t, bitsOf(want), bitsOf(got), "%s in %s", name, format)
		return data
	}
	check("gob", func(data []byte) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(forGob) })

	stored := check("JSON", func(data []byte) error { return json.Unmarshal(data, got.Addr().Interface()) })
	written, err := json.Marshal(want.Interface())
	require.NoError(t, err)
	assert.Equal(t, string(stored), string(written))

	stored = check("binary", func(data []byte) error {
		return binary.Read(bytes.NewReader(data), binary.LittleEndian, got.Addr().Interface())
	})
	written, err = binary.Append(nil, binary.LittleEndian, want.Interface())
	require.NoError(t, err)
	assert.Equal(t, stored, written, name)
}

func TestAStructThatEmbedsAVectorKeepsItsFields(t *testing.T) {
	type body struct {
		vec.Float4
		Mass float32
	}
	type wide struct {
		uneven.Double40
		vec.Mask8
		Mass float32
	}
	type half struct {
		vec.Half4
		Mass float32
	}
	for _, value := range []any{
		body{vec.NewFloat4(1, 2, 3, 4), 5}, wide{uneven.BroadcastDouble40(0.1), vec.Mask8FromBits(9), 5}, half{vec.BroadcastHalf4(7), 5},
	} {
		requireRoundTrips(t, value)
	}
}

func TestGobMatchesLanesByName(t *testing.T) {
	through := func(from, into any) error {
		var wire bytes.Buffer
		require.NoError(t, gob.NewEncoder(&wire).Encode(from))
		return gob.NewDecoder(&wire).Decode(into)
	}
	var narrow vec.Double2
	require.NoError(t, through(vec.NewFloat4(1, 2, 3, 4), &narrow))
	assert.Equal(t, vec.NewDouble2(1, 2), narrow)
	assert.Error(t, through(vec.NewFloat4(1, 2, 3, 4), new(vec.Int4)))
	assert.Error(t, through(vec.BroadcastFloat8(1), new(vec.Double4)))

	type plain struct{ X, Y float32 }
	var asVector vec.Float2
	var asPlain plain
	require.NoError(t, through(vec.NewFloat2(minusZero, nan), &asVector))
	require.NoError(t, through(plain{minusZero, nan}, &asPlain))
	assert.Equal(t, fmt.Sprint(asPlain), fmt.Sprint(plain(asVector)), "-0 fares as in any float field")
}
