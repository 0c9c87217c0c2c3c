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

// Compare fails t unless, on every back end, kernel gives the same results,
// memory and panics as source. They are functions of one type, and globals point
// to the package-level variables that they use.
func Compare[F any](t testing.TB, kernel, source F, globals ...any) {
	t.Helper()
	compare(t, reflect.ValueOf(kernel), reflect.ValueOf(source), "the source", globals)
}

// CompareWithFallback is [Compare] with the kernel's plain Go back end as the reference.
func CompareWithFallback[F any](t testing.TB, kernel F, globals ...any) {
	t.Helper()
	compare(t, reflect.ValueOf(kernel), reflect.ValueOf(kernel), "the fallback", globals)
}

func compare(t testing.TB, kernel, reference reflect.Value, referenceName string, globals []any) {
	t.Helper()
	state := saveGlobals(globals)
	defer state.restore()
	for _, trial := range trials(kernel.Type(), testing.Short()) {
		args := trial.arguments(kernel.Type())
		initial := args.snapshot()
		want, ended := run(reference, backend.Generic, args, state, patience)
		if !ended {
			t.Logf("stopped early, as %s does not end with %v", referenceName, trial)
			return
		}
		wantedBy := referenceName
		for _, b := range backend.Supported() {
			args.restore(initial)
			got, ended := run(kernel, b, args, state, 4*patience)
			if !ended {
				t.Fatalf("%v does not end with %v, but %s does", b, trial, referenceName)
			}
			if b == backend.Generic && got.trapped && want.trapped && got.panicked != want.panicked {
				// Go does not say which of two bad indices in a statement is the one that
				// panics. The back ends must still agree with each other.
				want.panicked, wantedBy = got.panicked, "the fallback"
			}
			if d := got.differs(want); d != nil {
				t.Fatalf("%s is %s on %v, but %s in %s\nwith %v: %s", d.path, d.got, b, d.want, wantedBy,
					trial, trial.arguments(kernel.Type()))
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
func run(f reflect.Value, b backend.Backend, args arguments, state globalState, limit time.Duration) (outcome, bool) {
	defer choice.Override(b)()
	state.restore()
	done := make(chan outcome, 1)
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
		o.memory, o.globals = args.snapshot(), state.current()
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

// Benchmark times source, and kernel on each back end. It calls loop with a
// *testing.B, one of the two functions, and arguments on which that does not
// panic: slices of 4,096 elements if it can find such.
func Benchmark[F any](b *testing.B, kernel, source F, loop any, globals ...any) {
	state := saveGlobals(globals)
	defer state.restore()
	reference, candidates := reflect.ValueOf(source), benchmarkTrials()
	i := slices.IndexFunc(candidates, func(tr trial) bool {
		o, ended := run(reference, backend.Generic, tr.arguments(reference.Type()), state, patience)
		return ended && o.panicked == noPanic
	})
	if i < 0 {
		b.Skip("the source panics on all the arguments that were tried")
	}
	measure := func(name string, f F) {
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
	measure("source", source)
	for _, be := range backend.Supported() {
		restore := choice.Override(be)
		measure(be.String(), kernel)
		restore()
	}
}

// globalState holds pointers to variables, and the values that they had at first.
type globalState struct{ pointers, saved []reflect.Value }

func saveGlobals(pointers []any) globalState {
	var s globalState
	for _, p := range pointers {
		s.pointers = append(s.pointers, reflect.ValueOf(p))
	}
	s.saved = s.current()
	return s
}

func (s globalState) current() (copies []reflect.Value) {
	for _, p := range s.pointers {
		twin := reflect.New(p.Type().Elem()).Elem()
		assign(twin, p.Elem(), maxDepth)
		copies = append(copies, twin)
	}
	return copies
}

func (s globalState) restore() {
	for i, p := range s.pointers {
		assign(p.Elem(), s.saved[i], maxDepth)
	}
}
