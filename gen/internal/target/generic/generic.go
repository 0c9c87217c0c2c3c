// Package generic writes portable code back as Go: the fallback for machines
// without assembly, and the reference for tests.
//
// The Go gives the same bits on every machine, and panics where and as the
// source does. A function is first rewritten until it holds only scalars, with
// loops in the shape whose bounds checks Go can drop, and the tiny ones unrolled.
// Its values are then folded into expressions, and its blocks nested into statements.
package generic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Writer writes the functions of one file.
type Writer struct {
	pkg    *gofile.Package
	shared map[string]string // of the tables and layouts, by what they stand for
	decls  strings.Builder   // of those
}

// NewWriter starts on a file of pkg.
func NewWriter(pkg *gofile.Package) *Writer { return &Writer{pkg: pkg, shared: map[string]string{}} }

// Tables returns the declarations of the tables and types that the functions so far need.
func (w *Writer) Tables() string { return w.decls.String() }

// share returns the name of a "var" or "type" with the given definition, which it declares if that is new.
func (w *Writer) share(keyword, hint, definition string) string {
	if w.shared[definition] == "" {
		w.shared[definition] = w.pkg.Declare(hint)
		fmt.Fprintf(&w.decls, "\n%s %s = %s\n", keyword, w.shared[definition], definition)
	}
	return w.shared[definition]
}

// function is the state of writing one function.
type function struct {
	*Writer
	name    string
	f       *ir.Func
	scope   *gofile.Scope
	params  []string
	locals  map[*ir.Symbol]string
	names   map[*ir.Value]string
	leaders map[*ir.Value]*ir.Value // see [function.leader]
	uses    []int
	folded  []bool      // by ID: written within its user's expression
	touched []*ir.Value // the variables in the statement being built
}

// Func returns the declaration of a Go function that does what f does. It takes
// f.Params in order, with scalars as the predeclared type of their kind.
func (w *Writer) Func(name string, f *ir.Func) string {
	return w.write(name, f, func(fn *function) string { return fmt.Sprintf("func %s%s {\n", name, fn.signature()) })
}

// Adapted is as Func, for a function whose signature the caller spells. The
// values give each of f.Params in terms of that.
func (w *Writer) Adapted(name, signature string, f *ir.Func, values []string) string {
	return w.write(name, f, func(fn *function) string {
		fn.params = terse.Map(f.Params, func(p ir.Parameter) string { return fn.scope.Declare(p.Name) })
		return fmt.Sprintf("func %s%s {\n%s := %s\n", name, signature, strings.Join(fn.params, ", "), strings.Join(values, ", "))
	})
}

func (w *Writer) write(name string, f *ir.Func, opening func(*function) string) string {
	f = f.Clone()
	firstLane := f.NumValues
	scalarize(f)
	orderByLane(f, firstLane)
	f.Rewrite(truncateInline)
	f.Rewrite(speedExtremes)
	straightenLoops(f)
	unrollTinyLoops(f)
	returnEarly(f)
	nest := f.SimplifyLoops()

	fn := &function{
		Writer: w, name: name, f: f, scope: w.pkg.NewScope(), uses: f.Uses(),
		locals: map[*ir.Symbol]string{}, names: map[*ir.Value]string{}, leaders: map[*ir.Value]*ir.Value{},
		folded: make([]bool, f.NumValues),
	}
	var out strings.Builder
	out.WriteString(opening(fn))
	for v := range f.Values {
		if v.Op == ir.Local && fn.locals[v.Symbol] == "" {
			fn.locals[v.Symbol] = fn.scope.Declare(v.Symbol.Name)
			fmt.Fprintf(&out, "var %s %s\n", fn.locals[v.Symbol], w.pkg.Type(v.Symbol.Go))
		}
	}
	for _, local := range chosenLocals(f) {
		fmt.Fprintf(&out, "%s(&%s)\n", w.pkg.Qualify("runtime", "KeepAlive"), fn.locals[local])
	}
	for _, b := range f.Blocks {
		fn.fold(b)
	}
	fn.coalesce()
	body := fn.structure(nest)
	fn.declare(body)
	body.print(&out)
	return out.String() + "}\n"
}

func (fn *function) signature() string {
	var params, results []string
	for _, p := range fn.f.Params {
		typ := p.Type.String()
		if p.Type.Kind == ir.Ref {
			typ = fn.pkg.Type(p.Go)
		}
		name := fn.scope.Declare(p.Name)
		fn.params = append(fn.params, name)
		params = append(params, name+" "+typ)
	}
	for _, t := range fn.f.Results {
		results = append(results, t.String())
	}
	return "(" + strings.Join(params, ", ") + ") (" + strings.Join(results, ", ") + ")"
}

// chosenLocals lists the variables that a pointer may or may not lead to. If one is never
// read, Go 1.26 and 1.27 drop the stores through that pointer, wherever it leads.
func chosenLocals(f *ir.Func) (locals []*ir.Symbol) {
	for v := range f.Values {
		if v.Kind() != ir.Ref || v.Op != ir.Phi && v.Op != ir.Select {
			continue
		}
		roots := slices.DeleteFunc(terse.Map(v.Args, (*ir.Value).Root), func(root *ir.Value) bool { return root == v })
		for _, root := range roots {
			other := func(r *ir.Value) bool { return r != root }
			if root.Op == ir.Local && slices.ContainsFunc(roots, other) && !slices.Contains(locals, root.Symbol) {
				locals = append(locals, root.Symbol)
			}
		}
	}
	return locals
}

// LosesStores reports whether Go 1.26 and 1.27 may lose one of the stores in the source of f. The Go that this package writes keeps it.
func LosesStores(f *ir.Func) bool { return len(chosenLocals(f)) > 0 }

// isProduct reports whether Go may fuse v into a sum. It turns some divisions into products.
func isProduct(v *ir.Value) bool {
	return v.Kind().IsFloat() && (v.Op == ir.Mul || v.Op == ir.Div && v.Args[1].Op == ir.Const)
}

func truncates(v *ir.Value) bool {
	return v.Op == ir.Convert && v.Kind().IsInteger() && v.Args[0].Kind().IsFloat() && !v.InRange
}

// truncateInline leaves only the floats that are out of an integer's range to
// scalar.Convert, which is too large for Go to inline.
func truncateInline(b *ir.Builder, v *ir.Value) *ir.Value {
	if !truncates(v) {
		return nil
	}
	x, k := v.Args[0], v.Kind()
	if k == ir.Int || k == ir.Uint {
		k = k.Resize(4)
	}
	above := b.Op(ir.Less, b.Float(x.Type, float64(k.Min())-1), x)
	below := b.Op(ir.Less, x, b.Float(x.Type, float64(k.Max())+1))
	result := &ir.Var{Type: v.Type, Name: v.Name}
	convert := func(inRange bool) func() {
		return func() { b.Set(result, b.Emit(ir.Convert, v.Type, ir.Aux{InRange: inRange}, x)) }
	}
	b.IfElse(b.Op(ir.And, above, below), convert(true), convert(false))
	return b.Get(result)
}

// without returns the elements of s other than x.
func without[T comparable](s []T, x T) []T {
	return slices.DeleteFunc(slices.Clone(s), func(y T) bool { return y == x })
}
