package citizen

import (
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/lanetest"
)

// A relayed is the whole outcome of a call of relay.
type relayed struct {
	a, b [203]uint32
	sum  uint32
}

func wanted(rounds int) (r relayed) {
	for i := range r.a {
		r.a[i] = uint32(i)
	}
	r.sum = relay(r.a[:], r.b[:], rounds)
	return r
}

// relayOnStack also reports whether its arguments moved during the call.
//
//go:noinline
func relayOnStack(rounds int) (r relayed, moved bool) {
	for i := range r.a {
		r.a[i] = uint32(i)
	}
	before := uintptr(unsafe.Pointer(&r))
	r.sum = Relay(r.a[:], r.b[:], rounds)
	return r, uintptr(unsafe.Pointer(&r)) != before
}

// below calls f under depth frames of some 100 bytes.
//
//go:noinline
func below(depth int, f func()) byte {
	var ballast [64]byte
	if depth == 0 {
		f()
	} else {
		ballast[depth%64] = below(depth-1, f)
	}
	return ballast[0]
}

func onNewStack(f func()) {
	var g sync.WaitGroup
	g.Go(f)
	g.Wait()
}

func TestStackGrowsOnEntry(t *testing.T) {
	want := wanted(3)
	lanetest.EachBackend(t, func(t *testing.T) {
		grew := false
		for depth := 0; depth < 100 || !grew && depth < 2000; depth++ {
			onNewStack(func() {
				below(depth, func() {
					got, moved := relayOnStack(3)
					grew = grew || moved
					assert.True(t, got == want, "at depth %d", depth)
				})
			})
		}
		assert.True(t, grew)
	})
}

// The collector halves a stack that is mostly unused.
func TestStackShrinksWithinALoop(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		if backend.Active() == backend.Generic {
			t.Skip("the runtime stops a Go loop with a signal, and then leaves its stack alone")
		}
		for rounds, moved := 1<<10, false; !moved; rounds *= 2 {
			require.Less(t, rounds, 1<<22, "the stack never moved")
			var got relayed
			onNewStack(func() {
				below(5000, func() {})
				lanetest.WhileCollecting(func() { got, moved = relayOnStack(rounds) })
			})
			require.Equal(t, wanted(rounds), got)
		}
	})
}

func TestManyGoroutines(t *testing.T) {
	goroutines, rounds := 500, 500
	if testing.Short() {
		goroutines, rounds = 50, 20
	}
	want := wanted(rounds)
	lanetest.EachBackend(t, func(t *testing.T) {
		lanetest.WhileCollecting(func() {
			var all sync.WaitGroup
			for depth := range goroutines {
				all.Go(func() {
					below(depth, func() {
						got, _ := relayOnStack(rounds)
						lanes.Sub(got.a[:], got.a[:], want.a[:])
						assert.Zero(t, lanes.ReduceMax(got.a[:]))
						assert.Equal(t, want.sum, got.sum)
					})
				})
			}
			all.Wait()
		})
	})
}
