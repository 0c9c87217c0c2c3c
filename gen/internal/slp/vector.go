package slp

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// This file builds a vector from the scalars that are to be its lanes, working from results back to operands.

func all(values []*ir.Value, holds func(*ir.Value) bool) bool {
	return !slices.ContainsFunc(values, func(v *ir.Value) bool { return !holds(v) })
}

func distinct(values []*ir.Value) (some []*ir.Value) {
	for _, v := range values {
		if !slices.Contains(some, v) {
			some = append(some, v)
		}
	}
	return some
}

// vector builds the values, which have one type, side by side.
func (n *version) vector(values []*ir.Value) *ir.Value {
	key := fmt.Sprint(values)
	if n.vectors[key] == nil {
		n.vectors[key] = n.newVector(values)
	}
	return n.vectors[key]
}

func (n *version) newVector(values []*ir.Value) *ir.Value {
	once := distinct(values)
	isNewVariable := func(v *ir.Value) bool {
		return n.awaitsCarrier(v) && slices.Contains(n.variables, v) && isNumber(v.Type)
	}
	switch {
	case all(values, n.isOutside) && n.Loop != nil:
		return n.startTogether(values)
	case len(once) == len(values) && all(values, isNewVariable):
		return n.carryTogether(values)
	}
	for _, v := range values {
		n.carry(v)
	}
	groups := n.kindred(once)
	switch {
	case len(once) == 1 && n.homes[once[0]].vector == nil:
		return n.body.Splat(n.scalar(once[0]), len(values))
	case len(groups) == 1 && len(once) == len(values) && n.isOperation(values[0]):
		return n.operation(values)
	}
	lanes := map[*ir.Value]lane{}
	for _, group := range groups {
		n.findLanes(group, lanes)
	}
	return n.assemble(values, lanes)
}

// growthLimit bounds the vectors, for each value of the body. Lanes that depend on each other could make very many.
const growthLimit = 2

// isOperation reports whether v is yet to be computed, and can be in a lane.
func (n *version) isOperation(v *ir.Value) bool {
	return v.Op.Is(ir.LaneWise) && !v.MayTrap() && !n.isOutside(v) && n.homes[v].vector == nil && len(n.vectors) < growthLimit*len(n.place) ||
		v.Op == ir.Bitcast && !n.isOutside(v) && n.homes[v].vector == nil
}

func (n *version) isLoad(v *ir.Value) bool {
	return v.Op == ir.Load && isNumber(v.Type) && !n.isOutside(v) && n.next[v] == nil
}

// kindred splits values into those that can come from one place.
func (n *version) kindred(values []*ir.Value) (groups [][]*ir.Value) {
	areKin := func(v, w *ir.Value) bool {
		switch {
		case n.isOperation(v) && n.isOperation(w):
			return kinshipOf(v) == kinshipOf(w)
		case n.isLoad(v) && n.isLoad(w):
			_, isKnown := n.distance(v, w)
			return isKnown
		}
		isInLane := func(v *ir.Value) bool { return n.homes[v].vector != nil || n.awaitsCarrier(v) }
		return v == w || isInLane(v) && isInLane(w) || n.isOutside(v) && n.isOutside(w)
	}
	for _, v := range values {
		if i := slices.IndexFunc(groups, func(g []*ir.Value) bool { return areKin(g[0], v) }); i >= 0 {
			groups[i] = append(groups[i], v)
		} else {
			groups = append(groups, []*ir.Value{v})
		}
	}
	return groups
}

// findLanes finds vectors that hold a group of distinct values. It leaves out those that are better put in one by one.
func (n *version) findLanes(group []*ir.Value, lanes map[*ir.Value]lane) {
	var together *ir.Value
	switch first := group[0]; {
	case n.isLoad(first) && len(group) > 1:
		n.load(group, lanes)
		return
	case len(group) > 1 && n.isOperation(first), n.isOutside(first) && n.Loop != nil && len(group) > 1:
		together = n.vector(group)
	}
	for i, v := range group {
		lanes[v] = terse.If(together != nil, lane{together, i}, n.homes[v])
	}
}

// assemble shuffles together the values that have lanes, and puts in the others.
func (n *version) assemble(values []*ir.Value, lanes map[*ir.Value]lane) *ir.Value {
	var sources []*ir.Value
	starts, total := map[*ir.Value]int{}, 0
	for _, v := range values {
		if source := lanes[v].vector; source != nil && !slices.Contains(sources, source) {
			sources, starts[source], total = append(sources, source), total, total+source.Type.Lanes
		}
	}
	if sources == nil {
		return gather(n.body, terse.Map(values, n.scalar))
	}
	// A lane that is to be replaced holds a number meanwhile, since ranges take no account of one that holds anything.
	x := n.body.Shuffle(len(values), func(i int) int { return starts[lanes[values[i]].vector] + lanes[values[i]].index }, sources...)
	for i, v := range values {
		if lanes[v].vector == nil {
			x = n.body.Insert(x, i, n.scalar(v))
		}
	}
	return x
}

