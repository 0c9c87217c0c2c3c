//go:build linux && (amd64 || arm64)

package lanes_test

import (
	"bytes"
	"flag"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/support"
)

var vast = flag.String("vast", "", `test slices of over 4 GiB: "sample" for each function on one type, "all" on every type`)

// A call on vast slices is checked against a model: the same call with most of a
// long run of one value left out. These are places in the model's slices.
const (
	runStart    = 256
	cut         = 512 // where the vast slices have 4 GiB more of the run
	runEnd      = 768
	modelLength = 971
)

// dependsOnLength lists the functions that the model says nothing about.
var dependsOnLength = []string{"ArgMin", "ArgMax", "Iota", "Mean", "Variance", "Sort", "TopK", "DotRows", "Transpose"}

func TestVastSlices(t *testing.T) {
	if *vast == "" {
		t.Skip("it takes minutes; run it with -vast=sample")
	}
	var names []string
	instances := map[string][]*subject{}
	for _, s := range subjects() {
		if instances[s.name] == nil && !slices.Contains(dependsOnLength, s.name) {
			names = append(names, s.name)
		}
		instances[s.name] = append(instances[s.name], s)
	}
	b, memory := newBench(t, modelLength), &vastMemory{t, map[[2]int][]byte{}}
	for i, name := range names {
		for j, s := range instances[name] {
			if *vast == "all" || j == i%len(instances[name]) {
				t.Run(s.String(), func(t *testing.T) { checkVast(t, s, b, memory) })
			}
		}
	}
}

// runOf returns the value of the run in parameter i. Where elements are combined, it changes nothing.
func runOf(s *subject, i int) reflect.Value {
	elem := s.fn.Type().In(i).Elem()
	switch {
	case s.name == "Softmax":
		return reflect.ValueOf(math.Inf(-1)).Convert(elem)
	case elem.Kind() == reflect.Bool, s.combines && s.name != "Product", s.name == "SumWide", s.name == "DotWide":
		return reflect.Zero(elem)
	}
	return reflect.ValueOf(1).Convert(elem)
}

func checkVast(t *testing.T, s *subject, b *bench, memory *vastMemory) {
	flavour := wild
	if s.combines {
		flavour = nearOne
	}
	model := b.arguments(s, modelLength, flavour, inside)
	// offset is where, in the bytes of parameter i, the elements for the first n results end.
	offset := func(i, n int) int {
		if s.lengths != nil {
			n = s.lengths(n)[i]
		}
		return n * int(model.values[i].Type().Elem().Size())
	}
	widest := 0
	for _, i := range s.sliceParams() {
		widest = max(widest, offset(i, runEnd)-offset(i, cut))
	}
	leftOut := (1 << 32) * (runEnd - cut) / widest

	args := model.copies()
	for _, i := range s.sliceParams() {
		if extra := offset(i, leftOut) - offset(i, 0); extra > 0 {
			typ, data := args[i].Type(), memoryOf(model.values[i])
			element := memoryOf(reflect.Append(reflect.Zero(typ), runOf(s, i)))
			tile := bytes.Repeat(element, lanetest.Tile/len(element))
			copy(data[offset(i, runStart):offset(i, runEnd)], tile)
			long := memory.splice(i, data[:offset(i, cut)], tile, extra, data[offset(i, cut):])
			args[i] = sliceIn(typ, long, len(long)/len(element))
		}
	}

	var got []reflect.Value
	// A call that never yields may still see a collection end at each end of it. One
	// that does may be too quick for a third on a busy machine, so there are many tries.
	for try := 1; lanetest.WhileCollecting(func() { got = s.fn.Call(args) }) <= 2; try++ {
		require.Less(t, try, 50, "the collector had to wait")
	}
	wanted := model.copies()
	for i, want := range s.definition.Call(wanted) {
		compare(t, backend.Active(), model, want, got[i])
	}
	for i, want := range wanted[:s.outputs] {
		long, front := memoryOf(args[i]), offset(i, cut)
		ends := slices.Concat(long[:front], long[len(long)-len(memoryOf(want))+front:])
		compare(t, backend.Active(), model, want, sliceIn(want.Type(), ends, want.Len()))
	}
}

// vastMemory keeps mappings, which are slow to make, by parameter and size.
type vastMemory struct {
	t      *testing.T
	mapped map[[2]int][]byte
}

// splice returns front, then size bytes of copies of tile, then back.
func (m *vastMemory) splice(param int, front, tile []byte, size int, back []byte) []byte {
	key := [2]int{param, size}
	if m.mapped[key] == nil {
		m.mapped[key] = lanetest.Vast(m.t, size+2*lanetest.Tile)
	}
	long := m.mapped[key][lanetest.Tile-len(front):][:len(front)+size+len(back)]
	copy(long, front)
	copy(long[len(front):], tile)
	copy(long[len(front)+size:], back)
	return long
}

func TestVastIndicesAndCounts(t *testing.T) {
	if *vast == "" {
		t.Skip("it takes seconds; run it with -vast=sample")
	}
	const n = 1<<32 + 1000
	fresh := func() []uint8 { return lanetest.Vast(t, 1<<32+lanetest.Tile)[:n] }
	a, dst, set := fresh(), fresh(), support.View[bool](fresh())

	a[n-5], a[n-3] = 100, 200
	assert.Equal(t, n-3, lanes.ArgMax(a))
	assert.Equal(t, n-3, lanes.ArgMin(support.View[int8](a)))
	lanes.Gather(dst[:64], a, slices.Repeat([]int{n - 5, n - 3}, 32))
	assert.Equal(t, slices.Repeat([]uint8{100, 200}, 32), dst[:64])

	lanes.EqualScalar(set, a, 0)
	set[n-3] = true
	assert.Equal(t, n-1, lanes.Count(set))
	require.Equal(t, n-1, lanes.Compress(dst, a, set))
	assert.Equal(t, []uint8{0, 200, 0, 0}, dst[n-5:n-1])

	counting := support.View[int64](dst)
	lanes.Iota(counting, 5)
	assert.Equal(t, int64(n/8+4), counting[n/8-1])
	lanes.Fill(dst, 255)
	assert.Equal(t, int64(255*n), lanes.SumWide(dst))
	assert.Equal(t, int64(255*255*n), lanes.DotWide(dst, dst))
	assert.Equal(t, 8*n-6, lanes.Hamming(dst, a))

	x := support.View[float64](a)
	x[n/8-1] = n / 8
	assert.Equal(t, 1.0, lanes.Mean(x))
	assert.InEpsilon(t, n/8-1, lanes.Variance(x), 1e-9)
}
