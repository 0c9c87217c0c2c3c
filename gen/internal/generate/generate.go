// Package generate takes one package from its directives to its generated files.
package generate

import (
	"errors"
	"fmt"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/output"
	"github.com/lanes/lanes/gen/internal/source"
)

// Result is what gen has made of a package.
type Result struct {
	*output.Plan
	Name  string            // of the package
	Files map[string][]byte // all that the package should hold, by name
	Loops []Loop
	Idle  bool // the package has no directive
}

// Loop says how one loop of a kernel was compiled for one target.
type Loop struct {
	Kernel   string
	Position token.Position
	compile.Report
}

// Package compiles the package in dir, and changes no file. Its error lists all
// that is wrong, in the order of the source.
func Package(dir string, link emit.Link) (_ *Result, err error) {
	defer emit.Recover(&err, dir)
	pkg, loadErr := source.Load(dir, nil)
	if pkg == nil {
		return nil, loadErr
	}
	wrappers, compileErr := compileKernels(pkg)
	if err := errors.Join(loadErr, compileErr); err != nil {
		return nil, inOrder(pkg.Fset, err)
	}

	result := &Result{Name: pkg.Name, Idle: len(wrappers)+len(pkg.TypeFiles) == 0}
	byStem := map[string][]*emit.Wrapper{}
	for _, w := range wrappers {
		stem := stemOf(pkg.Fset.PositionFor(w.Kernel.Pos, false).Filename)
		byStem[stem] = append(byStem[stem], w)
		for _, report := range w.Loops {
			result.Loops = append(result.Loops, Loop{w.Kernel.Name, pkg.Fset.Position(report.Pos), report})
		}
	}
	files := map[string][]byte{}
	maps.Copy(files, pkg.TypeFiles)
	for _, stem := range slices.Sorted(maps.Keys(byStem)) {
		made, err := emit.Files(stem, byStem[stem], link)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, made)
	}
	result.Files = files
	result.Plan, err = output.NewPlan(pkg.Dir, files, slices.DeleteFunc(pkg.Generated, isForeign))
	return result, err
}

// stemOf is the start of the names of the files made from a source file. The go
// command would not see a GOARCH suffix after a dot.
func stemOf(path string) string {
	return strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), ".go"), ".", "_dot_")
}

// isForeign reports whether a file with gen's header has a name that this
// package never gives. The library's own generator writes such files.
func isForeign(name string) bool {
	return !strings.HasPrefix(name, "lanes_") && !strings.Contains(name, emit.Suffix)
}

// reserved lists the names that generated code needs to have their usual meaning.
var reserved = strings.Fields(`bool byte string uintptr float32 float64 int int8 int16 int32 int64
	uint uint8 uint16 uint32 uint64 true false nil len cap panic unsafe`)

func compileKernels(pkg *source.Package) ([]*emit.Wrapper, error) {
	if len(pkg.Kernels) == 0 {
		return nil, nil
	}
	var errs []error
	declared := slices.Clone(pkg.Declared)
	for _, k := range pkg.Kernels {
		declared = append(declared, k.Name)
	}
	for _, name := range declared {
		if slices.Contains(reserved, name) {
			reason := fmt.Sprintf("this package declares its own %s, and generated code needs Go's: rename it", name)
			errs = append(errs, &source.Error{Pos: pkg.Fset.Position(pkg.Kernels[0].Pos), Reason: reason})
		}
	}

	names, program := gofile.NewPackage(pkg.Name, pkg.Path, declared), front.New(pkg)
	var wrappers []*emit.Wrapper
	var funcs []*ir.Func
	for _, k := range pkg.Kernels {
		f, err := program.Kernel(k)
		if errs = append(errs, err); err == nil {
			wrappers, funcs = append(wrappers, emit.NewWrapper(names, k, f)), append(funcs, f)
		}
	}
	compiled, err := emit.Compile(funcs, program)
	for i, w := range wrappers {
		w.Compiled = compiled[i]
	}
	return wrappers, errors.Join(append(errs, err)...)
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
		case *source.Error:
			placed = append(placed, err)
		case *compile.Refusal:
			placed = append(placed, &source.Error{Pos: fset.Position(err.Pos), Reason: err.Reason})
		default:
			rest = append(rest, err)
		}
	}
	visit(err)
	return errors.Join(source.Join(placed), errors.Join(rest...))
}
