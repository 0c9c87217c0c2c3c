package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/lanes/lanes/gen/internal/gofile"
)

// Initializer returns the expression that gives a package-level variable its
// value, if nothing seems to change it afterwards. Otherwise it returns nil. It cannot
// see linker flags or later edits, so code that relies on the value must test it at run time.
func (p *Package) Initializer(v *types.Var) ast.Expr {
	u := p.units[v.Pkg()]
	if v.Exported() || u.mayWrite(v) {
		return nil
	}
	for _, d := range u.byName[v.Name()] {
		if !d.kept {
			continue
		}
		spec := d.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec)
		if len(spec.Values) == len(spec.Names) {
			return spec.Values[slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == v.Name() })]
		}
	}
	return nil
}

// mayWrite looks through every file, tests and other platforms' too. Those are
// not type-checked, so it takes each identifier of v's name to be v.
func (u *unit) mayWrite(v *types.Var) bool {
	if u.mentions == nil {
		u.mentions = map[string][]mention{}
		for _, f := range u.files {
			if f.generated {
				continue
			}
			for c := range inspector.New([]*ast.File{f.File}).Root().Preorder((*ast.Ident)(nil)) {
				name := c.Node().(*ast.Ident).Name
				u.mentions[name] = append(u.mentions[name], mention{f, c})
			}
		}
	}
	return slices.ContainsFunc(u.mentions[v.Name()], func(m mention) bool { return !u.onlyReads(m.file, m.at, v.Type()) })
}

// A mention is an identifier in a file.
type mention struct {
	file *file
	at   inspector.Cursor
}

// onlyReads reports whether an expression of type t, which stands for part of
// a variable, is used in a way that cannot change that.
func (u *unit) onlyReads(f *file, c inspector.Cursor, t types.Type) bool {
	parent := c.Parent()
	_, shared := t.Underlying().(*types.Slice)
	switch role, index := c.ParentEdge(); role {
	case edge.SelectorExpr_Sel, edge.ValueSpec_Names, edge.Field_Names, edge.RangeStmt_X:
		return true
	case edge.ParenExpr_X:
		return u.onlyReads(f, parent, t)
	case edge.IndexExpr_X:
		sequence, ok := t.Underlying().(interface{ Elem() types.Type })
		return !ok || u.onlyReads(f, parent, sequence.Elem())
	case edge.SliceExpr_X:
		sequence, ok := t.Underlying().(interface{ Elem() types.Type })
		return !ok || u.onlyReads(f, parent, types.NewSlice(sequence.Elem()))
	case edge.SelectorExpr_X:
		// A method is found here only if it was checked and takes its receiver by value.
		name := parent.Node().(*ast.SelectorExpr).Sel.Name
		member, path, _ := types.LookupFieldOrMethod(t, false, u.types, name)
		if len(path) > 1 && u.hasMethod(name) { // One that was not checked may hide the promoted member.
			return false
		}
		if field, ok := member.(*types.Var); ok {
			return u.onlyReads(f, parent, field.Type())
		}
		return member != nil && !shared
	case edge.AssignStmt_Lhs:
		return parent.Node().(*ast.AssignStmt).Tok == token.DEFINE
	case edge.RangeStmt_Key, edge.RangeStmt_Value:
		return parent.Node().(*ast.RangeStmt).Tok == token.DEFINE
	case edge.IncDecStmt_X:
		return false
	case edge.UnaryExpr_X:
		return parent.Node().(*ast.UnaryExpr).Op != token.AND
	case edge.CallExpr_Args:
		return !shared || u.readsArgument(f, parent.Node().(*ast.CallExpr).Fun, index)
	}
	return !shared
}

func (u *unit) hasMethod(name string) bool {
	for _, methods := range u.methods {
		if slices.ContainsFunc(methods, func(m *declaration) bool { return !m.kept && m.name() == name }) {
			return true
		}
	}
	return false
}

// readsArgument reports whether a function is known to do no more than read a slice.
func (u *unit) readsArgument(f *file, function ast.Expr, index int) bool {
	switch function := function.(type) {
	case *ast.Ident:
		name := function.Name
		return u.byName[name] == nil && (name == "len" || name == "cap" || name == "copy" && index == 1)
	case *ast.SelectorExpr:
		loads := strings.HasPrefix(function.Sel.Name, "Load") || strings.HasPrefix(function.Sel.Name, "Gather")
		return loads && slices.ContainsFunc(f.Imports, func(spec *ast.ImportSpec) bool {
			return importPath(spec) == gofile.Vec && u.localName(spec) == types.ExprString(function.X)
		})
	}
	return false
}
