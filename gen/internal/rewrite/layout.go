package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/vectype"
)

// A layout works out the facts about types that compiled code rests on.
type layout struct {
	fields   map[*types.Var]bool
	sized    typeutil.Map // the types whose size matters
	measured typeutil.Map // those of which package unsafe may have measured any part
}

// fitGuard declares a variable that says how well the named types, the variables and the modules that went into the code still suit it.
func (s *site) fitGuard(stem string, code *front.Code, syntax []ast.Node) string {
	l := &layout{fields: code.Fields}
	for v := range code.Values {
		if v.Op == ir.Element || v.Op == ir.Reslice || v.Op == ir.Recast && !is[*types.Pointer](v.Args[0].Go.Underlying()) {
			l.sized.Set(ir.ElemOf(v.Args[0].Go), true)
		}
	}
	used, variables := slices.Clone(code.Types), []*types.Var{}
	for _, root := range syntax {
		for node := range ast.Preorder(root) {
			id, _ := node.(*ast.Ident)
			switch obj := s.pkg.Info.Uses[id].(type) {
			case *types.TypeName:
				used = append(used, obj.Type())
			case *types.Var:
				if s.pkg.Declaration(obj) != nil && s.pkg.CanRefer(obj) && !s.pkg.IsFixed(obj) {
					variables = append(variables, obj)
				}
			}
			if call, ok := node.(*ast.CallExpr); ok && s.pkg.Info.Types[call].Value != nil && s.pkg.Info.Types[call.Fun].IsBuiltin() {
				used = append(used, l.measure(s.pkg.Info, call)...)
			}
		}
	}

	var tests []string
	test := func(pointer string, t types.Type) {
		if facts := l.facts("", t, 0, nil); len(facts) > 1 || is[*types.Basic](t.Underlying()) || l.sized.At(t) != nil {
			tests = append(tests, fmt.Sprintf("%s(%s, []%s{\n%s})", s.baked("Type"), pointer, s.baked("Fact"), strings.Join(facts, "")))
		}
	}
	for _, t := range used {
		for part := range region.Components(t) {
			named, ok := part.(interface {
				Obj() *types.TypeName
				TypeParams() *types.TypeParamList
				TypeArgs() *types.TypeList
			})
			if ok && named.TypeParams().Len() == named.TypeArgs().Len() && !isGeneric(part) && !s.pkg.IsFixed(named.Obj()) && s.names.CanName(part) {
				test("(*"+s.spell(part)+")(nil)", part)
			}
		}
	}
	for _, v := range variables {
		test("&"+s.names.Object(v), v.Type())
	}
	for _, inlined := range code.Inlined {
		if !s.pkg.IsFixed(inlined.Func) {
			if _, module, version := s.pkg.Home(inlined.Pkg()); version != "" {
				tests = append(tests, fmt.Sprintf("%s(%q, %q)", s.baked("Module"), module, version))
			}
		}
	}
	if tests == nil {
		return ""
	}
	slices.Sort(tests)
	value := fmt.Sprintf("%s(\n%s,\n)", s.baked("Worst"), strings.Join(slices.Compact(tests), ",\n"))
	if s.fits[value] == "" {
		s.fits[value] = s.names.Declare(stem + "Fit")
		s.declareLater("// %s says whether the types that %s was compiled for are unchanged.\nvar %[1]s = %[3]s", s.fits[value], stem, value)
	}
	return s.fits[value]
}

func (f *file) baked(name string) string { return f.names.Qualify(gofile.Baked, name) }

// measure records that a constant such as unsafe.Sizeof(x) or len(array) depends on the types within it, and returns those.
func (l *layout) measure(info *types.Info, call *ast.CallExpr) (measured []types.Type) {
	for _, arg := range call.Args {
		for node := range ast.Preorder(arg) {
			if x, ok := node.(ast.Expr); ok && info.Types[x].IsValue() && !isGeneric(info.TypeOf(x)) && info.Types[x].Value == nil {
				measured = append(measured, info.TypeOf(x))
				l.sized.Set(info.TypeOf(x), true)
				l.measured.Set(info.TypeOf(x), true)
			}
		}
	}
	return measured
}

// deepestFact bounds the steps in the path of a fact, as types may refer to one another.
const deepestFact = 12

// facts describes a part of a type, and the parts of that which the code uses. Each is a line of a literal of baked.Fact values.
func (l *layout) facts(path string, t types.Type, offset int, within []types.Type) []string {
	fact, inner := fmt.Sprintf("Kind: %q", kindOf(t)), []string{}
	if path != "" {
		fact = fmt.Sprintf("Path: %q, %s", strings.TrimPrefix(path, "."), fact)
	}
	if offset != 0 {
		fact += fmt.Sprintf(", Offset: %d", offset)
	}
	repeats := len(within) == deepestFact || slices.ContainsFunc(within, func(outer types.Type) bool { return types.Identical(outer, t) })
	switch under := t.Underlying().(type) {
	case *types.Struct:
		_, isVector := vectype.Of(t)
		usesAll := true
		for i, field := range slices.Collect(under.Fields()) {
			uses := l.fields[field.Origin()] || isVector && i == 0 || l.measured.At(t) != nil
			if usesAll = usesAll && (uses || field.Name() == "_"); uses && !repeats && field.Name() != "_" {
				inner = append(inner, l.facts(path+"."+field.Name(), field.Type(), ir.Offset(t, i), append(within, t))...)
			}
		}
		if isVector || l.sized.At(t) != nil {
			fact += fmt.Sprintf(", Size: %d", ir.Sizeof(t))
		}
		if usesAll { // The code may copy it field by field.
			fact += fmt.Sprintf(", Len: %d", under.NumFields())
		}
	case *types.Map, *types.Chan:
	case interface{ Elem() types.Type }:
		if array, ok := under.(*types.Array); ok {
			fact += fmt.Sprintf(", Len: %d", array.Len())
		}
		if !repeats {
			inner = l.facts(path+".*", under.Elem(), 0, append(within, t))
		}
	}
	return append([]string{"{" + fact + "},\n"}, inner...)
}

// kindOf is the name that package reflect has for the kind of a type.
func kindOf(t types.Type) string {
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return types.Typ[under.Kind()].String()
	case *types.Pointer:
		return "ptr"
	case *types.Signature:
		return "func"
	default:
		return strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", under), "*types."))
	}
}
