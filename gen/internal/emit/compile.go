package emit

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/avx2"
	"github.com/lanes/lanes/gen/internal/target/avx512"
	"github.com/lanes/lanes/gen/internal/target/neon"
)

// Targets lists the instruction sets, with the best of an architecture first. A
// variant that needs more of the CPU comes directly before its base.
func Targets() []target.Target {
	return []target.Target{
		avx512.Target, avx2.GaloisField, avx2.Carryless, avx2.Target, neon.Carryless, neon.DotProduct, neon.Target,
	}
}

// Compiled is a kernel with its assembly.
type Compiled struct {
	*compile.Result
	Routines []*Routine // one for each target that is of use to it
}

// Compile compiles and assembles portable functions, several at a time. It
// returns the errors of them all, and nil in the place of each that failed.
func Compile(funcs []*ir.Func, lib compile.Library, targets []target.Target) ([]*Compiled, error) {
	compiled, errs := make([]*Compiled, len(funcs)), make([]error, len(funcs))
	var group sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, f := range funcs {
		turns <- struct{}{}
		group.Go(func() {
			compiled[i], errs[i] = CompileOne(f, lib, targets)
			<-turns
		})
	}
	group.Wait()
	return compiled, errors.Join(errs...)
}

// CompileOne compiles and assembles one portable function.
func CompileOne(f *ir.Func, lib compile.Library, targets []target.Target) (_ *Compiled, err error) {
	where := f.Name
	if f.Fset != nil {
		where = fmt.Sprintf("%v: %s", f.Fset.Position(f.Pos), f.Name)
	}
	defer Recover(&err, where)
	targets = target.For(f, targets)
	result, err := compile.Kernel(f, lib, targets)
	if _, refused := errors.AsType[*compile.Refusal](err); refused {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%s: internal error: %w", where, err)
	}
	c := &Compiled{Result: result}
	for i, t := range targets {
		r, err := Assemble(result.Native[i], t)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", where, t.Traits().Name, err)
		}
		c.Routines = append(c.Routines, r)
	}
	result.Native = nil // It would be most of the memory that a package's kernels keep.
	return c, nil
}

// Recover turns a panic into an error that starts with where. It must be deferred.
func Recover(err *error, where string) {
	switch cause := recover().(type) {
	case nil:
	case ir.TooLarge:
		*err = cause
	default:
		*err = fmt.Errorf("%s: internal error: %v\nThis is a bug in gen, not in your code. Please report it, with the kernel and this trace:\n%s",
			where, cause, debug.Stack())
	}
}
