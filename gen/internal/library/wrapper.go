package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/intrinsic"
)

// A branch of a wrapper calls one kernel.
type branch struct{ Test, Call string }

// Branches returns the calls of f's kernels, with the tests that pick them. Go
// folds the tests, so a program links only the kernels of the types that it uses.
func (f *function) Branches() []branch {
	return terse.Map(cmp.Or(f.twin, f).kernels, func(k *kernel) branch {
		var tests []string
		for i, p := range f.TypeParams {
			kinds := terse.Map(k.serves[i].Elems(), func(e intrinsic.Elem) string { return "is" + title(e.String()) })
			tests = append(tests, fmt.Sprintf("kind%s&(%s) != 0", p.Name, strings.Join(kinds, "|")))
		}
		return branch{strings.Join(tests, " && "), f.finish(k.Name + "(" + strings.Join(terse.Map(k.Params, f.argument), ", ") + ")")}
	})
}

// argument spells what f passes for a parameter of an entry point.
func (f *function) argument(p ir.Parameter) string {
	if p.Source == nil {
		return p.Expr
	}
	if name := p.Source.Name(); p.Type.Kind == ir.Ptr {
		return cmp.Or(f.arguments[name], name) + "Ptr"
	}
	return fmt.Sprintf("%v(%s)", p.Type, p.Expr)
}

// finish makes a statement of the call of an entry point.
func (f *function) finish(call string) string {
	switch {
	case f.Divisor != "":
		return "zeroAt = " + call
	case len(f.Results) == 0:
		return call
	case len(f.Results) == 1:
		return "return " + f.Results[0].Type + "(" + call + ")"
	}
	return "x, y := " + call + "\nreturn " + f.Results[0].Type + "(x), " + f.Results[1].Type + "(y)"
}
