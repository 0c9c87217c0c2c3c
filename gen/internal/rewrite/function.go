package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/pin"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/terse"
)

// writeKernel writes the function that a directive asks for. It reports whether that may differ from the source, as Go builds that.
func (f *file) writeKernel(k *choose.Kernel) (pinned bool) {
	c := f.newCopier(k.Decl, k.Approx, f.neededNames(k))
	c.kernel, c.parts, c.spreads = k, map[ast.Node]*choose.Part{}, map[ast.Node]*choose.Spread{}
	for _, shared := range k.Spreads {
		c.spreads[shared.Nodes[0]], pinned = shared, pinned || shared.Block != 0
	}
	c.twinned = func(fn *types.Func) bool { return k.Inlines(fn) && f.needsTwin(fn, k.Approx) }
	for _, part := range k.Parts {
		c.parts[part.Nodes[0]] = part
		pinned = pinned || slices.ContainsFunc(part.Versions, func(v *choose.Version) bool { return v.Differs })
	}

	fmt.Fprintf(&f.decls, "\n// %s does what %s does, with the best instructions that the machine has.\n", k.Name, k.Func.Name())
	if doc := k.Decl.Doc.Text(); doc != "" {
		f.decls.WriteString("//\n")
		for line := range strings.Lines(doc) {
			f.decls.WriteString("// " + line)
		}
	}
	if body := c.parts[k.Decl.Body]; body != nil {
		f.decls.WriteString(c.wrapper(body))
	} else {
		f.decls.WriteString(c.declaration(k.Name))
	}
	if f.link == Mentioned || f.link == Standalone {
		f.decls.WriteString(c.mention())
	}
	return pinned || slices.ContainsFunc(k.Inlined, func(inlined front.Inlined) bool { return inlined.InKernel }) || c.isPinned()
}

func (c *copier) isPinned() bool {
	return len(c.pins) > 0 || slices.ContainsFunc(c.callees(c.decl), c.twinned)
}

// neededNames returns the package-level names that generated code uses within a kernel.
func (f *file) neededNames(k *choose.Kernel) []string {
	names := []string{k.Name, k.Func.Name()}
	ofType := func(t types.Type) {
		for part := range region.Components(t) {
			if named, ok := part.(interface{ Obj() *types.TypeName }); ok && !region.IsLocal(named.Obj()) {
				names = append(names, named.Obj().Name())
			}
		}
	}
	parts := slices.Clone(k.Parts)
	for _, shared := range k.Spreads {
		names = append(names, "min", "max")
		parts = append(parts, &choose.Part{Region: shared.Region, Versions: terse.Map(shared.Plans, func(p choose.Plan) *choose.Version { return p.Version })})
	}
	for _, part := range parts {
		for _, o := range part.Outputs {
			ofType(o.Type)
		}
		for _, v := range part.Versions {
			for _, code := range codesOf(v) {
				for i, operand := range code.Operands {
					if operand.Var != nil && f.pkg.Declaration(operand.Var) != nil {
						names = append(names, operand.Var.Name())
					} else if operand.Var != nil && part.Kind != region.Body {
						ofType(operand.Var.Type())
					}
					if v.OwnGo && code.Params[i].Go != nil && !types.Identical(code.Params[i].Go, operandType(operand, code.Params[i])) {
						ofType(code.Params[i].Go)
					}
				}
				names = append(names, terse.Map(code.Baked, func(b front.Baked) string { return b.Name() })...)
			}
		}
	}
	return names
}

func codesOf(v *choose.Version) []*front.Code {
	if v.Unbaked == nil {
		return []*front.Code{v.Code}
	}
	return []*front.Code{v.Code, v.Unbaked.Code}
}

// declaration is a copy of the whole function, under another name.
func (c *copier) declaration(name string) string {
	var pragmas string
	if c.decl.Doc != nil {
		for _, comment := range c.decl.Doc.List {
			if comment.Text == "//go:nocheckptr" || comment.Text == "//go:norace" {
				pragmas += comment.Text + "\n"
			}
		}
	}
	fields := func(list *ast.FieldList) string {
		if list == nil {
			return ""
		}
		return c.text(list)
	}
	t := c.decl.Type
	return fmt.Sprintf("%s%s\nfunc %s %s%s%s %s %s%s", pragmas, c.mark(c.decl.Pos()),
		fields(c.decl.Recv), name, fields(t.TypeParams), fields(t.Params), fields(t.Results), c.source(c.decl.Body), ownLines)
}

// A header is the signature of a function in which everything has a name.
type header struct {
	receiver, typeParams, params, results []field
	variadic                              bool
}

type field struct{ name, typ string }

func (c *copier) header() header {
	named := func(list *ast.FieldList, hint string) (fields []field) {
		if list == nil {
			return nil
		}
		for _, f := range list.List {
			for i := range max(len(f.Names), 1) {
				if f.Names == nil || f.Names[i].Name == "_" {
					fields = append(fields, field{c.scope.Declare(hint), c.text(f.Type)})
				} else {
					fields = append(fields, field{c.text(f.Names[i]), c.text(f.Type)})
				}
			}
		}
		return fields
	}
	t := c.decl.Type
	return header{named(c.decl.Recv, "receiver"), named(t.TypeParams, "T"), named(t.Params, "arg"), named(t.Results, "result"), c.kernel.Func.Signature().Variadic()}
}

func names(fields []field) []string { return terse.Map(fields, func(f field) string { return f.name }) }

// spell puts a list of fields between brackets. An empty list needs none, unless it is of parameters.
func spell(opening string, fields []field, closing string) string {
	if fields == nil {
		return ""
	}
	return opening + list(terse.Map(fields, func(f field) string { return f.name + " " + f.typ })) + "," + closing
}

