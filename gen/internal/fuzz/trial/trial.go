// Package trial is the part of the fuzzer that is linked with the compiled
// kernels. It calls each one and its source on the same arguments, and compares
// their results, memory and panics. It needs a little-endian machine.
package trial

import (
	"bytes"
	"flag"
	"fmt"
	"math/bits"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sort"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/choice"
	"github.com/lanes/lanes/internal/lanetest"
)

// A Kernel is a compiled function and its source.
type Kernel struct {
	Compiled, Source any
	Names            string // of the parts of its arguments
	Parts            any    // a function whose parameters have their types
	// Call calls one of the two with the parts. Reflection would move the arguments to the heap.
	Call func(f any, base unsafe.Pointer, args []Arg) []any
}

// Results collects what a call returns.
func Results(results ...any) []any { return results }

// The words that start the lines that [Run] prints.
const (
	Started  = "started"  // the kernel with this index
	Failed   = "failed"   // the last kernel to start, in this way
	Finished = "finished" // all of them; then come the calls, those that panicked, and those whose stack moved
)

var (
	first     = flag.Int("first", 0, "skip the kernels before this `index`")
	inputs    = flag.Int("inputs", 60, "call each kernel on this `many` inputs")
	stress    = flag.Int("stress", 1, "give one kernel in `n` long inputs; none if 0")
	longBytes = flag.Int("long", 150_000, "the `bytes` in a long input")
	leaks     = flag.String("leaks", "", "a `digit` for each kernel, which is 1 if its arguments must stay off the stack")
	backends  = flag.String("backends", "", "test only the back ends in this `list`")
)

// longInputs is how many of the inputs of a stressed kernel are long.
const longInputs = 2

// yieldingInputs is the share of inputs, as one in so many, that also run with a yield at every poll.
const yieldingInputs = 3

var patience = flag.Duration("patience", 0, "how long a kernel may take before it is held to be in an endless loop")

// A bench runs kernels.
type bench struct {
	*testing.T
	forcesYields           *bool
	slots                  map[int][]byte
	backends               []backend.Backend
	calls, panicked, moved int
}

// Run tries the kernels, and prints what becomes of them. A kernel may crash the
// program. Every poll of theirs yields while forcesYields is set.
func Run(t *testing.T, kernels []Kernel, forcesYields *bool) {
	*forcesYields = false
	b := &bench{T: t, forcesYields: forcesYields, slots: map[int][]byte{}, backends: slices.DeleteFunc(backend.Supported(), func(b backend.Backend) bool {
		return *backends != "" && !strings.Contains(*backends, b.String())
	})}
	if !slices.ContainsFunc(b.backends, func(b backend.Backend) bool { return b != backend.Generic }) {
		t.Fatalf("this machine has no assembly back end among %q", *backends)
	}
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(800)
	for i := *first; i < len(kernels); i++ {
		fmt.Println(Started, i)
		watchdog := time.AfterFunc(*patience, func() {
			fmt.Println("it does not end")
			os.Exit(1)
		})
		if *timing {
			b.race(kernels[i])
		} else if err := b.try(kernels[i], *stress > 0 && i%*stress == 0, (*leaks)[i] == '1'); err != nil {
			fmt.Println(Failed, err)
		}
		watchdog.Stop()
	}
	fmt.Println(Finished, b.calls, b.panicked, b.moved)
}

func (b *bench) try(k Kernel, stressed, leaks bool) error {
	debug.SetPanicOnFault(true)
	params := paramsOf(k)
	for number := range *inputs {
		in := newInput(params, number)
		if stressed && number >= *inputs-longInputs {
			in = newLongInput(params, number, *longBytes)
		} else if number%6 == 3 {
			b.tighten(k, in)
		}
		regions, args := in.arrange()
		want := b.expected(k, regions, args)
		for _, be := range b.backends {
			if err := b.guarded(k, k.Compiled, be, regions, args).differs(want, regions); err != nil {
				return fmt.Errorf("on %v: %w; %v", be, err, in)
			}
		}
		if b.calls++; want.panicked != "" {
			b.panicked++
		}
		if number%yieldingInputs == 0 && fitsOnStack(regions) {
			if err := b.yielding(k, leaks, regions, args, want); err != nil {
				return fmt.Errorf("%w; %v", err, in)
			}
		}
	}
	return nil
}

