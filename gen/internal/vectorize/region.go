package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// region is code that several lanes run together: the body of a loop, or of a
// derived operation. Its blocks form a tree, in which a block runs for some of
// the lanes that its parent runs for. Edges that leave the region are ignored,
// as vector code gives up on an iteration in which a lane takes one.
type region struct {
	loop   *ir.Loop // nil for a whole function
	blocks []*ir.Block
	nest   *ir.Nest
	dom    *ir.Dominators
	nodes  map[*ir.Block]*node
	shapes map[*ir.Value]shape
	ranges facts.Ranges
	// byField says that the lanes of vector types are held field by field, as
	// x0 x1 ... y0 y1 ..., and not as in memory.
	byField bool
	clamps  map[*ir.Value]bool      // each Min and Max that only keeps an index in range
	order   map[*ir.Value]int       // see [region.before]
	dropped map[*ir.Value]bool      // the values of its blocks that vector code does not compute
	cursors map[*ir.Value]*ir.Block // by the Phi of each cursor, a block that advances it
	level   map[*ir.Value]bool      // each comparison that may count on its operands not to wrap
}

// node is a block's place in the tree.
type node struct {
	place    int
	parent   *ir.Block
	children []*ir.Block
	always   bool // runs for every lane that the parent does
	splits   bool // lanes may reach it by different edges; in a header, they may leave the loop at different times
	certain  bool // always holds of it and of all its ancestors
}

func newRegion(loop *ir.Loop, blocks []*ir.Block, nest *ir.Nest, dom *ir.Dominators) *region {
	r := &region{
		loop: loop, blocks: blocks, nest: nest, dom: dom, ranges: facts.Ranges{},
		nodes: map[*ir.Block]*node{}, shapes: map[*ir.Value]shape{}, clamps: map[*ir.Value]bool{}, level: map[*ir.Value]bool{},
		dropped: map[*ir.Value]bool{}, cursors: map[*ir.Value]*ir.Block{},
	}
	for i, b := range blocks {
		r.nodes[b] = &node{place: i, always: true, certain: true}
	}
	for _, b := range blocks[1:] {
		parent := dom.Parent(b)
		for l := nest.Of(parent); !l.Contains(b); l = l.Parent {
			parent = l.Preheader()
		}
		r.nodes[b].parent, r.nodes[b].always = parent, r.follows(parent, b)
		r.nodes[b].certain = r.nodes[b].always && r.nodes[parent].certain
		r.nodes[parent].children = append(r.nodes[parent].children, b)
	}
	return r
}

func (r *region) holds(b *ir.Block) bool { return r.nodes[b] != nil }

// inner is the loop within the region that b heads, if any.
func (r *region) inner(b *ir.Block) *ir.Loop {
	if l := r.nest.Of(b); l != r.loop && l.Header == b {
		return l
	}
	return nil
}

// stays is the successors of b within the region.
func (r *region) stays(b *ir.Block) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(b.Succs), func(succ *ir.Block) bool { return !r.holds(succ) })
}

// follows reports whether every path from a block reaches the later one, in the same iteration.
func (r *region) follows(from, to *ir.Block) bool {
	reached := map[*ir.Block]bool{from: true}
	for _, b := range r.blocks[r.nodes[from].place:r.nodes[to].place] {
		if !reached[b] {
			continue
		}
		if b.Exit == ir.Return {
			return false
		}
		for _, succ := range r.stays(b) {
			if at := r.nodes[succ].place; at > r.nodes[to].place || at <= r.nodes[from].place {
				return false
			}
			reached[succ] = true
		}
	}
	return true
}

// unconditional reports whether b runs once in each pass through the region.
func (r *region) unconditional(b *ir.Block) bool { return r.nodes[b].certain && r.nest.Of(b) == r.loop }

// isOptional reports whether some of the lanes that reach an ancestor of b may pass it by.
func (r *region) isOptional(b *ir.Block) bool { return r.masksVary(r.blocks[0], b) }

// before reports whether v is computed earlier in the order of the blocks than w.
func (r *region) before(v, w *ir.Value) bool {
	if r.order == nil {
		r.order = map[*ir.Value]int{}
		for x := range r.values {
			r.order[x] = len(r.order)
		}
	}
	return r.order[v] < r.order[w]
}

// values yields the values of the region, in the order of the blocks.
func (r *region) values(yield func(*ir.Value) bool) {
	for _, b := range r.blocks {
		for _, v := range b.Values {
			if !r.dropped[v] && !yield(v) {
				return
			}
		}
	}
}

