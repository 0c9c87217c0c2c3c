package parallel

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// goroutinesStarted counts those that f starts. The collector is kept from starting any.
func goroutinesStarted(f func()) uint64 {
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	sample := []metrics.Sample{{Name: "/sched/goroutines-created:goroutines"}}
	metrics.Read(sample)
	before := sample[0].Value.Uint64()
	f()
	metrics.Read(sample)
	return sample[0].Value.Uint64() - before
}
