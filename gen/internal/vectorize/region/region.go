package region

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Region is code that several lanes run together: the body of a loop, or of a
// derived operation. Its blocks form a tree, in which a block runs for some of
// the lanes that its parent runs for. Edges that leave the region are ignored,
// as vector code gives up on an iteration in which a lane takes one.
type Region struct {
	Loop   *ir.Loop // nil for a whole function
	Blocks []*ir.Block
	Nest   *ir.Nest
	Dom    *ir.Dominators
	Nodes  map[*ir.Block]*Node
	Shapes map[*ir.Value]Shape
	Ranges facts.Ranges
	// ByField says that the lanes of vector types are held field by field, as
	// x0 x1 ... y0 y1 ..., and not as in memory.
	ByField      bool
	Clamps       map[*ir.Value]bool      // each Min and Max that only keeps an index in range
	Order        map[*ir.Value]int       // see [Region.Before]
	Dropped      map[*ir.Value]bool      // the values of its blocks that vector code does not compute
	Cursors      map[*ir.Value]*ir.Block // by the Phi of each cursor, a block that advances it
	UniformTests map[*ir.Value]bool      // each comparison that may count on its operands not to wrap
}

// Node is a block's place in the tree.
type Node struct {
	Place    int
	Parent   *ir.Block
	Children []*ir.Block
	Always   bool // runs for every lane that the parent does
	Splits   bool // lanes may reach it by different edges; in a header, they may leave the loop at different times
	certain  bool // always holds of it and of all its ancestors
}

// New is the region of some blocks, which are those of a loop unless that is nil. No value has a shape yet.
func New(loop *ir.Loop, blocks []*ir.Block, nest *ir.Nest, dom *ir.Dominators) *Region {
	r := &Region{
		Loop: loop, Blocks: blocks, Nest: nest, Dom: dom, Ranges: facts.Ranges{},
		Nodes: map[*ir.Block]*Node{}, Shapes: map[*ir.Value]Shape{}, Clamps: map[*ir.Value]bool{}, UniformTests: map[*ir.Value]bool{},
		Dropped: map[*ir.Value]bool{}, Cursors: map[*ir.Value]*ir.Block{},
	}
	for i, b := range blocks {
		r.Nodes[b] = &Node{Place: i, Always: true, certain: true}
	}
	for _, b := range blocks[1:] {
		parent := dom.Parent(b)
		for l := nest.Of(parent); !l.Contains(b); l = l.Parent {
			parent = l.Preheader()
		}
		r.Nodes[b].Parent, r.Nodes[b].Always = parent, r.follows(parent, b)
		r.Nodes[b].certain = r.Nodes[b].Always && r.Nodes[parent].certain
		r.Nodes[parent].Children = append(r.Nodes[parent].Children, b)
	}
	return r
}

// Holds reports whether b lies in the region.
func (r *Region) Holds(b *ir.Block) bool { return r.Nodes[b] != nil }

// Inner is the loop within the region that b heads, if any.
func (r *Region) Inner(b *ir.Block) *ir.Loop {
	if l := r.Nest.Of(b); l != r.Loop && l.Header == b {
		return l
	}
	return nil
}

// Stays is the successors of b within the region.
func (r *Region) Stays(b *ir.Block) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(b.Succs), func(succ *ir.Block) bool { return !r.Holds(succ) })
}

// follows reports whether every path from a block reaches the later one, in the same iteration.
func (r *Region) follows(from, to *ir.Block) bool {
	reached := map[*ir.Block]bool{from: true}
	for _, b := range r.Blocks[r.Nodes[from].Place:r.Nodes[to].Place] {
		if !reached[b] {
			continue
		}
		if b.Exit == ir.Return {
			return false
		}
		for _, succ := range r.Stays(b) {
			if at := r.Nodes[succ].Place; at > r.Nodes[to].Place || at <= r.Nodes[from].Place {
				return false
			}
			reached[succ] = true
		}
	}
	return true
}

// Unconditional reports whether b runs once in each pass through the region.
func (r *Region) Unconditional(b *ir.Block) bool { return r.Nodes[b].certain && r.Nest.Of(b) == r.Loop }

// IsOptional reports whether some of the lanes that reach an ancestor of b may pass it by.
func (r *Region) IsOptional(b *ir.Block) bool { return r.masksVary(r.Blocks[0], b) }

// Before reports whether v is computed earlier in the order of the blocks than w.
func (r *Region) Before(v, w *ir.Value) bool {
	if r.Order == nil {
		r.Order = map[*ir.Value]int{}
		for x := range r.Values {
			r.Order[x] = len(r.Order)
		}
	}
	return r.Order[v] < r.Order[w]
}

// Values yields the values of the region, in the order of the blocks.
func (r *Region) Values(yield func(*ir.Value) bool) {
	for _, b := range r.Blocks {
		for _, v := range b.Values {
			if !r.Dropped[v] && !yield(v) {
				return
			}
		}
	}
}

// ValuesOf is the values of the region that lie in b.
func (r *Region) ValuesOf(b *ir.Block) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(b.Values), func(v *ir.Value) bool { return r.Dropped[v] })
}

// Together reports whether two blocks run for the same lanes, unless one of those leaves the region.
func (r *Region) Together(a, b *ir.Block) bool {
	top := func(b *ir.Block) *ir.Block {
		for r.Nodes[b].Always && r.Nodes[b].Parent != nil && r.Inner(b) == nil {
			b = r.Nodes[b].Parent
		}
		return b
	}
	return top(a) == top(b)
}

// Covers reports whether every way through the loop's body meets one of the blocks.
func (r *Region) Covers(blocks []*ir.Block) bool {
	if len(blocks) == 1 {
		return r.Dom.Dominates(blocks[0], r.Loop.Latch())
	}
	avoiding := map[*ir.Block]bool{r.Blocks[0]: true}
	for _, b := range r.Blocks {
		if !avoiding[b] || slices.Contains(blocks, b) {
			continue
		}
		if b == r.Loop.Latch() {
			return false
		}
		for _, succ := range b.Succs {
			avoiding[succ] = true
		}
	}
	return true
}
