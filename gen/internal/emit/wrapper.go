package emit

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target/generic"
)

// Wrapper is the function that a kernel directive asks for. It hands its
// arguments to one back end by a direct call, so that none of them escapes.
type Wrapper struct {
	*Compiled // set once the portable code has been compiled
	Kernel    *source.Kernel

	pkg   *gofile.Package
	sig   *types.Signature
	scope *gofile.Scope
	names map[*types.Var]string // of the parameters and results

	// What is declared beside it, and within it.
	fallback, raise string
	returned, fault []string
}

// NewWrapper names the variables of a kernel's wrapper so that they hide
// nothing, and sets the arguments of its portable code f to match.
func NewWrapper(pkg *gofile.Package, k *source.Kernel, f *ir.Func) *Wrapper {
	w := &Wrapper{Kernel: k, pkg: pkg, sig: k.Func.Signature(), scope: pkg.NewScope(), names: map[*types.Var]string{}}
	for v := range w.sig.Params().Variables() {
		w.names[v] = w.scope.Declare(v.Name())
	}
	for v := range w.sig.Results().Variables() {
		w.names[v] = w.scope.Declare(cmp.Or(v.Name(), "result"))
		if isScalar(v.Type()) {
			w.returned = append(w.returned, w.scope.Declare("r"))
		}
	}
	for i, p := range f.Params {
		f.Params[i].Expr = w.argument(p)
	}
	w.fallback, w.raise = w.declare("Go"), w.declare("Panic")
	w.fault = []string{w.scope.Declare("fault"), w.scope.Declare("got"), w.scope.Declare("limit")}
	return w
}

// declare returns a new top-level name for a part of the kernel.
func (w *Wrapper) declare(part string) string { return w.pkg.Declare("lanes" + w.Kernel.Name + part) }

func (w *Wrapper) argument(p ir.Parameter) string {
	name, ok := w.names[p.Source]
	if !ok {
		name = w.pkg.Object(p.Source)
	}
	switch {
	case !ok && !w.pkg.CanName(p.Source.Type()):
		return w.pkg.Cast("&"+name, w.pkg.Type(p.Source.Type()))
	case !ok || p.Private:
		return "&" + name
	case p.Type.Kind == ir.Ref && !types.Identical(p.Go, p.Source.Type()):
		return fmt.Sprintf("(%s)(%s)", w.pkg.Type(p.Go), name)
	}
	return name
}

// isScalar reports whether a result of type t is returned, rather than written through a pointer.
func isScalar(t types.Type) bool {
	_, ok := t.Underlying().(*types.Basic)
	return ok
}

// parameters spells the parameter list, without brackets, and the arguments that pass it on.
func (w *Wrapper) parameters() (list, args string) {
	var declared, passed []string
	for v := range w.sig.Params().Variables() {
		declared, passed = append(declared, w.names[v]+" "+w.pkg.Type(v.Type())), append(passed, w.names[v])
	}
	if last := len(declared) - 1; w.sig.Variadic() {
		declared[last], passed[last] = strings.Replace(declared[last], " []", " ...", 1), passed[last]+"..."
	}
	return strings.Join(declared, ", "), strings.Join(passed, ", ")
}

func (w *Wrapper) signature() string {
	list, _ := w.parameters()
	return "(" + list + ") " + w.resultList()
}

func (w *Wrapper) resultList() string {
	var results []string
	for v := range w.sig.Results().Variables() {
		results = append(results, w.names[v]+" "+w.pkg.Type(v.Type()))
	}
	return "(" + strings.Join(results, ", ") + ")"
}

// function is the declaration of the wrapper that picks among choices and the fallback.
func (w *Wrapper) function(choices []choice) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n// %s does what %s does, with the best instructions that the machine has.\n", w.Kernel.Name, w.Kernel.Func.Name())
	if doc := w.Kernel.Decl.Doc.Text(); doc != "" {
		out.WriteString("//\n")
		for line := range strings.Lines(doc) {
			out.WriteString("// " + line)
		}
	}
	fmt.Fprintf(&out, "func %s%s {\n", w.Kernel.Name, w.signature())
	if choices == nil {
		return out.String() + w.callFallback() + "}\n"
	}
	return out.String() + w.inlinable(w.dispatch(choices)) + "}\n"
}