func (h header) declare(name string) string {
	return fmt.Sprintf("func %s %s%s(%s) %s", spell("(", h.receiver, ")"), name, spell("[", h.typeParams, "]"), spell("", h.params, ""), spell("(", h.results, ")"))
}

// call passes the function's own arguments on to another with the same signature.
func (h header) call(name string) string {
	if h.receiver != nil {
		name = h.receiver[0].name + "." + name
	}
	if h.typeParams != nil {
		name += "[" + list(names(h.typeParams)) + "]"
	}
	return name + "(" + list(names(h.params)) + terse.If(h.variadic, "...", "") + ")"
}

// wrapper is the function of a kernel whose whole body is one region. It only chooses what to call.
func (c *copier) wrapper(body *choose.Part) string {
	h := c.header()
	s := c.newSite(body)
	for i, name := range slices.Concat(names(h.receiver), names(h.params)) {
		s.hidden[body.Values[i]] = name
	}
	for i, o := range body.Outputs {
		s.places[o] = h.results[i].name
	}
	returns := terse.If(h.results == nil, "", "return ")
	code := s.alternatives(func(values outputs) string {
		return terse.If(h.results == nil, "", returns+list(values.of(body.Outputs))+"\n")
	}, func() string {
		fallback := c.decl.Name.Name
		if c.isPinned() || callsGeneric(c.kernel) {
			fallback = c.twin(twin{c.kernel.Func, c.approx, callsGeneric(c.kernel)})
		}
		return c.mark(c.decl.Pos()) + returns + h.call(fallback) + "\n"
	})
	// Go inlines a function literal at ten times its usual limit. That spares callers a frame, but would copy any result that is not a scalar.
	if len(body.Versions) == 1 && !slices.ContainsFunc(body.Versions[0].Code.Operands, func(o front.Operand) bool { return o.Output != nil }) {
		code = returns + "func() " + spell("(", h.results, ")") + " {\n" + code + "}()\n"
	}
	return fmt.Sprintf("%s {\n%s%s}%s", h.declare(c.kernel.Name), c.mark(c.decl.Pos()), code, ownLines)
}

// callsGeneric reports whether a kernel has a generic helper. Where Go inlines a call of one into
// another package, it may lose track of what escapes, so the wrapper calls a twin that is never inlined.
func callsGeneric(k *choose.Kernel) bool {
	return slices.ContainsFunc(k.Inlined, func(inlined front.Inlined) bool {
		signature := inlined.Signature()
		return inlined.Func != k.Func && !source.IsLanes(inlined.Pkg()) && (signature.TypeParams() != nil || signature.RecvTypeParams() != nil)
	})
}

// mention refers to the source of the kernel.
func (c *copier) mention() string {
	if c.decl.Recv == nil && c.decl.Type.TypeParams == nil {
		return fmt.Sprintf("\nvar _ = %s // the source of %s\n", c.decl.Name.Name, c.kernel.Name)
	}
	return fmt.Sprintf("\nvar _ = %s // the source of %s\n", c.reference(c.kernel, c.kernel.Instances[0], c.decl.Name.Name), c.kernel.Name)
}

// reference spells an instance of a kernel, or of its source, as a function.
func (w *Writer) reference(k *choose.Kernel, instance region.Instance, name string) string {
	receiver := k.Func.Signature().Recv()
	switch generic, _ := instance.Of(k.Kernel.Kernel); {
	case receiver != nil && generic != nil:
		return "(" + w.names.Spell(generic) + ")." + name
	case receiver != nil:
		return "(" + w.names.Spell(receiver.Type()) + ")." + name
	case generic != nil:
		return name + "[" + list(terse.Map(instance, w.names.Spell)) + "]"
	}
	return name
}

// A twin is a copy of one of the package's functions, in which the results of floats are pinned down.
type twin struct {
	*types.Func
	approx, noInline bool
}

// callees returns the functions that a function mentions.
func (w *Writer) callees(decl *ast.FuncDecl) (callees []*types.Func) {
	for node := range ast.Preorder(decl.Body) {
		id, _ := node.(*ast.Ident)
		if fn, ok := w.pkg.Info.Uses[id].(*types.Func); ok {
			callees = append(callees, fn.Origin())
		}
	}
	return callees
}

// needsTwin reports whether a helper that kernels inline, or one that it calls, leaves a result to the machine.
func (w *Writer) needsTwin(fn *types.Func, approx bool) bool {
	seen := map[*types.Func]bool{}
	for work := []*types.Func{fn}; len(work) > 0; work = work[1:] {
		if fn := work[0]; w.inlined[fn] && !seen[fn] {
			decl := w.pkg.Body(fn)
			if pin.Any(w.pkg.Info, decl.Body, approx) {
				return true
			}
			seen[fn], work = true, append(work, w.callees(decl)...)
		}
	}
	return false
}

// twin returns the name of a function's twin, which it declares if that is new.
func (f *file) twin(key twin) string {
	fn := key.Func
	if f.twins[key] == "" {
		name := f.names.Declare("lanes" + title(fn.Name()) + "Pinned")
		f.twins[key] = name
		f.pending = append(f.pending, func() string {
			return fmt.Sprintf("\n// %s is %s, with the same result on every machine.\n", name, fn.Name()) + terse.If(key.noInline, "//\n//go:noinline\n", "") +
				f.newCopier(f.pkg.Body(fn), key.approx, nil).declaration(name)
		})
	}
	return f.twins[key]
}

func title(name string) string {
	runes := []rune(name)
	return strings.ToUpper(string(runes[0])) + string(runes[1:])
}
