package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lanes/lanes/gen/internal/gofile"
)

// inlinable lists the standard packages whose functions a kernel may call. The
// others are soon at the runtime or the system, and following them takes long.
var inlinable = []string{
	"cmp", "encoding/binary", "image", "image/color", "internal/byteorder", "iter",
	"math", "math/bits", "math/cmplx", "math/rand/v2", "slices", "time", "unicode", "unicode/utf16", "unicode/utf8",
}

// A unit is a package that has been parsed.
type unit struct {
	listed  *packages.Package
	files   []*file
	byName  map[string][]*declaration // several if builds differ
	methods map[string][]*declaration // by the name of the receiver's type
	kept    map[*file][]ast.Decl
	imports map[*ast.ImportSpec]*unit // those that kept declarations use
	opaque  bool                      // its functions are never inlined
	types   *types.Package

	elsewhere map[string]bool // what only the files of other builds declare, in a package that the user imports

	mentions map[string][]mention // by name, once [unit.mayWrite] has needed them
}

type declaration struct {
	ast.Decl
	unit *unit
	file *file
	kept bool
}

// A reach collects the declarations that the kernels may need. It goes by names
// alone, so it keeps some that they do not.
type reach struct {
	*Package
	parsed   map[*packages.Package]*unit
	selected map[string]bool           // the names that may be of methods in use
	waiting  map[string][]*declaration // the methods of kept types with any other name
	work     []*declaration
}

func newUnit(listed *packages.Package, files []*file) *unit {
	u := &unit{
		listed: listed, files: files,
		byName: map[string][]*declaration{}, methods: map[string][]*declaration{},
		kept: map[*file][]ast.Decl{}, imports: map[*ast.ImportSpec]*unit{},
	}
	for _, f := range files {
		if f.test {
			continue
		}
		var last *declaration
		for name, decl := range f.declarations {
			if last == nil || last.Decl != decl {
				last = &declaration{Decl: decl, unit: u, file: f}
			}
			u.byName[name.Name] = append(u.byName[name.Name], last)
		}
		for _, decl := range f.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
				u.methods[receiverName(fn)] = append(u.methods[receiverName(fn)], &declaration{Decl: fn, unit: u, file: f})
			}
		}
	}
	return u
}

func receiverName(method *ast.FuncDecl) string {
	for _, field := range method.Recv.List {
		for node := range ast.Preorder(field.Type) {
			if id, ok := node.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return ""
}

// open parses an imported package, once. It reports a missing one at pos.
func (r *reach) open(path string, listed *packages.Package, pos token.Pos) *unit {
	if listed == nil {
		listed = &packages.Package{PkgPath: path}
	}
	if u := r.parsed[listed]; u != nil {
		return u
	}
	var files []*file
	for _, name := range listed.GoFiles {
		src, err := os.ReadFile(name)
		if err == nil {
			var f *file
			f, err = parse(r.Fset, name, src)
			files = append(files, f)
		}
		if err != nil {
			r.errorf(pos, "cannot read package %s: %v", path, err)
		}
	}
	if listed.GoFiles == nil {
		files = r.missing(listed, pos)
	}
	u := newUnit(listed, files)
	usesCgo := slices.ContainsFunc(files, (*file).usesCgo)
	u.opaque = path == gofile.Root || usesCgo || listed.Module == nil && !slices.Contains(inlinable, path)
	if listed.Module != nil && !u.opaque {
		u.elsewhere = namesIn(listed.IgnoredFiles, listed.Name)
	}
	r.parsed[listed] = u
	return u
}

// namesIn returns what the files of a package declare, with its methods as Type.name.
func namesIn(paths []string, pkg string) map[string]bool {
	names := map[string]bool{}
	for _, path := range paths {
		if !strings.HasSuffix(path, ".go") {
			continue
		}
		// No build of this machine needs the file, so it may well be unreadable.
		src, _ := os.ReadFile(path)
		if f, err := parse(token.NewFileSet(), path, src); err == nil && !f.test && f.Name.Name == pkg {
			for name := range f.declarations {
				names[name.Name] = true
			}
			for name := range f.members {
				names[name] = true
			}
		}
	}
	return names
}

// need keeps the declaration of a name, as the file from would see it.
func (r *reach) need(u *unit, name string, from *file) {
	variants := u.byName[name]
	if variants == nil || slices.ContainsFunc(variants, func(d *declaration) bool { return d.kept }) {
		return
	}
	r.keep(closest(variants, from))
	byName := map[string][]*declaration{}
	for _, m := range u.methods[name] {
		byName[m.name()] = append(byName[m.name()], m)
	}
	for _, m := range u.methods[name] {
		if m != closest(byName[m.name()], from) {
			continue
		}
		// An unexported method marks a vector type as one.
		if name := m.Decl.(*ast.FuncDecl).Name; r.selected[name.Name] || m.file.generated && !name.IsExported() {
			r.keep(m)
		} else {
			r.waiting[name.Name] = append(r.waiting[name.Name], m)
		}
	}
}

// closest picks among declarations of one name. It prefers one that is built whenever the file
// from is, and then one that needs no tag. The choice must not depend on the machine.
func closest(variants []*declaration, from *file) *declaration {
	i := slices.IndexFunc(variants, func(d *declaration) bool { return d.file.builds() == from.builds() })
	if i < 0 {
		i = slices.IndexFunc(variants, func(d *declaration) bool { return !d.file.needsTags() })
	}
	return variants[max(i, 0)]
}

// name is that of a function or method.
func (d *declaration) name() string { return d.Decl.(*ast.FuncDecl).Name.Name }

func (r *reach) selectName(name string) {
	r.selected[name] = true
	for _, m := range r.waiting[name] {
		r.keep(m)
	}
	delete(r.waiting, name)
}

func (r *reach) keep(d *declaration) {
	d.kept = true
	if fn, ok := d.Decl.(*ast.FuncDecl); ok && (d.unit.opaque || d.file.generated) {
		d.Decl = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
	}
	d.unit.kept[d.file] = append(d.unit.kept[d.file], d.Decl)
	r.work = append(r.work, d)
}

// finish keeps whatever the kept declarations mention.
func (r *reach) finish() {
	for len(r.work) > 0 {
		d := r.work[0]
		r.work = r.work[1:]
		if r.withinLimits(d.Decl) {
			r.follow(d, d.Decl)
		}
	}
}

func (r *reach) follow(d *declaration, root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			r.need(d.unit, node.Name, d.file)
			r.needImported(d, ".", node.Name)
		case *ast.SelectorExpr:
			if qualifier, ok := node.X.(*ast.Ident); ok {
				r.needImported(d, qualifier.Name, node.Sel.Name)
			}
			r.selectName(node.Sel.Name)
			r.follow(d, node.X)
			return false
		case *ast.InterfaceType:
			for _, method := range node.Methods.List {
				for _, name := range method.Names {
					r.selectName(name.Name)
				}
			}
		}
		return true
	})
}

func (r *reach) needImported(d *declaration, qualifier, name string) {
	for _, spec := range d.file.Imports {
		if d.unit.localName(spec) == qualifier && importPath(spec) != "C" {
			if d.unit.imports[spec] == nil {
				d.unit.imports[spec] = r.open(importPath(spec), d.unit.listed.Imports[importPath(spec)], spec.Pos())
			}
			r.need(d.unit.imports[spec], name, d.file)
		}
	}
}

// localName is the name that an import has in its file.
func (u *unit) localName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	if listed := u.listed.Imports[importPath(spec)]; listed != nil && listed.Name != "" {
		return listed.Name
	}
	return path.Base(importPath(spec))
}
