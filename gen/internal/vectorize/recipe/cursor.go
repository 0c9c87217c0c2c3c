package recipe

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A cursor is a counter that only some iterations advance, as the n of
// "if p { dst[n] = x; n++ }". What follows from it has a packed shape: lane j stands
// for the j-th of the iterations that advance it, and not for the j-th iteration.
type cursor struct{ base }

func matchCursor(a *legality.Analysis, c *legality.Recurrence) bool {
	r := cursor{base{c}}
	return c.Linear && r.onlyPlaces(a, ir.Store) &&
		use(c, r, legality.Properties{Kind: "cursor", Description: "a compress at " + c.Name(), Narrow: true, AnyWidth: true, IdleLanes: legality.LastIdle})
}

// longestAdvance bounds the step of a cursor.
const longestAdvance = 64

// advance is how far a cursor goes in an iteration that moves it, up or down, or 0 if that is no small constant.
func (r cursor) advance() (step int64) {
	for _, v := range r.Updates {
		if v.Op != ir.Add {
			return 0
		}
		n, isConst := v.Args[1].ConstInt()
		n = facts.WrapStep(v.Kind(), n)
		if !isConst || n == 0 || n < -longestAdvance || n > longestAdvance || n*step < 0 || region.Abs(step+n) > longestAdvance {
			return 0
		}
		step += n
	}
	return step
}

// onlyPlaces reports whether a counter only places the Loads, or the Stores, of the iterations that
// advance it, and is otherwise only tested for whether to stop.
func (r cursor) onlyPlaces(p *legality.Analysis, access ir.Op) bool {
	c, home := r.Recurrence, r.Updates[0].Block
	if c.Phi.Type.IsVector() || !c.Phi.Kind().IsInteger() || c.Phi.Kind().Size() < 4 || r.advance() == 0 || p.Nest.Of(home) != p.Loop {
		return false
	}
	isMerge := func(v *ir.Value) bool { return c.Members[v] && v.Op == ir.Phi && v != c.Phi }
	depends := r.places(p)
	for v := range depends {
		_, scales := facts.Factor(v)
		switch {
		case c.Members[v]:
			if v.Op != ir.Phi && !p.Together(v.Block, home) {
				return false
			}
		case slices.ContainsFunc(v.Args, isMerge):
			return false
		case v.Op == access || v.Op == ir.Check:
			if !p.Together(v.Block, home) || v.Op == ir.Store && depends[v.Args[1]] {
				return false
			}
		case v.Op.Is(ir.Compares):
			if p.Steers(v) {
				return false
			}
		case !scales && !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.AddPtr}, v.Op) && (v.Op != ir.Convert || !v.Kind().IsInteger() || v.Kind().Size() < 8):
			return false
		}
	}
	return true
}

func (r cursor) Admit(a *legality.Analysis) error {
	a.Shapes[r.Phi], a.Cursors[r.Phi] = region.Shape{Step: r.advance(), Packed: true}, r.Updates[0].Block
	return nil
}

// Check makes sure that the cursor is combined only with what is the same in all
// iterations, since lane j of any other value belongs to another iteration than its own.
func (r cursor) Check(a *legality.Analysis) error {
	depends := r.places(a)
	isForeign := func(arg *ir.Value) bool { return !depends[arg] && !a.Shapes[arg].Uniform() }
	for v := range a.Values {
		if depends[v] && !r.Members[v] && v.Op != ir.Store && slices.ContainsFunc(v.Args, isForeign) {
			return r.Obstacle()
		}
	}
	return nil
}

func (r cursor) Build(it *widen.Pass, v *ir.Value) {
	if b := it.B; v.Op != ir.Phi {
		kept := b.Op(ir.Count, it.Spread(it.Masks[v.Block], ir.Bool.Vector(it.Lanes)))
		place := it.Draft(it.Skeleton.State[r.Recurrence])
		b.Set(place, b.Op(ir.Add, b.Get(place), b.Op(ir.Mul, b.Convert(v.Kind(), kept), it.Scalar(v.Args[1], v.Block))))
	}
}

// places is what follows from the cursor within an iteration, up to the accesses that it places.
func (r cursor) places(a *legality.Analysis) map[*ir.Value]bool {
	found := map[*ir.Value]bool{r.Phi: true}
	follows := func(arg *ir.Value) bool { return found[arg] && arg.Op != ir.Load }
	for v := range a.Values {
		if (v.Op != ir.Phi || v.Block != a.Loop.Header) && !a.IsSync(v) && slices.ContainsFunc(v.Args, follows) {
			found[v] = true
		}
	}
	return found
}