// inlinable puts a body in a function literal, which Go inlines at ten times its usual
// limit. That spares callers a frame, but would copy any result that is not a scalar.
func (w *Wrapper) inlinable(body string) string {
	switch results := w.sig.Results().Len(); {
	case results != len(w.returned):
		return body
	case results > 0:
		return "return func() " + w.resultList() + " {\n" + body + "}()\n"
	}
	return "func() {\n" + body + "}()\n"
}

// dispatch is the statement that calls the back end in use.
func (w *Wrapper) dispatch(choices []choice) string {
	var out strings.Builder
	backend := func(name string) string { return w.pkg.Qualify(gofile.Backend, name) }
	out.WriteString("switch " + backend("Active") + "() {\n")
	for i, c := range choices {
		if i == 0 || choices[i-1].Traits.Name != c.Traits.Name {
			out.WriteString("case " + backend(strings.ToUpper(c.Traits.Name)) + ":\n")
		}
		if c.Traits.Needs == "" {
			out.WriteString(w.callRoutine(c))
			continue
		}
		out.WriteString("if " + backend(c.Traits.Needs) + "() {\n" + w.callRoutine(c))
		if w.sig.Results().Len() == 0 {
			out.WriteString("return\n")
		}
		out.WriteString("}\n")
	}
	return out.String() + "default:\n" + w.callFallback() + "}\n"
}

func (w *Wrapper) callRoutine(c choice) string {
	call := c.symbol + "(" + Arguments(w.Params) + ")"
	if len(w.Faults) == 0 {
		return assign(w.returned, call) + w.exit(c.results)
	}
	return assign(slices.Concat(w.returned, w.fault), call) +
		fmt.Sprintf("if %s != 0 {\n%s(%s)\n}\n", w.fault[0], w.raise, strings.Join(w.fault, ", ")) + w.exit(c.results)
}

func (w *Wrapper) callFallback() string {
	var args []string
	for _, p := range w.Portable.Params {
		arg := p.Expr
		if p.Type.Kind != ir.Ref && w.pkg.Type(p.Source.Type()) != p.Type.String() {
			arg = fmt.Sprintf("%v(%s)", p.Type, arg)
		}
		args = append(args, arg)
	}
	return assign(w.returned, w.fallback+"("+strings.Join(args, ", ")+")") + w.exit(w.Portable.Results)
}

func assign(names []string, call string) string {
	if len(names) == 0 {
		return call + "\n"
	}
	return strings.Join(names, ", ") + " := " + call + "\n"
}

// exit is the return statement, after a call whose results have the given types.
func (w *Wrapper) exit(got []ir.Type) string {
	var results []string
	next := 0
	for v := range w.sig.Results().Variables() {
		result := w.names[v]
		if isScalar(v.Type()) {
			result = w.returned[next]
			if typ := w.pkg.Type(v.Type()); typ != got[next].String() {
				result = typ + "(" + result + ")"
			}
			next++
		}
		results = append(results, result)
	}
	if results == nil {
		return ""
	}
	return "return " + strings.Join(results, ", ") + "\n"
}

// raiser is the declaration of the function that turns a routine's fault into the source's panic.
func (w *Wrapper) raiser() string {
	if len(w.Faults) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n// %s raises the panic that the assembly of %s has ended in.\n//\n//go:noinline\n", w.raise, w.Kernel.Name)
	fmt.Fprintf(&out, "func %s(%s int64) {\nswitch %s {\n", w.raise, strings.Join(w.fault, ", "), w.fault[0])
	for i, fault := range w.Faults {
		fmt.Fprintf(&out, "case %d:\n%s\n", i+1, generic.Panic(w.pkg, fault, w.fault[1], w.fault[2]))
	}
	return out.String() + "}\n}\n"
}
