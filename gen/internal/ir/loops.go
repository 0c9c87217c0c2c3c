package ir

import "slices"

// Loop is a natural loop.
type Loop struct {
	Header   *Block
	Blocks   []*Block // those of inner loops too, in the function's order
	Parent   *Loop
	Children []*Loop
	Depth    int // 1 for an outermost loop
	nest     *Nest
}

// Nest holds the loops of a function, as it was when they were found.
type Nest struct {
	All       []*Loop // each after the loops within it
	innermost []*Loop // by block ID
}

// Loops finds the loops of f, whose blocks are in reverse postorder.
func (f *Func) Loops() *Nest {
	nest := &Nest{innermost: make([]*Loop, f.NumBlocks)}
	place := make([]int, f.NumBlocks)
	for i, b := range f.Blocks {
		place[b.ID] = i
	}
	for _, header := range slices.Backward(f.Blocks) {
		var latches []*Block
		for _, pred := range header.Preds {
			if place[pred.ID] >= place[header.ID] {
				latches = append(latches, pred)
			}
		}
		if len(latches) > 0 {
			nest.grow(header, latches)
		}
	}
	for _, b := range f.Blocks {
		for l := nest.Of(b); l != nil; l = l.Parent {
			l.Blocks = append(l.Blocks, b)
		}
	}
	for _, l := range slices.Backward(nest.All) {
		l.Depth = 1
		if l.Parent != nil {
			l.Depth += l.Parent.Depth
			l.Parent.Children = append(l.Parent.Children, l)
		}
	}
	return nest
}

// grow adds the loop that reaches back from its latches to header.
func (n *Nest) grow(header *Block, work []*Block) {
	loop := &Loop{Header: header, nest: n}
	n.All = append(n.All, loop)
	n.innermost[header.ID] = loop
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		inner := n.Of(b)
		if inner == nil {
			n.innermost[b.ID] = loop
			work = append(work, b.Preds...)
			continue
		}
		for inner.Parent != nil {
			inner = inner.Parent
		}
		if inner != loop {
			inner.Parent = loop
			work = append(work, inner.Header.Preds...)
		}
	}
}

// Of is the innermost loop that holds b, or nil.
func (n *Nest) Of(b *Block) *Loop {
	if b.ID >= len(n.innermost) {
		return nil
	}
	return n.innermost[b.ID]
}

// Contains reports whether b is in l or a loop within it. The nil loop contains every block.
func (l *Loop) Contains(b *Block) bool {
	if l == nil {
		return true
	}
	inner := l.nest.Of(b)
	for inner != nil && inner.Depth > l.Depth {
		inner = inner.Parent
	}
	return inner == l
}

// Values yields every value in l.
func (l *Loop) Values(yield func(*Value) bool) { (&Func{Blocks: l.Blocks}).Values(yield) }

// Edge is a way from one block to another.
type Edge struct{ From, To *Block }

// Exits is the edges that leave l.
func (l *Loop) Exits() []Edge {
	var exits []Edge
	for _, b := range l.Blocks {
		for _, succ := range b.Succs {
			if !l.Contains(succ) {
				exits = append(exits, Edge{b, succ})
			}
		}
	}
	return exits
}

// Preheader is the block that enters a simple loop.
func (l *Loop) Preheader() *Block { return l.Header.Preds[0] }

// Latch is the block that repeats a simple loop.
func (l *Loop) Latch() *Block { return l.Header.Preds[1] }

// Reordered is the Phis of a simple loop that start from a [Reorder]. Its
// iterations must then stay together, since their number decides the order.
func (l *Loop) Reordered() []*Value {
	return slices.DeleteFunc(slices.Clone(l.Header.Phis()), func(phi *Value) bool { return phi.Args[0].Op != Reorder })
}

// SimplifyLoops makes each loop of a clean function simple, until the next
// Clean: its header has two Preds, first a block that only jumps there, and
// then its one latch.
func (f *Func) SimplifyLoops() *Nest {
	nest := f.Loops()
	blocks := f.NumBlocks
	outside := make([][]bool, len(nest.All))
	for i, l := range nest.All {
		for _, pred := range l.Header.Preds {
			outside[i] = append(outside[i], !l.Contains(pred))
		}
	}
	for i, l := range nest.All {
		l.Header.funnel(outside[i])
	}
	if f.NumBlocks == blocks {
		return nest
	}
	f.orderBlocks()
	return f.Loops()
}

