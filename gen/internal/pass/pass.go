// Package pass runs lists of named passes over a function, and lets whoever works
// on the compiler look between them. Environment variables steer that:
//
//	LANES_DUMP=narrow,vectorize   print the function after each pass of these names, or after "all"
//	LANES_DUMP_FUNC=Saxpy         print only the functions whose names hold this
//	LANES_SKIP=unswitch,peel      switch these passes off
//	LANES_VERIFY=1                verify the function after every pass, as tests always do
package pass

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A Pass is one transformation of a function.
type Pass struct {
	Name string
	// Run transforms the function, and reports whether it may have changed anything.
	Run func(*ir.Func) (changed bool, err error)
	// Then cleans up after a change.
	Then []Pass
	// Repeats says that the pass runs again, after its cleanup, until it changes nothing.
	Repeats bool
	// Required says that later passes rely on it, so it cannot be switched off.
	Required bool
}

// New is a pass that cannot fail, with the passes that clean up after it.
func New(name string, run func(*ir.Func) bool, then ...Pass) Pass {
	return Pass{Name: name, Run: func(f *ir.Func) (bool, error) { return run(f), nil }, Then: then}
}

// Always is a pass that cannot fail, and does not say whether it has changed anything.
func Always(name string, run func(*ir.Func)) Pass {
	return New(name, func(f *ir.Func) bool { run(f); return true })
}

// Group is a name for several passes.
func Group(name string, passes ...Pass) Pass {
	return New(name, func(*ir.Func) bool { return true }, passes...)
}

// Repeated is p, to be run until it changes nothing.
func (p Pass) Repeated() Pass { p.Repeats = true; return p }

// Needed is p, which cannot be switched off.
func (p Pass) Needed() Pass { p.Required = true; return p }

// Options say what to do around each pass.
type Options struct {
	Dump, Skip []string
	Func       string
	Verify     bool
	Out        io.Writer
}

// Environment holds the options that the environment variables ask for.
var Environment = Options{
	Dump: strings.Split(os.Getenv("LANES_DUMP"), ","), Skip: strings.Split(os.Getenv("LANES_SKIP"), ","), Func: os.Getenv("LANES_DUMP_FUNC"),
	Verify: os.Getenv("LANES_VERIFY") != "" || testing.Testing(), Out: os.Stderr,
}

// Run runs passes in order, under the options of the environment.
func Run(f *ir.Func, passes ...Pass) error { return Environment.Run(f, passes...) }

// Must is [Run] for passes that cannot fail. It panics if one leaves a function that does not verify.
func Must(f *ir.Func, passes ...Pass) {
	if err := Run(f, passes...); err != nil {
		panic(err)
	}
}

// Run runs passes in order, and stops at the first that fails.
func (o Options) Run(f *ir.Func, passes ...Pass) error {
	for _, p := range passes {
		if !p.Required && o.Skips(p.Name) {
			continue
		}
		for again := true; again; {
			changed, err := p.Run(f)
			if err == nil && changed {
				err = o.finish(f, p)
			}
			if err != nil {
				return err
			}
			again = changed && p.Repeats
		}
		o.Print(f, p.Name, f)
	}
	return nil
}

func (o Options) finish(f *ir.Func, p Pass) error {
	if o.Verify {
		if err := f.Verify(); err != nil {
			return fmt.Errorf("after the pass %s: %w", p.Name, err)
		}
	}
	return o.Run(f, p.Then...)
}

// Skips reports whether the pass of a name is switched off.
func (o Options) Skips(name string) bool { return slices.Contains(o.Skip, name) }

// Print shows what a pass has made of f, if the options ask for that.
func (o Options) Print(f *ir.Func, name string, result fmt.Stringer) {
	if (slices.Contains(o.Dump, name) || slices.Contains(o.Dump, "all")) && strings.Contains(f.Name, o.Func) {
		_, _ = fmt.Fprintf(o.Out, "== %s, after %s\n%v\n", f.Name, name, result) // A lost dump changes no output.
	}
}
