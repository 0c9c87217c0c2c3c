// Package gofile writes Go files into a package that others have written too.
// It picks names that collide with nothing, spells types, and adds imports.
package gofile

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/source"
)

// The packages that generated code calls.
const (
	Backend    = source.RootPath + "/backend"
	Scalar     = source.ScalarPath
	Support    = source.RootPath + "/support"
	KernelTest = Support + "/kerneltest"
)

// Package holds the names in use in the package that is being written. No
// import or top-level name that it hands out is ever hidden by a local one.
type Package struct {
	name, path string
	global     map[string]bool
	local      map[string]bool   // in any function
	imports    map[string]string // name by path
}

// NewPackage starts on a package that has the given top-level names.
func NewPackage(name, importPath string, declared []string) *Package {
	p := &Package{name, importPath, map[string]bool{}, map[string]bool{}, map[string]string{}}
	for _, name := range declared {
		p.global[name] = true
	}
	// Flat parameters spell "unsafe" out, so it may not lose its name to a local.
	p.Import("unsafe")
	return p
}

// Hides reports whether the package declares a name of its own, such as "min".
func (p *Package) Hides(name string) bool { return p.global[name] }

// Declare returns a new top-level name, which is hint if that is free.
func (p *Package) Declare(hint string) string {
	name := p.free(hint, p.local)
	p.global[name] = true
	return name
}

func (p *Package) free(hint string, taken map[string]bool) string {
	name, stem := hint, hint
	if strings.TrimRight(hint, "0123456789") != hint {
		stem += "_"
	}
	for n := 2; taken[name] || p.global[name] || types.Universe.Lookup(name) != nil; n++ {
		name = stem + strconv.Itoa(n)
	}
	return name
}

// Import returns the name by which generated code refers to a package.
func (p *Package) Import(importPath string) string {
	return p.importAs(importPath, path.Base(importPath))
}

func (p *Package) importAs(importPath, hint string) string {
	if p.imports[importPath] == "" {
		p.imports[importPath] = p.Declare(hint)
	}
	return p.imports[importPath]
}

// Qualify spells a name that the package with the given path declares.
func (p *Package) Qualify(importPath, name string) string {
	if importPath == p.path {
		return name
	}
	return p.Import(importPath) + "." + name
}

// Object spells a package-level object.
func (p *Package) Object(obj types.Object) string {
	p.qualifier(obj.Pkg())
	return p.Qualify(obj.Pkg().Path(), obj.Name())
}

func (p *Package) qualifier(pkg *types.Package) string {
	if pkg.Path() == p.path {
		return ""
	}
	return p.importAs(pkg.Path(), pkg.Name())
}

// Scope holds the names within one function.
type Scope struct {
	pkg   *Package
	taken map[string]bool
}

// NewScope starts on a function.
func (p *Package) NewScope() *Scope { return &Scope{p, map[string]bool{}} }

// Declare returns a new local name, which is hint if that is usable and free.
func (s *Scope) Declare(hint string) string {
	if !token.IsIdentifier(hint) || hint == "_" {
		hint = "v"
	}
	name := s.pkg.free(hint, s.taken)
	s.taken[name], s.pkg.local[name] = true, true
	return name
}

// Preamble is how a Go or assembly file with the given build constraint, if any, starts.
func Preamble(constraint string) string {
	if constraint == "" {
		return source.Header + "\n\n"
	}
	return source.Header + "\n\n//go:build " + constraint + "\n\n"
}

// File returns a formatted file that holds the declarations in body, and
// imports what they use.
func (p *Package) File(constraint, body string) ([]byte, error) {
	clause := "package " + p.name + "\n\n"
	file, err := parser.ParseFile(token.NewFileSet(), "", clause+body, parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("generated Go does not parse: %w", err)
	}
	used := map[string]bool{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if id, ok := selector.X.(*ast.Ident); ok {
				used[id.Name] = true
			}
		}
	}
	return format.Source([]byte(Preamble(constraint) + clause + p.importBlock(used) + body))
}

func (p *Package) importBlock(used map[string]bool) string {
	var standard, others string
	for _, importPath := range slices.Sorted(maps.Keys(p.imports)) {
		name, spec := p.imports[importPath], strconv.Quote(importPath)+"\n"
		if name != path.Base(importPath) {
			spec = name + " " + spec
		}
		switch host, _, _ := strings.Cut(importPath, "/"); {
		case !used[name]:
		case strings.Contains(host, "."):
			others += spec
		default:
			standard += spec
		}
	}
	if standard+others == "" {
		return ""
	}
	return "import (\n" + standard + "\n" + others + ")\n\n"
}
