package lanetest

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// WhileCollecting calls f while another goroutine collects garbage again and
// again. It returns the number of collections that ended before f did.
func WhileCollecting(f func()) int {
	var (
		collector sync.WaitGroup
		done      atomic.Bool
		count     atomic.Int32
	)
	defer collector.Wait()
	defer done.Store(true)
	collector.Go(func() {
		for !done.Load() {
			runtime.GC()
			count.Add(1)
			time.Sleep(time.Duration(count.Load()) * time.Millisecond) // Leave most of a long call in peace.
		}
	})
	f()
	return int(count.Load())
}
