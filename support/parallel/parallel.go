// Package parallel shares the iterations of a loop among goroutines, for kernels that have the word
// parallel. Like package support, it is public only because generated code lives in other modules.
package parallel

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// Worthwhile is the work that repays waking another core, in operations on four bytes.
// The fastest vector code takes about 0.15 ms for it.
const Worthwhile = 3 << 24

// A Loop is the iterations from one index up to another, cut into pieces.
type Loop struct {
	Turns  int // how many iterations there are
	Pieces int

	from, to, step int
	size           int  // of a piece, in iterations
	fixed          bool // the result depends on the pieces
}

// Cut divides the loop "for i := from; i < to; i += step". If block is not 0,
// each piece has that many iterations. Otherwise their size suits the machine.
func Cut(from, to, step, block int) Loop {
	l := Loop{from: from, to: to, step: step, size: block, fixed: block != 0}
	if from >= to || from < math.MinInt/2 || to > math.MaxInt/2 || step > math.MaxInt/2 {
		return l // It is empty, or its index might wrap.
	}
	l.Turns = (to-from-1)/step + 1
	if block == 0 {
		l.size = pieceSize(l.Turns, runtime.GOMAXPROCS(0))
	}
	l.Pieces = (l.Turns-1)/l.size + 1
	return l
}

// pieceSize gives each core many pieces, so that uneven ones balance. Where
// that leaves enough of them, it fills the lanes of an outer loop's vectors.
func pieceSize(turns, cores int) int {
	size := max(turns/(32*cores), 1)
	for _, lanes := range [...]int{256, 64, 16} {
		if turns >= 8*cores*lanes {
			return (size + lanes - 1) / lanes * lanes
		}
	}
	return size
}

// Start is the index at which a piece starts, or the end of the loop if there is no such piece.
func (l Loop) Start(piece int) int {
	if piece > 0 && piece >= l.Pieces {
		return l.to
	}
	return l.from + piece*l.size*l.step
}

// A Body runs one piece of a loop. It reports whether an iteration would have left the loop.
type Body func(piece, from, to int) (leaves bool)

// helpers counts the goroutines that work for all loops, which never outnumber the other cores.
var helpers atomic.Int32

// Run runs pieces, and returns how many of the first ones are done. The caller
// combines their results, and runs the rest of the loop itself.
//
// Pieces run at the same time only if share is set. Then one that leaves or panics counts
// as not done, and so do those after it. Such a loop has stored nothing, so the caller can repeat them.
func (l Loop) Run(share bool, body Body) (done int) {
	hired := 0
	if share {
		hired = hire(l.Pieces - 1)
	}
	if hired == 0 {
		for ; l.fixed && done < l.Pieces; done++ {
			body(done, l.Start(done), l.Start(done+1))
		}
		return done
	}
	j := &job{Loop: l, body: body}
	j.end.Store(int64(l.Pieces))
	for range hired {
		j.group.Go(j.work)
	}
	j.work()
	j.group.Wait()
	helpers.Add(int32(-hired))
	return int(j.end.Load())
}

// hire reserves up to wanted helpers. It never waits for one, so loops within loops cannot deadlock.
func hire(wanted int) int {
	cores := runtime.GOMAXPROCS(0)
	for {
		busy := helpers.Load()
		n := min(wanted, cores-1-int(busy))
		if n <= 0 {
			return 0
		}
		if helpers.CompareAndSwap(busy, busy+int32(n)) {
			return n
		}
	}
}

// A job is a loop that several goroutines work on.
type job struct {
	Loop
	body  Body
	next  atomic.Int64 // the first piece that nobody has taken
	end   atomic.Int64 // the first that has left the loop or panicked, or else the number of pieces
	group sync.WaitGroup
}

func (j *job) work() {
	for piece := j.next.Add(1) - 1; piece < j.end.Load(); piece = j.next.Add(1) - 1 {
		if j.completes(int(piece)) {
			continue
		}
		for end := j.end.Load(); piece < end && !j.end.CompareAndSwap(end, piece); {
			end = j.end.Load()
		}
	}
}

func (j *job) completes(piece int) bool {
	defer func() { _ = recover() }() // The caller meets the same panic when it repeats the piece.
	return !j.body(piece, j.Start(piece), j.Start(piece+1))
}

// Results returns room for a variable's value after each piece.
func Results[T any](l Loop, _ T) []T { return make([]T, l.Pieces) }

// End returns limit + beyond, without wrapping. A loop up to and including the greatest int would never end.
func End(limit, beyond int) int {
	if beyond < 0 {
		return max(limit, math.MinInt-beyond) + beyond
	}
	return min(limit, math.MaxInt-beyond) + beyond
}
