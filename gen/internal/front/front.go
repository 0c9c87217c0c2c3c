// Package front translates kernels from Go, by way of go/ssa, to portable IR.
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
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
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
	// MaxOperations starts as the constant of that name.
	MaxOperations int

	pkg *source.Package

	mutex     sync.Mutex
	ssa       *ssa.Program
	shapes    map[*ssa.Function]*shape
	instances map[instance]*ssa.Function
	bodies    map[instance]*ir.Func
	inits     map[*types.Var]ast.Expr
}

// An instance is a function of package scalar, on arguments of one kind.
type instance struct {
	name string
	kind ir.Kind
}

// New prepares to translate the kernels of pkg.
func New(pkg *source.Package) *Program {
	p := &Program{
		MaxOperations: MaxOperations, pkg: pkg, ssa: ssa.NewProgram(pkg.Fset, ssa.InstantiateGenerics|ssa.GlobalDebug),
		shapes: map[*ssa.Function]*shape{}, instances: map[instance]*ssa.Function{},
		bodies: map[instance]*ir.Func{}, inits: map[*types.Var]ast.Expr{},
	}
	p.ssa.CreatePackage(types.Unsafe, nil, nil, true)
	for checked, files := range pkg.Syntax {
		p.ssa.CreatePackage(checked, files, pkg.Info, true)
	}
	p.ssa.Build()
	return p
}

// Kernel returns the portable code of k, or else joined [*source.Error] values.
func (p *Program) Kernel(k *source.Kernel) (*ir.Func, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	f, err := p.translate(k.Name, p.ssa.FuncValue(k.Func))
	if err != nil {
		return nil, err
	}
	f.Reorder = k.Reorder
	return f, nil
}

