package interop_test

import (
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/interop"
	"github.com/lanes/lanes/vec"
)

type vector interface{ Len() int }

var shared = []vector{
	vec.Char2{}, vec.Char3{}, vec.Char4{}, vec.Char8{}, vec.Char16{},
	vec.UChar2{}, vec.UChar3{}, vec.UChar4{}, vec.UChar8{}, vec.UChar16{},
	vec.Short2{}, vec.Short3{}, vec.Short4{}, vec.Short8{}, vec.Short16{},
	vec.UShort2{}, vec.UShort3{}, vec.UShort4{}, vec.UShort8{}, vec.UShort16{},
	vec.Int2{}, vec.Int3{}, vec.Int4{}, vec.Int8{}, vec.Int16{},
	vec.UInt2{}, vec.UInt3{}, vec.UInt4{}, vec.UInt8{}, vec.UInt16{},
	vec.Long2{}, vec.Long3{}, vec.Long4{}, vec.Long8{}, vec.Long16{},
	vec.ULong2{}, vec.ULong3{}, vec.ULong4{}, vec.ULong8{}, vec.ULong16{},
	vec.Half2{}, vec.Half3{}, vec.Half4{}, vec.Half8{}, vec.Half16{},
	vec.Float2{}, vec.Float3{}, vec.Float4{}, vec.Float8{}, vec.Float16{},
	vec.Double2{}, vec.Double3{}, vec.Double4{}, vec.Double8{}, vec.Double16{},
}

// laneOffset finds the bytes that WithLane sets, so it does not trust the order of the fields.
func laneOffset(t *testing.T, v vector, i int) (offset, size uintptr) {
	withLane := reflect.ValueOf(v).MethodByName("WithLane")
	laneType := withLane.Type().In(1)
	one := reflect.ValueOf(1).Convert(laneType)
	marked := reflect.New(reflect.TypeOf(v))
	marked.Elem().Set(withLane.Call([]reflect.Value{reflect.ValueOf(i), one})[0])
	for offset := uintptr(0); offset < reflect.TypeOf(v).Size(); offset += laneType.Size() {
		if reflect.NewAt(laneType, unsafe.Add(marked.UnsafePointer(), offset)).Elem().Equal(one) {
			return offset, laneType.Size()
		}
	}
	require.FailNow(t, "WithLane set no lane")
	return 0, 0
}

func TestLayoutsAreThoseOfC(t *testing.T) {
	layouts := interop.Layouts()
	require.Len(t, shared, len(layouts))
	for _, v := range shared {
		goType := reflect.TypeOf(v)
		t.Run(goType.Name(), func(t *testing.T) {
			want, ok := layouts["cl_"+strings.ToLower(goType.Name())]
			require.True(t, ok)
			got := interop.Layout{Size: goType.Size()}
			for i := range v.Len() {
				got.Offsets[i], got.LaneSize = laneOffset(t, v, i)
			}
			if v.Len() == 3 { // C pads to four lanes.
				require.Equal(t, 3*got.LaneSize, got.Size)
				got.Size += got.LaneSize
			}
			got.Alignment = got.Size // Go aligns to a lane, and leaves the rest to MakeAligned.
			require.Equal(t, want, got)
		})
	}
}

// Under -race or -gcflags=all=-d=checkptr, this also checks the pointer conversions.
func TestAlignedViews(t *testing.T) {
	alignment := interop.Layouts()["cl_double16"].Alignment
	for _, n := range []int{0, 1, 2, 7, 512} {
		flat := lanes.MakeAligned[float64](16*n, int(alignment))
		vectors := vec.ViewDouble16(flat)
		require.Len(t, vectors, n)
		for i := range vectors {
			vec.BroadcastDouble16(float64(i)).StoreAligned(flat[16*i:], int(alignment))
			require.Zero(t, uintptr(unsafe.Pointer(&vectors[i]))%alignment)
			require.Equal(t, float64(i), vectors[i].S15())
			require.Same(t, &flat[16*i], &vec.FlattenDouble16(vectors[i:])[0])
		}
		require.Empty(t, vec.FlattenDouble16(vectors[n:]))
		require.Empty(t, vec.ViewFloat3(make([]float32, 1)[:0]))
	}
}
