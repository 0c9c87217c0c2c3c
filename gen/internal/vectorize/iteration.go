package vectorize

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// iteration is the hooks of one pass through a loop's body. Nothing that it
// does can be seen until it is sure that no lane exits or panics.
type iteration struct {
	*widener
	span
	k      *skeleton
	eval   evaluator
	giveUp *ir.Block

	events    *ir.Var // the lanes that leave the loop
	turnsLeft *ir.Var // see [iteration.takeTurn]
	pending   map[*cell]pendingStore
	partials  *partials
	scans     map[*carried]*ir.Var
	drafts    map[*ir.Var]*ir.Var // what the pass will leave in variables that outlive it
	drafted   []*ir.Var
}

// span places a pass among the iterations.
type span struct {
	t         *ir.Value // the number of the iteration in lane 0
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

// pass builds some iterations, up to where their effects would show.
func (k *skeleton) pass(lanes int, at span, own *partials, giveUp *ir.Block) *iteration {
	it := &iteration{
		k: k, span: at, partials: own, giveUp: giveUp,
		pending: map[*cell]pendingStore{}, drafts: map[*ir.Var]*ir.Var{}, scans: map[*carried]*ir.Var{},
	}
	it.widener = newWidener(k.region, k.b, lanes, it)
	it.eval = k.evaluatorAt(at.t)
	it.runSerials()
	it.prepareCells()
	it.run(it.live())
	it.watchSteady()
	it.testEvents(len(k.cells) == 0 && !slices.ContainsFunc(k.carried, func(c *carried) bool { return c.role != steady }))
	return it
}

// commit makes the stores of a pass, and updates what it carries.
func (it *iteration) commit() {
	k := it.k
	for _, c := range k.carried {
		if c.role == delay {
			last := it.vector(c.next(), k.loop.Latch())
			it.b.Set(it.draft(it.partials.variable(c, last.Type)), last)
		}
	}
	for _, w := range k.windows {
		if w.stream.stores {
			it.store(w)
		}
	}
	for _, c := range k.cells {
		if p := it.pending[c]; c.window == nil {
			if p.indices != nil {
				p.at.indices = it.b.Get(p.indices)
			}
			it.scatter(p.at, c.t, it.b.Get(p.value), it.written(c))
		}
	}
	for _, variable := range it.drafted {
		it.b.Set(variable, it.b.Get(it.drafts[variable]))
	}
}

// live is the lanes that count.
func (it *iteration) live() *ir.Value {
	if n := cmp.Or(it.head, it.tail); n != nil {
		t := ir.IntegerKind(it.k.laneSize(), true).Vector(it.lanes)
		places := it.b.ConstOf(t, func(i int) uint64 { return uint64(terse.If(n == it.head, i, it.lanes-1-i)) })
		return it.b.Op(ir.Less, places, it.b.Splat(it.b.Convert(t.Kind, n), it.lanes))
	}
	switch {
	case it.bits != nil:
		return it.b.Typed(ir.FromBits, ir.Bool.Vector(it.lanes), it.bits)
	case it.count != nil:
		return it.b.Typed(ir.FromBits, ir.Bool.Vector(it.lanes), it.b.Op(ir.Not, it.b.Op(ir.ShiftLeft, it.b.Int(ir.Uint64.Scalar(), -1), it.b.Convert(ir.Uint64, it.count))))
	}
	return nil
}

// draft stands for a variable until the pass is over.
func (it *iteration) draft(variable *ir.Var) *ir.Var {
	if it.drafts[variable] == nil {
		start := ir.At(it.start)
		it.drafts[variable], it.drafted = start.NewVar(start.Get(variable)), append(it.drafted, variable)
	}
	return it.drafts[variable]
}

func (it *iteration) claims(v *ir.Value) bool {
	if v.Op == ir.Check || v.Op == ir.Store || v.Op == ir.Load && it.shapes[v].varying || it.k.guesses[v] || it.k.speculative[v] || it.k.watched[v] != nil {
		return true
	}
	c := it.k.carrier(v)
	return c != nil && (v == c.phi || c.role != stepping)
}

func (it *iteration) build(v *ir.Value) {
	a := it.k.accesses[v]
	it.watch(a, it.k.watched[v])
	if it.k.speculative[v] {
		it.guardLoad(a)
	}
	switch {
	case v.Op == ir.Load && !it.shapes[v].varying:
		it.scalars[v] = it.replay(v, func(arg *ir.Value) *ir.Value { return it.scalar(arg, v.Block) })
	case v.Op == ir.Check:
		if !it.k.settled[v] {
			it.check(v)
		}
	case it.k.guesses[v]:
		it.guess(v)
	case a == nil:
		it.carry(it.k.carrier(v), v)
	case v.Op == ir.Store:
		if !a.stream.uniform() {
			it.postpone(a)
		}
	case a.record != nil:
		if v == a.record.last {
			it.gatherRecord(a.record)
		}
	case a.cell != nil && a.cell.repeats:
		it.vectors[v] = it.b.Get(it.pending[a.cell].value)
	default:
		if a.window == nil {
			it.vectors[v] = it.loadApart(v)
		} else {
			it.vectors[v] = it.load(a)
		}
		if p, stored := it.pending[a.cell]; stored {
			it.vectors[v] = it.pick(it.b.Get(p.mask), it.b.Get(p.value), it.vectors[v])
		}
	}
}

// prepareCells starts the cells that inner loops write, with what memory holds if they are read too.
func (it *iteration) prepareCells() {
	for _, c := range it.k.cells {
		if !c.repeats {
			continue
		}
		it.pending[c] = it.newPending(c)
		for v := range it.values {
			if a := it.k.accesses[v]; v.Op == ir.Load && a.cell == c {
				it.b.Set(it.pending[c].value, it.load(a))
			}
		}
	}
}

func (it *iteration) newPending(c *cell) pendingStore {
	return pendingStore{value: it.variable(c.t, true), mask: it.variable(ir.Bool.Scalar(), true)}
}

// postpone notes what a store writes.
func (it *iteration) postpone(a *access) {
	p, seen := it.pending[a.cell]
	mask := it.masks[a.v.Block]
	if !seen {
		p = it.newPending(a.cell)
	}
	it.b.Set(p.mask, it.b.Op(ir.Or, it.b.Get(p.mask), it.spread(mask, p.mask.Type)))
	if !seen {
		mask = nil
	}
	it.assign(p.value, mask, it.vector(a.v.Args[1], a.v.Block))
	if at, ok := it.strided(a); ok {
		p.at = at
	} else if a.window == nil {
		// The base is rebuilt where the pass starts, so that it reaches the end.
		at := it.index(a.v.Args[0], a.v.Block)
		if !seen {
			p.at = indexed{base: it.lift(at.base), scale: at.scale}
			p.indices = it.variable(at.indices.Kind().Scalar(), true)
		}
		it.assign(p.indices, mask, at.indices)
	}
	it.pending[a.cell] = p
}

// strided is the addresses of the only store to a cell, if they are a distance apart that only run time knows.
func (it *iteration) strided(a *access) (indexed, bool) {
	if a.window != nil || len(a.cell.blocks) > 1 || !it.unconditional(a.v.Block) {
		return indexed{}, false
	}
	r, isRun := it.runOf(a.v.Args[0], a.v.Block, runDepth)
	if !isRun || r.stride == nil || !r.ok.IsInt(1) {
		return indexed{}, false
	}
	return indexed{base: r.first, stride: it.distance(r)}, true
}

// lift rebuilds a scalar that this pass has computed from static values, in its first block.
func (it *iteration) lift(v *ir.Value) *ir.Value {
	if v.Block.ID <= it.start.ID {
		return v
	}
	return replay(ir.At(it.start), v, it.lift)
}

// written is the lanes that store to a cell.
func (it *iteration) written(c *cell) *ir.Value {
	if c.always {
		return it.live()
	}
	return it.b.Get(it.pending[c].mask)
}

func (it *iteration) supply(v *ir.Value, vector bool) *ir.Value {
	switch c := it.k.carrier(v); {
	case !vector:
		return it.eval.at(v)
	case it.k.small[v]:
		return it.b.Convert(ir.Int64, it.ramp(it.b.Convert(ir.Int32, it.eval.at(v)), it.shapes[v].step))
	case c != nil && v == c.phi:
		return it.recall(c)
	}
	return nil
}

// fails is true if a check fails in a lane that needs it.
func (it *iteration) fails(check *ir.Value) *ir.Value {
	b, cond, block := it.b, check.Args[0], check.Block
	if it.shapeAt(cond, block).uniform() {
		return b.Op(ir.Not, it.scalar(cond, block))
	}
	needed := it.live() // a strided load reads for the lanes that are switched off too
	if it.checksOwnLane(check) {
		needed = it.masks[block]
	}
	if check.Fault.Kind != ir.BadIndex || len(check.Args) < 3 || !it.shapeAt(check.Args[2], block).uniform() {
		return it.any(it.and(needed, b.Op(ir.Not, it.vector(cond, block))))
	}
	index, length := check.Args[1], b.Convert(ir.Uint64, it.scalar(check.Args[2], block))
	if s := it.shapeAt(index, block); !s.varying {
		first, lastLane := b.Convert(ir.Uint64, it.scalar(index, block)), b.Int(length.Type, int64(it.lanes-1))
		if it.count != nil {
			lastLane = b.OpInt(ir.Sub, b.Convert(ir.Uint64, it.count), 1)
		}
		if s.packed && s.step > 0 {
			// No lane may be kept, and then the cursor can be just past the end.
			kept := b.Convert(ir.Uint64, b.Op(ir.Count, it.spread(it.masks[block], ir.Bool.Vector(it.lanes))))
			end := b.OpInt(ir.Add, length, s.step)
			b.LeaveIf(b.Op(ir.LessEqual, end, first), it.giveUp)
			return b.Op(ir.LessEqual, end, b.Op(ir.Add, first, facts.Times(b, kept, s.step)))
		}
		b.LeaveIf(b.Op(ir.LessEqual, length, first), it.giveUp)
		return b.Op(ir.LessEqual, length, b.Op(ir.Add, first, facts.Times(b, lastLane, s.step)))
	}
	// Compare in the index's own lanes, where a negative one is too great.
	b.LeaveIf(b.OpInt(ir.Equal, length, 0), it.giveUp)
	indices := it.narrowest(index, block)
	k := indices.Kind()
	greatest := b.Convert(k.Unsigned(), b.Op(ir.Min, b.OpInt(ir.Sub, length, 1), b.Const(length.Type, k.Max())))
	return it.any(it.and(needed, b.Op(ir.Less, b.Splat(greatest, it.lanes), b.Convert(k.Unsigned(), indices))))
}

func (it *iteration) leave(block *ir.Block) {
	if it.k.bounded[block] {
		return
	}
	if side := it.cursorTest(block); side >= 0 {
		it.b.LeaveIf(it.cursorLeaves(block, side), it.giveUp)
		return
	}
	exit := block.Succs[slices.IndexFunc(block.Succs, func(succ *ir.Block) bool { return !it.holds(succ) })]
	leaving := it.taken(block, exit)
	// A cursor's lanes hold every value that it may take, but not each in its own lane.
	if !slices.ContainsFunc(block.Controls[0].Args, func(arg *ir.Value) bool { return it.shapes[arg].packed }) {
		leaving = it.and(it.masks[block], leaving)
	}
	if it.nest.Of(block) != it.loop {
		it.b.LeaveIf(it.any(leaving), it.giveUp)
		return
	}
	it.raise(leaving)
}

// raise notes lanes whose iterations scalar code must run.
func (it *iteration) raise(lanes *ir.Value) {
	if it.events == nil {
		it.events = it.variable(ir.Bool.Scalar(), true)
	}
	it.b.Set(it.events, it.b.Op(ir.Or, it.b.Get(it.events), it.spread(lanes, it.events.Type)))
}

// enterLoop keeps the lanes that have left from running a loop that might not end for them.
func (it *iteration) enterLoop() { it.testEvents(false) }

// testEvents gives up if a lane has left. If the lanes before it had no effect, it can skip them.
func (it *iteration) testEvents(skip bool) {
	if it.events == nil {
		return
	}
	events, found := it.b.Get(it.events), it.giveUp
	if skip {
		found = it.b.NewBlock()
		b := &ir.Builder{Block: found, Pos: it.b.Pos}
		b.Set(it.k.done, b.Op(ir.Add, it.t, b.Convert(ir.Uint64, b.Op(ir.First, events))))
		b.Jump(it.giveUp)
	}
	it.b.LeaveIf(it.any(events), found)
}
