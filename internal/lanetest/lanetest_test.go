package lanetest

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
)

func TestEachBackendVisitsAllAndRestores(t *testing.T) {
	t.Setenv("LANES_TEST_BEST", "")
	before := backend.Active()
	var visited []backend.Backend
	EachBackend(t, func(*testing.T) { visited = append(visited, backend.Active()) })
	assert.Equal(t, backend.Supported(), visited)
	assert.Equal(t, before, backend.Active())

	t.Setenv("LANES_TEST_BEST", "1")
	best := visited[len(visited)-1:]
	visited = nil
	EachBackend(t, func(*testing.T) { visited = append(visited, backend.Active()) })
	assert.Equal(t, best, visited)
}

func TestBits(t *testing.T) {
	assert.Equal(t, []uint64{0xff, 0x8000, 0xbf800000, 0x4000000000000000},
		[]uint64{Bits(int8(-1)), Bits(int16(math.MinInt16)), Bits(float32(-1)), Bits(2.0)})
	assert.Equal(t, []int8{-1, 127}, Column[int8]([]uint64{0xff, 0x7f}))
	assert.Equal(t, float32(-1), FromBits[float32](0xbf800000))
	assert.Equal(t, 2.0, FromBits[float64](0x4000000000000000))
}

func TestSame(t *testing.T) {
	assert.True(t, Same(FromBits[float32](0x7fc00000), FromBits[float32](0xffc00001)))
	assert.True(t, Same(0, 0))
	assert.False(t, Same(0, math.Copysign(0, -1)))
	assert.False(t, Same(1, math.NaN()))
	assert.False(t, Same[uint64](1<<63, 1<<63+1))
}

// failures counts a helper's complaints in place of failing the test.
type failures struct {
	testing.TB
	count int
}

func (f *failures) Errorf(string, ...any) { f.count++ }
func (f *failures) FailNow()              {}

func TestRequireSame(t *testing.T) {
	want := []float64{math.NaN(), 0}
	for _, c := range []struct {
		got      []float64
		failures int
	}{{want, 0}, {[]float64{math.NaN(), math.Copysign(0, -1)}, 1}, {[]float64{math.NaN(), 0, 0}, 1}} {
		f := &failures{TB: t}
		RequireSame(f, want, c.got)
		assert.Equal(t, c.failures, f.count, "%v", c.got)
	}
}

func TestEdges(t *testing.T) {
	assert.Subset(t, Edges[int8](), []int8{math.MinInt8, -1, 0, 1, math.MaxInt8})
	assert.Subset(t, Edges[uint64](), []uint64{0, 1 << 32, 1 << 63, math.MaxUint64})
	assert.Subset(t, Edges[float32](), []float32{math.SmallestNonzeroFloat32, 0x1p-126, -2.5, 0x1p31, math.MaxFloat32})
	assert.True(t, slices.ContainsFunc(Edges[float64](), math.IsNaN))
	assert.True(t, slices.ContainsFunc(Edges[float64](), func(x float64) bool { return x == 0 && math.Signbit(x) }))

	a, b := EdgePairs[int8]()
	pairs := map[[2]int8]bool{}
	for i := range a {
		pairs[[2]int8{a[i], b[i]}] = true
	}
	assert.Len(t, pairs, len(Edges[int8]())*len(Edges[int8]()))
}

func TestValuesDependOnlyOnTheSeed(t *testing.T) {
	RequireSame(t, Random[float32](1, 100), Random[float32](1, 100))
	assert.NotEqual(t, Random[int32](1, 100), Random[int32](2, 100))

	ordinary := Ordinary[float64](1, 100)
	assert.Equal(t, ordinary, Ordinary[float64](1, 100))
	assert.InDelta(t, -90, slices.Min(ordinary), 10)
	assert.InDelta(t, 90, slices.Max(ordinary), 10)
}

func TestOpenCL(t *testing.T) {
	tables := OpenCL(t, "math")
	rows := 0
	for _, table := range tables {
		rows += len(table.Result)
	}
	assert.Equal(t, 11500, rows)
	exp := tables[0]
	require.Equal(t, "exp_float_float", exp.String())
	require.Len(t, exp.Args, 1)
	assert.Equal(t, []uint64{0, 0x80000000}, exp.Args[0][:2])
	assert.Equal(t, []float32{1, 1}, Column[float32](exp.Result[:2]))
}

func TestMalformedRowsAreRefused(t *testing.T) {
	for row, want := range map[string]string{
		"add int int 1 2 3":     "line 3: 6 columns",
		"add int int 1 x - 3":   "invalid syntax",
		"add int int 1 - - 3":   "number of arguments",
		"add int int 1 2 - 0x3": "invalid syntax",
	} {
		_, err := parseTables(strings.NewReader(strings.ReplaceAll("header\nadd int int 1 2 - 3\n"+row, " ", "\t")))
		assert.ErrorContains(t, err, want)
	}
}