// tighten cuts each slice to the least length on which the source does not
// panic, so that a guard page follows the last element that it needs. It may
// then take one more element from one of them.
func (b *bench) tighten(k Kernel, in *input) {
	passes := func() bool {
		regions, args := in.arrange()
		return b.guarded(k, k.Source, backend.Generic, regions, args).panicked == ""
	}
	if !passes() {
		return
	}
	var cut []int
	for i, p := range in.params {
		if r := in.random("cut " + p.name); p.hasLength() && p.name != "x0" && r.IntN(len(in.params)) < 5 {
			in.lengths[i] = sort.Search(in.lengths[i], func(length int) bool {
				in.lengths[i] = length
				return passes()
			})
			if in.lengths[i] > 0 && r.IntN(6) == 0 {
				cut = append(cut, i)
			}
		}
	}
	for _, i := range cut {
		in.lengths[i]--
	}
}

// An outcome is all that a call has done.
type outcome struct {
	panicked string
	results  []any
	memory   [][]byte // of each region
}

// expected is the outcome of the source.
func (b *bench) expected(k Kernel, regions []region, args []placed) outcome {
	o := b.guarded(k, k.Source, backend.Generic, regions, args)
	for i, memory := range o.memory {
		if o.memory[i] = regions[i].content; !bytes.Equal(memory, o.memory[i]) {
			o.memory[i] = bytes.Clone(memory)
		}
	}
	return o
}

// slot is whole pages between two guard pages, with room for size bytes.
func (b *bench) slot(i, size int) []byte {
	if size = max(size, os.Getpagesize()); len(b.slots[i]) < size {
		size = 1 << bits.Len(uint(size))
		b.slots[i] = lanetest.NewGuard[byte](b, size-1).AtStart(make([]byte, size))
	}
	return b.slots[i]
}

// guarded calls f with each region against a guard page. The next call reuses the memory.
func (b *bench) guarded(k Kernel, f any, be backend.Backend, regions []region, args []placed) outcome {
	defer choice.Override(be)()
	base := unsafe.Pointer(&b.slot(0, 1)[0])
	var memory [][]byte
	for i, r := range regions {
		slot := b.slot(i, len(r.content))
		if r.atEnd {
			slot = slot[len(slot)-len(r.content):]
		}
		slot = slot[:len(r.content)]
		memory = append(memory, slot)
		copy(slot, r.content)
	}
	located := make([]Arg, len(args))
	for i, a := range args {
		located[i] = a.Arg
		located[i].at += int(uintptr(unsafe.Pointer(unsafe.SliceData(memory[a.region]))) - uintptr(base))
	}
	o := call(k, f, base, located)
	o.memory = memory
	return o
}

func call(k Kernel, f any, base unsafe.Pointer, args []Arg) (o outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			o.panicked = fmt.Sprint(cause)
		}
	}()
	return outcome{results: k.Call(f, base, args)}
}

// lostIndex allows for Go 1.26 on arm64, which reports as 0 some bad indices that it has folded to constants.
func lostIndex(a, b string) bool {
	return runtime.GOARCH == "arm64" && strings.Contains(a, "index out of range [0]") && strings.Contains(b, "index out of range")
}

// strayIndex allows for the same fault where the reference blames an index that is within the length it gives.
func strayIndex(reference, got string) bool {
	var index, length int
	_, err := fmt.Sscanf(reference, "runtime error: index out of range [%d] with length %d", &index, &length)
	return runtime.GOARCH == "arm64" && err == nil && index < length && strings.Contains(got, "index out of range")
}

func (o outcome) differs(want outcome, regions []region) error {
	if o.panicked != want.panicked && !lostIndex(o.panicked, want.panicked) && !lostIndex(want.panicked, o.panicked) && !strayIndex(want.panicked, o.panicked) {
		return fmt.Errorf("the panic is %q, not %q", o.panicked, want.panicked)
	}
	for i, result := range o.results {
		if result != want.results[i] || !reflect.ValueOf(result).CanInt() {
			// Printing keeps the sign of zero, and drops that of a NaN.
			if got, want := fmt.Sprint(result), fmt.Sprint(want.results[i]); got != want {
				return fmt.Errorf("result %d is %s, not %s", i, got, want)
			}
		}
	}
	for i, r := range regions {
		if bytes.Equal(o.memory[i], want.memory[i]) {
			continue
		}
		got, want := bytes.Clone(o.memory[i]), bytes.Clone(want.memory[i])
		r.layout.sameNaNs(got)
		r.layout.sameNaNs(want)
		for at := 0; at < len(got); at += r.size {
			if end := min(at+r.size, len(got)); !bytes.Equal(got[at:end], want[at:end]) {
				return fmt.Errorf("%s+%d holds %x, not %x, and held %x", r.name, at, got[at:end], want[at:end], r.content[at:end])
			}
		}
	}
	return nil
}
