package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Compiled code has constants, layouts and the values of variables built into it. Any of them may
// change without gen being run: in an upgrade of another module, on another architecture, or by a flag. Someone
// who only imports the package cannot run gen at all. So the code is guarded, and the source runs where a guard fails.

// guards holds the conditions under which a version is right. One that always holds is empty.
type guards struct {
	instance           string
	assembly, portable string
	variables          string
}

func (s *site) guardsOf(name string, v *choose.Version) guards {
	if s.link == Detached {
		return guards{}
	}
	code := s.codeOf(v.Code)
	constants, sized := s.constantGuard(name, code)
	g := guards{instance: s.instanceGuard(v), assembly: constants, portable: constants, variables: s.variableGuard(name, v)}
	if fit := s.fitGuard(name, v.Code, code); fit != "" {
		same := fit + " == " + s.baked("Same")
		g.assembly = all(constants, same)
		g.portable = all(constants, terse.If(sized, same, fit+" != "+s.baked("Changed")))
	}
	if sized {
		g.portable = all(g.portable, "unsafe.Sizeof(uintptr(0)) == 8")
	}
	return g
}

// codeOf returns the syntax that has gone into compiled code, but for what never changes.
func (s *site) codeOf(code *front.Code) []ast.Node {
	nodes := s.Code()
	if s.Kind == region.Body {
		nodes = []ast.Node{s.decl}
	}
	for _, inlined := range code.Inlined {
		if decl := s.pkg.Body(inlined.Func); decl != nil && !s.pkg.IsFixed(inlined.Func) {
			nodes = append(nodes, decl)
		}
	}
	return nodes
}

// instanceGuard tests the kernel's type arguments. A version serves the types defined from its own, unless it tells them apart.
func (s *site) instanceGuard(v *choose.Version) string {
	var tests []string
	for _, param := range s.TypeParams {
		test, t := s.baked("Alike"), v.Instance[param.Index()]
		switch {
		case v.Code.TestsTypes:
			test = s.support("Is")
		case !is[*types.Basic](t): // It follows from another.
			continue
		case region.IsNumber(param):
			test = s.support("Alike")
		}
		tests = append(tests, fmt.Sprintf("%s[%s, %s]()", test, param.Obj().Name(), s.spell(t)))
	}
	return all(tests...)
}

// steadyPackages lists the standard ones whose constants are the same in every build, but for the limits of int.
var steadyPackages = strings.Fields("math time unicode unicode/utf8 unicode/utf16 encoding/binary image image/color")

// constantGuard declares a constant that says whether those in the code have their old values. It
// also reports whether the code holds one that depends on the size of a word or the layout of a type.
func (s *site) constantGuard(stem string, code []ast.Node) (guard string, sized bool) {
	var tests []string
	for _, root := range code {
		ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
			sized = sized || s.dependsOnWordSize(node, stack)
			id, _ := node.(*ast.Ident)
			c, ok := s.pkg.Info.Uses[id].(*types.Const)
			if !ok || s.pkg.Declaration(c) == nil || !s.pkg.CanRefer(c) || source.IsLanes(c.Pkg()) || slices.Contains(steadyPackages, c.Pkg().Path()) {
				return true
			}
			if test := s.names.Object(c) + " == " + literal(c.Val()); !slices.Contains(tests, test) {
				tests = append(tests, test)
			}
			return true
		})
	}
	if tests == nil {
		return "", sized
	}
	guard = s.names.Declare(stem + "Current")
	s.declareLater("// %s says that the constants which %s was compiled with are unchanged.\nconst %[1]s = %[3]s", guard, stem, strings.Join(tests, " &&\n"))
	return guard, sized
}

func (s *site) dependsOnWordSize(node ast.Node, stack []ast.Node) bool {
	info := s.pkg.Info
	switch node := node.(type) {
	case *ast.UnaryExpr:
		return node.Op == token.XOR && info.Types[node].Value != nil && ir.Sizeof(types.Default(info.TypeOf(node))) != int(types.SizesFor("gc", "386").Sizeof(types.Default(info.TypeOf(node))))
	case *ast.SelectorExpr:
		outer, _ := stack[len(stack)-1].(ast.Expr)
		obj := info.Uses[node.Sel]
		isLimit := obj.Pkg() != nil && obj.Pkg().Path() == "math" && slices.Contains([]string{"MaxInt", "MinInt", "MaxUint"}, obj.Name())
		// A limit by itself is compiled so that it is right on any machine.
		return (isLimit || obj.Pkg() == types.Unsafe && is[*types.Builtin](obj)) && info.Types[outer].Value != nil
	}
	return false
}