// Body returns the scalar code of the derived operation v, which has no Checks.
// The caller must not change it.
func (p *Program) Body(v *ir.Value) (*ir.Func, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := instance{string(v.Op), v.Args[0].Kind()}
	if f := p.bodies[key]; f != nil {
		return f, nil
	}
	fn, err := p.instantiate(key)
	if err != nil {
		return nil, err
	}
	f, err := p.translate(key.name, fn)
	if err != nil {
		return nil, err
	}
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
	generic, ok := p.pkg.Scalar.Scope().Lookup(key.name).(*types.Func)
	if !ok {
		return nil, fmt.Errorf("package scalar has no function %s", key.name)
	}
	if generic.Signature().TypeParams() == nil {
		return p.ssa.FuncValue(generic), nil
	}
	src := fmt.Sprintf("package p; import scalar %q; func F() any { return scalar.%s[%v] }", gofile.Scalar, key.name, key.kind)
	file, err := parser.ParseFile(p.pkg.Fset, "", src, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: source.Importer(func(string) *types.Package { return p.pkg.Scalar })}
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

// A translator makes one attempt at a function.
type translator struct {
	*Program
	*ir.Builder
	f     *ir.Func
	entry *ir.Builder // for values that must reach every block
	frame *frame

	// Each variable is taken to fit in registers until a use shows that it does
	// not. It is then added to inMemory, and there must be another attempt.
	inMemory map[site]bool
	again    bool

	globals    map[*ssa.Global]value
	strings    map[string]*ir.Value
	copies     map[*ir.Value]*ir.Value // from the test of each loop that copies an array, to where it goes
	steps      int
	localBytes int
	errs       []*source.Error
	reported   map[token.Position]bool // the lines of errs
}

func (p *Program) translate(name string, fn *ssa.Function) (*ir.Func, error) {
	inMemory := map[site]bool{}
	for {
		f := &ir.Func{Name: name, Pos: fn.Pos(), Fset: p.pkg.Fset, Portable: true}
		t := &translator{
			Program: p, Builder: ir.At(f.NewBlock()), f: f, entry: ir.At(f.Entry()), frame: &frame{},
			inMemory: inMemory, globals: map[*ssa.Global]value{}, strings: map[string]*ir.Value{},
			copies: map[*ir.Value]*ir.Value{}, reported: map[token.Position]bool{},
		}
		t.Pos, t.entry.Pos = f.Pos, f.Pos
		t.Enter(f.NewBlock())
		t.function(fn)
		if t.tooLarge() {
			t.report(f.Pos, fmt.Sprintf("%s has more than %d operations after inlining: split it, or turn repeated calls into a loop", fn.Name(), MaxOperations))
		} else if t.again {
			continue
		}
		if t.errs == nil {
			t.tidy()
		}
		return f, source.Join(t.errs)
	}
}

func (t *translator) tooLarge() bool { return max(t.steps, t.f.NumValues) > t.MaxOperations }

// function translates fn as the whole of t.f.
func (t *translator) function(fn *ssa.Function) {
	var args []value
	for _, param := range fn.Params {
		t.Pos = param.Pos()
		args = append(args, t.try(func() value { return t.argument(param) }))
	}
	results := fn.Signature.Results()
	outputs := make([]*ir.Value, results.Len())
	for i := range outputs {
		t.Pos = results.At(i).Pos()
		t.try(func() value {
			outputs[i] = t.output(i, results.At(i))
			return nil
		})
	}
	t.Pos = fn.Pos()
	t.try(func() value {
		var returned []*ir.Value
		for i, x := range t.inline(fn, args, nil) {
			if outputs[i] != nil {
				t.store(outputs[i], results.At(i).Type(), x)
			} else if t.errs == nil {
				returned = append(returned, t.single(x))
			}
		}
		t.Return(returned...)
		return nil
	})
}

// argument returns the value of one of the function's own parameters.
func (t *translator) argument(param *ssa.Parameter) value {
	v := param.Object().(*types.Var)
	name, typ := v.Name(), param.Type()
	if name == "" || name == "_" {
		name = "unused"
	}
	switch irType, ok := typeOf(typ); {
	case !ok && partsOf(typ) < 0:
		panic(refusal(t.explain(typ)))
	case !ok || irType.IsVector():
		return t.load(t.private(name, v), typ)
	case irType == refType:
		return t.param(ir.Parameter{Name: name, Type: irType, Go: typ, Expr: name, Source: v})
	default:
		return t.param(ir.Parameter{Name: name, Type: irType, Expr: name, Source: v})
	}
}

// output declares result i. It returns the pointer to write it through, if it is no scalar.
func (t *translator) output(i int, v *types.Var) *ir.Value {
	typ := v.Type()
	irType, ok := typeOf(typ)
	switch {
	case !isPlain(typ):
		advice := "a length or an index"
		if types.IsInterface(typ) {
			advice = "a bool or a code, for the caller to turn into that"
		}
		t.refuse("a kernel cannot return %s, only numbers, bools, vectors, and structs and arrays of those: return %s", t.describe(typ), advice)
	case !ok || irType.IsVector():
		return t.private(fmt.Sprint("r", i), v)
	}
	t.f.Results = append(t.f.Results, irType)
	return nil
}

func (t *translator) private(name string, v *types.Var) *ir.Value {
	return t.param(ir.Parameter{Name: name, Type: refType, Go: types.NewPointer(v.Type()), Expr: "&" + name, Source: v, Private: true})
}

func (t *translator) param(p ir.Parameter) *ir.Value {
	if len(t.f.Params) == MaxParams {
		t.report(t.f.Pos, fmt.Sprintf("the kernel has more than %d parameters and package-level variables: group them in arrays or structs", MaxParams))
		panic(refusal(""))
	}
	for slices.ContainsFunc(t.f.Params, func(q ir.Parameter) bool { return q.Name == p.Name }) {
		p.Name += "_"
	}
	t.f.Params = append(t.f.Params, p)
	return t.entry.Emit(ir.Param, p.Type, ir.Aux{Int: len(t.f.Params) - 1, Go: p.Go, Name: p.Name})
}

// report records a refusal, unless its line already has one.
func (t *translator) report(pos token.Pos, reason string) {
	at := t.pkg.Fset.Position(pos)
	if line := (token.Position{Filename: at.Filename, Line: at.Line}); !t.reported[line] {
		t.reported[line] = true
		t.errs = append(t.errs, &source.Error{Pos: at, Reason: reason})
	}
}
