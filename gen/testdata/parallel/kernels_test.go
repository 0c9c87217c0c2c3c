package parallel

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const long = 16<<20 + 13

func numbers[T int16 | int32 | byte | float32 | float64](n int) []T {
	random, x := rand.New(rand.NewPCG(1, uint64(n))), make([]T, n)
	for i := range x {
		x[i] = T(random.Int32N(1<<20) - 1000)
	}
	return x
}

func onCores(t *testing.T, test func(t *testing.T)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3, 64} {
		if !testing.Short() || cores == 3 {
			runtime.GOMAXPROCS(cores)
			t.Run(fmt.Sprint(cores), test)
		}
	}
}

// outcome runs f on a copy of x, and returns that with the text of any panic.
func outcome[T any](x []T, f func([]T)) (after []T, failure string) {
	after = slices.Clone(x)
	defer func() { failure = fmt.Sprint(recover()) }()
	f(after)
	return after, ""
}

// same requires a kernel to leave what its source does, and to use other goroutines or not.
func same[F any, T comparable](t *testing.T, name string, shares bool, kernel, source F, x []T, call func(F, []T)) {
	want, wantFailure := outcome(x, func(x []T) { call(source, x) })
	t.Run(name, func(t *testing.T) {
		onCores(t, func(t *testing.T) {
			var started uint64
			got, failure := outcome(x, func(x []T) { started = goroutinesStarted(func() { call(kernel, x) }) })
			require.Equal(t, wantFailure, failure)
			require.True(t, slices.Equal(want, got))
			if failure == "<nil>" {
				require.Equal(t, shares && runtime.GOMAXPROCS(0) > 1, started > 0)
			}
		})
	})
}

func TestStores(t *testing.T) {
	floats, ints := numbers[float32](long), numbers[int32](long)
	type scaler = func(dst, src []float32, by float32)
	same(t, "apart", true, Scale, scale, floats, func(f scaler, x []float32) { f(x, floats, 3) })
	same(t, "in place", true, Scale, scale, floats, func(f scaler, x []float32) { f(x, x, 3) })
	same(t, "short", false, Scale, scale, floats[:1000], func(f scaler, x []float32) { f(x, x, 3) })
	same(t, "overlapping ahead", false, Scale, scale, floats, func(f scaler, x []float32) { f(x[1:], x[:long-1], -1) })
	same(t, "overlapping behind", false, Scale, scale, floats, func(f scaler, x []float32) { f(x, x[1:], 3) })
	same(t, "panic", false, Scale, scale, floats, func(f scaler, x []float32) { f(x[:long/2], floats, 3) })
	same(t, "generic", true, Negate[float64], negate[float64], numbers[float64](long/2), func(f func([]float64), x []float64) { f(x) })
	same(t, "steps", true, Pairs, pairs, ints, func(f func(_, _ []int32, _ int), x []int32) { f(x, ints, long-2) })
	same(t, "steps, too far", false, Pairs, pairs, ints, func(f func(_, _ []int32, _ int), x []int32) { f(x, ints, long-1) })
	same(t, "tiles", true, Tiles, tiles, ints, func(f func([]int32), x []int32) { f(x) })
	same(t, "inner loops", true, Relax, relax, ints, func(f func(_, _ []int32, _ int), x []int32) { f(x[:long/2], x[long/2:], 2) })

	bytes, table := numbers[byte](3*long), numbers[byte](256)
	same(t, "table", true, Translate, translate, bytes, func(f func(_, _, _ []byte), x []byte) { f(x, x, table) })
	same(t, "short table", false, Translate, translate, bytes, func(f func(_, _, _ []byte), x []byte) { f(x, x, table[:255]) })
	same(t, "own table", false, Translate, translate, bytes, func(f func(_, _, _ []byte), x []byte) { f(x, x, x[long:]) })
}

func TestNests(t *testing.T) {
	ints, floats := numbers[int32](long), numbers[float32](long)
	same(t, "uneven rows", true, Mandelbrot, mandelbrot, ints[:701*657], func(f func([]int32, int, int, int), x []int32) { f(x, 701, 657, 20) })
	type multiplier = func(c, a, b []int32, n int)
	same(t, "product", true, Product, product, ints[:241*241], func(f multiplier, x []int32) { f(x, ints, ints[7:], 241) })
	same(t, "product in place", false, Product, product, ints[:241*241], func(f multiplier, x []int32) { f(x, ints, x, 241) })
	same(t, "triangle", true, Triangle, triangle, ints, func(f func([]int32, int), x []int32) { f(x, 4090) })
	same(t, "rows", true, Rows, rows, floats, func(f func(_, _, _ []float32, _ int), x []float32) { f(x, floats, x[long-9000:], 1000) })

	bodies := make([]body, 3301)
	for i := range bodies {
		bodies[i] = body{ints[i], ints[2*i], ints[3*i]}
	}
	same(t, "fields", true, Attract, attract, bodies, func(f func([]body), x []body) { f(x) })

	type smoother = func(g, from *grid, width int)
	from := &grid{ints, 0, 2100}
	same(t, "method", true, (*grid).Smooth, (*grid).smooth, ints, func(f smoother, x []int32) { f(&grid{x, 8000, 2050}, from, 2000) })
	same(t, "rows overlap", false, (*grid).Smooth, (*grid).smooth, ints, func(f smoother, x []int32) { f(&grid{x, 8000, 1999}, from, 2000) })
	same(t, "nil", false, (*grid).Smooth, (*grid).smooth, ints, func(f smoother, x []int32) { f(&grid{x, 8000, 2050}, nil, 2000) })
}