// gather builds a vector of scalars that have been built.
func gather(b *ir.Builder, scalars []*ir.Value) *ir.Value {
	x := b.Splat(scalars[0], len(scalars))
	for i, scalar := range scalars {
		if !scalar.Same(scalars[0]) {
			x = b.Insert(x, i, scalar)
		}
	}
	return x
}

// operation builds like operations as one.
func (n *version) operation(values []*ir.Value) *ir.Value {
	first := values[0]
	columns := make([][]*ir.Value, len(first.Args))
	for _, v := range values {
		for i := range columns {
			columns[i] = append(columns[i], n.operand(v, i))
		}
		if v.Op.Is(ir.Commutative) {
			n.alignLast(columns[0], columns[1])
		}
	}
	args := terse.Map(columns, n.vector)
	n.body.Pos = first.Pos
	var x *ir.Value
	if all(values, func(v *ir.Value) bool { return v.Op == first.Op }) {
		aux := ir.Aux{Int: first.Int, InRange: all(values, func(v *ir.Value) bool { return v.InRange })}
		x = n.body.Emit(first.Op, first.Kind().Vector(len(values)), aux, args...)
	} else {
		x = addOrSubtract(n.body, values, args[0], args[1])
	}
	if n.packedOperations += len(values); isNumber(x.Type) {
		n.settle(values, x)
	}
	return x
}

// alignLast swaps the last of two columns of operands, if they are then more like the first.
func (n *version) alignLast(xs, ys []*ir.Value) {
	likeness := func(v, w *ir.Value) int {
		return terse.If(v == w, 1, 0) + terse.If(n.shapes.shape(v) == n.shapes.shape(w), 2, 0)
	}
	x, y := &xs[len(xs)-1], &ys[len(ys)-1]
	if likeness(xs[0], *y)+likeness(ys[0], *x) > likeness(xs[0], *x)+likeness(ys[0], *y) {
		*x, *y = *y, *x
	}
}

// addOrSubtract builds x+y or x-y in each lane, as its value says. Adding the negative of a float rounds as subtracting it does.
func addOrSubtract(b *ir.Builder, values []*ir.Value, x, y *ir.Value) *ir.Value {
	k, lanes := x.Kind(), len(values)
	if k.IsInteger() {
		return b.Shuffle(lanes, func(i int) int { return i + terse.If(values[i].Op == ir.Sub, lanes, 0) }, b.Op(ir.Add, x, y), b.Op(ir.Sub, x, y))
	}
	signs := b.ConstOf(x.Type.With(k.Unsigned()), func(i int) uint64 { return terse.If[uint64](values[i].Op == ir.Sub, 1<<(k.Bits()-1), 0) })
	return b.Op(ir.Add, x, b.Bitcast(k, b.Op(ir.Xor, b.Bitcast(k.Unsigned(), y), signs)))
}

// areAdjacent reports whether the values are loads of the body that lie side by side, in order.
func (n *version) areAdjacent(values []*ir.Value) bool {
	return isNumber(values[0].Type) && slices.ContainsFunc(n.loadRuns, func(run []*ir.Value) bool {
		i := slices.Index(run, values[0])
		return i >= 0 && i+len(values) <= len(run) && slices.Equal(run[i:i+len(values)], values)
	})
}

// load finds lanes for distinct loads at constant distances. It reads only what the source reads too.
func (n *version) load(loads []*ir.Value, lanes map[*ir.Value]lane) {
	sorted := slices.SortedFunc(slices.Values(loads), func(v, w *ir.Value) int { d, _ := n.distance(w, v); return int(d) })
	for _, piece := range n.pieces(sorted) {
		if wanted := slices.DeleteFunc(slices.Clone(piece), func(v *ir.Value) bool { return !slices.Contains(loads, v) }); len(wanted) < 2 {
			continue
		}
		key := fmt.Sprint(piece)
		if n.vectors[key] == nil {
			address := n.scalar(piece[0].Args[0])
			n.body.Pos = piece[0].Pos
			n.vectors[key] = n.body.Emit(ir.Load, piece[0].Kind().Vector(len(piece)), loadAux(piece), address)
		}
		for i, v := range piece {
			lanes[v] = lane{n.vectors[key], i}
		}
	}
}

// mostFields bounds the records that are loaded whole and transposed.
const mostFields = 4

// pieces is the runs of adjacent loads that may serve some loads, which are in the order of their addresses.
func (n *version) pieces(loads []*ir.Value) (pieces [][]*ir.Value) {
	if n.areAdjacent(loads) {
		return [][]*ir.Value{loads}
	}
	for _, run := range n.loadRuns {
		at := terse.Map(loads, func(v *ir.Value) int { return slices.Index(run, v) })
		if fields := at[1] - at[0]; at[0] >= 0 && fields <= mostFields && isStrided(at, fields) {
			if records := run[at[0]-at[0]%fields:]; len(records) >= fields*len(loads) {
				return [][]*ir.Value{records[:fields*len(loads)]}
			}
		}
		pieces = slices.AppendSeq(pieces, slices.Chunk(run, n.width))
	}
	return pieces
}

func loadAux(loads []*ir.Value) ir.Aux {
	return ir.Aux{Unbounded: slices.ContainsFunc(loads, func(v *ir.Value) bool { return v.Unbounded })}
}
