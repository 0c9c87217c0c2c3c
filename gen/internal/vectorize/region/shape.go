package region

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Shape says how a value differs from lane to lane.
type Shape struct {
	Varying bool  // in no known way
	Step    int64 // otherwise lane j holds the value of lane 0 plus j*step
	Dynamic bool  // cannot be worked out before the loop from the number of the iteration
	Packed  bool  // steps only over the lanes that a filter keeps
}

// Varying is the shape of a value of which nothing is known.
var Varying = Shape{Varying: true, Dynamic: true}

// Uniform reports whether all lanes are equal.
func (s Shape) Uniform() bool { return !s.Varying && s.Step == 0 }

// Static reports whether the value follows from the number of the iteration.
func (s Shape) Static() bool { return !s.Dynamic && !s.Packed }

// LeavesLoops reports whether the way from v to a block that uses it leaves an
// inner loop, and whether it leaves one that lanes finish at different times.
func (r *Region) LeavesLoops(v *ir.Value, user *ir.Block) (leaves, splits bool) {
	if !r.Holds(v.Block) {
		return false, false
	}
	for l := r.Nest.Of(v.Block); l != r.Loop && !l.Contains(user); l = l.Parent {
		leaves, splits = true, splits || r.Nodes[l.Header].Splits
	}
	return leaves, splits
}

// ShapeAt is the shape of v as a block that uses it sees it.
func (r *Region) ShapeAt(v *ir.Value, user *ir.Block) Shape {
	s := r.Shapes[v]
	if _, splits := r.LeavesLoops(v, user); splits && !s.Static() {
		return Varying
	}
	return s
}

// masksVary reports whether the mask of b, relative to an ancestor's, may differ by lane.
func (r *Region) masksVary(ancestor, b *ir.Block) bool {
	for ; b != ancestor; b = r.Nodes[b].Parent {
		if n := r.Nodes[b]; n.Splits && (!n.Always || r.Inner(b) != nil) {
			return true
		}
	}
	return false
}

// edgeVaries reports whether, of the lanes in ancestor, only some may take a given edge out of b.
func (r *Region) edgeVaries(ancestor, b *ir.Block) bool {
	return r.masksVary(ancestor, b) || len(r.Stays(b)) == 2 && !r.ShapeAt(b.Controls[0], b).Uniform()
}

// largestStatic bounds the expression of a static value, as a tree, since it is built anew at each use.
const largestStatic = 256

// FindShapes extends the shapes that are given to every value. It assumes the
// best of inner loops, until that proves wrong.
func (r *Region) FindShapes() {
	given, sizes := map[*ir.Value]bool{}, map[*ir.Value]int{}
	for v := range r.Shapes {
		given[v] = true
	}
	for changed := true; changed; {
		changed = false
		hidden := map[*ir.Block]bool{} // follows a check that cannot be made before the loop
		mayHaveLeft := false
		for _, b := range r.Blocks {
			hidden[b] = hidden[r.Dom.Parent(b)]
			if n := r.Nodes[b]; !n.Splits && b != r.Blocks[0] && r.splitsAt(b) {
				n.Splits, changed = true, true
			}
			for _, v := range r.ValuesOf(b) {
				if given[v] {
					continue
				}
				s := r.derive(v)
				if v.MayTrap() && (hidden[b] || !r.Unconditional(b) && !r.mayRunUnasked(v)) || v.Unbounded && mayHaveLeft {
					s.Dynamic = true
				}
				if s.Static() {
					sizes[v] = 1
					for _, arg := range v.Args {
						sizes[v] += sizes[arg]
					}
					if sizes[v] > largestStatic {
						s.Dynamic, sizes[v] = true, 0
					}
				}
				if old, seen := r.Shapes[v]; !seen || old != s && !old.Varying {
					r.Shapes[v], changed = s, true
				}
				if v.Op == ir.Check && !r.IsLimit(v.Args[0]) && !r.ChecksOwnLane(v) {
					hidden[b] = true
				}
				mayHaveLeft = mayHaveLeft || v.Op == ir.Check && !r.IsLimit(v.Args[0])
			}
			mayHaveLeft = mayHaveLeft || len(r.Stays(b)) < len(b.Succs)
		}
	}
}

// mayRunUnasked reports whether a Load that not every iteration reaches should run before
// the loop. Slices and strides that are read under an if must, as addresses depend on them.
func (r *Region) mayRunUnasked(v *ir.Value) bool {
	return v.Checked && !v.Unbounded && r.Loop != nil && r.Nest.Of(v.Block) == r.Loop && (v.Kind() == ir.Ptr || v.Type == ir.Int64.Scalar())
}

