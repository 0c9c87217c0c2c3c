// Package kerneltest drives the tests and benchmarks that gen writes for each
// kernel. It makes up arguments of any type that a kernel can take.
//
// Its functions switch the back end of the whole program, so no other test may
// run kernels meanwhile.
package kerneltest

import (
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/choice"
)

// patience is how long the reference may take on one set of arguments. A kernel
// need not end on all of them: think of a stride of zero.
var patience = 10 * time.Second

// The first version of generated tests calls these names, and fails to build with advice. See support.Contract.
//
//nolint:revive // They share a type that must be spelled out, so that the compiler quotes its tag.
var Compare, CompareWithFallback, Benchmark struct {
	_ bool `stale:"run go generate"`
}

// Kernel is a generated function, with its source.
type Kernel struct {
	Compiled, Source any // functions of one type
	// Pinned says that what the source itself computes may depend on the machine or on
	// the order of a sum. The reference is then the kernel's plain Go back end.
	Pinned bool
	// ShowsNaNs says that the kernel reads the bits of floats. Those of a computed NaN
	// may differ, so the arguments hold no NaN, and integers that look like NaNs count as equal.
	ShowsNaNs bool
	Globals   []any // pointers to the package-level variables that it uses
}

// Compare fails t unless, on every back end, the kernel gives the same results, memory and panics as its reference.
func (k Kernel) Compare(t testing.TB) {
	t.Helper()
	kernel, reference, referenceName := reflect.ValueOf(k.Compiled), reflect.ValueOf(k.Source), "the source"
	if k.Pinned {
		reference, referenceName = kernel, "the fallback"
	}
	state := saveGlobals(k.Globals)
	defer state.restore()
	for _, trial := range trials(kernel.Type(), testing.Short()) {
		trial.finite = k.ShowsNaNs
		want, ended := run(reference, backend.Generic, trial, state, patience)
		if !ended {
			t.Logf("stopped early, as %s does not end with %v", referenceName, trial)
			return
		}
		for i, b := range choice.Tested(backend.Supported()) {
			got, ended := run(kernel, b, trial, state, 4*patience)
			if !ended {
				t.Fatalf("%v does not end with %v, but %s does\n%v", b, trial, referenceName, trial.arguments(kernel.Type()))
			}
			// Go does not say which of two bad indices in a statement is the one that panics, so assembly
			// may name another than Go does. Each kind of code must still agree with its own kind.
			if isFirstOfKind := i <= 1; isFirstOfKind && got.trapped && want.trapped {
				want.panicked = got.panicked
			}
			if d := (comparison{k.ShowsNaNs}).outcomes(got, want); d != nil {
				t.Fatalf("%s is %s on %v, but %s in %s\nwith %v:\n%v", d.path, d.got, b, d.want, referenceName, trial, trial.arguments(kernel.Type()))
			}
		}
	}
}

const noPanic = "no panic"

// bounds matches the indices in a run-time error. On arm64, Go 1.26 reports some constant ones wrongly.
var bounds = regexp.MustCompile(`\[[-\d:]+\]`)

// An outcome is all that a call has done.
type outcome struct {
	panicked                 string
	trapped                  bool // the panic is the runtime's
	results, memory, globals []reflect.Value
}

// run calls f on one back end, and reports whether that ended in time.
func run(f reflect.Value, b backend.Backend, tr trial, state globalState, limit time.Duration) (outcome, bool) {
	defer choice.Override(b)()
	state.restore()
	args, done := tr.arguments(f.Type()), make(chan outcome, 1)
	go func() {
		o := outcome{panicked: noPanic}
		defer func() {
			if cause := recover(); cause != nil {
				o.panicked = fmt.Sprintf("the panic %q", fmt.Sprint(cause))
				if _, o.trapped = cause.(runtime.Error); o.trapped && runtime.GOARCH == "arm64" {
					o.panicked = bounds.ReplaceAllString(o.panicked, "[...]")
				}
			}
			done <- o
		}()
		o.results = call(f, args.values)
	}()
	select {
	case o := <-done:
		o.memory, o.globals = args.memory, state.current()
		return o, true
	case <-time.After(limit):
		return outcome{}, false
	}
}

func call(f reflect.Value, args []reflect.Value) []reflect.Value {
	if f.Type().IsVariadic() {
		return f.CallSlice(args)
	}
	return f.Call(args)
}

// Benchmark times the source, and the kernel on each back end. It calls loop with a
// *testing.B, one of the two functions, and arguments on which that does not
// panic: slices of 4,096 elements if it can find such.
func (k Kernel) Benchmark(b *testing.B, loop any) {
	state := saveGlobals(k.Globals)
	defer state.restore()
	reference, candidates := reflect.ValueOf(k.Source), benchmarkTrials()
	i := slices.IndexFunc(candidates, func(tr trial) bool {
		o, ended := run(reference, backend.Generic, tr, state, patience)
		return ended && o.panicked == noPanic
	})
	if i < 0 {
		b.Skip("the source panics on all the arguments that were tried")
	}
	measure := func(name string, f any) {
		b.Run(name, func(b *testing.B) {
			defer func() {
				if cause := recover(); cause != nil {
					b.Skip("the kernel panics when it is run on its own output: ", cause)
				}
			}()
			state.restore()
			args := candidates[i].arguments(reference.Type()).values
			call(reflect.ValueOf(loop), append([]reflect.Value{reflect.ValueOf(b), reflect.ValueOf(f)}, args...))
		})
	}
	measure("source", k.Source)
	for _, be := range backend.Supported() {
		restore := choice.Override(be)
		measure(be.String(), k.Compiled)
		restore()
	}
}
