package trial

import (
	"fmt"
	"unsafe"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/choice"
)

// stackRoom is the most bytes of arguments that go on the stack.
const stackRoom = 1 << 15

// offsets packs regions, with room between them. The last offset is their end.
func offsets(regions []region) []int {
	all := []int{0}
	for i, r := range regions {
		all = append(all, (all[i]+len(r.content)+margin)&^7)
	}
	return all
}

func fitsOnStack(regions []region) bool { return offsets(regions)[len(regions)] <= stackRoom }

// yielding calls a kernel on each back end, with a stack that moves at every poll. Its arguments are on that, unless it leaks them.
func (b *bench) yielding(k Kernel, leaks bool, regions []region, args []placed, want outcome) error {
	*b.forcesYields = true
	defer func() { *b.forcesYields = false }()
	run := b.onStack
	if leaks {
		run = func(k Kernel, be backend.Backend, regions []region, args []placed) outcome {
			return b.guarded(k, k.Compiled, be, regions, args)
		}
	}
	for _, be := range b.backends {
		if be == backend.Generic {
			continue
		}
		if err := run(k, be, regions, args).differs(want, regions); err != nil {
			return fmt.Errorf("on %v, with a moving stack: %w", be, err)
		}
	}
	return nil
}

func (b *bench) onStack(k Kernel, be backend.Backend, regions []region, args []placed) outcome {
	defer choice.Override(be)()
	var words [stackRoom / 8]uint64
	room := (*[stackRoom]byte)(unsafe.Pointer(&words))
	starts, located := offsets(regions), make([]Arg, len(args))
	for i, a := range args {
		located[i] = a.Arg
		located[i].at += starts[a.region]
	}
	for i, r := range regions {
		copy(room[starts[i]:], r.content)
	}
	before := uintptr(unsafe.Pointer(room))
	got := call(k, k.Compiled, OnStack(unsafe.Pointer(room)), located)
	if uintptr(unsafe.Pointer(room)) != before {
		b.moved++
	}
	for i, r := range regions {
		got.memory = append(got.memory, append([]byte(nil), room[starts[i]:][:len(r.content)]...))
	}
	return got
}

// OnStack returns x. Escape analysis loses sight of it, so what it points to stays on the stack.
//
//go:nosplit
func OnStack[T any](x T) T {
	address := uintptr(unsafe.Pointer(&x))
	return **(**T)(unsafe.Pointer(&address))
}
