package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// This file is how the widener turns control flow into masks.

// expect clears the variables that the edges into a block write.
func (w *widener) expect(block *ir.Block) {
	fresh := func(t ir.Type, perLane bool) *ir.Var {
		if perLane {
			t = w.wide(t)
		}
		return w.b.NewVar(w.b.Const(t, 0))
	}
	w.arrived[block] = fresh(ir.Bool.Scalar(), w.nodes[block].splits)
	for _, phi := range block.Phis() {
		if !w.dropped[phi] && !w.hooks.claims(phi) {
			w.phis[phi] = fresh(phi.Type, w.shapes[phi].varying)
		}
	}
}

// follow sends lanes along an edge.
func (w *widener) follow(from, to *ir.Block) {
	var lanes *ir.Value
	counts := w.countsDown(from)
	if w.inner(to) == nil || w.nodes[to].place <= w.nodes[from].place {
		if lanes = w.share(w.nodes[to].parent, from); !counts {
			lanes = w.and(lanes, w.condition(from, to))
		}
		lanes = w.spread(lanes, w.arrived[to].Type)
	}
	values := map[*ir.Value]*ir.Value{}
	for _, phi := range to.Phis() {
		if w.phis[phi] != nil {
			values[phi] = w.operand(phi.Incoming(from), from, w.shapes[phi].varying)
		}
	}
	var left *ir.Loop
	together := true
	for l := w.nest.Of(from); !l.Contains(to); l = l.Parent {
		left, together = l, together && (!w.nodes[l.Header].splits || counts && from == l.Latch())
	}
	if counts && left == nil {
		w.b.Set(w.repeats[to], w.condition(from, to))
	}
	if left == nil || !together {
		w.arrive(to, lanes, values, left == nil)
		return
	}
	if exits := slices.DeleteFunc(left.Exits(), func(e ir.Edge) bool { return !w.holds(e.To) }); len(exits) == 1 && !counts {
		lanes = w.spread(w.share(w.nodes[to].parent, left.Preheader()), lanes.Type)
	}
	// Lanes that leave a loop together do so in its last iteration, so they can arrive after it.
	last := map[*ir.Value]*ir.Var{}
	outside := ir.At(w.approaches[left])
	for _, x := range append([]*ir.Value{lanes}, phiValues(to, values)...) {
		last[x] = outside.NewVar(outside.Const(x.Type, 0))
		w.b.Set(last[x], x)
	}
	w.afterwards[left] = append(w.afterwards[left], func() {
		for _, phi := range to.Phis() {
			if x := values[phi]; x != nil {
				values[phi] = w.b.Get(last[x])
			}
		}
		arriving := w.b.Get(last[lanes])
		if counts {
			arriving = w.b.Get(w.arrived[left.Header])
		}
		w.arrive(to, arriving, values, true)
	})
}

func phiValues(b *ir.Block, values map[*ir.Value]*ir.Value) (ordered []*ir.Value) {
	for _, phi := range b.Phis() {
		if x := values[phi]; x != nil {
			ordered = append(ordered, x)
		}
	}
	return ordered
}

// arrive adds lanes to a block, with the values of its Phis. They are nil on
// the way into a loop. once says that this is not built within a loop that the edge leaves.
func (w *widener) arrive(to *ir.Block, lanes *ir.Value, values map[*ir.Value]*ir.Value, once bool) {
	if arrived := w.arrived[to]; lanes != nil {
		w.b.Set(arrived, w.b.Op(ir.Or, w.b.Get(arrived), lanes))
	}
	// The first edge may write every lane, as the later ones correct theirs.
	if w.inner(to) != nil || !w.entered[to] && once {
		lanes = nil
	}
	w.entered[to] = true
	for _, phi := range to.Phis() {
		if x := values[phi]; x != nil {
			w.assign(w.phis[phi], lanes, x)
		}
	}
}

// countsDown reports whether b is the latch of a loop that lanes leave at
// different times, and ends it for all that are left at once.
func (w *widener) countsDown(b *ir.Block) bool {
	l := w.nest.Of(b)
	if l == w.loop || b != l.Latch() || !w.nodes[l.Header].splits || len(w.stays(b)) < 2 {
		return false
	}
	return w.shapeAt(b.Controls[0], b).uniform() && !slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !l.Parent.Contains(succ) })
}

// condition is the lanes of a block that go on to one successor rather than the other.
func (w *widener) condition(from, to *ir.Block) *ir.Value {
	if len(w.stays(from)) < 2 {
		return nil
	}
	return w.taken(from, to)
}

