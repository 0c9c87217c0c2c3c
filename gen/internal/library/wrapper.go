package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/intrinsic"
)

// A branch of a wrapper calls one kernel. The last has no Test.
type branch struct{ Test, Call string }

// Branches returns the calls of f's kernels, with the tests that pick them. Go
// folds the tests, so a program links only the kernels of the types that it uses.
func (f *function) Branches() []branch {
	branches := terse.Map(cmp.Or(f.twin, f).kernels, func(k *kernel) branch {
		var tests []string
		for i, p := range f.TypeParams {
			kinds := terse.Map(k.serves[i].Elems(), func(e intrinsic.Elem) string { return "is" + title(e.String()) })
			tests = append(tests, fmt.Sprintf("kind%s&(%s) != 0", p.Name, strings.Join(kinds, "|")))
		}
		return branch{strings.Join(tests, " && "), f.finish(k.Name + "(" + strings.Join(terse.Map(k.Params, f.argument), ", ") + ")")}
	})
	branches[len(branches)-1].Test = ""
	return branches
}

// mostInlined is the most calls of kernels that Go inlines in one function literal.
const mostInlined = 10

// Inlines reports whether callers take in the body of f, which spares them a call.
func (f *function) Inlines() bool { return len(cmp.Or(f.twin, f).kernels) <= mostInlined }

// Screen spells the attempt at the faster way.
func (f *function) Screen() string {
	var results []string
	for i := range f.Results {
		results = append(results, fmt.Sprint("r", i))
	}
	return fmt.Sprintf("if %[1]s, ok := %[2]sScreened(%[3]s); ok {\nreturn %[1]s\n}",
		strings.Join(results, ", "), untitle(f.Name), strings.Join(names(f.Params), ", "))
}

// Locals declares the addresses and lengths that the entry points take, and the kinds that pick one.
func (f *function) Locals() string {
	var locals, values []string
	kernels := cmp.Or(f.twin, f).kernels
	for _, k := range kernels {
		for _, p := range k.Params {
			if local, value := f.local(p); value != "" && !slices.Contains(locals, local) {
				locals, values = append(locals, local), append(values, value)
			}
		}
	}
	for _, p := range f.TypeParams {
		if len(kernels) > 1 {
			locals, values = append(locals, "kind"+p.Name), append(values, "kindOf["+p.Name+"]()")
		}
	}
	return strings.Join(locals, ", ") + " := " + strings.Join(values, ", ")
}

// local spells what f passes for a parameter of an entry point, and its value if that is a new variable.
func (f *function) local(p ir.Parameter) (argument, value string) {
	if p.Source == nil {
		return p.Expr, ""
	}
	name := cmp.Or(f.arguments[p.Source.Name()], p.Source.Name())
	switch {
	case p.Type.Kind == ir.Ptr:
		return name + "Ptr", "base(" + name + ")"
	case strings.HasPrefix(p.Expr, "len("):
		return name + "Len", "int64(len(" + name + "))"
	}
	return fmt.Sprintf("%v(%s)", p.Type, p.Expr), ""
}

func (f *function) argument(p ir.Parameter) string {
	argument, _ := f.local(p)
	return argument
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
