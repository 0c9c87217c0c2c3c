package bundle

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/gofile"
)

// A library is a package of the bundle, checked as a module with an older Go would see it.
type library struct {
	fset    *token.FileSet
	info    *types.Info
	pkg     *types.Package
	sources map[string][]byte
	decls   map[string][]ast.Decl // by name; a type comes with its methods
	tooNew  []types.Error         // the uses of what that Go lacks
}

type emptyImporter struct{}

func (emptyImporter) Import(importPath string) (*types.Package, error) {
	if importPath == "unsafe" {
		return types.Unsafe, nil
	}
	pkg := types.NewPackage(importPath, path.Base(importPath))
	pkg.MarkComplete()
	return pkg, nil
}

// load checks a package without its imports, since only its own names need resolving.
func load(importPath, goVersion string) *library {
	l := &library{
		fset: token.NewFileSet(), sources: Files(importPath), decls: map[string][]ast.Decl{},
		info: &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
	var files []*ast.File
	for _, name := range slices.Sorted(maps.Keys(l.sources)) {
		file, _ := parser.ParseFile(l.fset, name, l.sources[name], parser.ParseComments|parser.SkipObjectResolution) // It is our own.
		files = append(files, file)
		for _, decl := range file.Decls {
			for _, name := range namesOf(decl) {
				l.decls[name] = append(l.decls[name], decl)
			}
		}
	}
	config := types.Config{Importer: emptyImporter{}, GoVersion: goVersion, Error: func(err error) {
		if e, _ := errors.AsType[types.Error](err); strings.Contains(e.Msg, "requires go1.") && !strings.Contains(e.Msg, "built-in m") {
			l.tooNew = append(l.tooNew, e)
		}
	}}
	l.pkg, _ = config.Check(importPath, l.fset, files, l.info)
	return l
}

// namesOf returns what a declaration declares, or for a method the name of its type.
func namesOf(decl ast.Decl) (names []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv != nil {
			return []string{strings.TrimLeft(strings.Split(types.ExprString(decl.Recv.List[0].Type), "[")[0], "*")}
		}
		return []string{decl.Name.Name}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// Copy returns the declarations of all that generated code has borrowed from Lanes, under
// the names that it has for them. It leaves out those for which provided reports true.
func Copy(names *gofile.Package, goVersion string, provided func(gofile.Borrowed) bool) (string, error) {
	var out strings.Builder
	libraries, copied := map[string]*library{}, map[ast.Decl]bool{}
	// Copying a declaration may borrow more.
	for i := 0; i < len(names.Borrowed); i++ {
		wanted := names.Borrowed[i]
		if provided(wanted) {
			continue
		}
		if libraries[wanted.Path] == nil {
			libraries[wanted.Path] = load(wanted.Path, goVersion)
		}
		l := libraries[wanted.Path]
		if l.decls[wanted.Name] == nil {
			return "", fmt.Errorf("its plain Go needs %s.%s, which gen cannot copy", path.Base(wanted.Path), wanted.Name)
		}
		for _, decl := range l.decls[wanted.Name] {
			if i := slices.IndexFunc(l.tooNew, func(e types.Error) bool { return decl.Pos() <= e.Pos && e.Pos < decl.End() }); i >= 0 {
				return "", fmt.Errorf("its plain Go needs %s.%s, which %s cannot build: %s", l.pkg.Name(), wanted.Name, goVersion, l.tooNew[i].Msg)
			}
			if !copied[decl] {
				copied[decl] = true
				fmt.Fprintf(&out, "\n%s\n", l.respell(decl, names))
			}
		}
	}
	return out.String(), nil
}

// respell returns the text of a declaration, with the names that it has in the user's package.
func (l *library) respell(decl ast.Decl, names *gofile.Package) string {
	file := l.fset.File(decl.Pos())
	src, done := l.sources[file.Name()], file.Offset(decl.Pos())
	var out strings.Builder
	replace := func(from, to token.Pos, text string) {
		out.WriteString(string(src[done:file.Offset(from)]) + text)
		done = file.Offset(to)
	}
	ast.Inspect(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			id, _ := node.X.(*ast.Ident)
			if imported, ok := l.info.Uses[id].(*types.PkgName); ok {
				replace(node.Pos(), node.End(), names.Qualify(imported.Imported().Path(), node.Sel.Name))
				return false
			}
		case *ast.Ident:
			switch obj := l.info.ObjectOf(node); {
			case obj == nil:
			case obj.Parent() == l.pkg.Scope():
				replace(node.Pos(), node.End(), names.Qualify(l.pkg.Path(), node.Name))
			case obj.Parent() == types.Universe && (node.Name == "min" || node.Name == "max"):
				// Go before 1.21 lacks these, and so packages of that time often have their own.
				replace(node.Pos(), node.End(), names.Qualify(gofile.Support, node.Name))
			}
		}
		return true
	})
	return out.String() + string(src[done:file.Offset(decl.End())])
}
