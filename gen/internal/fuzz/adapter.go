package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/yields"
)

// testFile hands the kernels to package trial.
func testFile(verdicts []*verdict, timed bool) []byte {
	file := fmt.Appendf(nil, "%s", strings.Replace(header, "(", fmt.Sprintf("(\n\"testing\"\n%q", trialPath), 1))
	var list strings.Builder
	for _, v := range verdicts {
		reference := v.function("kernel", v.index)
		if text, differs := v.reference(v.index); differs && !timed {
			file, reference = append(file, text...), v.function("reference", v.index)
		}
		a := adapter{f: v.kernel.Func}
		if instance, _ := v.kernel.Instances[0].Of(v.kernel.Kernel.Kernel); instance != nil {
			a.f = types.NewFunc(0, a.f.Pkg(), "", instance.(*types.Signature))
		}
		call := a.call()
		fmt.Fprintf(&list, "{%s, %s, %q, (func(%s))(nil), func(f any, base unsafe.Pointer, a []trial.Arg) []any { %s }},\n",
			v.function("Kernel", v.index), reference, strings.Join(a.names, " "), strings.Join(a.types, ", "), call)
	}
	return fmt.Appendf(file, "var kernels = []trial.Kernel{\n%s}\n\nfunc Test(t *testing.T) { trial.Run(t, kernels, %s) }\n",
		&list, terse.If(timed, "new(bool)", "&"+yields.Switch))
}

// An adapter builds the arguments of a kernel from the parts that package trial
// makes: values, and slices of them or pointers to them.
type adapter struct {
	f            *types.Func
	names, types []string // of the parts
}

// rows is the length of a slice whose elements hold slices or pointers.
const rows = 3

// call is the body of a [trial.Kernel.Call].
func (a *adapter) call() string {
	var args []string
	for p := range a.f.Signature().Params().Variables() {
		args = append(args, a.argument(p.Name(), p.Type()))
	}
	call := fmt.Sprintf("f.(%s)(%s)", a.spell(a.f.Type()), strings.Join(args, ", "))
	if a.f.Signature().Results().Len() == 0 {
		return call + "; return nil"
	}
	return "return trial.Results(" + call + ")"
}

func (a *adapter) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string { return strings.TrimPrefix(p.Name(), a.f.Pkg().Name()) })
}

func (a *adapter) argument(name string, t types.Type) string {
	part := func(getter string) string {
		a.names, a.types = append(a.names, name), append(a.types, a.spell(t))
		return fmt.Sprintf("%s(base, a[%d])", getter, len(a.names)-1)
	}
	elements := func(n int64, elem types.Type) string {
		var list []string
		for i := range n {
			list = append(list, a.argument(fmt.Sprintf("%s[%d]", name, i), elem))
		}
		return a.spell(t) + "{" + strings.Join(list, ", ") + "}"
	}
	if isPlain(t) {
		return part("*trial.Pointer[" + a.spell(t) + "]")
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return part("trial.String")
	case *types.Slice:
		if isPlain(u.Elem()) {
			return part("trial.Slice[" + a.spell(u.Elem()) + "]")
		}
		return "trial.OnStack(" + elements(rows, u.Elem()) + ")"
	case *types.Pointer:
		if isPlain(u.Elem()) {
			return part("trial.Pointer[" + a.spell(u.Elem()) + "]")
		}
		return fmt.Sprintf("trial.OnStack(&[]%s{%s}[0])", a.spell(u.Elem()), a.argument(name, u.Elem()))
	case *types.Array:
		return elements(u.Len(), u.Elem())
	case *types.Struct:
		var list []string
		for field := range u.Fields() {
			list = append(list, a.argument(name+"."+field.Name(), field.Type()))
		}
		return a.spell(t) + "{" + strings.Join(list, ", ") + "}"
	}
	return "nil"
}

// isPlain reports whether a type holds only numbers and bools.
func isPlain(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() != types.String
	case *types.Array:
		return isPlain(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !isPlain(f.Type()) })
	}
	return false
}
