package vec_test

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"math/bits"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/vec"
	"github.com/lanes/lanes/vec/internal/uneven"
)

func (s subject[T]) checkLayout() {
	v := reflect.New(s.typ).Elem()
	require.EqualValues(s, s.n*s.elem.Size(), s.typ.Size())
	for i, lane := range fields(v) {
		require.EqualValues(s, i*s.elem.Size(), lane.UnsafeAddr()-v.UnsafeAddr())
	}
	if s.builtIn() && s.n <= 16 && s.n != 3 { // three lanes are packed, unlike OpenCL's
		layout, err := os.ReadFile(lanetest.Testdata(s, "opencl/layout.tsv"))
		require.NoError(s, err)
		require.Contains(s, string(layout), fmt.Sprintf("\n%s\t%d\t%d\t", s.family, s.n, s.typ.Size()))
	}
}

func (s subject[T]) checkAccess() {
	a, b := s.ordinary(), s.ordinary()
	require.EqualValues(s, s.n, s.call("Len", a)[0].Int())
	require.Equal(s, fmt.Sprint(a), fmt.Sprint(s.call("Array", a)[0]))
	lanes := tabulate(s.n, func(i int) string { return fmt.Sprint(a[i]) })
	require.Equal(s, s.typ.Name()+"{ "+strings.Join(lanes, ", ")+" }", s.call("String", a)[0].String())
	lanes = tabulate(s.n, func(i int) string { return fmt.Sprintf("%04x", a[i]) })
	require.Equal(s, s.typ.Name()+"{ "+strings.Join(lanes, ", ")+" }", fmt.Sprintf("%04x", build(s.typ, toBits(a))))
	s.called["Format"] = true

	for i := range a {
		changed := slices.Concat(a[:i], b[i:i+1], a[i+1:])
		s.expect(a[i:i+1], "Lane", a, i)
		s.expect(changed, "WithLane", a, i, b[i])
		if name := fmt.Sprint("S", i); s.optional(name, s.n <= 16) {
			s.expect(a[i:i+1], name, a)
			v := build(s.typ, toBits(a))
			v.Addr().MethodByName("Set" + name).Call([]reflect.Value{reflect.ValueOf(b[i])})
			s.called["Set"+name] = true
			require.Equal(s, toBits(changed), bitsOf(v))
		}
	}

	guard := lanetest.NewGuard[T](s, s.n+1)
	for length := range s.n + 2 {
		dst := guard.AtEnd(make([]T, length))
		require.EqualValues(s, min(length, s.n), s.call("StorePart", a, dst)[0].Int())
		require.Equal(s, slices.Concat(a, []T{0})[:length], dst)
	}
	dst := guard.AtEnd(b)
	s.call("Store", a, dst)
	require.Equal(s, a, dst)
	dst = guard.AtStart(b)
	s.call("StoreAligned", a, dst, 64)
	require.Equal(s, a, dst)
}

func (s subject[T]) checkEncodings() {
	requireRoundTrips(s.T, build(s.typ, toBits(s.ordinary())).Interface())
}

func requireRoundTrips(t *testing.T, value any) {
	t.Helper()
	v := reflect.ValueOf(value)
	var buf bytes.Buffer
	for name, trip := range map[string]func(into any) (encode, decode error){
		"binary": func(into any) (_, _ error) {
			return binary.Write(&buf, binary.BigEndian, value), binary.Read(&buf, binary.BigEndian, into)
		},
		"gob": func(into any) (_, _ error) {
			return gob.NewEncoder(&buf).Encode(value), gob.NewDecoder(&buf).Decode(into)
		},
		"JSON": func(into any) (_, _ error) {
			return json.NewEncoder(&buf).Encode(value), json.NewDecoder(&buf).Decode(into)
		},
	} {
		buf.Reset()
		into := reflect.New(v.Type())
		encodeErr, decodeErr := trip(into.Interface())
		require.NoError(t, encodeErr, name)
		require.NoError(t, decodeErr, name)
		require.Equal(t, bitsOf(v), bitsOf(into.Elem()), name)
		require.True(t, map[any]bool{value: true}[into.Elem().Interface()], "as a map key")
	}
}

// checkFunctions covers the functions that come with a type V of n lanes.
func checkFunctions[V comparable, T scalar.Number](t *testing.T, n int, broadcast func(T) V, load func([]T) V,
	loadPart func([]T) (V, int), view func([]T) []V, flatten func([]V) []T,
) {
	t.Helper()
	want := func(lanes []T) V { return build(reflect.TypeFor[V](), toBits(lanes)).Interface().(V) }
	s := tabulate(2*n, func(i int) T { return T(i + 1) })
	guard := lanetest.NewGuard[T](t, 2*n)

	require.Equal(t, want(slices.Repeat([]T{7}, n)), broadcast(7))
	require.Equal(t, want(s), load(guard.AtEnd(s[:n])))
	require.Panics(t, func() { load(s[:n-1]) })
	for length := range n + 2 {
		got, count := loadPart(guard.AtEnd(s[:length]))
		require.Equal(t, min(length, n), count)
		require.Equal(t, want(slices.Concat(s[:length], make([]T, n))), got)
	}

	vectors := view(s)
	require.Equal(t, []V{want(s), want(s[n:])}, vectors)
	require.Len(t, flatten(vectors), len(s))
	require.Same(t, &s[0], &flatten(vectors)[0])
	require.Empty(t, view(s[2*n-1:][:0]))
	require.Empty(t, flatten(nil))
	require.Panics(t, func() { view(s[1:]) })
}

