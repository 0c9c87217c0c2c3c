package front

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source"
)

// maxDepth is the most calls that may be inlined within one another.
const maxDepth = 200

// A frame is one inlined call.
type frame struct {
	*shape
	fn      *ssa.Function
	caller  *frame
	depth   int
	foreign *ssa.Function // the function that the user's code called, if this is not the user's code

	// kernel is the one whose words apply. Where that is not the one being translated, ownOrder says that the
	// two may take sums in different orders, and looped that a loop has begun.
	kernel   *source.Kernel
	ownOrder bool
	looped   *bool

	block   *ssa.BasicBlock // the one being translated
	values  map[ssa.Value]value
	joins   map[*ssa.BasicBlock]*join
	returns []exit
}

// A join is the start of a block that is known to be reachable.
type join struct {
	block    *ir.Block
	incoming []value // the operands of the block's Phis, as an aggregate for each Pred so far
	phis     value   // of a loop's header, once it has been translated
}

// An exit is a return statement, whose block has not been ended.
type exit struct {
	block   *ir.Block
	results aggregate
}

// inline translates a call of fn, and returns its results. The call is dynamic if it goes through an interface.
func (t *translator) inline(fn *ssa.Function, args, bindings []value, dynamic bool) aggregate {
	callee, pos := t.newFrame(fn, slices.Concat(args, bindings)), t.Pos
	t.noteInlined(callee, dynamic)
	t.frame = callee
	for i, param := range fn.Params {
		t.define(param, args[i])
	}
	for i, free := range fn.FreeVars {
		t.define(free, bindings[i])
	}
	for _, block := range callee.order {
		if block.Index == 0 || callee.joins[block] != nil {
			t.translateBlock(block)
		}
	}
	t.frame, t.Pos = callee.caller, pos
	return t.rejoin(callee)
}

func (t *translator) newFrame(fn *ssa.Function, inputs []value) *frame {
	// A function that is given another may be entered again from that, as with nested iterators.
	recursive, higherOrder := false, slices.ContainsFunc(inputs, holdsFunction)
	for f := t.frame; f != nil && !higherOrder; f = f.caller {
		recursive = recursive || f.fn == fn
	}
	if recursive {
		t.refuse("it calls %s, which is recursive", t.nameOf(fn))
	}
	if t.frame.depth == maxDepth {
		t.refuse("it calls %s from within %d other calls", t.nameOf(fn), maxDepth)
	}
	callee := &frame{
		shape: t.shapeOf(fn), fn: fn, caller: t.frame, depth: t.frame.depth + 1,
		values: map[ssa.Value]value{}, joins: map[*ssa.BasicBlock]*join{},
		kernel: t.frame.kernel, ownOrder: t.frame.ownOrder, looped: t.frame.looped,
	}
	if object, ok := fn.Object().(*types.Func); ok {
		t.requireOneMeaning(object)
		if k := t.pkg.KernelOf(object); k != nil {
			if k.Parallel && k != t.kernel && !t.request.Sketch {
				t.refuse("it calls %s, which runs on several cores", k.Name)
			}
			callee.kernel, callee.looped = k, new(bool)
			callee.ownOrder = callee.ownOrder || k.Reorder || t.kernel.Reorder
		}
	}
	for _, object := range callee.mentions {
		t.requireOneMeaning(object)
	}
	if !t.isUsers(fn) && t.frame.fn != nil {
		if callee.foreign = t.frame.foreign; callee.foreign == nil {
			callee.foreign = fn
		}
	}
	switch {
	case callee.obstacle == "":
	case callee.foreign != nil:
		t.refuse("%s cannot be inlined: %s", t.nameOf(fn), callee.obstacle)
	default:
		t.Pos = callee.obstacleAt
		t.refuse("%s", callee.obstacle)
	}
	return callee
}

// requireOneMeaning refuses a name that other builds declare otherwise, since the output is one for them all.
func (t *translator) requireOneMeaning(object types.Object) {
	if t.kernel.Decl != nil && t.pkg.Varies(object, t.kernel) {
		t.refuse("it uses %s, which differs from build to build; pass it as an argument", object.Name())
	}
}

func holdsFunction(x value) bool {
	switch x := x.(type) {
	case *variable:
		return x.fixed != nil || slices.ContainsFunc(x.parts, holdsFunction)
	case aggregate:
		return slices.ContainsFunc(x, holdsFunction)
	case *ssa.Function, *closure, *boxed:
		return true
	}
	return false
}

// packageOf returns the package that declares a function, or nil.
func packageOf(fn *ssa.Function) *types.Package {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Object() == nil {
		return nil
	}
	return fn.Object().Pkg()
}

