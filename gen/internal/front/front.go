// Package front translates kernels, and regions of them, from Go, by way of go/ssa, to portable IR.
//
// It walks a kernel's blocks once, in order, and inlines each call as it meets
// it. Constants are folded on the way, so a dead branch is never looked at.
// Whatever IR has no type for, such as a struct, a function or a pointer to a
// local variable, exists only during the walk; see [value].
package front

import (
	"go/ast"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
)

// The limits on a kernel, after inlining.
const (
	MaxOperations = 50_000
	MaxLocalBytes = 256 << 10
	MaxParams     = 2_000 // with the package-level variables that it uses
)

// Program translates the kernels of one package. It is safe for concurrent use.
type Program struct {
	// MaxOperations starts as the constant of that name. The library raises it for its own kernels.
	MaxOperations int

	pkg *source.Package

	mutex     sync.Mutex
	ssa       *ssa.Program
	shapes    map[*ssa.Function]*shape
	instances map[instance]*ssa.Function
	bodies    map[instance]*ir.Func
	inits     map[*types.Var]ast.Expr
	kernels   map[*region.Kernel][]*ssa.Function // by instance
}

// A Limit is the error of code that is too large to translate.
type Limit struct{ error }

func (l Limit) Unwrap() error { return l.error }

// New prepares to translate the kernels of pkg, and the regions of those that are given.
func New(pkg *source.Package, kernels ...*region.Kernel) *Program {
	p := &Program{
		MaxOperations: MaxOperations, pkg: pkg, ssa: ssa.NewProgram(pkg.Fset, ssa.InstantiateGenerics|ssa.GlobalDebug|ssa.BuildSerially),
		shapes: map[*ssa.Function]*shape{}, instances: map[instance]*ssa.Function{},
		bodies: map[instance]*ir.Func{}, inits: map[*types.Var]ast.Expr{}, kernels: map[*region.Kernel][]*ssa.Function{},
	}
	// The syntax is changed only while go/ssa reads it.
	for _, k := range kernels {
		defer addHolders(k)()
	}
	defer orderLikeGo(pkg)()
	p.ssa.CreatePackage(types.Unsafe, nil, nil, true)
	for checked, files := range pkg.Syntax {
		p.ssa.CreatePackage(checked, files, pkg.Info, true)
	}
	for checked := range pkg.Syntax {
		if i := slices.IndexFunc(checked.Imports(), func(imported *types.Package) bool { return imported.Path() == "C" }); i >= 0 {
			p.ssa.CreatePackage(checked.Imports()[i], nil, nil, true)
		}
	}
	p.ssa.Build()
	for _, k := range kernels {
		p.kernels[k] = p.instancesOf(k)
	}
	return p
}

// Kernel returns the portable code of all of k, or else joined [*source.Error] values.
// Variables that seem to be constant are taken to be so, which suits only the library's own kernels.
func (p *Program) Kernel(k *source.Kernel) (*ir.Func, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	code, err := p.translate(k.Name, p.ssa.FuncValue(k.Func), k, Request{})
	if err != nil {
		return nil, err
	}
	return code.Func, nil
}

// Body returns the scalar code of the derived operation v, which has no Checks.
// The caller must not change it.
func (p *Program) Body(v *ir.Value) (*ir.Func, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := instance{p.pkg.Scalar, string(v.Op), v.Args[0].Kind().String()}
	if f := p.bodies[key]; f != nil {
		return f, nil
	}
	fn, err := p.instantiate(key)
	if err != nil {
		return nil, err
	}
	code, err := p.translate(key.name, fn, &source.Kernel{}, Request{})
	if err != nil {
		return nil, err
	}
	f := code.Func
	f.Trusted = true
	f.Rewrite(func(_ *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op == ir.Check {
			v.Remove()
		}
		return nil
	})
	p.bodies[key] = f
	return f, nil
}
