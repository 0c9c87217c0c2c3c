// Package generate takes one package from its directives to its generated files.
package generate

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/output"
	"github.com/lanes/lanes/gen/internal/rewrite"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Result is what gen has made of a package.
type Result struct {
	*output.Plan
	Name  string            // of the package
	Files map[string][]byte // all that the package should hold, by name
	Notes []Note
	Idle  bool // the package has no directive
}

// Note says what became of a loop or a call in a kernel.
type Note struct {
	Kernel     string // with the types of the instance, if it is about one
	Position   token.Position
	Target     string // empty if it holds for all
	Vectorized bool
	Text       string
}

// Package compiles the package in dir, and changes no file. Its error lists all
// that is wrong, in the order of the source.
func Package(dir string, link rewrite.Link) (_ *Result, err error) {
	defer emit.Recover(&err, dir)
	pkg, loadErr := load(dir, link)
	if pkg == nil {
		return nil, loadErr
	}
	kernels, compileErr := compileKernels(pkg, emit.Targets())
	if err := errors.Join(loadErr, compileErr); err != nil {
		return nil, inOrder(pkg.Fset, err)
	}
	result := &Result{Name: pkg.Name, Idle: len(kernels)+len(pkg.TypeFiles) == 0}
	for _, k := range kernels {
		for _, note := range k.Notes {
			name := k.FullName()
			if len(note.Instance) > 0 {
				name += "[" + strings.Join(terse.Map(note.Instance, types.Type.String), ", ") + "]"
			}
			result.Notes = append(result.Notes, Note{name, pkg.Fset.Position(note.Pos), note.Target, note.Vectorized || note.Spread, note.Text})
		}
	}
	if result.Files, err = Files(pkg, kernels, link); err != nil {
		return nil, err
	}
	result.Plan, err = output.NewPlan(pkg.Dir, result.Files, slices.DeleteFunc(pkg.Generated, isForeign))
	return result, err
}

func load(dir string, link rewrite.Link) (*source.Package, error) {
	if link != rewrite.Standalone {
		return source.Load(dir, nil)
	}
	pkg, err := source.LoadStandalone(dir)
	if pkg != nil && len(pkg.Kernels) > 0 && version.Compare(pkg.ModuleGoVersion, "go1.20") < 0 {
		return nil, fmt.Errorf("%s: standalone kernels need go 1.20 or later in go.mod, and this module has %s", dir, pkg.ModuleGoVersion)
	}
	return pkg, err
}

// Files returns, by name, the files of a package's vector types and of the given kernels.
func Files(pkg *source.Package, kernels []*choose.Kernel, link rewrite.Link) (map[string][]byte, error) {
	byStem := map[string][]*choose.Kernel{}
	for _, k := range kernels {
		stem := stemOf(pkg.Fset.PositionFor(k.Pos, false).Filename)
		byStem[stem] = append(byStem[stem], k)
	}
	files, writer := map[string][]byte{}, rewrite.NewWriter(pkg, kernels, link)
	maps.Copy(files, pkg.TypeFiles)
	for _, stem := range slices.Sorted(maps.Keys(byStem)) {
		made, err := writer.Files(stem, byStem[stem])
		if err != nil {
			return nil, err
		}
		maps.Copy(files, made)
	}
	if link != rewrite.Standalone || len(kernels) == 0 {
		return files, nil
	}
	runtime, err := writer.Runtime()
	maps.Copy(files, runtime)
	return files, err
}

// stemOf is the start of the names of the files made from a source file. The go
// command would not see a GOARCH suffix after a dot.
func stemOf(path string) string {
	return strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), ".go"), ".", "_dot_")
}

// isForeign reports whether a file with gen's header has a name that this
// package never gives. The library's own generator writes such files.
func isForeign(name string) bool {
	return !strings.HasPrefix(name, "lanes_") && !strings.Contains(name, rewrite.Suffix)
}

func compileKernels(pkg *source.Package, targets []target.Target) ([]*choose.Kernel, error) {
	if len(pkg.Kernels) == 0 {
		return nil, nil
	}
	kernels, errs := choose.Kernels(pkg, targets)
	for _, name := range slices.Concat(pkg.TopLevel(), pkg.InTests) {
		if slices.Contains(rewrite.Reserved, name) {
			reason := fmt.Sprintf("this package declares its own %s, and generated code needs Go's: rename it", name)
			errs = append(errs, &source.Error{Pos: pkg.Fset.Position(pkg.Kernels[0].Pos), Reason: reason})
		}
	}
	return kernels, errors.Join(errs...)
}

// inOrder sorts joined errors by their place in the source. Those without one come last.
func inOrder(fset *token.FileSet, err error) error {
	var placed []*source.Error
	var rest []error
	var visit func(error)
	visit = func(err error) {
		switch err := err.(type) {
		case interface{ Unwrap() []error }:
			for _, inner := range err.Unwrap() {
				visit(inner)
			}
		default:
			if at, ok := errors.AsType[*source.Error](err); ok {
				placed = append(placed, at)
			} else if refusal, ok := errors.AsType[*compile.Refusal](err); ok {
				placed = append(placed, &source.Error{Pos: fset.Position(refusal.Pos), Reason: refusal.Reason})
			} else {
				rest = append(rest, err)
			}
		}
	}
	visit(err)
	return errors.Join(source.Join(placed), errors.Join(rest...))
}
