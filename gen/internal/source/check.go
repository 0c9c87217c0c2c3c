package source

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lanes/lanes/gen/internal/bundle"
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
	p.declareStubs(user)
	for _, k := range p.Kernels {
		r.needKernel(user, k)
	}
	support := r.openOwn(gofile.Support, listed)
	for _, name := range []string{"Product", "Quotient"} {
		r.need(support, name, &file{})
	}
	scalar := r.openOwn(gofile.Scalar, listed)
	for _, name := range slices.Sorted(maps.Keys(scalar.byName)) {
		r.need(scalar, name, scalar.files[0])
	}
	r.finish()
	if len(p.errs) > before {
		return false
	}

	p.Info, p.Syntax, p.units = NewInfo(), map[*types.Package][]*ast.File{}, map[*types.Package]*unit{}
	p.Scalar, p.Support, p.Types = p.checkUnit(scalar), p.checkUnit(support), p.checkUnit(user)
	p.Info.InitOrder = nil // it is only the last package's
	p.indexDeclarations()
	for _, k := range p.Kernels {
		k.Func, _ = p.Info.Defs[k.Decl.Name].(*types.Func)
		if k.stub != nil {
			k.Stub, _ = p.Info.Defs[k.stub.Name].(*types.Func)
		}
	}
	return len(p.errs) == before
}

// openOwn parses a package of Lanes whose functions the compiler needs, whether or not the user imports it.
func (r *reach) openOwn(path string, user *packages.Package) *unit {
	if !r.usesBundle {
		return r.open(path, user.Imports[path], r.Kernels[0].Pos)
	}
	files, _ := parseAll(r.Fset, path, bundle.Files(path)) // They are our own.
	// A package that is being surveyed does not import itself.
	imports := maps.Clone(user.Imports)
	if imports[user.PkgPath] == nil {
		twin := *user
		imports[user.PkgPath] = &twin
	}
	return newUnit(&packages.Package{PkgPath: path, Imports: imports}, files)
}

// declareStubs declares each function that is yet to be written, as a second parse of its source under the new name.
func (p *Package) declareStubs(u *unit) {
	twins := map[*file]*file{}
	for _, k := range p.Kernels {
		if k.Name == k.Decl.Name.Name { // It is only being surveyed.
			continue
		}
		if twins[k.file] == nil {
			twins[k.file], _ = parse(p.Fset, k.file.path, k.file.text) // It has parsed before.
		}
		k.stub = twins[k.file].Decls[slices.Index(k.file.Decls, ast.Decl(k.Decl))].(*ast.FuncDecl)
		k.stub.Name.Name = k.Name
		d := &declaration{Decl: k.stub, unit: u, file: k.file}
		if k.stub.Recv == nil {
			u.byName[k.Name] = []*declaration{d}
		} else {
			u.methods[receiverName(k.stub)] = append(u.methods[receiverName(k.stub)], d)
		}
	}
}

// needKernel keeps the source of a kernel.
func (r *reach) needKernel(u *unit, k *Kernel) {
	name := k.Decl.Name.Name
	if u.variants(k.Decl) > 1 {
		r.errorf(k.Pos, "%s is declared more than once: give the kernel's source a name of its own", name)
	}
	if k.Decl.Recv == nil {
		r.need(u, name, k.file)
		return
	}
	r.need(u, receiverName(k.Decl), k.file)
	r.selectName(name)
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
	if !r.usesBundle && (listed.PkgPath == gofile.Scalar || listed.PkgPath == gofile.Support) && !strings.Contains(reason, "vendor") {
		r.errorf(pos, "this module does not require Lanes: run go get -tool %s/gen, or give gen the flag -standalone", gofile.Root)
		return nil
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
			if u.imports[spec] != nil || importPath(spec) == "C" {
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
		FakeImportC:              true,
		Error: func(err error) {
			var e types.Error
			// The go command builds the other packages, and only their signatures matter here.
			if errors.As(err, &e) && !u.opaque && !strings.HasSuffix(e.Msg, "missing function body") {
				p.errorf(e.Pos, "%s", e.Msg)
			}
		},
	}
	if module := u.listed.Module; module != nil {
		config.GoVersion = goVersionOf(module)
	}
	_ = types.NewChecker(config, p.Fset, u.types, p.Info).Files(files) // config.Error has seen it
	p.Syntax[u.types], p.units[u.types] = files, u
	return u.types
}
