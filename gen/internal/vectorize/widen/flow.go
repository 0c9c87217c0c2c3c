package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// This file is how the widener turns control flow into masks.

// expect clears the variables that the edges into a block write.
func (w *widener) expect(block *ir.Block) {
	fresh := func(t ir.Type, perLane bool) *ir.Var {
		if perLane {
			t = w.Wide(t)
		}
		return w.B.NewVar(w.B.Const(t, 0))
	}
	w.arrived[block] = fresh(ir.Bool.Scalar(), w.Nodes[block].Splits)
	for _, phi := range block.Phis() {
		if !w.Dropped[phi] && !w.hooks.claims(phi) {
			w.phis[phi] = fresh(phi.Type, w.Shapes[phi].Varying)
		}
	}
}

// follow sends lanes along an edge.
func (w *widener) follow(from, to *ir.Block) {
	var lanes *ir.Value
	counts := w.countsDown(from)
	if w.Inner(to) == nil || w.Nodes[to].Place <= w.Nodes[from].Place {
		if lanes = w.share(w.Nodes[to].Parent, from); !counts {
			lanes = w.And(lanes, w.condition(from, to))
		}
		lanes = w.Spread(lanes, w.arrived[to].Type)
	}
	values := map[*ir.Value]*ir.Value{}
	for _, phi := range to.Phis() {
		if w.phis[phi] != nil {
			values[phi] = w.operand(phi.Incoming(from), from, w.Shapes[phi].Varying)
		}
	}
	var left *ir.Loop
	together := true
	for l := w.Nest.Of(from); !l.Contains(to); l = l.Parent {
		left, together = l, together && (!w.Nodes[l.Header].Splits || counts && from == l.Latch())
	}
	if counts && left == nil {
		w.B.Set(w.repeats[to], w.condition(from, to))
	}
	if left == nil || !together {
		w.arrive(to, lanes, values, left == nil)
		return
	}
	if exits := slices.DeleteFunc(left.Exits(), func(e ir.Edge) bool { return !w.Holds(e.To) }); len(exits) == 1 && !counts {
		lanes = w.Spread(w.share(w.Nodes[to].Parent, left.Preheader()), lanes.Type)
	}
	// Lanes that leave a loop together do so in its last iteration, so they can arrive after it.
	last := map[*ir.Value]*ir.Var{}
	outside := ir.At(w.approaches[left])
	for _, x := range append([]*ir.Value{lanes}, phiValues(to, values)...) {
		last[x] = outside.NewVar(outside.Const(x.Type, 0))
		w.B.Set(last[x], x)
	}
	w.afterwards[left] = append(w.afterwards[left], func() {
		for _, phi := range to.Phis() {
			if x := values[phi]; x != nil {
				values[phi] = w.B.Get(last[x])
			}
		}
		arriving := w.B.Get(last[lanes])
		if counts {
			arriving = w.B.Get(w.arrived[left.Header])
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
		w.B.Set(arrived, w.B.Op(ir.Or, w.B.Get(arrived), lanes))
	}
	// The first edge may write every lane, as the later ones correct theirs.
	if w.Inner(to) != nil || !w.entered[to] && once {
		lanes = nil
	}
	w.entered[to] = true
	for _, phi := range to.Phis() {
		if x := values[phi]; x != nil {
			w.Assign(w.phis[phi], lanes, x)
		}
	}
}

// countsDown reports whether b is the latch of a loop that lanes leave at
// different times, and ends it for all that are left at once.
func (w *widener) countsDown(b *ir.Block) bool {
	l := w.Nest.Of(b)
	if l == w.Loop || b != l.Latch() || !w.Nodes[l.Header].Splits || len(w.Stays(b)) < 2 {
		return false
	}
	return w.ShapeAt(b.Controls[0], b).Uniform() && !slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !l.Parent.Contains(succ) })
}

// condition is the lanes of a block that go on to one successor rather than the other.
func (w *widener) condition(from, to *ir.Block) *ir.Value {
	if len(w.Stays(from)) < 2 {
		return nil
	}
	return w.taken(from, to)
}

func (w *widener) taken(from, to *ir.Block) *ir.Value {
	cond := from.Controls[0]
	x := w.operand(cond, from, !w.ShapeAt(cond, from).Uniform())
	if from.Succs[0] != to {
		return w.B.Op(ir.Not, x)
	}
	return x
}

// share is the lanes of a block, among those of an ancestor.
func (w *widener) share(ancestor, block *ir.Block) *ir.Value {
	if block == ancestor {
		return nil
	}
	if w.Inner(block) != nil && w.Nodes[block].Splits {
		return w.shares[block] // which is all of its mask
	}
	way := ir.Edge{From: ancestor, To: block}
	lanes, built := w.descents[way]
	if !built {
		// It goes where the block starts, so that all the edges below can use it.
		above, resume := w.share(ancestor, w.Nodes[block].Parent), w.B.Block
		w.B.Block = w.begins[block]
		lanes = w.And(above, w.shares[block])
		w.descents[way], w.B.Block = lanes, resume
	}
	return lanes
}

func (w *widener) child(block *ir.Block) {
	n := w.Nodes[block]
	w.Masks[block] = w.Masks[n.Parent]
	if w.Inner(block) != nil {
		w.innerLoop(block)
		return
	}
	if n.Always {
		w.subtree(block)
		return
	}
	w.shares[block] = w.B.Get(w.arrived[block])
	w.Masks[block] = w.And(w.Masks[block], w.shares[block])
	if !w.Heavy(block) {
		w.subtree(block)
		return
	}
	// The parent is at least as heavy, so it has a lane to run for.
	needed := w.any(w.Masks[block])
	if !w.shares[block].Type.IsVector() {
		needed, w.shares[block], w.Masks[block] = w.shares[block], nil, w.Masks[n.Parent]
	}
	w.B.If(needed, func() {
		w.B.Block.Unlikely = w.B.Block.Unlikely || block.Unlikely
		w.subtree(block)
	})
}

// innerLoop builds a loop that repeats while any lane does. The header's
// variable for arrivals holds the lanes that are still in it.
func (w *widener) innerLoop(header *ir.Block) {
	w.hooks.enterLoop()
	active, splits := w.arrived[header], w.Nodes[header].Splits
	if splits {
		w.B.Set(active, w.Spread(w.Masks[header], active.Type))
	}
	w.approaches[w.Inner(header)] = w.B.Block
	var early *ir.Block
	built := w.B.Repeat(func() *ir.Value {
		if splits {
			w.shares[header] = w.B.Get(active)
			w.Masks[header] = w.shares[header]
		}
		w.B.Set(active, w.B.Const(active.Type, 0))
		if w.countsDown(w.Inner(header).Latch()) {
			w.repeats[header] = w.B.NewVar(w.B.Bool(false))
		}
		w.hooks.takeTurn(header)
		w.subtree(header)
		if again := w.repeats[header]; again != nil {
			early = w.B.NewBlock()
			w.B.LeaveIf(w.B.Op(ir.Not, w.any(w.B.Get(active))), early)
			return w.B.Get(again)
		}
		return w.any(w.B.Get(active))
	})
	if early != nil {
		w.B.Enter(early)
	}
	built.Pos, built.Brief = header.Pos, header.Brief
	for _, build := range w.afterwards[w.Inner(header)] {
		build()
	}
}