func (t *translator) isUsers(fn *ssa.Function) bool { return packageOf(fn) == t.pkg.Types }

func (t *translator) isLanes(fn *ssa.Function) bool {
	return packageOf(fn) != nil && source.IsLanes(packageOf(fn))
}

// rejoin goes on from the returns of a call.
func (t *translator) rejoin(callee *frame) aggregate {
	switch len(callee.returns) {
	case 0:
		t.Block = t.f.NewBlock() // which nothing reaches
		if t.iteration != nil && callee.caller.fn != nil {
			panic(refusal(""))
		}
		var results aggregate
		for result := range callee.fn.Signature.Results().Variables() {
			results = append(results, t.zero(result.Type()))
		}
		return results
	case 1:
		t.Block = callee.returns[0].block
		return callee.returns[0].results
	}
	after := t.f.NewBlock()
	var results []value
	for _, r := range callee.returns {
		t.Block = r.block
		results = append(results, t.expand(r.results))
		t.Jump(after)
	}
	t.Block = after
	return t.merge(results).(aggregate)
}

// moveTo makes pos that of new values, if it is in the user's code.
func (t *translator) moveTo(pos token.Pos) {
	if pos.IsValid() && t.frame.foreign == nil {
		t.Pos = pos
	}
}

func phisOf(block *ssa.BasicBlock) []ssa.Instruction {
	return block.Instrs[:slices.IndexFunc(block.Instrs, func(instr ssa.Instruction) bool {
		_, isPhi := instr.(*ssa.Phi)
		return !isPhi
	})]
}

func (t *translator) translateBlock(block *ssa.BasicBlock) {
	t.frame.block = block
	phis := phisOf(block)
	if j := t.frame.joins[block]; j != nil {
		t.Block = j.block
		// After a branch that has folded, variables keep the constants that they had before it.
		if preds := j.block.Preds; len(preds) == 1 && preds[0].Exit == ir.Jump {
			t.Block = preds[0]
			t.Block.Unlink(j.block)
		}
		values, before := aggregate{}, t.Pos
		for i, phi := range phis {
			t.moveTo(phi.Pos())
			values = append(values, t.merge(column(j.incoming, i)))
		}
		t.Pos = before
		pos, isHeader := t.frame.loops[block]
		if t.moveTo(pos); t.skips(isHeader) {
			return
		}
		if isHeader {
			t.Enter(t.f.NewBlock())
			t.Block.Pos, t.Block.Vectorize = t.Pos, t.pkg.Vectorize[t.pkg.Fset.Position(pos)]
			if t.frame.looped != nil {
				*t.frame.looped = true
			}
			values = t.open(values).(aggregate)
			j.block, j.phis = t.Block, values
		}
		for i, phi := range phis {
			name(values[i], phi.(*ssa.Phi).Comment)
			t.define(phi.(*ssa.Phi), values[i])
		}
	}
	for _, instr := range block.Instrs[len(phis):] {
		// Elsewhere the walk goes on after a refusal, to find the others.
		if t.tooLarge() || !t.step(instr) && t.iteration != nil {
			return
		}
	}
}

// name gives x the name of a variable, unless it has one.
func name(x value, variable string) {
	if v, ok := x.(*ir.Value); ok && v.Name == "" && v.Op != ir.Const && token.IsIdentifier(variable) {
		v.Name = variable
	}
}

// merge returns what is xs[i] on entering the current block from Pred i.
func (t *translator) merge(xs []value) value {
	if slices.ContainsFunc(xs, func(x value) bool { _, ok := x.(refused); return ok }) {
		return refused{}
	}
	if first, ok := xs[0].(aggregate); ok {
		parts := make(aggregate, len(first))
		for i := range parts {
			parts[i] = t.merge(column(xs, i))
		}
		return parts
	}
	if !slices.ContainsFunc(xs, func(x value) bool { return !same(x, xs[0]) }) {
		if i := slices.IndexFunc(xs, func(x value) bool { return !isNilInterface(x) }); i >= 0 {
			return xs[i]
		}
		return xs[0]
	}
	return t.try(func() value {
		args := make([]*ir.Value, len(xs))
		for i, x := range xs {
			args[i] = t.single(x)
		}
		return t.phi(args...)
	})
}

// column returns part i of each aggregate.
func column(aggregates []value, i int) (parts []value) {
	for _, x := range aggregates {
		parts = append(parts, x.(aggregate)[i])
	}
	return parts
}

// same reports whether two values that are not aggregates are known to be equal.
func same(x, y value) bool {
	_, a := x.(unusable)
	_, b := y.(unusable)
	return x == y || a && b
}

func (t *translator) phi(args ...*ir.Value) *ir.Value {
	phi := t.Block.NewPhi(args[0].Type, args...)
	phi.Go, phi.Pos = args[0].Go, t.Pos
	return phi
}

