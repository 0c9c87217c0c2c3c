package recipe

import (
	"maps"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// An expand is a cursor that reads, as the n of "if p { d[i] = s[n]; n++ }". A pass
// loads the next elements, and moves each to the lane that takes it.
type expand struct{ cursor }

func matchExpand(a *legality.Analysis, c *legality.Recurrence) bool {
	r := expand{cursor{base{c}}}
	if !c.Linear || !r.onlyPlaces(a, ir.Load) {
		return false
	}
	loads := r.places(a)
	maps.DeleteFunc(loads, func(v *ir.Value, _ bool) bool { return v.Op != ir.Load })
	for v := range loads {
		if v.Unbounded || v.Type.IsVector() || v.Kind() == ir.Ptr || v.Kind() == ir.Bool {
			return false
		}
	}
	c.Loads = loads
	return use(c, r, legality.Properties{Kind: "expand", Description: "an expand from " + c.Name(), Narrow: true, IdleLanes: legality.LastIdle})
}

// mostFields bounds the step of a Load, in values of its own size.
const mostFields = 4

func (r expand) Check(a *legality.Analysis) error {
	for v := range r.Loads {
		step, size := region.Abs(a.Shapes[v.Args[0]].Step), int64(v.Type.Size())
		if !a.Shapes[v.Args[0]].Packed || step == 0 || step%size != 0 || step > mostFields*size {
			return r.Obstacle()
		}
	}
	return r.cursor.Check(a)
}

func (r expand) Instructions(p *plan.Plan, v *ir.Value) int {
	if !r.Loads[v] {
		return 0
	}
	reversals := terse.If(p.Shapes[v.Args[0]].Step < 0, 3, 0)
	// Without an instruction for it, a table of shuffles expands eight lanes at a time.
	return reversals + 6*terse.If(p.Traits.MaskRegisters, 1, max(p.Traits.VectorBytes/v.Type.Size()/8, 1))
}

func (r expand) Build(it *widen.Pass, v *ir.Value) {
	if !r.Loads[v] {
		r.cursor.Build(it, v)
		return
	}
	b, step := it.B, it.Shapes[v.Args[0]].Step
	address, mask := it.Scalar(v.Args[0], v.Block), it.Spread(it.Masks[v.Block], ir.Bool.Vector(it.Lanes))
	if step > 0 {
		it.Vectors[v] = expandUp(it, v, address, mask, step)
		return
	}
	// Seen from the last lane, a cursor that steps down reads upwards.
	lowest := b.Op(ir.AddPtr, address, facts.Times(b, b.OpInt(ir.Sub, b.Op(ir.Count, mask), 1), step))
	it.Vectors[v] = it.Reverse(expandUp(it, v, lowest, it.Reverse(mask), -step))
}

// expandUp builds a Load that gives the elements from an address, a step apart, to the lanes of a mask in turn.
func expandUp(it *widen.Pass, v, address, mask *ir.Value, step int64) *ir.Value {
	b := it.B
	lanes, fields := min(it.Lanes, it.Skeleton.Traits.VectorBytes/v.Type.Size()), int(step)/v.Type.Size()
	t, result := v.Kind().Vector(lanes*fields), &ir.Var{Type: it.Wide(v.Type)}
	// Each register has a load of its own, from where the one before left off.
	expandWith := func(load func(from, count *ir.Value) *ir.Value) {
		var parts []*ir.Value
		for from, first := address, 0; first < it.Lanes; first += lanes {
			takers := b.Slice(mask, first, first+lanes)
			count := b.Op(ir.Count, takers)
			elements := b.Shuffle(lanes, func(i int) int { return i * fields }, load(from, count))
			parts, from = append(parts, b.Op(ir.Expand, elements, takers)), b.Op(ir.AddPtr, from, facts.Times(b, count, step))
		}
		b.Set(result, b.Concat(parts...))
	}
	b.Set(result, b.Const(result.Type, 0))
	b.IfElse(hasRoom(it, address, v.Args[0].Root(), int64(it.Lanes)*step), func() {
		some := func() { expandWith(func(from, _ *ir.Value) *ir.Value { return b.Typed(ir.Load, t, from) }) }
		if !it.Skeleton.TestsMasks() {
			some()
			return
		}
		it.ByMask(mask, func() {
			b.Set(result, b.Shuffle(it.Lanes, func(i int) int { return i * fields }, b.Typed(ir.Load, v.Kind().Vector(it.Lanes*fields), address)))
		}, some)
	}, func() {
		b.If(b.Op(ir.Any, mask), func() {
			expandWith(func(from, count *ir.Value) *ir.Value {
				return b.Typed(ir.LoadPart, t, from, b.OpInt(ir.Max, b.OpInt(ir.Sub, facts.Times(b, count, int64(fields)), int64(fields-1)), 0))
			})
		})
	})
	return b.Get(result)
}

// hasRoom is true if so many bytes from an address are known to lie within its root.
func hasRoom(it *widen.Pass, address, root *ir.Value, bytes int64) *ir.Value {
	b := it.B
	if !legality.HasExtent(root) {
		return b.Bool(false)
	}
	form := facts.FormOf(address)
	offset := b.OpInt(ir.Add, facts.Offset(b, form.Terms), form.Const)
	starts := b.OpInt(ir.Max, b.OpInt(ir.Sub, legality.RootSize(b, root), bytes-1), 0)
	return b.Op(ir.Less, b.Convert(ir.Uint64, offset), b.Convert(ir.Uint64, starts))
}