// splitsAt judges with the shapes known so far, in which a value not yet seen is uniform.
func (r *Region) splitsAt(b *ir.Block) bool {
	if l := r.Inner(b); l != nil {
		return slices.ContainsFunc(l.Exits(), func(e ir.Edge) bool { return r.Holds(e.To) && r.edgeVaries(b, e.From) })
	}
	return slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return r.edgeVaries(r.Nodes[b].Parent, pred) })
}

// ChecksOwnLane reports whether a Check guards only what each lane does for
// itself, so that it need not hold in the lanes that are switched off.
func (r *Region) ChecksOwnLane(check *ir.Value) bool {
	if check.Fault.Kind == ir.BadIndex && len(check.Args) > 1 {
		return r.ShapeAt(check.Args[1], check.Block).Varying
	}
	return slices.Contains([]ir.FaultKind{ir.ZeroDivisor, ir.NegativeShift, ir.Explicit}, check.Fault.Kind) &&
		r.ShapeAt(check.Args[0], check.Block).Varying
}

// IsLimit reports whether the iterations in which cond keeps its value can be counted before the loop.
func (r *Region) IsLimit(cond *ir.Value) bool {
	if s := r.Shapes[cond]; s.Static() || !cond.Op.Is(ir.Compares) {
		return s.Static()
	}
	return cond.Args[0].Kind().IsInteger() && !cond.Type.IsVector() &&
		r.Shapes[cond.Args[0]].Static() && r.Shapes[cond.Args[1]].Static()
}

func (r *Region) derive(v *ir.Value) Shape {
	if v.Op == ir.Phi {
		return r.derivePhi(v)
	}
	if v.Op == ir.Reorder {
		return Varying // Each lane has a sum of its own.
	}
	if r.IsUnanimous(v) || r.IsUniformTest(v) {
		return Shape{Dynamic: true}
	}
	var s Shape
	var steps [2]int64
	moves := false
	for i, arg := range v.Args {
		a := r.ShapeAt(arg, v.Block)
		if a.Varying {
			return Varying
		}
		s.Dynamic, s.Packed, moves = s.Dynamic || a.Dynamic, s.Packed || a.Packed, moves || a.Step != 0
		steps[min(i, 1)] = a.Step
	}
	factor, scales := facts.Factor(v)
	switch k := v.Kind(); {
	case !moves:
		s.Dynamic = s.Dynamic || v.Op.Is(ir.Reads|ir.Pinned) && v.Op != ir.Load && v.Op != ir.Anchor ||
			v.Op == ir.Load && v.Args[0].Kind() == ir.Ptr && v.Args[0].Root().Op == ir.Local
		return s
	case v.Type.IsVector() || !k.IsInteger() && v.Op != ir.AddPtr:
		return Varying
	case v.Op == ir.Add || v.Op == ir.AddPtr:
		s.Step = steps[0] + steps[1]
	case v.Op == ir.Address:
		s.Step = steps[0]
	case v.Op == ir.Sub:
		s.Step = steps[0] - steps[1]
	case r.Clamps[v] && s.Static() && steps[0]*steps[1] == 0:
		s.Step = steps[0] + steps[1] // a limit keeps it from the bound
	case scales:
		s.Step = steps[0] * factor
	case v.Op == ir.Convert && (k.Size() < v.Args[0].Kind().Size() || !s.Dynamic):
		s.Step = steps[0] // an extension holds while its operand does not wrap, which is a limit
	default:
		return Varying
	}
	if s.Step = facts.WrapStep(v.Kind(), s.Step); max(s.Step, -s.Step) > GreatestStep || s.Step == 0 && s.Packed {
		return Varying
	}
	if v.Op == ir.Convert && v.Args[0].Kind().Size() < min(4, v.Kind().Size()) && !r.endsLoop(v.Args[0]) {
		return Varying // A byte or a short wraps too soon for a limit.
	}
	return s
}

// GreatestStep keeps sums of steps far from overflow.
const GreatestStep = 1 << 24

func (r *Region) derivePhi(phi *ir.Value) Shape {
	b := phi.Block
	if r.Nodes[b].Splits && r.Inner(b) == nil {
		return Varying
	}
	s := r.ShapeAt(phi.Args[0], b.Preds[0])
	for i, arg := range phi.Args {
		if _, seen := r.Shapes[arg]; !seen && r.Holds(arg.Block) {
			continue
		}
		if a := r.ShapeAt(arg, b.Preds[i]); a.Varying || a.Packed || a.Step != s.Step {
			return Varying
		}
	}
	return Shape{Step: s.Step, Dynamic: true}
}