// valuesOf is the values of the region that lie in b.
func (r *region) valuesOf(b *ir.Block) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(b.Values), func(v *ir.Value) bool { return r.dropped[v] })
}

// together reports whether two blocks run for the same lanes, unless one of those leaves the region.
func (r *region) together(a, b *ir.Block) bool {
	top := func(b *ir.Block) *ir.Block {
		for r.nodes[b].always && r.nodes[b].parent != nil && r.inner(b) == nil {
			b = r.nodes[b].parent
		}
		return b
	}
	return top(a) == top(b)
}

// shape says how a value differs from lane to lane.
type shape struct {
	varying bool  // in no known way
	step    int64 // otherwise lane j holds the value of lane 0 plus j*step
	dynamic bool  // cannot be worked out before the loop from the number of the iteration
	packed  bool  // steps only over the lanes that a filter keeps
}

var varying = shape{varying: true, dynamic: true}

func (s shape) uniform() bool { return !s.varying && s.step == 0 }

func (s shape) static() bool { return !s.dynamic && !s.packed }

// leavesLoops reports whether the way from v to a block that uses it leaves an
// inner loop, and whether it leaves one that lanes finish at different times.
func (r *region) leavesLoops(v *ir.Value, user *ir.Block) (leaves, splits bool) {
	if !r.holds(v.Block) {
		return false, false
	}
	for l := r.nest.Of(v.Block); l != r.loop && !l.Contains(user); l = l.Parent {
		leaves, splits = true, splits || r.nodes[l.Header].splits
	}
	return leaves, splits
}

// shapeAt is the shape of v as a block that uses it sees it.
func (r *region) shapeAt(v *ir.Value, user *ir.Block) shape {
	s := r.shapes[v]
	if _, splits := r.leavesLoops(v, user); splits && !s.static() {
		return varying
	}
	return s
}

// masksVary reports whether the mask of b, relative to an ancestor's, may differ by lane.
func (r *region) masksVary(ancestor, b *ir.Block) bool {
	for ; b != ancestor; b = r.nodes[b].parent {
		if n := r.nodes[b]; n.splits && (!n.always || r.inner(b) != nil) {
			return true
		}
	}
	return false
}

// edgeVaries reports whether, of the lanes in ancestor, only some may take a given edge out of b.
func (r *region) edgeVaries(ancestor, b *ir.Block) bool {
	return r.masksVary(ancestor, b) || len(r.stays(b)) == 2 && !r.shapeAt(b.Controls[0], b).uniform()
}

// largestStatic bounds the expression of a static value, as a tree, since it is built anew at each use.
const largestStatic = 256

// findShapes extends the shapes that are given to every value. It assumes the
// best of inner loops, until that proves wrong.
func (r *region) findShapes() {
	given, sizes := map[*ir.Value]bool{}, map[*ir.Value]int{}
	for v := range r.shapes {
		given[v] = true
	}
	for changed := true; changed; {
		changed = false
		hidden := map[*ir.Block]bool{} // follows a check that cannot be made before the loop
		mayHaveLeft := false
		for _, b := range r.blocks {
			hidden[b] = hidden[r.dom.Parent(b)]
			if n := r.nodes[b]; !n.splits && b != r.blocks[0] && r.splitsAt(b) {
				n.splits, changed = true, true
			}
			for _, v := range r.valuesOf(b) {
				if given[v] {
					continue
				}
				s := r.derive(v)
				if v.MayTrap() && (hidden[b] || !r.unconditional(b) && !r.mayRunUnasked(v)) || v.Unbounded && mayHaveLeft {
					s.dynamic = true
				}
				if s.static() {
					sizes[v] = 1
					for _, arg := range v.Args {
						sizes[v] += sizes[arg]
					}
					if sizes[v] > largestStatic {
						s.dynamic, sizes[v] = true, 0
					}
				}
				if old, seen := r.shapes[v]; !seen || old != s && !old.varying {
					r.shapes[v], changed = s, true
				}
				if v.Op == ir.Check && !r.isLimit(v.Args[0]) && !r.checksOwnLane(v) {
					hidden[b] = true
				}
				mayHaveLeft = mayHaveLeft || v.Op == ir.Check && !r.isLimit(v.Args[0])
			}
			mayHaveLeft = mayHaveLeft || len(r.stays(b)) < len(b.Succs)
		}
	}
}

