package recipe

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// An invariant is a recurrence that most iterations leave alone. A pass guesses that it
// keeps its value, and scalar code runs the iterations in which it does not.
type invariant struct{ base }

// matchInvariant notes the dependence that the guess removes.
func matchInvariant(a *legality.Analysis, c *legality.Recurrence) bool {
	a.Dependence = cmp.Or(a.Dependence, c.Obstacle())
	return assumeInvariant(a, c)
}

// assumeInvariant guesses that c keeps its value, if an iteration may well leave it alone.
func assumeInvariant(a *legality.Analysis, c *legality.Recurrence) bool {
	if c.Unchanged {
		return true
	}
	// A lane that runs on a wrong guess might never finish an inner loop.
	if !a.MayGuess() || len(a.Loop.Children) > 0 || slices.ContainsFunc(slices.Collect(a.Values), func(v *ir.Value) bool { return v.Type.IsVector() }) {
		return false
	}
	keeps := map[*ir.Value]bool{c.Phi: true}
	for v := range a.Values {
		passes := v.Op == ir.Phi && v.Block != a.Loop.Header || slices.Contains([]ir.Op{ir.Select, ir.Min, ir.Max, ir.And, ir.Or}, v.Op) ||
			len(v.Args) == 2 && v.Args[1].Op == ir.Select
		keeps[v] = keeps[v] || passes && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return keeps[arg] })
	}
	if !keeps[c.Next()] && c.Phi.Kind() != ir.Bool {
		return false
	}
	changers := c.Updates
	*c = legality.Recurrence{Phi: c.Phi, Members: map[*ir.Value]bool{c.Phi: true}, Tangled: c.Tangled}
	use(c, invariant{base{c}}, legality.Properties{Kind: "invariant", KnownAhead: true, Unchanged: true, AnyWidth: true, IdleLanes: legality.LastIdle})
	a.Shapes[c.Phi], a.HasEvents, a.Speculates = region.Shape{}, true, true
	// What is chosen along with it changes as seldom.
	for _, d := range choices(a) {
		if d.key == nil && len(d.Updates) == 1 &&
			slices.ContainsFunc(changers, func(v *ir.Value) bool { return v.Op == ir.Select && v.Args[0] == d.Update().Args[0] }) {
			assumeInvariant(a, d.Recurrence)
		}
	}
	return true
}

// End counts it as an event that a lane changes the variable.
func (r invariant) End(it *widen.Pass) { it.Raise(it.And(it.Live(), changes(it, r.Phi, r.Next(), 4))) }

// changes is the lanes in which v may differ from phi.
func changes(it *widen.Pass, phi, v *ir.Value, depth int) *ir.Value {
	b, latch, mask := it.B, it.Loop.Latch(), ir.Bool.Vector(it.Lanes)
	switch s := it.ShapeAt(v, latch); {
	case v == phi:
		return b.Const(mask, 0)
	case !s.Varying && s.Step != 0:
		return b.Const(mask, 1)
	case v.Op == ir.Select && it.Holds(v.Block) && depth > 0:
		return b.Op(ir.Select, it.Vector(v.Args[0], latch), changes(it, phi, v.Args[1], depth-1), changes(it, phi, v.Args[2], depth-1))
	case v.Op == ir.Min && v.Args[0] == phi && v.Kind().IsInteger():
		return b.Op(ir.Less, it.Vector(v.Args[1], latch), it.Vector(phi, latch))
	case v.Op == ir.Max && v.Args[0] == phi && v.Kind().IsInteger():
		return b.Op(ir.Less, it.Vector(phi, latch), it.Vector(v.Args[1], latch))
	case v.Kind() == ir.Bool:
		return b.Op(ir.Xor, it.Vector(v, latch), it.Vector(phi, latch))
	}
	bits := v.Kind().Unsigned()
	return b.Op(ir.NotEqual, b.Bitcast(bits, it.Vector(v, latch)), b.Bitcast(bits, it.Vector(phi, latch)))
}
