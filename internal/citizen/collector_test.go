//go:build linux && !race

package citizen

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/support"
)

const gibibyte = 1 << 30

// A longCall takes time in proportion to len(x). It sets the first word that it
// returns as it begins, and the second as it ends.
type longCall func(x []uint32) (run func(), begun, ended *uint32)

func marked(kernel func(*Marks, []uint32) uint32) longCall {
	return func(x []uint32) (func(), *uint32, *uint32) {
		m := new(Marks)
		return func() { kernel(m, x) }, &m.Begun, &m.Ended
	}
}

var longCalls = map[string]longCall{
	"flat": marked(Flat), "nested": marked(Nested), "sequential": marked(Sequential),
	"long lanes": marked(func(m *Marks, x []uint32) uint32 {
		return LongLanes(m, []uint16{5: 64, 63: 0}, uint32(len(x)/256))
	}),
	"slice function": func(x []uint32) (func(), *uint32, *uint32) {
		begun, ended := &x[0], &x[len(x)-1]
		*begun, *ended = 0, 0
		return func() { lanes.AddScalar(x, x, 1) }, begun, ended
	},
}

// during calls f once the call has begun, and then waits for its end.
func (c longCall) during(x []uint32, f func(running func() bool)) {
	run, begun, ended := c(x)
	var caller sync.WaitGroup
	caller.Go(run)
	for atomic.LoadUint32(begun) == 0 {
		runtime.Gosched()
	}
	f(func() bool { return atomic.LoadUint32(ended) == 0 })
	caller.Wait()
}

// A collection stops every goroutine, so none can begin and end within a call
// that never yields. On a busy machine the call may just end first, so there are
// many tries, on more and more data.
func TestCollectorRunsDuringLongCalls(t *testing.T) {
	vast := func(size int) func() []uint32 {
		return sync.OnceValue(func() []uint32 { return support.View[uint32](lanetest.Vast(t, size)) })
	}
	small, large := vast(gibibyte/8), vast(gibibyte)
	lanetest.EachBackend(t, func(t *testing.T) {
		for name, call := range longCalls {
			collected := false
			for try := 0; try < 100 && !collected; try++ {
				all := small()
				if try > 6 { // A call must outlast the operating system's time slices.
					all = large()
				}
				x := all[:len(all)>>max(6-try, 0)]
				if name == "slice function" { // Its last word must not be shared with others.
					x = all
				}
				call.during(x, func(running func() bool) {
					runtime.GC()
					collected = running()
				})
			}
			if !collected {
				t.Errorf("%s: the collector always had to wait for the end", name)
			}
		}
	})
}

// BenchmarkCollectorStall reports the longest that runtime.GC takes during calls on 1 GiB.
func BenchmarkCollectorStall(b *testing.B) {
	x := support.View[uint32](lanetest.Vast(b, gibibyte))
	for name, call := range longCalls {
		b.Run(name, func(b *testing.B) {
			var longest time.Duration
			for b.Loop() {
				call.during(x, func(func() bool) {
					start := time.Now()
					runtime.GC()
					longest = max(longest, time.Since(start))
				})
			}
			b.ReportMetric(longest.Seconds()*1000, "ms-longest-GC")
		})
	}
}
