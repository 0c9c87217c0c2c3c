package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/gofile"
)

func (p *Package) indexDeclarations() {
	p.declarations, p.texts = map[types.Object]ast.Decl{}, map[string][]byte{}
	for _, u := range p.units {
		for f, decls := range u.kept {
			p.texts[f.path] = f.text
			for _, decl := range decls {
				names := namesOf(decl)
				if fn, ok := decl.(*ast.FuncDecl); ok {
					names = []*ast.Ident{fn.Name}
				}
				for _, name := range names {
					p.declarations[p.Info.Defs[name]] = decl
				}
			}
		}
	}
}

// Declaration returns the declaration of a method or a package-level object, and nil for any other.
func (p *Package) Declaration(obj types.Object) ast.Decl {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	}
	if obj == nil {
		return nil
	}
	return p.declarations[obj]
}

// Body returns the declaration of a function if that has a body which may be inlined, and otherwise nil.
func (p *Package) Body(fn *types.Func) *ast.FuncDecl {
	if decl, ok := p.Declaration(fn).(*ast.FuncDecl); ok && decl.Body != nil {
		return decl
	}
	return nil
}

// Text returns the source from one position to another.
func (p *Package) Text(from, to token.Pos) string {
	f := p.Fset.File(from)
	return string(p.texts[f.Name()][f.Offset(from):f.Offset(to)])
}

// KernelOf returns the kernel that fn is to become, if any.
func (p *Package) KernelOf(fn *types.Func) *Kernel {
	if i := slices.IndexFunc(p.Kernels, func(k *Kernel) bool { return k.Stub == fn.Origin() }); i >= 0 {
		return p.Kernels[i]
	}
	return nil
}

// Varies reports whether build constraints give an object's name several meanings among the builds of k.
func (p *Package) Varies(obj types.Object, k *Kernel) bool {
	decl, u := p.Declaration(obj), p.units[obj.Pkg()]
	switch {
	case decl == nil:
		return false
	case obj.Pkg() != p.Types:
		// Generated code tests the exported constants and the types of other packages.
		_, isType := obj.(*types.TypeName)
		_, isConstant := obj.(*types.Const)
		tested := isType || isConstant && obj.Exported()
		return !tested && !IsLanes(obj.Pkg()) && u.elsewhere[DeclaredName(obj, decl)]
	case u.variants(decl) < 2:
		return false
	}
	at := p.Fset.File(decl.Pos()).Name()
	return !slices.ContainsFunc(p.files, func(f *file) bool { return f.path == at && f.builds() == k.file.builds() })
}

// DeclaredName is the name of an object, after that of its receiver's type if it is a method.
func DeclaredName(obj types.Object, decl ast.Decl) string {
	if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
		return receiverName(fn) + "." + obj.Name()
	}
	return obj.Name()
}

// variants counts the declarations that compete with decl for a name, with itself.
func (u *unit) variants(decl ast.Decl) (n int) {
	if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
		for _, m := range u.methods[receiverName(fn)] {
			if m.name() == fn.Name.Name {
				n++
			}
		}
	}
	for _, name := range namesOf(decl) {
		n = max(n, len(u.byName[name.Name]))
	}
	return n
}

// IsLanes reports whether a package is one of those that the contract with generated code covers.
func IsLanes(pkg *types.Package) bool {
	rest, ok := strings.CutPrefix(pkg.Path(), gofile.Root)
	return ok && slices.Contains([]string{"", "/array", "/backend", "/intrinsic", "/scalar", "/support", "/vec", "/vec/laneops"}, rest)
}

// IsStandard reports whether a package is of the standard library.
func (p *Package) IsStandard(pkg *types.Package) bool {
	return pkg != p.Types && (p.units[pkg] == nil || p.units[pkg].listed.Module == nil) && !IsLanes(pkg)
}

// IsFixed reports whether an object belongs to the language, the standard library or Lanes. What those compute does not change.
func (p *Package) IsFixed(obj types.Object) bool {
	if obj.Pkg() == nil || p.IsStandard(obj.Pkg()) || IsLanes(obj.Pkg()) {
		return true
	}
	f := p.Fset.File(obj.Pos())
	return f != nil && obj.Pkg() == p.Types && p.TypeFiles[filepath.Base(f.Name())] != nil
}

// Home returns the folder of a package, and the path and version of its module. The
// version is empty unless the module is a download, which no edit can change.
func (p *Package) Home(pkg *types.Package) (dir, module, version string) {
	listed := p.units[pkg].listed
	if pkg == p.Types {
		return p.Dir, "", ""
	}
	if version = listed.Module.Version; listed.Module.Replace != nil {
		version = listed.Module.Replace.Version
	}
	return listed.Dir, listed.Module.Path, version
}

// CanRefer reports whether the package can name an object that no function declares, such as a field.
func (p *Package) CanRefer(obj types.Object) bool {
	return obj.Pkg() == nil || obj.Pkg() == p.Types || obj.Exported() && gofile.CanImport(p.Path, obj.Pkg().Path())
}

// GoVersion is the version of the language at a position in the package.
func (p *Package) GoVersion(pos token.Pos) string {
	for f, version := range p.Info.FileVersions {
		if f.FileStart <= pos && pos <= f.FileEnd && version != "" {
			return version
		}
	}
	return runtime.Version()
}

// IsGenerated reports whether gen has written the declaration of an object.
func (p *Package) IsGenerated(obj types.Object) bool {
	f := p.Fset.File(obj.Pos())
	return f != nil && IsGenerated(p.texts[f.Name()])
}
