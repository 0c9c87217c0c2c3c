// Package suggest finds the unmarked functions that would gain as kernels.
package suggest

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target"
)

// A Finding is a function that gen can give vector code.
type Finding struct {
	Position  token.Position // of the function's name
	Function  string         // after the name of its receiver's type, if it is a method
	Directive string
	Words     source.Words
	Gain      float64 // estimated, on a long input
}

// Worthwhile is the least estimated gain that is worth a user's attention.
const Worthwhile = 3

// Packages returns what gen can vectorise in the packages that folders and patterns stand
// for, the greatest gain first. Its error is about the packages that could not be read, and bugs in gen.
func Packages(patterns []string, targets ...target.Target) ([]Finding, error) {
	all, err := source.List(patterns)
	errs := []error{err}
	var findings []Finding
	for _, listed := range all {
		found, err := inPackage(listed, targets)
		findings, errs = append(findings, found...), append(errs, err)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Gain, a.Gain) })
	return findings, errors.Join(errs...)
}

func inPackage(listed source.Listed, targets []target.Target) (findings []Finding, err error) {
	defer emit.Recover(&err, listed.Path())
	pkg, err := listed.Survey(region.HasLoop)
	if pkg == nil {
		return nil, err
	}
	for _, k := range pkg.Kernels {
		k.Approx = callsInexactMath(pkg, k.Decl)
	}
	kernels, errs := choose.Survey(pkg, targets)
	for _, k := range kernels {
		if k != nil && k.Parts != nil {
			name := k.Decl.Name
			findings = append(findings, Finding{pkg.Fset.Position(name.Pos()), k.FullName(), directive(k.Kernel.Kernel), k.Words, k.Gain(pkg.Info)})
		}
	}
	return findings, errors.Join(slices.DeleteFunc(errs, choose.IsRefusal)...)
}

func callsInexactMath(pkg *source.Package, fn *ast.FuncDecl) bool {
	for node := range ast.Preorder(fn) {
		id, _ := node.(*ast.Ident)
		if _, ok := front.StandIn(pkg.Info.Uses[id]); ok {
			return true
		}
	}
	return false
}

// directive is the line to add, with a name that the package is unlikely to have.
func directive(k *source.Kernel) string {
	words := []string{"//lanes:kernel", k.Name + "Fast"}
	if k.Reorder {
		words = append(words, "reorder")
	}
	if k.Approx {
		words = append(words, "approx")
	}
	return strings.Join(words, " ")
}

func (f Finding) String() string {
	return fmt.Sprintf("%v: %s, about %.0f times as fast: %s", f.Position, f.Function, f.Gain, f.Directive)
}