// literal spells a constant exactly.
func literal(c constant.Value) string {
	switch c.Kind() {
	case constant.Float:
		return strings.Replace(c.ExactString(), "/", ".0 / ", 1)
	case constant.Complex:
		return fmt.Sprintf("%s + (%s)*1i", literal(constant.Real(c)), literal(constant.Imag(c)))
	}
	return c.ExactString()
}

// variableGuard declares a function that says whether the variables that were taken for constants hold their first values.
func (s *site) variableGuard(stem string, v *choose.Version) string {
	var tests, apart []string
	for _, baked := range v.Code.Baked {
		name := s.reach(baked.Var)
		address := "unsafe.Pointer(&" + name + ")"
		switch t := baked.Type(); {
		case baked.Func != nil:
			tests = append(tests, fmt.Sprintf("%s(%s, %s)", s.support("SameFunc"), name, s.names.Object(baked.Func)))
			continue
		case region.IsString(t):
			tests = append(tests, fmt.Sprintf("%s == %q", name, baked.Data))
			continue
		case is[*types.Slice](t.Underlying()):
			tests = append(tests, fmt.Sprintf("%s(%s, %+q)", s.support("Lists"), name, baked.Data))
			address = "unsafe.Pointer(unsafe.SliceData(" + name + "))"
		default:
			tests = append(tests, fmt.Sprintf("%s(&%s, %+q)", s.support("Holds"), name, baked.Data))
		}
		// The call itself could change the variable, through a slice of it.
		for _, written := range writtenSlices(v.Code) {
			apart = append(apart, fmt.Sprintf("%s(%s, %s, %d)", s.support("Misses"), s.expand(v.Code, written.Expr), address, len(baked.Data)))
		}
	}
	if tests == nil {
		return ""
	}
	guard := s.names.Declare(stem + "Unchanged")
	s.declareLater("// %s reports whether the variables that %s takes for constants hold their first values.\nfunc %[1]s() bool {\nreturn %[3]s\n}",
		guard, stem, strings.Join(tests, " &&\n"))
	return all(append([]string{guard + "()"}, apart...)...)
}

// writtenSlices returns the parameters that are slices which the code may store to.
func writtenSlices(code *front.Code) (written []ir.Parameter) {
	roots := map[*ir.Value]bool{}
	var work []*ir.Value
	for v := range code.Values {
		if v.Op.Is(ir.Writes) {
			work = append(work, v.Args[0])
		}
	}
	for ; len(work) > 0; work = work[1:] {
		root := work[0].Root()
		if roots[root] {
			continue
		}
		if roots[root] = true; root.Op == ir.Phi {
			work = append(work, root.Args...)
		} else if root.Op == ir.Param && is[*types.Slice](root.Go.Underlying()) {
			written = append(written, code.Params[root.Int])
		}
	}
	return written
}

// reach spells a package-level variable. The linker can lead to one that another package does not export.
func (f *file) reach(v *types.Var) string {
	if f.pkg.CanRefer(v) {
		return f.names.Object(v)
	}
	if f.linked[v] == "" {
		f.linked[v] = f.names.Declare("lanes" + title(v.Pkg().Name()) + title(v.Name()))
		// The linker spells the dots in the last element of a path as %2e.
		path := v.Pkg().Path()
		slash := strings.LastIndex(path, "/") + 1
		f.declareLater("//go:linkname %s %s.%s\nvar %[1]s %[4]s\n\nvar _ unsafe.Pointer // The directive needs the import.",
			f.linked[v], path[:slash]+strings.ReplaceAll(path[slash:], ".", "%2e"), v.Name(), f.names.Layout(v.Type()))
	}
	return f.linked[v]
}

// typeChecks fails the build if a variable that goes into the region no longer has the type that it had. Its
// declaration may take that from a function that the kernel only calls, and assembly would take any pointer.
func (s *site) typeChecks() (checks string) {
	for _, v := range s.Inferred {
		checks += fmt.Sprintf("_ = struct{ V %s %s }(%s(%s))\n", s.spell(v.Type()), staleTag, s.support("Box"), s.variable(v))
	}
	return checks
}