func cut[T any](x []T, rows, length, stride int) (all [][]T) {
	for i := range rows {
		all = append(all, x[i*stride:][:length])
	}
	return all
}

func TestSlicesOfSlices(t *testing.T) {
	ints, floats := numbers[int32](long), numbers[float32](long)
	type scaler = func(dst, src [][]float32)
	same(t, "apart", true, ScaleRows, scaleRows, floats, func(f scaler, x []float32) { f(cut(x, 1<<14, 900, 900), cut(floats, 1<<14, 900, 1)) })
	same(t, "in place", true, ScaleRows, scaleRows, floats, func(f scaler, x []float32) { f(cut(x, 1<<14, 900, 900), cut(x, 1<<14, 900, 900)) })
	same(t, "one row on", false, ScaleRows, scaleRows, floats, func(f scaler, x []float32) { f(cut(x[900:], 1<<14, 900, 900), cut(x, 1<<14, 900, 900)) })
	same(t, "short row", false, ScaleRows, scaleRows, floats, func(f scaler, x []float32) {
		dst := cut(x, 1<<14, 900, 900)
		dst[9000] = dst[9000][:899]
		f(dst, cut(floats, 1<<14, 900, 1))
	})
	same(t, "ragged", true, Square, square, ints, func(f func([][]int32), x []int32) {
		var rows [][]int32
		for n := 0; len(x) > 1000; n = (n + 1) % 1000 {
			rows, x = append(rows, x[:n]), x[n:]
		}
		f(rows)
	})
	same(t, "rows overlap", false, Square, square, ints, func(f func([][]int32), x []int32) { f(cut(x, 1<<14, 900, 899)) })
	type adder = func(c *matrix, a, b [][]int32)
	a := cut(ints, 300, 300, 7)
	same(t, "product", true, (*matrix).Add, (*matrix).add, ints[:90000], func(f adder, x []int32) { f(&matrix{cut(x, 300, 300, 300)}, a, a) })
	same(t, "product in place", false, (*matrix).Add, (*matrix).add, ints[:90000], func(f adder, x []int32) {
		c := cut(x, 300, 300, 300)
		f(&matrix{c}, a, c)
	})
}

func TestReductionsAndSearches(t *testing.T) {
	x := numbers[int32](long)
	x[long/3], x[long/3+1], x[long-2], x[long-1] = 1<<21, 1<<21, 1<<21, 1<<21
	summed, found := fmt.Sprint(summary(x)), fmt.Sprint(find(x, 1<<21))
	indices := make([]int32, long)
	indices[long/2], indices[long-1] = -5, long
	onCores(t, func(t *testing.T) {
		started := goroutinesStarted(func() { require.Equal(t, summed, fmt.Sprint(Summary(x))) })
		require.Equal(t, runtime.GOMAXPROCS(0) > 1, started > 0)
		require.Equal(t, fmt.Sprint(long/3, long-1), fmt.Sprint(Places(x)))
		require.Equal(t, fmt.Sprint(long/3, long/3+1), fmt.Sprint(Places(x[:long-2])))
		require.Equal(t, found, fmt.Sprint(Find(x, 1<<21)))
		require.Equal(t, "-1 <nil>", fmt.Sprint(Find(x, 1<<22)))
		require.Equal(t, long/3+1, FindPair(x, 1<<21))
		require.Equal(t, -1, FindPair(x, 1<<22))
		require.PanicsWithError(t, "runtime error: index out of range [-5]", func() { Look(x, indices) })
		require.Equal(t, x[0]*(long/2), Look(x, indices[:long/2]))
	})
}

func TestFloatSumsTakeOneOrder(t *testing.T) {
	x := numbers[float32](long)
	for _, n := range []int{1<<14 + 1, 100_000, long} {
		var want float32
		for block := range slices.Chunk(x[:n], 1<<14) {
			want += BlockTotal(block)
		}
		onCores(t, func(t *testing.T) { require.Equal(t, want, Total(x[:n])) })
	}
}

func TestManyCallersShareTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const callers = 8
	x, before := numbers[int32](long), runtime.NumGoroutine()
	var group sync.WaitGroup
	for range callers {
		group.Go(func() {
			assert.Equal(t, -1, FindPair(x, 1<<22))
			assert.LessOrEqual(t, runtime.NumGoroutine(), before+callers+2*3, "three helpers, and three that are ending")
		})
	}
	group.Wait()
	require.Eventually(t, func() bool { return runtime.NumGoroutine() <= before+1 }, 10*time.Second, time.Millisecond)
}

func TestShortCallsDoNotAllocate(t *testing.T) {
	x, ints := numbers[float32](100), numbers[int32](100)
	require.Zero(t, testing.AllocsPerRun(10, func() {
		Scale(x, x, 1)
		Total(x)
		Summary(ints)
		Product(ints, ints, ints, 3)
	}))
}
