package front

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/synth"
)

// Code is the portable code of a region, with what it has taken from the source. Generated
// code must pass it the one, and check that the other still holds.
type Code struct {
	*ir.Func
	// Operands says what each parameter stands for. In the expression of parameter i, that is written $i.
	Operands []Operand

	Inlined    []Inlined
	Baked      []Baked
	Types      []types.Type        // of all its values
	Fields     map[*types.Var]bool // those that it selects
	TestsTypes bool                // a type switch or assertion has been decided
	HandBacks  []*source.Error     // where Iterations leave one to Go, and why
	// MayHandBackOften says that not all of those are rare by their nature, as errors and the growth of a slice are.
	MayHandBackOften bool
}

// An Operand is a variable, local or not, or else an output that is written through a pointer.
type Operand struct {
	Var    *types.Var
	Output *region.Output
}

// Inlined is a function whose code is part of a region's.
type Inlined struct {
	*types.Func
	Dynamic  bool // it was reached through an interface or a package-level variable, and not by name
	InKernel bool // it is another kernel, or was reached through one
}

// Baked is a package-level variable whose first value has been built into the code.
type Baked struct {
	*types.Var
	Data []byte      // of the variable or, for a slice or string, of its elements
	Func *types.Func // or else the function that it holds
}

// A Request names a region of one instance of a kernel.
type Request struct {
	Kernel   *region.Kernel
	Instance int
	Region   *region.Region
	// Unbaked asks that no variable which generated code can read be taken for a constant.
	Unbaked bool
	// Sketch asks for code that only shows what the region checks, reads and writes. It may stand in for slice functions.
	Sketch bool
	// Retreats asks for Iterations that leave the loop to Go where vector code does not pay.
	Retreats bool
	// Skips is what Iterations are to hand back to Go, although it could be translated.
	Skips Skip
}

// addHolders puts the literals of a kernel's regions at the start of its body.
func addHolders(k *region.Kernel) (restore func()) {
	var holders []ast.Stmt
	for r := range k.Body.Regions {
		if r.Holder != nil {
			holders = append(holders, synth.Discard(r.Holder))
		}
	}
	body := k.Decl.Body
	own := body.List
	body.List = append(holders, own...)
	return func() { body.List = own }
}

func literalIn(fn *ssa.Function, literal *ast.FuncLit) *ssa.Function {
	return fn.AnonFuncs[slices.IndexFunc(fn.AnonFuncs, func(f *ssa.Function) bool { return f.Syntax() == literal })]
}

// Region returns the code of a region. Its error joins [*source.Error] values, which say what
// cannot be translated, unless it is a [Limit].
func (p *Program) Region(request Request) (*Code, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	k, r := request.Kernel, request.Region
	fn := p.kernels[k][request.Instance]
	if r.Holder != nil {
		fn = literalIn(fn, r.Holder).AnonFuncs[0]
	}
	code, err := p.translate(k.Name, fn, k.Kernel, request)
	if err != nil {
		return nil, err
	}
	for i, param := range code.Params {
		if code.Params[i].Expr = fmt.Sprint("$", i); param.Expr[0] == '&' {
			code.Params[i].Expr = fmt.Sprint("&$", i)
		}
	}
	for v := range code.Values {
		if v.Op == ir.Field {
			code.Fields[pointee(v.Args[0].Go).Underlying().(*types.Struct).Field(v.Int).Origin()] = true
		}
	}
	return code, nil
}

// inputs returns the values of the parameters and free variables of the function being translated.
func (t *translator) inputs(fn *ssa.Function) (args, bindings []value) {
	for i, param := range fn.Params {
		v, _ := param.Object().(*types.Var)
		t.Pos = cmp.Or(param.Pos(), fn.Pos())
		switch r := t.request.Region; {
		case r == nil:
		case v != nil && v == r.Deadline:
			args = append(args, t.deadline(v))
			continue
		case i < len(r.Values):
			v = r.Values[i]
		case v == r.Begin:
			args = append(args, beginning{})
			continue
		default:
			args = append(args, special{})
			continue
		}
		args = append(args, t.try(func() value { return t.argument(v, param.Type()) }))
	}
	for _, free := range fn.FreeVars {
		references := t.request.Region.References
		reference := references[slices.IndexFunc(references, func(r region.Reference) bool { return r.Name() == free.Name() })]
		bindings = append(bindings, t.try(func() value {
			return t.param(Operand{Var: reference.Var}, ir.Parameter{
				Name: free.Name(), Type: refType, Go: free.Type(), Expr: "&" + free.Name(), Private: reference.Private,
			})
		}))
	}
	return args, bindings
}

// noteType records that the code holds a value of a type.
func (t *translator) noteType(typ types.Type) {
	if !t.noted[typ] {
		t.noted[typ], t.code.Types = true, append(t.code.Types, typ)
	}
}

func (t *translator) noteField(of types.Type, i int) {
	t.code.Fields[of.Underlying().(*types.Struct).Field(i).Origin()] = true
}

// noteInlined records the function of a new frame.
func (t *translator) noteInlined(callee *frame, dynamic bool) {
	if object, ok := callee.fn.Object().(*types.Func); ok && t.pkg.Body(object) != nil {
		inlined := Inlined{object.Origin(), dynamic, callee.kernel != t.kernel}
		if !slices.Contains(t.code.Inlined, inlined) {
			t.code.Inlined = append(t.code.Inlined, inlined)
		}
	}
}
