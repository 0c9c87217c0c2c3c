package front

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source"
)

// A translator makes one attempt at a function.
type translator struct {
	*Program
	*ir.Builder
	kernel  *source.Kernel
	request Request // if the function is a region
	code    *Code
	f       *ir.Func
	entry   *ir.Builder // for values that must reach every block
	frame   *frame
	outputs []output

	// Each variable is taken to fit in registers until a use shows that it does
	// not. It is then added to inMemory, and there must be another attempt.
	inMemory map[site]bool
	again    bool

	iteration  *iteration         // once the loop of a region of iterations has begun
	arguments  map[*ir.Value]bool // the pointers to the caller's copies of those that are no scalars
	globals    map[*ssa.Global]value
	strings    map[string]*ir.Value
	copies     map[*ir.Value]*ir.Value // from the test of each loop that copies an array, to where it goes
	noted      map[types.Type]bool
	steps      int
	localBytes int
	errs       []*source.Error
	limit      *source.Error
	reported   map[token.Position]bool // the lines that have a reason
}

// An output is a result of the function.
type output struct {
	typ     types.Type
	pointer *ir.Value // to write it through, if it is no scalar
}

func (p *Program) translate(name string, fn *ssa.Function, k *source.Kernel, request Request) (*Code, error) {
	inMemory := map[site]bool{}
	for {
		f := &ir.Func{Name: name, Pos: fn.Pos(), Fset: p.pkg.Fset, Portable: true, Reorder: k.Reorder}
		t := &translator{
			Program: p, Builder: ir.At(f.NewBlock()), kernel: k, request: request, f: f, entry: ir.At(f.Entry()),
			code: &Code{Func: f, Fields: map[*types.Var]bool{}}, frame: &frame{kernel: k}, inMemory: inMemory,
			arguments: map[*ir.Value]bool{}, globals: map[*ssa.Global]value{}, strings: map[string]*ir.Value{},
			copies: map[*ir.Value]*ir.Value{}, noted: map[types.Type]bool{}, reported: map[token.Position]bool{},
		}
		t.Pos, t.entry.Pos = f.Pos, f.Pos
		t.Enter(f.NewBlock())
		t.function(fn)
		switch {
		case t.tooLarge():
			return nil, Limit{t.errorAt(f.Pos, fmt.Sprintf(
				"%s has more than %d operations after inlining: split it, or turn repeated calls into a loop", name, t.MaxOperations))}
		case t.limit != nil:
			return nil, Limit{t.limit}
		case t.again:
			continue
		case t.errs == nil && t.iteration != nil:
			t.handBack()
		}
		if t.iteration = nil; t.errs == nil {
			t.tidy()
		}
		return t.code, source.Join(t.errs)
	}
}

func (t *translator) tooLarge() bool { return max(t.steps, t.f.NumValues) > t.MaxOperations }

// function translates fn as the whole of t.f.
func (t *translator) function(fn *ssa.Function) {
	args, bindings := t.inputs(fn)
	for i, v := range slices.Collect(fn.Signature.Results().Variables()) {
		t.moveTo(v.Pos())
		t.outputs = append(t.outputs, output{typ: v.Type()})
		t.try(func() value {
			t.outputs[i].pointer = t.declareResult(i, v)
			return nil
		})
	}
	t.Pos = fn.Pos()
	t.mustTry(func() { t.finish(t.inline(fn, args, bindings, false)) })
}

// finish returns from t.f.
func (t *translator) finish(results aggregate) {
	var returned []*ir.Value
	for i, x := range results {
		if o := t.outputs[i]; o.pointer != nil {
			t.store(o.pointer, o.typ, x)
		} else if t.errs == nil {
			returned = append(returned, t.single(x))
		}
	}
	t.Return(returned...)
}

// argument returns the value of one of the function's own parameters.
func (t *translator) argument(v *types.Var, typ types.Type) value {
	name := v.Name()
	if name == "" || name == "_" {
		name = "unused"
	}
	t.noteType(typ)
	switch irType, ok := typeOf(typ); {
	case !ok && partsOf(typ) < 0:
		return unusable{typ: typ}
	case !ok || irType.IsVector():
		pointer := t.private(Operand{Var: v}, name, typ)
		t.arguments[pointer] = true
		return t.load(pointer, typ)
	case irType == refType:
		return t.param(Operand{Var: v}, ir.Parameter{Name: name, Type: irType, Go: refTypeOf(typ), Expr: name})
	default:
		return t.param(Operand{Var: v}, ir.Parameter{Name: name, Type: irType, Expr: name})
	}
}

// declareResult returns the pointer to write result i through, if it is no scalar.
func (t *translator) declareResult(i int, v *types.Var) *ir.Value {
	typ, operand := v.Type(), Operand{Var: v}
	if r := t.request.Region; r != nil {
		operand = Operand{Output: r.Outputs[i]}
	}
	t.noteType(typ)
	switch irType, ok := typeOf(typ); {
	case !isPlain(typ):
		panic(refusal("it returns " + t.describe(typ) + ", which holds more than numbers"))
	case !ok || irType.IsVector():
		return t.private(operand, fmt.Sprint("r", i), typ)
	default:
		t.f.Results = append(t.f.Results, irType)
		return nil
	}
}

func (t *translator) private(operand Operand, name string, typ types.Type) *ir.Value {
	return t.param(operand, ir.Parameter{Name: name, Type: refType, Go: types.NewPointer(typ), Expr: "&" + name, Private: true})
}

func (t *translator) param(operand Operand, p ir.Parameter) *ir.Value {
	if len(t.f.Params) == MaxParams {
		t.limit = t.errorAt(t.f.Pos, fmt.Sprintf("the kernel has more than %d parameters and package-level variables: group them in arrays or structs", MaxParams))
		panic(refusal(""))
	}
	for slices.ContainsFunc(t.f.Params, func(q ir.Parameter) bool { return q.Name == p.Name }) {
		p.Name += "_"
	}
	if p.Source = operand.Var; p.Go != nil {
		t.noteType(p.Go)
	}
	t.f.Params, t.code.Operands = append(t.f.Params, p), append(t.code.Operands, operand)
	return t.entry.Emit(ir.Param, p.Type, ir.Aux{Int: len(t.f.Params) - 1, Go: p.Go, Name: p.Name})
}

func (t *translator) errorAt(pos token.Pos, reason string) *source.Error {
	return &source.Error{Pos: t.pkg.Fset.Position(pos), Reason: reason}
}

// report records why something is not translated, unless its line already has a reason.
func (t *translator) report(pos token.Pos, reason string) {
	err := t.errorAt(pos, reason)
	line := token.Position{Filename: err.Pos.Filename, Line: err.Pos.Line}
	switch {
	case t.reported[line]:
	case t.iteration != nil:
		t.code.HandBacks = append(t.code.HandBacks, err)
		t.code.MayHandBackOften = t.code.MayHandBackOften || !slices.Contains(rareReasons, reason)
	default:
		t.errs = append(t.errs, err)
	}
	t.reported[line] = true
}