// mayRunUnasked reports whether a Load that not every iteration reaches should run before
// the loop. Slices and strides that are read under an if must, as addresses depend on them.
func (r *region) mayRunUnasked(v *ir.Value) bool {
	return v.Checked && !v.Unbounded && r.loop != nil && r.nest.Of(v.Block) == r.loop && (v.Kind() == ir.Ptr || v.Type == ir.Int64.Scalar())
}

// splitsAt judges with the shapes known so far, in which a value not yet seen is uniform.
func (r *region) splitsAt(b *ir.Block) bool {
	if l := r.inner(b); l != nil {
		return slices.ContainsFunc(l.Exits(), func(e ir.Edge) bool { return r.holds(e.To) && r.edgeVaries(b, e.From) })
	}
	return slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return r.edgeVaries(r.nodes[b].parent, pred) })
}

// checksOwnLane reports whether a Check guards only what each lane does for
// itself, so that it need not hold in the lanes that are switched off.
func (r *region) checksOwnLane(check *ir.Value) bool {
	if check.Fault.Kind == ir.BadIndex && len(check.Args) > 1 {
		return r.shapeAt(check.Args[1], check.Block).varying
	}
	return slices.Contains([]ir.FaultKind{ir.ZeroDivisor, ir.NegativeShift, ir.Explicit}, check.Fault.Kind) &&
		r.shapeAt(check.Args[0], check.Block).varying
}

// isLimit reports whether the iterations in which cond keeps its value can be counted before the loop.
func (r *region) isLimit(cond *ir.Value) bool {
	if s := r.shapes[cond]; s.static() || !cond.Op.Is(ir.Compares) {
		return s.static()
	}
	return cond.Args[0].Kind().IsInteger() && !cond.Type.IsVector() &&
		r.shapes[cond.Args[0]].static() && r.shapes[cond.Args[1]].static()
}

func (r *region) derive(v *ir.Value) shape {
	if v.Op == ir.Phi {
		return r.derivePhi(v)
	}
	if r.isLevel(v) {
		return shape{dynamic: true}
	}
	var s shape
	var steps [2]int64
	moves := false
	for i, arg := range v.Args {
		a := r.shapeAt(arg, v.Block)
		if a.varying {
			return varying
		}
		s.dynamic, s.packed, moves = s.dynamic || a.dynamic, s.packed || a.packed, moves || a.step != 0
		steps[min(i, 1)] = a.step
	}
	factor, scales := facts.Factor(v)
	switch k := v.Kind(); {
	case !moves:
		s.dynamic = s.dynamic || v.Op.Is(ir.Reads|ir.Pinned) && v.Op != ir.Load && v.Op != ir.Anchor ||
			v.Op == ir.Load && v.Args[0].Kind() == ir.Ptr && v.Args[0].Root().Op == ir.Local
		return s
	case v.Type.IsVector() || !k.IsInteger() && v.Op != ir.AddPtr:
		return varying
	case v.Op == ir.Add || v.Op == ir.AddPtr:
		s.step = steps[0] + steps[1]
	case v.Op == ir.Address:
		s.step = steps[0]
	case v.Op == ir.Sub:
		s.step = steps[0] - steps[1]
	case r.clamps[v] && s.static() && steps[0]*steps[1] == 0:
		s.step = steps[0] + steps[1] // a limit keeps it from the bound
	case scales:
		s.step = steps[0] * factor
	case v.Op == ir.Convert && (k.Size() < v.Args[0].Kind().Size() || !s.dynamic):
		s.step = steps[0] // an extension holds while its operand does not wrap, which is a limit
	default:
		return varying
	}
	if s.step = facts.WrapStep(v.Kind(), s.step); max(s.step, -s.step) > greatestStep || s.step == 0 && s.packed {
		return varying
	}
	if v.Op == ir.Convert && v.Args[0].Kind().Size() < min(4, v.Kind().Size()) {
		return varying // a byte or a short wraps too soon for a limit
	}
	return s
}

// greatestStep keeps sums of steps far from overflow.
const greatestStep = 1 << 24

func (r *region) derivePhi(phi *ir.Value) shape {
	b := phi.Block
	if r.nodes[b].splits && r.inner(b) == nil {
		return varying
	}
	s := r.shapeAt(phi.Args[0], b.Preds[0])
	for i, arg := range phi.Args {
		if _, seen := r.shapes[arg]; !seen && r.holds(arg.Block) {
			continue
		}
		if a := r.shapeAt(arg, b.Preds[i]); a.varying || a.packed || a.step != s.step {
			return varying
		}
	}
	return shape{step: s.step, dynamic: true}
}
