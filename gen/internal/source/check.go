package source

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectype"
)

// NewInfo returns the maps that go/ssa needs the type checker to fill.
func NewInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

// Importer returns a package by its path, and never fails.
type Importer func(path string) *types.Package

// Import implements [types.Importer].
func (f Importer) Import(path string) (*types.Package, error) { return f(path), nil }

// check type-checks what the kernels reach, and reports whether that is free of errors.
func (p *Package) check(listed *packages.Package, typeFiles []*file) bool {
	before := len(p.errs)
	r := &reach{
		Package: p, parsed: map[*packages.Package]*unit{},
		selected: map[string]bool{"Error": true}, waiting: map[string][]*declaration{},
	}
	user := newUnit(listed, slices.Concat(p.files, typeFiles))
	for _, k := range p.Kernels {
		user.byName[k.Name] = []*declaration{{Decl: k.stub(), unit: user, file: k.file}}
	}
	for _, k := range p.Kernels {
		if len(user.byName[k.Decl.Name.Name]) > 1 {
			p.errorf(k.Pos, "%s is declared more than once: give the kernel's source a name of its own", k.Decl.Name.Name)
		}
		r.need(user, k.Decl.Name.Name, k.file)
	}
	scalar := r.open(gofile.Scalar, listed.Imports[gofile.Scalar], p.Kernels[0].Pos)
	for _, name := range slices.Sorted(maps.Keys(scalar.byName)) {
		r.need(scalar, name, scalar.files[0])
	}
	r.finish()
	if len(p.errs) > before {
		return false
	}

	p.Info, p.Syntax, p.units = NewInfo(), map[*types.Package][]*ast.File{}, map[*types.Package]*unit{}
	p.Scalar, p.Types = p.checkUnit(scalar), p.checkUnit(user)
	p.Info.InitOrder = nil // it is only the last package's
	p.checkVariants(user)
	for _, k := range p.Kernels {
		k.Func, _ = p.Info.Defs[k.Decl.Name].(*types.Func)
	}
	return len(p.errs) == before
}

// stub declares the function that is yet to be written as another name for its source.
func (k *Kernel) stub() ast.Decl {
	pos := k.Decl.Pos()
	return &ast.GenDecl{TokPos: pos, Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{
		Names:  []*ast.Ident{{NamePos: pos, Name: k.Name}},
		Values: []ast.Expr{&ast.Ident{NamePos: pos, Name: k.Decl.Name.Name}},
	}}}
}

// missing returns the files to use for a package that the go command cannot
// find. A vendor folder lacks vec until generated types have imported it, so
// that is generated afresh. Any other is an error at pos.
func (r *reach) missing(listed *packages.Package, pos token.Pos) []*file {
	if listed.PkgPath == gofile.Vec && r.typeList != nil {
		listed.Name = "vec"
		listed.Imports = map[string]*packages.Package{}
		if sources, err := vectype.Generate(listed.Name, gofile.Vec, vectype.BuiltIn()); err == nil {
			files, _ := parseAll(r.Fset, gofile.Vec, sources) // Generate has parsed them
			return files
		}
	}
	reason := "no such package"
	if len(listed.Errors) > 0 {
		reason = strings.Join(strings.Fields(listed.Errors[0].Msg), " ")
	}
	if strings.Contains(reason, "vendor") {
		reason += "; run go mod vendor again"
	}
	r.errorf(pos, "cannot import %s: %s", listed.PkgPath, reason)
	return nil
}

func (p *Package) checkUnit(u *unit) *types.Package {
	if u.listed.PkgPath == "unsafe" {
		return types.Unsafe
	}
	if u.types != nil {
		return u.types
	}
	u.types = types.NewPackage(u.listed.PkgPath, "")
	imports := map[string]*unit{}
	var files []*ast.File
	for _, f := range u.files {
		if u.kept[f] == nil {
			continue
		}
		used := &ast.GenDecl{TokPos: f.Package, Tok: token.IMPORT}
		for _, spec := range f.Imports {
			if u.imports[spec] != nil {
				imports[importPath(spec)] = u.imports[spec]
				used.Specs = append(used.Specs, spec)
			}
		}
		pruned := *f.File
		pruned.Decls = append([]ast.Decl{used}, u.kept[f]...)
		files = append(files, &pruned)
	}
	config := &types.Config{
		Importer:                 Importer(func(path string) *types.Package { return p.checkUnit(imports[path]) }),
		Sizes:                    ir.Sizes,
		DisableUnusedImportCheck: true,
		Error: func(err error) {
			var e types.Error
			if errors.As(err, &e) && !strings.HasSuffix(e.Msg, "missing function body") {
				p.errorf(e.Pos, "%s", e.Msg)
			}
		},
	}
	if module := u.listed.Module; module != nil {
		config.GoVersion = "go" + cmp.Or(module.GoVersion, "1.16") // as the go command assumes
	}
	_ = types.NewChecker(config, p.Fset, u.types, p.Info).Files(files) // config.Error has seen it
	p.Syntax[u.types], p.units[u.types] = files, u
	return u.types
}

// checkVariants refuses a name whose meaning depends on the build, since the
// output is one for all the builds of the kernel's file.
func (p *Package) checkVariants(u *unit) {
	for f, decls := range u.kept {
		for _, decl := range decls {
			for node := range ast.Preorder(decl) {
				id, ok := node.(*ast.Ident)
				if !ok || len(u.byName[id.Name]) < 2 || p.Info.Uses[id] != u.types.Scope().Lookup(id.Name) {
					continue
				}
				if !slices.ContainsFunc(u.byName[id.Name], func(d *declaration) bool { return d.kept && d.file.builds() == f.builds() }) {
					p.errorf(id.Pos(), "%s differs from build to build, but a kernel is compiled once: pass it as an argument", id.Name)
				}
			}
		}
	}
}
