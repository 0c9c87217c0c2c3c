// Package front translates kernels, and regions of them, from Go, by way of go/ssa, to portable IR.
//
// It walks a kernel's blocks once, in order, and inlines each call as it meets
// it. Constants are folded on the way, so a dead branch is never looked at.
// Whatever IR has no type for, such as a struct, a function or a pointer to a
// local variable, exists only during the walk; see [value].
package front

import (
	"fmt"
	"go/ast"
	"go/parser"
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

// An instance is a function of Lanes itself, with its type argument if it takes one.
type instance struct {
	pkg        *types.Package
	name, kind string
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
	mentions := make([][]*ast.FuncLit, len(kernels))
	for i, k := range kernels {
		var restore func()
		mentions[i], restore = p.addHolders(k)
		defer restore()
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
	for i, k := range kernels {
		p.kernels[k] = p.instancesOf(k, mentions[i])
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

// instantiate builds an instance. go/ssa does that only for code that mentions
// one, so this makes a package that does.
func (p *Program) instantiate(key instance) (*ssa.Function, error) {
	if fn := p.instances[key]; fn != nil {
		return fn, nil
	}
	generic, ok := key.pkg.Scope().Lookup(key.name).(*types.Func)
	if !ok {
		return nil, fmt.Errorf("package %s has no function %s", key.pkg.Name(), key.name)
	}
	if generic.Signature().TypeParams() == nil {
		return p.ssa.FuncValue(generic), nil
	}
	src := fmt.Sprintf("package p; import q %q; func F() any { return q.%s[%s] }", key.pkg.Path(), key.name, key.kind)
	file, err := parser.ParseFile(p.pkg.Fset, "", src, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: source.Importer(func(string) *types.Package { return key.pkg })}
	info, files := source.NewInfo(), []*ast.File{file}
	checked, err := config.Check("p", p.pkg.Fset, files, info)
	if err != nil {
		return nil, err
	}
	built := p.ssa.CreatePackage(checked, files, info, false)
	built.Build()
	for _, instr := range built.Func("F").Blocks[0].Instrs {
		if box, ok := instr.(*ssa.MakeInterface); ok {
			p.instances[key] = box.X.(*ssa.Function)
		}
	}
	return p.instances[key], nil
}
