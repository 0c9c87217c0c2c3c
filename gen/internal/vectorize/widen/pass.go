package widen

import (
	"cmp"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Pass is the hooks of one pass through a loop's body. Nothing that it
// does can be seen until it is sure that no lane exits or panics.
type Pass struct {
	*widener
	span
	Skeleton *Skeleton
	eval     region.Evaluator
	giveUp   *ir.Block

	events     *ir.Var // the lanes that leave the loop
	turnsLeft  *ir.Var // of inner loops, until the pass next takes stock
	budgetLeft *ir.Var // and until it gives up
	pending    map[*legality.Cell]pendingStore
	updates    map[*legality.Update]pendingUpdate
	Partials   *Partials
	Locals     map[*legality.Recurrence]*ir.Var // for a recipe to keep something from one of its values to the next
	drafts     map[*ir.Var]*ir.Var              // what the pass will leave in variables that outlive it
	drafted    []*ir.Var
}

// span places a pass among the iterations.
type span struct {
	First     *ir.Value // the number of the iteration in lane 0
	count     *ir.Value // of the first lanes that stand for an iteration, as an Int64; nil if all do
	bits      *ir.Value // if not nil, the lanes that stand for an iteration, as a Uint64
	head      *ir.Value // if not nil, all lanes are read, but only so many of the first count
	tail      *ir.Value // likewise, of the last
	streaming bool
}

type pendingStore struct {
	value, mask *ir.Var
	indices     *ir.Var // of a scattered store
	at          indexed
}

// startPass builds some iterations, up to where their effects would show.
func (k *Skeleton) startPass(lanes int, at span, own *Partials, giveUp *ir.Block) *Pass {
	it := &Pass{
		Skeleton: k, span: at, Partials: own, giveUp: giveUp,
		pending: map[*legality.Cell]pendingStore{}, drafts: map[*ir.Var]*ir.Var{}, Locals: map[*legality.Recurrence]*ir.Var{},
		updates: map[*legality.Update]pendingUpdate{},
	}
	it.widener = newWidener(k.Region, k.B, lanes, it)
	it.eval = k.EvaluatorAt(at.First)
	it.takeCredit()
	for _, c := range k.Recurrences {
		recipeOf(c).Begin(it)
	}
	it.prepareCells()
	it.run(it.Live())
	for _, c := range k.Recurrences {
		recipeOf(c).End(it)
	}
	it.testEvents(len(k.Cells) == 0 && k.All(func(c *legality.Recurrence) bool { return c.Unchanged }))
	return it
}

// commit makes the stores of a pass, and updates what it carries.
func (it *Pass) commit() {
	k := it.Skeleton
	for _, c := range k.Recurrences {
		recipeOf(c).Commit(it)
	}
	it.commitUpdates() // It may read again what the stores overwrite.
	for _, w := range k.Windows {
		if w.Stream.Stores {
			it.store(w)
		}
	}
	for _, c := range k.Cells {
		if p := it.pending[c]; c.Window == nil && !c.Stream.Updates {
			if p.indices != nil {
				p.at.indices = it.B.Get(p.indices)
			}
			it.scatter(p.at, c.Type, it.B.Get(p.value), it.written(c))
		}
	}
	for _, variable := range it.drafted {
		it.B.Set(variable, it.B.Get(it.drafts[variable]))
	}
}

// Live is the lanes that count.
func (it *Pass) Live() *ir.Value {
	if n := cmp.Or(it.head, it.tail); n != nil {
		t := ir.IntegerKind(it.Skeleton.LaneSize(), true).Vector(it.Lanes)
		places := it.B.ConstOf(t, func(i int) uint64 { return uint64(terse.If(n == it.head, i, it.Lanes-1-i)) })
		return it.B.Op(ir.Less, places, it.B.Splat(it.B.Convert(t.Kind, n), it.Lanes))
	}
	switch {
	case it.bits != nil:
		return it.B.Typed(ir.FromBits, ir.Bool.Vector(it.Lanes), it.bits)
	case it.count != nil:
		return it.B.Typed(ir.FromBits, ir.Bool.Vector(it.Lanes), it.B.Op(ir.Not, it.B.Op(ir.ShiftLeft, it.B.Int(ir.Uint64.Scalar(), -1), it.B.Convert(ir.Uint64, it.count))))
	}
	return nil
}

// Draft stands for a variable until the pass is over.
func (it *Pass) Draft(variable *ir.Var) *ir.Var {
	if it.drafts[variable] == nil {
		start := ir.At(it.Start)
		it.drafts[variable], it.drafted = start.NewVar(start.Get(variable)), append(it.drafted, variable)
	}
	return it.drafts[variable]
}

func (it *Pass) claims(v *ir.Value) bool {
	k := it.Skeleton
	isGuardedLoad := k.Speculative[v] || k.Watched[v] != nil
	if v.Op == ir.Check || v.Op == ir.Store || v.Op == ir.Load && it.Shapes[v].Varying || isGuardedLoad || k.Guesses[v] || k.Updates[v] != nil || k.Parts[v].Position != nil {
		return true
	}
	c := it.Skeleton.RecurrenceOf(v)
	return c != nil && (v == c.Phi || !c.ClosedForm)
}

func (it *Pass) build(v *ir.Value) {
	if u := it.Skeleton.Updates[v]; u != nil {
		if v == u.Store {
			it.postponeUpdate(u)
		}
		return
	}
	a := it.Skeleton.Accesses[v]
	it.watch(a, it.Skeleton.Watched[v])
	if it.Skeleton.Speculative[v] {
		it.guardLoad(a)
	}
	switch {
	case v.Op == ir.Load && !it.Shapes[v].Varying:
		it.Scalars[v] = it.replay(v, func(arg *ir.Value) *ir.Value { return it.Scalar(arg, v.Block) })
	case it.Skeleton.Parts[v].Position != nil:
		it.Vectors[v] = it.part(v)
	case v.Op == ir.Check:
		if !it.Skeleton.Settled[v] {
			it.check(v)
		}
	case it.Skeleton.Guesses[v]:
		it.guess(v)
	case it.Skeleton.RecurrenceOf(v) != nil:
		if c := it.Skeleton.RecurrenceOf(v); v != c.Phi {
			recipeOf(c).Build(it, v)
		}
	case v.Op == ir.Store:
		if !a.Stream.Uniform() {
			it.postpone(a)
		}
	case it.Skeleton.Forwards[v].Store != nil && it.Skeleton.Forwards[v].Distance < it.Lanes:
		it.Vectors[v] = it.forward(v, it.Skeleton.Forwards[v])
	case it.Skeleton.Ragged[v] != nil:
		it.Vectors[v] = it.loadRagged(a)
	case a.Record != nil:
		if v == a.Record.Last {
			it.gatherRecord(a.Record)
		}
	case it.Skeleton.Near[v].Part != nil:
		it.Vectors[v] = it.loadNear(v)
	case it.Skeleton.LooksUp(v, min(it.Lanes, it.Skeleton.Lanes)):
		it.Vectors[v] = it.fromTable(v)
	case a.Cell != nil && a.Cell.Repeats:
		it.Vectors[v] = it.B.Get(it.pending[a.Cell].value)
	default:
		if a.Window == nil {
			it.Vectors[v] = it.loadApart(v)
		} else {
			it.Vectors[v] = it.Load(a)
		}
		if p, stored := it.pending[a.Cell]; stored {
			it.Vectors[v] = it.Pick(it.B.Get(p.mask), it.B.Get(p.value), it.Vectors[v])
		}
	}
}

// prepareCells starts the cells that inner loops write, with what memory holds if they are read too.
func (it *Pass) prepareCells() {
	for _, c := range it.Skeleton.Cells {
		if !c.Repeats {
			continue
		}
		it.pending[c] = it.newPending(c)
		for v := range it.Values {
			if a := it.Skeleton.Accesses[v]; v.Op == ir.Load && a != nil && a.Cell == c {
				it.B.Set(it.pending[c].value, it.Load(a))
			}
		}
	}
}

func (it *Pass) newPending(c *legality.Cell) pendingStore {
	return pendingStore{value: it.variable(c.Type, true), mask: it.variable(ir.Bool.Scalar(), true)}
}

// postpone notes what a store writes.
func (it *Pass) postpone(a *legality.Access) {
	p, seen := it.pending[a.Cell]
	mask := it.Masks[a.Value.Block]
	if !seen {
		p = it.newPending(a.Cell)
	}
	it.B.Set(p.mask, it.B.Op(ir.Or, it.B.Get(p.mask), it.Spread(mask, p.mask.Type)))
	if !seen {
		mask = nil
	}
	it.Assign(p.value, mask, it.Vector(a.Value.Args[1], a.Value.Block))
	if at, ok := it.strided(a); ok {
		p.at = at
	} else if a.Window == nil {
		// The base is rebuilt where the pass starts, so that it reaches the end.
		at := it.index(a.Value.Args[0], a.Value.Block)
		if !seen {
			p.at = indexed{base: it.lift(at.base), scale: at.scale}
			p.indices = it.variable(at.indices.Kind().Scalar(), true)
		}
		it.Assign(p.indices, mask, at.indices)
	}
	it.pending[a.Cell] = p
}

// strided is the addresses of the only store to a cell, if they are a distance apart that only run time knows.
func (it *Pass) strided(a *legality.Access) (indexed, bool) {
	if a.Window != nil || len(a.Cell.Blocks) > 1 || !it.Unconditional(a.Value.Block) {
		return indexed{}, false
	}
	r, isAffine := it.affineOf(a.Value.Args[0], a.Value.Block, affineDepth)
	if !isAffine || r.stride == nil || !r.ok.IsInt(1) {
		return indexed{}, false
	}
	return indexed{base: r.first, stride: it.distance(r)}, true
}

// lift rebuilds a scalar that this pass has computed from static values, in its first block.
func (it *Pass) lift(v *ir.Value) *ir.Value {
	if v.Block.ID <= it.Start.ID {
		return v
	}
	return region.Replay(ir.At(it.Start), v, it.lift)
}

// written is the lanes that store to a cell.
func (it *Pass) written(c *legality.Cell) *ir.Value {
	if c.Always {
		return it.Live()
	}
	return it.B.Get(it.pending[c].mask)
}

func (it *Pass) supply(v *ir.Value, vector bool) *ir.Value {
	switch c := it.Skeleton.RecurrenceOf(v); {
	case !vector:
		return it.eval.At(v)
	case it.Skeleton.Assumed[v] > 0 && it.Shapes[v].Static():
		return it.Ranges.Of(v).Assume(it.B, it.ramp(it.eval.At(v), it.Shapes[v].Step))
	case c != nil && v == c.Phi:
		return recipeOf(c).Recall(it)
	}
	return nil
}
