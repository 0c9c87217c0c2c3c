package parallel_test

import (
	"flag"
	"os"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/support/parallel"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestPiecesCoverTheLoopUpToTheFirstThatStops(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rapid.Check(t, func(t *rapid.T) {
		runtime.GOMAXPROCS(rapid.IntRange(1, 64).Draw(t, "cores"))
		from, to, step := rapid.IntRange(0, 50).Draw(t, "from"), rapid.IntRange(0, 5000).Draw(t, "to"), rapid.IntRange(1, 9).Draw(t, "step")
		stop, panics := rapid.IntRange(0, 10000).Draw(t, "stop"), rapid.Bool().Draw(t, "panics")
		loop, visits := parallel.Cut(from, to, step, 0), make([]int, 5000)
		done := loop.Run(true, func(_, from, to int) bool {
			for i := from; i < to; i += step {
				if i >= stop && panics {
					panic("stop")
				}
				if i >= stop {
					return true
				}
				visits[i]++
			}
			return false
		})
		for i := from; i < min(to, loop.Start(done)); i += step {
			require.Less(t, i, stop)
			require.Equal(t, 1, visits[i])
		}
		if runtime.GOMAXPROCS(0) > 1 && loop.Pieces > 1 && stop >= to {
			require.Equal(t, to, loop.Start(done))
		}
	})
}

func TestLoopsWithinLoopsShareTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var running, total atomic.Int32
	var crowded atomic.Bool
	parallel.Cut(0, 100, 1, 1).Run(true, func(_, _, _ int) bool {
		parallel.Cut(0, 100, 1, 1).Run(true, func(_, _, _ int) bool {
			if running.Add(1) > 4 {
				crowded.Store(true)
			}
			runtime.Gosched()
			total.Add(1)
			running.Add(-1)
			return false
		})
		return false
	})
	require.EqualValues(t, 100*100, total.Load())
	require.False(t, crowded.Load())
}

// An integer is a bound, with the value that it stands for in each of some inner iterations.
type integer struct {
	parallel.Bound
	at func(turn, inner int64) int64
}

const turns, inners = 6, 4

func drawInteger(t *rapid.T, depth int) integer {
	kind := rapid.IntRange(0, 9).Draw(t, "kind")
	if depth == 0 {
		kind %= 3
	}
	switch kind {
	case 0:
		n := rapid.OneOf(rapid.Int64Range(-20, 20), rapid.Int64()).Draw(t, "n")
		return integer{parallel.Exactly(n), func(_, _ int64) int64 { return n }}
	case 1:
		return integer{parallel.Turn(turns), func(turn, _ int64) int64 { return turn }}
	case 2:
		return integer{parallel.Between(0, inners-1), func(_, inner int64) int64 { return inner }}
	}
	x, y := drawInteger(t, depth-1), drawInteger(t, depth-1)
	op := []struct {
		bound func(b, c parallel.Bound) parallel.Bound
		value func(x, y int64) int64
	}{
		{parallel.Bound.Plus, func(x, y int64) int64 { return x + y }},
		{parallel.Bound.Minus, func(x, y int64) int64 { return x - y }},
		{parallel.Bound.Times, func(x, y int64) int64 { return x * y }},
		{parallel.Bound.Min, func(x, y int64) int64 { return min(x, y) }},
		{parallel.Bound.Max, func(x, y int64) int64 { return max(x, y) }},
		{parallel.Bound.Over, func(x, y int64) int64 { return x / max(y, 1) }},
		{parallel.Bound.Modulo, func(x, y int64) int64 { return x % max(y, 1) }},
	}[kind-3]
	return integer{op.bound(x.Bound, y.Bound), func(turn, inner int64) int64 { return op.value(x.at(turn, inner), y.at(turn, inner)) }}
}

func TestBoundsHoldTheirValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			x := drawInteger(t, 3)
			for i := range int64(turns * inners) {
				value := x.at(i/inners, i%inners)
				require.True(t, x.Least() <= value && value <= x.Greatest())
			}
		}
	})
}

func TestProbePassesOnlyIndependentIterations(t *testing.T) {
	passed := 0
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			var probe parallel.Probe
			writers, users := map[int64]uint{}, map[int64]uint{} // the turns that touch each byte
			for _, writes := range []bool{true, false} {
				base, size := rapid.Int64Range(1000, 1100).Draw(t, "base"), rapid.Int64Range(1, 4).Draw(t, "size")
				period, stride, inner := rapid.Int64Range(1, 8).Draw(t, "period"), rapid.Int64Range(-6, 6).Draw(t, "stride"), rapid.Int64Range(-2, 2).Draw(t, "inner")
				offset := parallel.Turn(turns).Scale(stride).Plus(parallel.Between(0, inners-1).Scale(inner)).Scale(period)
				if writes {
					probe.Write(parallel.Exactly(base), offset, period, size)
				} else {
					probe.Read(parallel.Exactly(base), offset, period, size)
				}
				for i := range turns * inners * size {
					turn := i / size / inners
					address := base + period*(stride*turn+inner*(i/size%inners)) + i%size
					if users[address] |= 1 << turn; writes {
						writers[address] |= 1 << turn
					}
				}
			}
			if !probe.Passes() {
				continue
			}
			passed++
			for address := range writers {
				require.Zero(t, users[address]&(users[address]-1), "several iterations touch byte %d", address)
			}
		}
	})
	require.Greater(t, passed, 100)
}
