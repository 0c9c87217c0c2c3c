package source

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/terse"
)

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// list asks the go command for the package's import path and, if there are
// kernels, for the files of every package that they might reach.
func (p *Package) list() (*packages.Package, error) {
	config := &packages.Config{Dir: p.Dir, Mode: packages.NeedName | packages.NeedModule}
	// This file stands for those that the go command would not see: those of
	// other platforms, of the overlay, and that are yet to be written.
	standIn := fmt.Appendf(nil, "package %s\n", p.Name)
	if p.Kernels != nil {
		config.Mode |= packages.NeedFiles | packages.NeedImports | packages.NeedDeps
		for _, path := range p.imports() {
			standIn = fmt.Appendf(standIn, "import _ %q\n", path)
		}
	}
	config.Overlay = map[string][]byte{filepath.Join(p.Dir, "lanes.imports.go"): standIn}
	listed, err := packages.Load(config, ".")
	switch {
	case err != nil:
		return nil, err
	case len(listed) != 1 || listed[0].Module == nil:
		return nil, fmt.Errorf("%s is not in a module: run go mod init, or add it to go.work", p.Dir)
	}
	p.Path, p.ModuleGoVersion = listed[0].PkgPath, goVersionOf(listed[0].Module)
	return listed[0], nil
}

// goVersionOf is the version of the language in a module, as the go command has it.
func goVersionOf(module *packages.Module) string { return "go" + cmp.Or(module.GoVersion, "1.16") }

// bundleImports lists what the functions of the bundle import, of those that are compiled.
var bundleImports = []string{"math", "math/bits", "unsafe"}

func (p *Package) imports() []string {
	paths := map[string]bool{}
	for _, path := range terse.If(p.usesBundle, bundleImports, []string{gofile.Scalar, gofile.Support}) {
		paths[path] = true
	}
	if p.typeList != nil {
		paths[gofile.Vec], paths["unsafe"] = true, true
	}
	for _, f := range p.files {
		for _, spec := range f.Imports {
			if path := importPath(spec); !f.test && path != "C" {
				paths[path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}