// open returns Phis for the header of a loop that is entered with x.
func (t *translator) open(x value) value {
	switch x := x.(type) {
	case *ir.Value:
		return t.phi(x)
	case aggregate:
		parts := make(aggregate, len(x))
		for i := range x {
			parts[i] = t.open(x[i])
		}
		return parts
	case unusable:
		return unusable{typ: x.typ} // A later turn may bring what is not nil.
	}
	return x
}

// repeat adds x to what open returned, for a new edge back to the header.
func (t *translator) repeat(phis, x value) {
	switch phis := phis.(type) {
	case *ir.Value:
		phis.Args = append(phis.Args, t.single(x))
	case aggregate:
		if parts, ok := x.(aggregate); ok {
			for i := range parts {
				t.repeat(phis[i], parts[i])
			}
		} else {
			panic(refusal(""))
		}
	default:
		if !same(phis, x) {
			t.single(phis)
		}
	}
}

// edge returns the block that the current one must now be linked to, to reach succ.
func (t *translator) edge(succ *ssa.BasicBlock) *ir.Block {
	pred := slices.Index(succ.Preds, t.frame.block)
	operands := aggregate{}
	for _, phi := range phisOf(succ) {
		operands = append(operands, t.try(func() value { return t.expand(t.get(phi.(*ssa.Phi).Edges[pred])) }))
	}
	j := t.frame.joins[succ]
	if j == nil {
		j = &join{block: t.f.NewBlock()}
		t.frame.joins[succ] = j
	}
	if j.phis == nil {
		j.incoming = append(j.incoming, operands)
		return j.block
	}
	for i, x := range operands {
		t.mustTry(func() { t.repeat(j.phis.(aggregate)[i], x) })
	}
	return j.block
}

func (t *translator) branch(instr *ssa.If) {
	yes, no := instr.Block().Succs[0], instr.Block().Succs[1]
	cond, ok := t.try(func() value { return t.operand(instr.Cond) }).(*ir.Value)
	if !ok && t.iteration != nil {
		panic(refusal(""))
	} else if !ok {
		cond = t.Get(&ir.Var{Type: ir.Bool.Scalar()}) // so that both ways are looked at
	}
	switch {
	case cond.IsInt(1):
		t.Jump(t.edge(yes))
	case cond.IsInt(0):
		t.Jump(t.edge(no))
	case onlyPanics(yes) != nil:
		t.Check(onlyPanics(yes), t.Op(ir.Not, cond))
		t.Jump(t.edge(no))
	case onlyPanics(no) != nil:
		t.Check(onlyPanics(no), cond)
		t.Jump(t.edge(yes))
	default:
		t.Branch(cond, t.edge(yes), t.edge(no))
	}
}

// onlyPanics returns the fault of a block that is just a panic with a constant string.
func onlyPanics(block *ssa.BasicBlock) *ir.Fault {
	exit, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Panic)
	if !ok {
		return nil
	}
	box, ok := exit.X.(*ssa.MakeInterface)
	if !ok || slices.ContainsFunc(block.Instrs, func(i ssa.Instruction) bool { return i != box && i != exit && !isDebug(i) }) {
		return nil
	}
	if c, ok := box.X.(*ssa.Const); ok && types.Identical(c.Type(), stringType) {
		return &ir.Fault{Kind: ir.Explicit, Message: constant.StringVal(c.Value)}
	}
	return nil
}

func (t *translator) panic(instr *ssa.Panic) {
	var message *ir.Value
	if box, ok := t.get(instr.X).(*boxed); ok && types.Identical(box.typ, stringType) {
		message = t.single(box.content)
	}
	if message == nil || message.Op != ir.Table {
		t.refuse("it panics with something other than a constant string")
	}
	t.Check(&ir.Fault{Kind: ir.Explicit, Message: string(message.Symbol.Data)}, t.Bool(false))
	var zeros []*ir.Value
	for _, result := range t.f.Results {
		zeros = append(zeros, t.Const(result, 0))
	}
	t.Return(zeros...)
}

// times runs what body builds for each i from 0 to n-1. It returns the test that repeats the loop.
func (t *translator) times(n *ir.Value, body func(i *ir.Value)) (again *ir.Value) {
	counter := t.NewVar(t.integer(0))
	t.If(t.Op(ir.Less, t.integer(0), n), func() {
		t.Repeat(func() *ir.Value {
			i := t.Get(counter)
			body(i)
			next := t.OpInt(ir.Add, i, 1)
			t.Set(counter, next)
			again = t.Op(ir.Less, next, n)
			return again
		})
	})
	return again
}
