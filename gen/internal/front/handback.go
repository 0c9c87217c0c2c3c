package front

import (
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/terse"
)

// In a region of iterations, what cannot be translated is no error. The path to it
// hands the iteration back: it undoes the iteration's stores, and returns the variables as
// they were at its start, so that Go can run all of it. The walk leaves such a path unended.

type (
	// beginning is the value of [region.Region.Begin].
	beginning struct{}
	// special is the value of [region.Region.Special].
	special struct{}
)

const (
	mustGrow  = "append must grow the slice"
	hasFailed = "it meets an error"
)

var rareReasons = []string{mustGrow, hasFailed, region.NotASCII, region.LeavesWithMore}

// An iteration is where the loop of a region of iterations starts.
type iteration struct {
	start  *ir.Block // which holds nothing, and jumps on
	state  []value   // what the outputs would be, for those that do not depend on the exit
	values int       // those with a lower ID reach all of the iteration
}

func (t *translator) begin(state []value) {
	for i := range state {
		state[i] = t.expand(state[i])
	}
	t.Enter(t.f.NewBlock())
	t.iteration = &iteration{t.Block, state, t.f.NumValues}
	t.Enter(t.f.NewBlock())
}

// deadline is the value of [region.Region.Deadline].
func (t *translator) deadline(v *types.Var) value {
	if !t.request.Retreats {
		return t.entry.Int64(math.MaxInt64)
	}
	return t.param(Operand{Var: v}, ir.Parameter{Name: v.Name(), Type: intType, Expr: v.Name(), Deadline: true})
}

// appendTo is the built-in append, which hands the iteration back where the slice must grow.
func (t *translator) appendTo(c *ssa.Call) value {
	items, listed := t.get(c.Call.Args[1]).(*variable)
	switch {
	case !listed:
		t.refuse("it appends one slice to another")
	case t.iteration == nil:
		t.refuse("it appends, which may allocate")
	}
	values := terse.Map(items.parts, func(item value) value { return t.load(item, ir.ElemOf(c.Type())) })
	return t.extend(t.operand(c.Call.Args[0]), c.Type(), values)
}

// extend appends to a slice of some type, if it has room.
func (t *translator) extend(s *ir.Value, typ types.Type, items []value) *ir.Value {
	length, n := t.length(s), int64(len(items))
	t.handBackIf(t.Op(ir.LessEqual, t.Typed(ir.Cap, intType, s), t.OpInt(ir.Add, length, n-1)), mustGrow)
	longer := t.Emit(ir.Reslice, refType, ir.Aux{Go: typ, InRange: true}, s, t.integer(0), t.OpInt(ir.Add, length, n))
	for i, item := range items {
		t.store(t.element(longer, t.OpInt(ir.Add, length, int64(i)), true), ir.ElemOf(typ), item)
	}
	return longer
}

func (t *translator) handBackIf(cond *ir.Value, reason string) {
	t.report(t.Pos, reason)
	t.LeaveIf(cond, t.f.NewBlock())
}

// failsWithError reports whether a helper's return statement gives an error that is not known to be nil.
func (t *translator) failsWithError(results []ssa.Value) bool {
	return slices.ContainsFunc(results, func(result ssa.Value) bool {
		if !types.Identical(result.Type(), types.Universe.Lookup("error").Type()) {
			return false
		}
		x, _ := t.get(result).(unusable)
		return !x.isNil
	})
}

// reachable returns the blocks that can be reached from some by the given links, with those, but not through stop.
func reachable(from []*ir.Block, stop *ir.Block, links func(*ir.Block) []*ir.Block) map[*ir.Block]bool {
	seen := map[*ir.Block]bool{}
	for work := slices.Clone(from); len(work) > 0; work = work[1:] {
		if b := work[0]; !seen[b] {
			if seen[b] = true; b != stop {
				work = append(work, links(b)...)
			}
		}
	}
	return seen
}

func succs(b *ir.Block) []*ir.Block { return b.Succs }
func preds(b *ir.Block) []*ir.Block { return b.Preds }