// funnel leaves a header with one Pred for those that are outside its loop, and one for the rest.
func (b *Block) funnel(outside []bool) {
	var preds []*Block
	phis := b.Phis()
	args := make([][]*Value, len(phis))
	for _, entering := range []bool{true, false} {
		var group []*Block
		for i, pred := range b.Preds {
			if outside[i] == entering {
				group = append(group, pred)
			}
		}
		via := group[0]
		needed := len(group) > 1 || entering && via.Exit != Jump
		if needed {
			via = b.Func.NewBlock()
			via.Preds, via.Succs, via.Unlikely = group, []*Block{b}, b.Unlikely
			for _, pred := range group {
				pred.Succs[slices.Index(pred.Succs, b)] = via
			}
		}
		for i, phi := range phis {
			arg := phi.Incoming(group[0])
			if slices.ContainsFunc(group, func(pred *Block) bool { return phi.Incoming(pred) != arg }) {
				arg = via.NewPhi(phi.Type)
				arg.Go, arg.Name = phi.Go, phi.Name
				for _, pred := range group {
					arg.Args = append(arg.Args, phi.Incoming(pred))
				}
			}
			args[i] = append(args[i], arg)
		}
		preds = append(preds, via)
	}
	b.Preds = preds
	for i, phi := range phis {
		phi.Args = args[i]
	}
}

// Dominators holds the dominator tree of a function.
type Dominators struct {
	parent []*Block // by block ID
	leap   []*Block // a further ancestor, so placed that any is reached in a logarithmic number of leaps and steps
	depth  []int
	// In preorder, a block is number first, and those that it dominates take size numbers from there.
	first, size []int
}

// Dominators finds the dominator tree of f, whose blocks are in reverse postorder.
func (f *Func) Dominators() *Dominators {
	n := f.NumBlocks
	d := &Dominators{make([]*Block, n), make([]*Block, n), make([]int, n), make([]int, n), make([]int, n)}
	d.depth[f.Entry().ID], d.leap[f.Entry().ID] = 1, f.Entry()
	for _, b := range f.Blocks[1:] {
		var parent *Block
		for _, pred := range b.Preds {
			// One pass is enough, as back edges add nothing in a reducible graph.
			if d.depth[pred.ID] > 0 {
				parent = d.Common(parent, pred)
			}
		}
		d.parent[b.ID], d.leap[b.ID], d.depth[b.ID] = parent, parent, d.depth[parent.ID]+1
		if far := d.leap[parent.ID]; d.depth[parent.ID]-d.depth[far.ID] == d.depth[far.ID]-d.depth[d.leap[far.ID].ID] {
			d.leap[b.ID] = d.leap[far.ID]
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		d.size[b.ID]++
		if parent := d.Parent(b); parent != nil {
			d.first[b.ID] = 1 + d.size[parent.ID] // counted from the parent, so far
			d.size[parent.ID] += d.size[b.ID]
		}
	}
	d.first[f.Entry().ID] = 1
	for _, b := range f.Blocks[1:] {
		d.first[b.ID] += d.first[d.Parent(b).ID]
	}
	return d
}

// Parent is the immediate dominator of b, or nil for the entry.
func (d *Dominators) Parent(b *Block) *Block { return d.parent[b.ID] }

// Common is the last block that dominates both a and b. If a is nil, it is b.
func (d *Dominators) Common(a, b *Block) *Block {
	for a != nil && a != b {
		if d.depth[a.ID] > d.depth[b.ID] {
			a, b = b, a
		}
		switch far := d.leap[b.ID]; {
		case d.depth[far.ID] >= d.depth[a.ID]:
			b = far
		case d.depth[a.ID] == d.depth[b.ID] && d.leap[a.ID] != far:
			a, b = d.leap[a.ID], far
		default:
			b = d.Parent(b)
		}
	}
	return b
}

// Dominates reports whether every path to b passes through a, or a is b.
func (d *Dominators) Dominates(a, b *Block) bool {
	return d.first[a.ID] <= d.first[b.ID] && d.first[b.ID] < d.first[a.ID]+d.size[a.ID]
}
