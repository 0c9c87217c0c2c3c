package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/internal/digest"
)

// tests returns the test and the benchmark of a kernel.
func (w *Writer) tests(k *choose.Kernel, pinned bool) string {
	scope, reached := w.names.NewScope(), w.reached(k)
	testing, driver := w.names.Import("testing"), w.names.Import(gofile.KernelTest)
	t, b, name := scope.Declare("t"), scope.Declare("b"), strings.ReplaceAll(k.FullName(), ".", "_")
	var out strings.Builder
	fmt.Fprintf(&out, "\nfunc %s(%s *%s.T) {\n", w.names.Declare("TestLanesKernel_"+name), t, testing)
	for _, code := range w.digests(k, reached) {
		fmt.Fprintf(&out, "%s.RequireCurrent(%s, %s)\n", driver, t, code)
	}
	if why := w.whyNotCallable(k, reached); why != "" {
		fmt.Fprintf(&out, "%s.Skip(%q)\n}\n", t, fmt.Sprintf("%s cannot be called with made-up arguments, since %s", k.FullName(), why))
		return out.String()
	}

	var fields string
	if pinned {
		fields += ", Pinned: true"
	}
	if showsNaNs(k) {
		fields += ", ShowsNaNs: true"
	}
	var globals []string
	for _, obj := range reached {
		if v, ok := obj.(*types.Var); ok && w.pkg.CanRefer(v) && !w.pkg.IsFixed(v) {
			globals = append(globals, "&"+w.names.Object(v))
		}
	}
	if globals != nil {
		fields += ", Globals: []interface{}{" + list(globals) + "}"
	}
	subject := func(instance region.Instance) string {
		return fmt.Sprintf("%s.Kernel{Compiled: %s, Source: %s%s}", driver, w.reference(k, instance, k.Name), w.reference(k, instance, k.Func.Name()), fields)
	}
	for _, instance := range k.Instances {
		fmt.Fprintf(&out, "%s.Compare(%s)\n", subject(instance), t)
	}

	instance := k.Instances[len(k.Instances)-1]
	params, args := w.parameters(k, instance, scope)
	fmt.Fprintf(&out, "}\n\nfunc %s(%s *%s.B) {\n", w.names.Declare("BenchmarkLanesKernel_"+name), b, testing)
	kernel := scope.Declare("kernel")
	fmt.Fprintf(&out, "%s.Benchmark(%s, func(%[2]s *%s.B, %s func%s, %s) {\nfor %[2]s.Loop() {\n%[4]s(%[7]s)\n}\n})\n}\n",
		subject(instance), b, testing, kernel, "("+params+")"+w.resultTypes(k, instance), params, args)
	return out.String()
}

// signatureOf returns the parameters of an instance, with any receiver first, and its results.
func signatureOf(k *choose.Kernel, instance region.Instance) (params []*types.Var, results *types.Tuple) {
	signature := k.Func.Signature()
	if generic, _ := instance.Of(k.Kernel.Kernel); generic != nil && signature.Recv() == nil {
		signature = generic.(*types.Signature)
	} else if generic != nil {
		method, _, _ := types.LookupFieldOrMethod(generic, true, k.Func.Pkg(), k.Func.Name())
		signature = method.(*types.Func).Signature()
	}
	if signature.Recv() != nil {
		params = append(params, signature.Recv())
	}
	return slices.AppendSeq(params, signature.Params().Variables()), signature.Results()
}

// parameters spells a parameter list, without brackets, and the arguments that pass it on.
func (w *Writer) parameters(k *choose.Kernel, instance region.Instance, scope *gofile.Scope) (params, args string) {
	var declared, passed []string
	variables, _ := signatureOf(k, instance)
	for _, v := range variables {
		name := scope.Declare(v.Name())
		declared, passed = append(declared, name+" "+w.names.Spell(v.Type())), append(passed, name)
	}
	if last := len(declared) - 1; k.Func.Signature().Variadic() {
		declared[last], passed[last] = strings.Replace(declared[last], " []", " ...", 1), passed[last]+"..."
	}
	return list(declared), list(passed)
}

func (w *Writer) resultTypes(k *choose.Kernel, instance region.Instance) string {
	_, results := signatureOf(k, instance)
	return "(" + list(terse.Map(slices.Collect(results.Variables()), func(v *types.Var) string { return w.names.Spell(v.Type()) })) + ")"
}

