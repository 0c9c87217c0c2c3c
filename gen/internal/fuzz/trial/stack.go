package trial

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/lanes/lanes/internal/choice"
)

const (
	stackRoom   = 1 << 15 // the most bytes of arguments that go on the stack
	collections = 2
)

// offsets packs regions, with room between them. The last offset is their end.
func offsets(regions []region) []int {
	all := []int{0}
	for i, r := range regions {
		all = append(all, (all[i]+len(r.content)+margin)&^7)
	}
	return all
}

func fitsOnStack(regions []region) bool { return offsets(regions)[len(regions)] <= stackRoom }

// underCollector calls a kernel on the best back end, with its arguments on the
// stack, while another goroutine runs collections that shrink that stack.
func (b *bench) underCollector(k Kernel, in *input) error {
	regions, args := in.arrange()
	want := b.expected(k, regions, args)
	best := b.backends[0]
	for _, be := range b.backends {
		best = max(best, be)
	}
	defer choice.Override(best)()

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))

	var done atomic.Bool
	verdict := make(chan error, 1)
	go func() {
		moved, err := onStack(k, regions, args, want, &done)
		b.moved += moved
		verdict <- err
	}()
	for range collections {
		runtime.Gosched()
		runtime.GC()
	}
	done.Store(true)
	if err := <-verdict; err != nil {
		return fmt.Errorf("on %v, with a moving stack: %w; %v", best, err, in)
	}
	return nil
}

// onStack calls the kernel until done, and counts the calls during which the stack moved.
func onStack(k Kernel, regions []region, args []placed, want outcome, done *atomic.Bool) (moved int, err error) {
	var words [stackRoom / 8]uint64
	room := (*[stackRoom]byte)(unsafe.Pointer(&words))
	starts, located := offsets(regions), make([]Arg, len(args))
	for i, a := range args {
		located[i] = a.Arg
		located[i].at += starts[a.region]
	}
	memory := make([][]byte, len(regions))
	for err == nil && !done.Load() {
		growStack(false)
		for i, r := range regions {
			copy(room[starts[i]:], r.content)
		}
		before := uintptr(unsafe.Pointer(room))
		got := call(k, k.Compiled, OnStack(unsafe.Pointer(room)), located)
		if uintptr(unsafe.Pointer(room)) == before {
			continue
		}
		for i, r := range regions {
			memory[i] = append(memory[i][:0], room[starts[i]:][:len(r.content)]...)
		}
		got.memory = memory
		moved, err = moved+1, got.differs(want, regions)
	}
	return moved, err
}

// OnStack returns x. Escape analysis loses sight of it, so what it points to stays on the stack.
//
//go:nosplit
func OnStack[T any](x T) T {
	address := uintptr(unsafe.Pointer(&x))
	return **(**T)(unsafe.Pointer(&address))
}

// growStack leaves the stack so empty that the next collection halves it.
//
//go:noinline
func growStack(use bool) byte {
	if use {
		var frame [4 * stackRoom]byte
		return *OnStack(&frame[0])
	}
	return 0
}