// handBack ends the paths that the walk has left unended, as early as it is certain that they will be taken.
func (t *translator) handBack() {
	start := t.iteration.start
	if !reachable(start.Succs, start, succs)[start] {
		if t.errs = t.code.HandBacks; t.errs == nil {
			t.errs = []*source.Error{t.errorAt(t.f.Pos, "it never repeats")}
		}
		return
	}
	ends := slices.DeleteFunc(slices.Clone(t.f.Blocks), func(b *ir.Block) bool { return b != start && b.Exit != ir.Return })
	goesOn, inIteration := reachable(ends, nil, preds), reachable([]*ir.Block{start}, nil, succs)
	var exits []*ir.Block
	for _, b := range slices.Clone(t.f.Blocks) {
		for _, succ := range slices.Clone(b.Succs) {
			if inIteration[b] && goesOn[b] && !goesOn[succ] {
				exits = append(exits, t.f.NewBlock())
				b.Redirect(succ, exits[len(exits)-1])
			}
		}
	}
	undos := map[*ir.Value]func(){}
	for _, exit := range exits {
		stores := t.storesBefore(exit)
		for _, store := range stores {
			if undos[store] == nil {
				undos[store] = t.remember(store)
			}
		}
		t.Block, exit.Unlikely = exit, true
		for _, store := range slices.Backward(stores) {
			undos[store]()
		}
		t.Pos = t.f.Pos
		t.finish(t.resultsAtStart())
	}
}

// storesBefore returns the stores that may run between the start of an iteration and a block, in an order in which they can.
func (t *translator) storesBefore(exit *ir.Block) (stores []*ir.Value) {
	start := t.iteration.start
	for b := range reachable([]*ir.Block{exit}, start, preds) {
		for _, v := range b.Values {
			if !v.Op.Is(ir.Writes) || v.Args[0].Root().Op == ir.Local {
				continue
			}
			if reachable(b.Succs, start, succs)[b] || v.Op != ir.Store && v.Op != ir.StorePart {
				t.errs = []*source.Error{t.errorAt(v.Pos, "it would have to undo this store before Go could take over")}
				return nil
			}
			stores = append(stores, v)
		}
	}
	// The walk makes values in the order of the source.
	slices.SortFunc(stores, func(a, b *ir.Value) int { return a.ID - b.ID })
	return stores
}

// remember makes a store keep what it overwrites, and returns the function that builds the code to put that back.
func (t *translator) remember(store *ir.Value) (undo func()) {
	block := store.Block
	i := slices.Index(block.Values, store)
	rest := slices.Clone(block.Values[i:])
	block.Values = block.Values[:i]
	before, reset := &ir.Builder{Block: block, Pos: store.Pos}, ir.At(t.iteration.start)
	keep := func(x *ir.Value) func() *ir.Value {
		if x.ID < t.iteration.values {
			return func() *ir.Value { return x }
		}
		kept := before.NewVar(x)
		reset.Set(kept, reset.Emit(ir.Const, x.Type, ir.Aux{Bits: []uint64{0}, Go: x.Go}))
		return func() *ir.Value { return t.Get(kept) }
	}
	// An address is built again from its indices, since a pointer that differs by path is costly.
	var rebuild func(x *ir.Value) func() *ir.Value
	rebuild = func(x *ir.Value) func() *ir.Value {
		if !x.IsDerivedRef() {
			return keep(x)
		}
		var args []func() *ir.Value
		for _, arg := range x.Args {
			args = append(args, rebuild(arg))
		}
		return func() *ir.Value {
			aux := x.Aux
			aux.InRange = true
			return t.Emit(x.Op, x.Type, aux, callAll(args)...)
		}
	}
	done, args := keep(before.Bool(true)), []func() *ir.Value{rebuild(store.Args[0])}
	if store.Op == ir.Store {
		args = append(args, keep(before.Typed(ir.Load, store.Args[1].Type, store.Args[0])))
	} else {
		args = append(args, keep(before.Typed(ir.LoadPart, store.Args[1].Type, store.Args[0], store.Args[2])), keep(store.Args[2]))
	}
	block.Values = append(block.Values, rest...)
	return func() {
		t.Pos = store.Pos
		t.If(done(), func() { t.Op(store.Op, callAll(args)...) })
	}
}

func callAll(makers []func() *ir.Value) (values []*ir.Value) {
	for _, build := range makers {
		values = append(values, build())
	}
	return values
}

// resultsAtStart returns the outputs with which an iteration is handed back.
func (t *translator) resultsAtStart() (results aggregate) {
	state := t.iteration.state
	for i, o := range t.request.Region.Outputs {
		switch o.Role {
		case region.Code:
			results = append(results, t.integer(region.HandBack))
		case region.Local:
			results = append(results, t.zero(t.outputs[i].typ))
		default:
			results, state = append(results, state[0]), state[1:]
		}
	}
	return results
}
