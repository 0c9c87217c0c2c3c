package lanes_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/lanetest"
)

// ascending is cmp.Compare, with -0 before +0.
func ascending[T lanes.Number](x, y T) int {
	if x == 0 && y == 0 {
		return cmp.Compare(math.Copysign(1, float64(x)), math.Copysign(1, float64(y)))
	}
	return cmp.Compare(x, y)
}

func topK[T lanes.Number](indices []int, a []T) {
	all := make([]int, len(a))
	tabulate(all, func(i int) int { return i })
	slices.SortStableFunc(all, func(i, j int) int { return ascending(a[j], a[i]) })
	copy(indices, all)
}

// orderings adds Sort and TopK, in forms that the harness can call: it has no slices of int.
func orderings[T lanes.Number](c catalog[T]) {
	c.add("Sort", 1, lanes.Sort[T], func(a []T) { slices.SortFunc(a, ascending) }).combines = true
	packed := func(best [5]int) int { return best[0] ^ best[1]<<3 ^ best[2]<<6 ^ best[3]<<9 ^ best[4]<<12 }
	c.add("TopK", 0, func(a []T) int {
		var best [5]int
		lanes.TopK(best[:min(len(a), len(best))], a)
		return packed(best)
	}, func(a []T) int {
		var best [5]int
		topK(best[:], a)
		return packed(best)
	}).combines = true
}

// patterns holds inputs that are easy for some sorts and ruin others. Each gives element i of n.
var patterns = map[string]func(i, n int) int{
	"ascending":   func(i, _ int) int { return i },
	"descending":  func(i, _ int) int { return -i },
	"constant":    func(int, int) int { return 7 },
	"few":         func(i, _ int) int { return i * i % 7 },
	"organ pipe":  func(i, n int) int { return min(i, n-i) },
	"sawtooth":    func(i, _ int) int { return i % 33 },
	"last is low": func(i, n int) int { return (i + 1) % n },
	"one dip":     func(i, n int) int { return n - i - 3*(1-min((i-n/3)*(i-n/3), 1)) },
}

func TestSortAndTopK(t *testing.T) {
	for _, check := range []func(*testing.T){
		checkOrder[int8], checkOrder[uint8], checkOrder[int16], checkOrder[uint16], checkOrder[int32],
		checkOrder[uint32], checkOrder[int64], checkOrder[uint64], checkOrder[float32], checkOrder[float64],
	} {
		check(t)
	}
}

func checkOrder[T lanes.Number](t *testing.T) {
	lengths := []int{9, 16, 17, 65, 513, 1025}
	if !testing.Short() {
		lengths = append(lengths, 300, 547, 2500)
	}
	var inputs [][]T
	for _, n := range lengths {
		edges := lanetest.Edges[T]()
		extremes := make([]T, n)
		tabulate(extremes, func(i int) T { return edges[i*i%len(edges)] })
		inputs = append(inputs, lanetest.Random[T](uint64(n), n), extremes)
		for _, pattern := range patterns {
			a := make([]T, n)
			tabulate(a, func(i int) T { return T(pattern(i, n)) })
			inputs = append(inputs, a)
		}
	}
	guard := lanetest.NewGuard[T](t, slices.Max(lengths))
	sortedBits := func(a []T) []uint64 {
		bits := make([]uint64, len(a))
		tabulate(bits, func(i int) uint64 { return lanetest.Bits(a[i]) })
		slices.Sort(bits)
		return bits
	}
	sorted, ranked := make([][]T, len(inputs)), make([][]int, len(inputs))
	for i, a := range inputs {
		sorted[i], ranked[i] = slices.SortedFunc(slices.Values(a), ascending), make([]int, len(a))
		topK(ranked[i], a)
	}
	lanetest.EachBackend(t, func(t *testing.T) {
		for i, input := range inputs {
			a := guard.AtEnd(input)
			for _, k := range []int{0, 1, 9, len(a)} {
				got := make([]int, k)
				lanes.TopK(got, a)
				require.True(t, slices.Equal(ranked[i][:k], got), "the best %d of %v", k, a)
			}
			lanes.Sort(a)
			lanetest.RequireSame(t, sorted[i], a, "%T", a)
			require.True(t, slices.Equal(sortedBits(input), sortedBits(a)), "NaNs keep their bits")
		}
	})
}

// A network that sorts all zeros and ones sorts anything.
func TestSortOfTwoValues(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			n, share := rapid.IntRange(0, 700).Draw(t, "n"), rapid.Float64Range(0, 1).Draw(t, "share")
			random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			a, ones := make([]int16, n), 0
			for i := range a {
				if random.Float64() < share {
					a[i], ones = 1, ones+1
				}
			}
			b, c := make([]int32, n), make([]int64, n)
			lanes.Convert(b, a)
			lanes.Convert(c, a)
			lanes.Sort(a)
			lanes.Sort(b)
			lanes.Sort(c)
			require.True(t, slices.IsSorted(a) && slices.IsSorted(b) && slices.IsSorted(c))
			require.Equal(t, []int{ones, ones, ones}, []int{int(sum(a)), int(sum(b)), int(sum(c))})
		})
	})
}

func TestSortOfALongSlice(t *testing.T) {
	input := lanetest.Random[int32](1, 20_000)
	want, a, bytes := slices.Sorted(slices.Values(input)), make([]int32, len(input)), make([]int8, 3000)
	lanetest.EachBackend(t, func(t *testing.T) {
		for depth := range 4 {
			copy(a, input)
			lanes.QuicksortToDepth(a, math.MinInt32, math.MaxInt32, depth)
			require.True(t, slices.Equal(want, a), "given up at depth %d", depth)
		}
		assert.Zero(t, testing.AllocsPerRun(1, func() {
			copy(a, input)
			lanes.Sort(a)
			for _, n := range []int{50, 1000, 3000} {
				lanes.Convert(bytes, input[:len(bytes)])
				lanes.Sort(bytes[:n])
			}
		}))
		require.True(t, slices.Equal(want, a))
	})
}

func TestTopKNeedsEnoughElements(t *testing.T) {
	assert.PanicsWithError(t, "lanes.TopK: len(indices) = 3, but len(a) = 2", func() { lanes.TopK(make([]int, 3), []int8{1, 2}) })
}
