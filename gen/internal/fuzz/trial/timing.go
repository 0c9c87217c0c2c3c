package trial

import (
	"flag"
	"fmt"
	"math"
	"time"
	"unsafe"

	"github.com/lanes/lanes/backend"
)

// Timed starts a line that gives, for one back end, the least and the mean of
// the source's time over the kernel's, and then the input on which it was least.
const Timed = "timed"

var timing = flag.Bool("time", false, "time each kernel beside its source, and compare no results")

const (
	timedInputs = 6
	timedBytes  = 16 << 10 // in n elements
	timedCalls  = 7        // of which the quickest counts
	// leastTime is long beside the clock and the passing of the arguments. An input on which the source ends sooner is skipped.
	leastTime = 500 * time.Nanosecond
)

// race prints how fast a kernel is on each assembly back end.
func (b *bench) race(k Kernel) {
	params := paramsOf(k)
	for _, be := range b.backends {
		if be == backend.Generic {
			continue
		}
		var worst *input
		least, logs, timed := math.Inf(1), 0.0, 0
		for number := range timedInputs {
			in := newLongInput(params, 2*number+1, timedBytes) // An odd number gives slices with room for strides.
			regions, args := in.arrange()
			if b.guarded(k, k.Source, be, regions, args).panicked != "" {
				continue
			}
			source := b.quickest(k, k.Source, be, regions, args)
			if source < leastTime {
				continue
			}
			ratio := float64(source) / float64(b.quickest(k, k.Compiled, be, regions, args))
			if logs, timed = logs+math.Log(ratio), timed+1; ratio < least {
				least, worst = ratio, in
			}
		}
		if timed > 0 {
			fmt.Println(Timed, be, least, math.Exp(logs/float64(timed)), worst)
		}
	}
}

// quickest is the least time that f takes. Each call finds its memory as it was at first.
func (b *bench) quickest(k Kernel, f any, be backend.Backend, regions []region, args []placed) time.Duration {
	least := time.Duration(math.MaxInt64)
	call := k.Call
	k.Call = func(f any, base unsafe.Pointer, args []Arg) []any {
		start := time.Now()
		results := call(f, base, args)
		least = min(least, time.Since(start))
		return results
	}
	for range timedCalls {
		b.guarded(k, f, be, regions, args)
	}
	return least
}