// ShapeCounters knows the Phis of the header that have a constant step, and nothing of the others.
func (r *Region) ShapeCounters() {
	for _, phi := range r.Loop.Header.Phis() {
		r.Shapes[phi] = Varying
		if step, ok := facts.Step(phi); ok && Abs(step) <= GreatestStep {
			r.Shapes[phi] = Shape{Step: step}
		}
	}
}

// IsArithmetic reports whether a static value comes from counters and
// invariants with no load, division or extension, which need limits of their own.
func (r *Region) IsArithmetic(v *ir.Value) bool {
	if !r.Holds(v.Block) || v.Op == ir.Phi {
		return true
	}
	for _, arg := range v.Args {
		if !r.IsArithmetic(arg) {
			return false
		}
	}
	return !v.MayTrap() && v.Op != ir.Anchor && (v.Op != ir.Convert || r.Shapes[v].Uniform())
}

// IsUniformTest reports whether a comparison is likely to be the same in all lanes:
// its operands move together, or it tests an inner loop's index against an edge.
func (r *Region) IsUniformTest(v *ir.Value) bool {
	if !r.UniformTests[v] || r.IsUnanimous(v) {
		return false
	}
	x, y := r.ShapeAt(v.Args[0], v.Block), r.ShapeAt(v.Args[1], v.Block)
	if x.Step == 0 {
		x, y = y, x
	}
	if x.Varying || y.Varying || x.Packed || y.Packed || x.Step == 0 {
		return false
	}
	l := r.Nest.Of(v.Block)
	ends := l != r.Loop && slices.ContainsFunc(l.Exits(), func(e ir.Edge) bool { return e.From.Controls[0] == v })
	return x.Step == y.Step || (v.Op == ir.Less || v.Op == ir.LessEqual) && x.Dynamic && y == Shape{} && l != r.Loop && !ends
}

// Closing is how much the first operand of a comparison gains on the second, from lane to lane.
func (r *Region) Closing(v *ir.Value) int64 {
	return r.ShapeAt(v.Args[0], v.Block).Step - r.ShapeAt(v.Args[1], v.Block).Step
}

// Widens reports whether widen can build v, which is varying.
func (r *Region) Widens(v *ir.Value) bool {
	switch v.Op {
	case ir.Phi, ir.Bitcast, ir.Splat, ir.Extract, ir.Insert, ir.Shuffle, ir.AddGroups, ir.MulAddGroups:
		return v.Kind() != ir.Ptr
	case ir.Reorder:
		return true
	case ir.Lookup, ir.Permute:
		return r.ShapeAt(v.Args[0], v.Block).Uniform()
	}
	return v.Op.Is(ir.LaneWise) && v.Kind() != ir.Ptr || v.Op == ir.AddPtr
}

// CursorTest is the position of the operand of an exit's comparison that follows a cursor, if
// just the iterations that advance the cursor come to that exit. Otherwise it is -1.
func (r *Region) CursorTest(exit *ir.Block) int {
	test := exit.Controls[0]
	if !test.Op.Is(ir.Compares) {
		return -1
	}
	side := slices.IndexFunc(test.Args, func(arg *ir.Value) bool { return r.Shapes[arg].Packed })
	leavesIfUnequal := test.Op == ir.NotEqual && !r.Holds(exit.Succs[0]) || test.Op == ir.Equal && r.Holds(exit.Succs[0])
	if side < 0 || leavesIfUnequal || r.Shapes[test.Args[side]].Step <= 0 || !r.Shapes[test.Args[1-side]].Uniform() {
		return -1
	}
	for _, t := range facts.FormOf(test.Args[side]).Terms {
		if home := r.Cursors[t.Value]; home != nil && r.Together(home, exit) {
			return side
		}
	}
	return -1
}

// Abs is the magnitude of a step.
func Abs(n int64) int64 { return max(n, -n) }

// endsLoop reports whether v is, but for a constant, a counter that the latch compares by order. It then seldom wraps before the loop ends.
func (r *Region) endsLoop(v *ir.Value) bool {
	counter := func(v *ir.Value) *ir.Value {
		if v.Op == ir.Add && v.Args[1].Op == ir.Const {
			return v.Args[0]
		}
		return v
	}
	if r.Loop == nil || r.Loop.Latch().Exit != ir.Branch {
		return false
	}
	test, phi := r.Loop.Latch().Controls[0], counter(v)
	return phi.Op == ir.Phi && (test.Op == ir.Less || test.Op == ir.LessEqual) &&
		slices.ContainsFunc(test.Args, func(arg *ir.Value) bool { return counter(arg) == phi })
}