func TestFunctions(t *testing.T) {
	checkFunctions(t, 3, vec.BroadcastFloat3, vec.LoadFloat3, vec.LoadFloat3Part, vec.ViewFloat3, vec.FlattenFloat3)
	checkFunctions(t, 8, vec.BroadcastULong8, vec.LoadULong8, vec.LoadULong8Part, vec.ViewULong8, vec.FlattenULong8)
	checkFunctions(t, 64, vec.BroadcastChar64, vec.LoadChar64, vec.LoadChar64Part, vec.ViewChar64, vec.FlattenChar64)
	checkFunctions(t, 4, vec.BroadcastHalf4, vec.LoadHalf4, vec.LoadHalf4Part, vec.ViewHalf4, vec.FlattenHalf4)
	checkFunctions(t, 6, uneven.BroadcastFloat6, uneven.LoadFloat6, uneven.LoadFloat6Part, uneven.ViewFloat6, uneven.FlattenFloat6)

	require.Equal(t, [8]int32{1, 2, 3, 4, 5, 6, 7, 8}, vec.NewInt8(1, 2, 3, 4, 5, 6, 7, 8).Array())
	require.Equal(t, [5]int16{1, 2, 3, 4, 5}, uneven.NewShort5(1, 2, 3, 4, 5).Array())
	require.Equal(t, vec.NewFloat4(10, 0, 30, 0), vec.LoadFloat4Masked(lanetest.NewGuard[float32](t, 3).AtEnd([]float32{10, 20, 30}), vec.Mask4{Set: 0xf5}))
	require.Equal(t, uneven.NewShort5(0, 2, 0, 0, 5), uneven.LoadShort5Masked([]int16{1, 2, 3, 4, 5, 6}, uneven.Mask5FromBits(18)))
	require.Zero(t, vec.LoadChar64Masked(nil, vec.Mask64{}))
	require.Equal(t, vec.NewFloat4(30, 10, 10, 20), vec.GatherFloat4([]float32{10, 20, 30}, vec.NewUInt4(2, 0, 0, 1)))
}

func TestHalves(t *testing.T) {
	tables := lanetest.OpenCL(t, "convert")
	load := tables[slices.IndexFunc(tables, func(t *lanetest.Table) bool { return t.Op == "vload_half" })]
	for _, zero := range []any{vec.Half2{}, vec.Half3{}, vec.Half4{}, vec.Half8{}, vec.Half16{}, uneven.Half6{}} {
		typ := reflect.TypeOf(zero)
		halves, singles := slices.Repeat(load.Args[0], 2), slices.Repeat(load.Result, 2)
		for i := 0; i < len(load.Result); i += lanesIn(typ) {
			got := build(typ, halves[i:]).MethodByName("ConvertToFloat32").Call(nil)[0]
			require.Equal(t, bitsOf(build(got.Type(), singles[i:])), bitsOf(got), "%v at row %d", typ, i)
		}
		requireRoundTrips(t, build(typ, halves).Interface())
	}
	require.Equal(t, "Half2{ 1, -0.5 }", vec.NewHalf2(0x3c00, 0xb800).String())
}

type mask[M any] interface {
	comparable
	And(M) M
	Or(M) M
	Xor(M) M
	AndNot(M) M
	Not() M
	Any() bool
	All() bool
	Count() int
	First() int
	Bits() uint64
	Len() int
}

func checkMask[M mask[M]](t *testing.T, n int, fromBits func(uint64) M) {
	t.Helper()
	all := ^uint64(0) >> (64 - n)
	patterns := append(lanetest.Random[uint64](1, 8), 0, all, ^all, 1<<(n-1))
	for i, x := range patterns {
		y := patterns[(i+1)%len(patterns)]
		a, b := fromBits(x), fromBits(y)
		require.Equal(t, x&all, a.Bits())
		require.Equal(t, []M{fromBits(x & y), fromBits(x | y), fromBits(x ^ y), fromBits(x &^ y), fromBits(^x & all)},
			[]M{a.And(b), a.Or(b), a.Xor(b), a.AndNot(b), a.Not()})
		first := slices.Index(tabulate(n, func(i int) uint64 { return x >> i & 1 }), 1)
		require.Equal(t, []any{x&all != 0, x&all == all, bits.OnesCount64(x & all), first, n},
			[]any{a.Any(), a.All(), a.Count(), a.First(), a.Len()})
		requireRoundTrips(t, a)
	}
}

func TestMasks(t *testing.T) {
	checkMask(t, 2, vec.Mask2FromBits)
	checkMask(t, 3, vec.Mask3FromBits)
	checkMask(t, 4, vec.Mask4FromBits)
	checkMask(t, 8, vec.Mask8FromBits)
	checkMask(t, 16, vec.Mask16FromBits)
	checkMask(t, 32, vec.Mask32FromBits)
	checkMask(t, 64, vec.Mask64FromBits)
	checkMask(t, 40, uneven.Mask40FromBits)
	require.Equal(t, "Mask3{ true, false, true }", vec.Mask3FromBits(5).String())
}
