// Package twin builds the cases that set a kernel beside its source and its twin in C,
// and the inputs that they share.
package twin

import (
	_ "embed"

	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/scalar"
)

// The sizes of the cases whose field has none of its own. They are no multiples of a vector.
const (
	Length = 3999
	Side   = 101
)

//go:embed c/prelude.h
var prelude string

// A File is the text of some twins, each under the name of its kernel. It may use what c/prelude.h defines.
//
// A twin follows its source statement for statement. Its pointers are restrict, it may
// reassociate where the directive has the word reorder, and it stores any result
// through its last parameter.
type File string

// Calls is the three ways to run a loop on the same operands.
type Calls struct {
	inGo []trial.Entrant
	args []any
}

// Call has call invoke the kernel and its source, and passes args to the twin.
func Call[F any](kernel, source F, call func(F), args ...any) Calls {
	return Calls{trial.Kernel(kernel, source, call), args}
}

// Case makes the case of the named kernel at size n. Its operands are those that bind fetches.
func (f File) Case(name string, n int, traits trial.Traits, bind func(*trial.Operands) Calls) trial.Case {
	source := clang.Source{Text: prelude + string(f), Flags: []string{"-lm"}}
	return trial.Program(name, n, traits, func(x *trial.Operands) []trial.Entrant {
		calls := bind(x)
		return append(calls.inGo, source.Entrant(name, nil, calls.args...))
	})
}

// Result returns the place for a loop's result, which the entrants must agree on.
func Result[T scalar.Number](x *trial.Operands) *T { return &trial.Output[T](x, "result", 1)[0] }