// reached returns the functions, methods and package-level names that a kernel leads to, with its own source first.
// It does not look into those of the standard library or Lanes, unless they have been inlined.
func (w *Writer) reached(k *choose.Kernel) []types.Object {
	objects, seen := []types.Object{k.Func}, map[types.Object]bool{k.Func: true}
	add := func(obj types.Object) {
		if fn, ok := obj.(*types.Func); ok && w.pkg.KernelOf(fn) != nil {
			obj = w.pkg.KernelOf(fn).Func
		} else if ok {
			obj = fn.Origin()
		}
		if !seen[obj] && w.pkg.Declaration(obj) != nil {
			seen[obj], objects = true, append(objects, obj)
		}
	}
	for _, inlined := range k.Inlined {
		add(inlined.Func)
	}
	for i := 0; i < len(objects); i++ {
		if !w.pkg.IsFixed(objects[i]) {
			for node := range ast.Preorder(w.pkg.Declaration(objects[i])) {
				id, _ := node.(*ast.Ident)
				add(w.pkg.Info.Uses[id])
			}
		}
	}
	return objects
}

// digests spells, for each package that the kernel reaches, its path, the names in it and the digest of their code.
func (w *Writer) digests(k *choose.Kernel, reached []types.Object) (spelled []string) {
	names, homes := map[string][]string{}, map[string]*types.Package{}
	for _, obj := range reached {
		if path := obj.Pkg().Path(); !w.pkg.IsFixed(obj) {
			names[path], homes[path] = append(names[path], source.DeclaredName(obj, w.pkg.Declaration(obj))), obj.Pkg()
		}
	}
	for _, path := range slices.Sorted(maps.Keys(names)) {
		dir, _, _ := w.pkg.Home(homes[path])
		slices.Sort(names[path])
		if w.sources[dir] == nil {
			w.sources[dir], _ = digest.Read(dir) // It has been read before.
		}
		spelled = append(spelled, fmt.Sprintf("%q, %q, %q",
			terse.If(homes[path] == k.Func.Pkg(), ".", path), strings.Join(names[path], " "), w.sources[dir].Of(names[path])))
	}
	return spelled
}

// harmless lists the standard packages whose functions neither touch the world outside the program nor give a different result each time.
var harmless = strings.Fields(`bytes cmp container/heap container/list encoding/base32 encoding/base64 encoding/binary encoding/hex errors
	hash/adler32 hash/crc32 hash/crc64 hash/fnv image image/color iter maps math math/big math/bits math/cmplx slices sort strconv strings
	sync sync/atomic unicode unicode/utf16 unicode/utf8`)

// whyNotCallable returns the reason why a test must not run the kernel on random arguments, if there is one.
func (w *Writer) whyNotCallable(k *choose.Kernel, reached []types.Object) string {
	params, _ := signatureOf(k, k.Instances[0])
	for _, v := range params {
		switch t := v.Type().Underlying(); {
		case is[*types.Interface](t), is[*types.Signature](t), is[*types.Chan](t), t == types.Typ[types.UnsafePointer]:
			return "it takes a value of type " + types.TypeString(v.Type(), (*types.Package).Name)
		}
	}
	for _, obj := range reached {
		fn, isFunction := obj.(*types.Func)
		switch {
		case !isFunction:
		case w.pkg.IsFixed(fn) && !w.isHarmless(k, fn), !w.pkg.IsFixed(fn) && w.pkg.Body(fn) == nil:
			return "it calls " + fn.Pkg().Name() + "." + fn.Name()
		case !w.pkg.IsFixed(fn):
			if why := w.hazardIn(w.pkg.Body(fn)); why != "" {
				return why
			}
		}
	}
	return ""
}

func (w *Writer) isHarmless(k *choose.Kernel, fn *types.Func) bool {
	path, name, isMethod := fn.Pkg().Path(), fn.Name(), fn.Signature().Recv() != nil
	switch {
	case !w.pkg.IsStandard(fn.Pkg()):
		return true
	case path == "fmt":
		return name == "Errorf" || strings.HasPrefix(name, "Sprint") || strings.HasPrefix(name, "Append")
	case path == "time" || path == "math/rand/v2":
		return isMethod || strings.HasPrefix(name, "New")
	}
	return slices.Contains(harmless, path) && name != "Go" && name != "Wait" || k.Inlines(fn)
}

// hazardIn returns what in a function could crash or stall the test itself, if anything.
func (w *Writer) hazardIn(decl *ast.FuncDecl) string {
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.GoStmt, *ast.SendStmt, *ast.SelectStmt:
			return "it uses goroutines or channels"
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				return "it uses goroutines or channels"
			}
		case *ast.SelectorExpr:
			if obj := w.pkg.Info.Uses[node.Sel]; obj.Pkg() == types.Unsafe && !strings.HasSuffix(obj.Name(), "of") {
				return "it uses unsafe." + obj.Name()
			}
		}
	}
	return ""
}

// showsNaNs reports whether the sign or the payload of a NaN may reach a result that is no NaN.
func showsNaNs(k *choose.Kernel) bool {
	for _, part := range k.Parts {
		for _, version := range part.Versions {
			for v := range version.Code.Values {
				readsBits := v.Op == ir.Bitcast || slices.Contains([]ir.Op{"Float32ToFloat16", "Signbit", "Copysign"}, v.Op)
				if readsBits && v.Args[0].Kind().IsFloat() {
					return true
				}
			}
		}
	}
	return false
}
