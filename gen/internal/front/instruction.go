package front

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
)

// get returns what an operand comes to.
func (t *translator) get(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.Const:
		return t.constant(v.Value, v.Type())
	case *ssa.Function:
		return v
	case *ssa.Global:
		return t.global(v)
	}
	x := t.frame.values[v]
	if _, failed := x.(refused); failed {
		panic(refusal(""))
	}
	return x
}

// operand is get for what must be one IR value.
func (t *translator) operand(v ssa.Value) *ir.Value { return t.single(t.get(v)) }

func (t *translator) getAll(operands []ssa.Value) (values []value) {
	for _, v := range operands {
		values = append(values, t.get(v))
	}
	return values
}

// define records what v comes to. An array that is indexed at run time goes to
// memory here, once, and not in the loop that indexes it.
func (t *translator) define(v ssa.Value, x value) {
	if parts, ok := x.(aggregate); ok && isIndexed(v) {
		x = t.try(func() value { return t.spill(parts, v.Type()) })
	}
	t.frame.values[v] = x
}

// isIndexed reports whether v is an array of numbers with an index that is not a constant.
func isIndexed(v ssa.Value) bool {
	return is[*types.Array](v.Type()) && isPlain(v.Type()) && slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		index, ok := user.(*ssa.Index)
		if ok {
			_, isConst := index.Index.(*ssa.Const)
			return !isConst
		}
		return false
	})
}

func isDebug(instr ssa.Instruction) bool {
	_, ok := instr.(*ssa.DebugRef)
	return ok
}

// users returns the instructions that use v.
func users(v ssa.Value) []ssa.Instruction {
	return slices.DeleteFunc(slices.Clone(*v.Referrers()), isDebug)
}

// step translates one instruction, and reports whether it could.
func (t *translator) step(instr ssa.Instruction) bool {
	if ref, ok := instr.(*ssa.DebugRef); ok {
		if variable, ok := ref.Object().(*types.Var); ok && !ref.IsAddr {
			name(t.frame.values[ref.X], variable.Name())
		}
		return true
	}
	t.steps++
	t.moveTo(positionOf(instr))
	v, hasResult := instr.(ssa.Value)
	result := t.try(func() value {
		if !hasResult {
			t.execute(instr)
			return nil
		}
		t.noteType(v.Type())
		t.keepOwnOrder(v.Type())
		return t.evaluate(v)
	})
	if hasResult {
		t.define(v, result)
	}
	_, failed := result.(refused)
	return !failed
}

// keepOwnOrder refuses the floats in the loops of another kernel, if inlining that might change
// the order of its sums. Its own function is then called, which has its own vector code.
func (t *translator) keepOwnOrder(typ types.Type) {
	if irType, _ := typeOf(typ); t.frame.ownOrder && *t.frame.looped && irType.Kind.IsFloat() {
		t.refuse("it calls the kernel %s, which takes its sums in its own order", t.frame.kernel.Name)
	}
}

// execute translates an instruction that has no result.
func (t *translator) execute(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Store:
		t.store(t.get(instr.Addr), pointee(instr.Addr.Type()), t.get(instr.Val))
	case *ssa.Jump:
		t.Jump(t.edge(instr.Block().Succs[0]))
	case *ssa.If:
		t.branch(instr)
	case *ssa.Return:
		if t.iteration != nil && t.failsWithError(instr.Results) {
			t.refuse(hasFailed)
		}
		results := aggregate{}
		for _, result := range instr.Results {
			results = append(results, t.try(func() value { return t.get(result) }))
		}
		t.frame.returns = append(t.frame.returns, exit{t.Block, results})
	case *ssa.Panic:
		t.panic(instr)
	case *ssa.RunDefers: // each defer has been refused
	default:
		t.refuse("%s", t.explainInstruction(instr))
	}
}

// evaluate translates an instruction that has a result.
func (t *translator) evaluate(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.BinOp:
		return t.binary(v.Op, t.get(v.X), t.get(v.Y), v.X.Type())
	case *ssa.UnOp:
		return t.unary(v)
	case *ssa.Call:
		return t.call(v)
	case *ssa.Convert:
		return t.convert(v)
	case *ssa.ChangeType:
		return t.retype(t.get(v.X), v.X.Type(), v.Type())
	case *ssa.Extract:
		return t.get(v.Tuple).(aggregate)[v.Index]
	case *ssa.Alloc:
		return t.allocate(v)
	case *ssa.Field:
		t.noteField(v.X.Type(), v.Field)
		return t.part(t.get(v.X), v.X.Type(), v.Field)
	case *ssa.FieldAddr:
		t.noteField(pointee(v.X.Type()), v.Field)
		return t.pointTo(t.get(v.X), pointee(v.X.Type()), v.Field)
	case *ssa.Index:
		return t.index(t.get(v.X), v.X.Type(), t.operand(v.Index))
	case *ssa.IndexAddr:
		return t.indexAddress(t.get(v.X), v.X.Type(), t.operand(v.Index))
	case *ssa.Slice:
		return t.slice(v)
	case *ssa.SliceToArrayPointer:
		return t.Emit(ir.Recast, refType, ir.Aux{Go: v.Type()}, t.operand(v.X))
	case *ssa.MakeClosure:
		return &closure{v.Fn.(*ssa.Function), t.getAll(v.Bindings)}
	case *ssa.MakeInterface:
		return &boxed{v.X.Type(), t.get(v.X)}
	case *ssa.ChangeInterface:
		return t.get(v.X)
	case *ssa.TypeAssert:
		return t.assert(v)
	case *ssa.Next:
		return t.get(v.Iter) // which has been refused
	}
	panic(refusal(t.explainInstruction(v.(ssa.Instruction))))
}

func (t *translator) unary(v *ssa.UnOp) value {
	switch v.Op {
	case token.SUB:
		if complexPart(v.Type()) != nil {
			return t.eachPart(t.get(v.X), func(_ int, x *ir.Value) *ir.Value { return t.Op(ir.Neg, x) })
		}
		return t.Op(ir.Neg, t.operand(v.X))
	case token.NOT, token.XOR:
		return t.Op(ir.Not, t.operand(v.X))
	case token.ARROW:
		t.refuse(noChannels)
	}
	pointer := t.get(v.X)
	switch address, inMemory := pointer.(*ir.Value); {
	case len(users(v)) == 0: // as in a range over an array's indices
		return nil
	case inMemory && isIndexed(v):
		return t.freeze(address, v.Type())
	}
	return t.load(pointer, v.Type())
}

func (t *translator) unbox(v ssa.Value) *boxed {
	box, ok := t.get(v).(*boxed)
	if !ok {
		t.refuse(noInterfaces)
	}
	return box
}

// assert folds a type test.
func (t *translator) assert(v *ssa.TypeAssert) value {
	box := t.unbox(v.X)
	t.code.TestsTypes = t.code.TestsTypes || !t.isLanes(t.frame.fn)
	result, holds := box.content, types.Identical(box.typ, v.AssertedType)
	if wanted, ok := v.AssertedType.Underlying().(*types.Interface); ok {
		result, holds = box, types.Implements(box.typ, wanted)
	}
	switch {
	case v.CommaOk && holds:
		return aggregate{result, t.Bool(true)}
	case v.CommaOk:
		return aggregate{t.zero(v.AssertedType), t.Bool(false)}
	case !holds:
		t.refuse("a type assertion fails on a value of type %s", t.describe(box.typ))
	}
	return result
}
