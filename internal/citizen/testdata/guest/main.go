// Guest is both a program and a plugin.
package main

import (
	"runtime"
	"sync/atomic"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/citizen"
)

// Run prints two results that need tables of constants, and whether a kernel yields to the collector.
func Run() {
	x := make([]float32, 100)
	lanes.Iota(x, -89)
	lanes.Exp2(x, x)
	println(backend.Active().String(), int(x[89]), int(x[99]), yields())
}

func yields() bool {
	for stride := uint32(1 << 12); stride < 1<<26; stride *= 2 {
		var marks citizen.Marks
		go citizen.LongLanes(&marks, []uint16{5: 64, 63: 0}, stride)
		for atomic.LoadUint32(&marks.Begun) == 0 {
			runtime.Gosched()
		}
		runtime.GC()
		if atomic.LoadUint32(&marks.Ended) == 0 {
			return true
		}
	}
	return false
}

func main() { Run() }