func (w *widener) taken(from, to *ir.Block) *ir.Value {
	cond := from.Controls[0]
	x := w.operand(cond, from, !w.shapeAt(cond, from).uniform())
	if from.Succs[0] != to {
		return w.b.Op(ir.Not, x)
	}
	return x
}

// share is the lanes of a block, among those of an ancestor.
func (w *widener) share(ancestor, block *ir.Block) *ir.Value {
	if block == ancestor {
		return nil
	}
	if w.inner(block) != nil && w.nodes[block].splits {
		return w.shares[block] // which is all of its mask
	}
	way := ir.Edge{From: ancestor, To: block}
	lanes, built := w.descents[way]
	if !built {
		// It goes where the block starts, so that all the edges below can use it.
		above, resume := w.share(ancestor, w.nodes[block].parent), w.b.Block
		w.b.Block = w.begins[block]
		lanes = w.and(above, w.shares[block])
		w.descents[way], w.b.Block = lanes, resume
	}
	return lanes
}

func (w *widener) child(block *ir.Block) {
	n := w.nodes[block]
	w.masks[block] = w.masks[n.parent]
	if w.inner(block) != nil {
		w.innerLoop(block)
		return
	}
	if n.always {
		w.subtree(block)
		return
	}
	w.shares[block] = w.b.Get(w.arrived[block])
	w.masks[block] = w.and(w.masks[block], w.shares[block])
	if !w.heavy(block) {
		w.subtree(block)
		return
	}
	// The parent is at least as heavy, so it has a lane to run for.
	needed := w.any(w.masks[block])
	if !w.shares[block].Type.IsVector() {
		needed, w.shares[block], w.masks[block] = w.shares[block], nil, w.masks[n.parent]
	}
	w.b.If(needed, func() {
		w.b.Block.Unlikely = w.b.Block.Unlikely || block.Unlikely
		w.subtree(block)
	})
}

// skippedWeight is the most work that is done without asking whether any lane needs it.
const skippedWeight = 10

// heavy reports whether a subtree has more work than that.
func (r *region) heavy(block *ir.Block) bool { return r.weigh(block, 0) > skippedWeight }

// weigh adds the work in a subtree to total, until that is heavy. What is unsafe without a lane to run for outweighs any bound.
func (r *region) weigh(block *ir.Block, total int) int {
	if r.inner(block) != nil || len(r.stays(block)) < len(block.Succs) && r.cursorTest(block) < 0 {
		return skippedWeight + 1
	}
	for _, v := range r.valuesOf(block) {
		switch {
		case v.Op == ir.Check && r.isLimit(v.Args[0]) && !r.shapes[v.Args[0]].uniform():
		case v.Op == ir.Check && len(v.Args) > 1 && r.shapes[v.Args[1]].packed:
		case v.Op == ir.Load && !v.Unbounded && r.shapes[v.Args[0]].static() && !r.shapes[v].uniform():
			total++
		case v.Op == ir.Check || v.Op == ir.Anchor || v.Op.Is(ir.Reads) || v.MayTrap() && !r.shapes[v].varying:
			return skippedWeight + 1
		case r.shapes[v].varying:
			total += facts.Cost(v)
		}
	}
	for _, child := range r.nodes[block].children {
		if total <= skippedWeight {
			total = r.weigh(child, total)
		}
	}
	return total
}

// innerLoop builds a loop that repeats while any lane does. The header's
// variable for arrivals holds the lanes that are still in it.
func (w *widener) innerLoop(header *ir.Block) {
	w.hooks.enterLoop()
	active, splits := w.arrived[header], w.nodes[header].splits
	if splits {
		w.b.Set(active, w.spread(w.masks[header], active.Type))
	}
	w.approaches[w.inner(header)] = w.b.Block
	var early *ir.Block
	built := w.b.Repeat(func() *ir.Value {
		if splits {
			w.shares[header] = w.b.Get(active)
			w.masks[header] = w.shares[header]
		}
		w.b.Set(active, w.b.Const(active.Type, 0))
		if w.countsDown(w.inner(header).Latch()) {
			w.repeats[header] = w.b.NewVar(w.b.Bool(false))
		}
		w.hooks.takeTurn(header)
		w.subtree(header)
		if again := w.repeats[header]; again != nil {
			early = w.b.NewBlock()
			w.b.LeaveIf(w.b.Op(ir.Not, w.any(w.b.Get(active))), early)
			return w.b.Get(again)
		}
		return w.any(w.b.Get(active))
	})
	if early != nil {
		w.b.Enter(early)
	}
	built.Pos, built.Brief = header.Pos, header.Brief
	for _, build := range w.afterwards[w.inner(header)] {
		build()
	}
}
