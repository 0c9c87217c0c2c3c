package recipe

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A delay holds a value of the iteration before, as in "d[i] = x - previous; previous = x".
// Its lanes are those of that value, moved up by one.
type delay struct{ shifted }

func matchDelay(a *legality.Analysis, c *legality.Recurrence) bool {
	return len(c.Members) == 1 && c.Next() != c.Phi && !feedsBack(a, c) &&
		use(c, delay{shifted{base{c}}}, legality.Properties{Kind: "delay", OutOfTurn: true})
}

// feedsBack reports whether a Phi reaches its own next value through the other Phis of the header.
func feedsBack(p *legality.Analysis, c *legality.Recurrence) bool {
	seen := map[*ir.Value]bool{}
	var reaches func(v *ir.Value) bool
	reaches = func(v *ir.Value) bool {
		if v == c.Phi || seen[v] || !p.Holds(v.Block) {
			return v == c.Phi
		}
		seen[v] = true
		return slices.ContainsFunc(v.Args, reaches)
	}
	return reaches(c.Next())
}

func (r delay) Admit(a *legality.Analysis) error { return r.needsEarly(a, r.Next()) }

func (r delay) Recall(it *widen.Pass) *ir.Value {
	earlier := it.B.Get(r.partial(it))
	return r.shift(it, earlier, ahead(it, r.Next()))
}

func (r delay) Commit(it *widen.Pass) {
	last := it.Vector(r.Next(), it.Loop.Latch())
	it.B.Set(it.Draft(r.partial(it)), last)
}

// shifted is the base of the recipes whose lanes come from the lanes before.
type shifted struct{ base }

func (shifted) Chains(*plan.Plan) int { return 1 }

// shift is the last lane of earlier, and then all but the last of now.
func (r shifted) shift(it *widen.Pass, earlier, now *ir.Value) *ir.Value {
	lanes := now.Type.Lanes
	return it.B.Shuffle(lanes, func(i int) int { return lanes - r.Phi.Type.Len() + i }, earlier, now)
}

func (r shifted) Finish(k *widen.Skeleton, copies []*widen.Partials) {
	for _, group := range k.CopiesOf(copies, r.Recurrence, "") {
		if x, n := group[0], r.Phi.Type.Lanes; n > 0 {
			k.B.Set(k.State[r.Recurrence], k.B.Slice(x, x.Type.Lanes-n, x.Type.Lanes))
		} else {
			k.B.Set(k.State[r.Recurrence], k.B.Extract(x, x.Type.Lanes-1))
		}
	}
}

// needsEarly makes sure that the sources can be built before anything reads the recurrence, or else guesses that it is invariant.
func (r shifted) needsEarly(a *legality.Analysis, sources ...*ir.Value) error {
	isLate := func(v *ir.Value) bool { return !isKnownInTime(a, r.Recurrence, v, map[*ir.Value]bool{r.Phi: true}) }
	if slices.ContainsFunc(sources, isLate) && !assumeInvariant(a, r.Recurrence) {
		return legality.ObstacleAt(r.Next(), "%s is read before this iteration's value of it is known", r.Name())
	}
	return nil
}

// isPlain reports whether v can be built as soon as its operands are.
func isPlain(p *legality.Analysis, v *ir.Value) bool {
	return (v.Op.Is(ir.LaneWise) || v.Op == ir.Bitcast) && !v.MayTrap() && p.Unconditional(v.Block) && p.RecurrenceOf(v) == nil
}

// isKnownInTime reports whether source can be built before anything reads c.
// pending holds the Phis that wait for it.
func isKnownInTime(p *legality.Analysis, c *legality.Recurrence, source *ir.Value, pending map[*ir.Value]bool) bool {
	u := p.Uses
	known := func(v *ir.Value) bool { return isKnownInTime(p, c, v, pending) }
	late := func(user *ir.Value) bool {
		if user.Op == ir.Phi {
			return user.Block != p.Loop.Header && !p.Dom.Dominates(source.Block, p.Dom.Parent(user.Block))
		}
		return user == source || !p.Before(source, user)
	}
	switch d := p.RecurrenceOf(source); {
	case !p.Holds(source.Block) || source.Op == ir.Const:
		return true
	case pending[source]:
		return false
	case source.Op == ir.Phi && source.Block == p.Loop.Header:
		if d == nil || d.KnownAhead {
			return true
		}
		pending[source] = true
		defer delete(pending, source)
		_, isDelay := d.Recipe.(delay)
		return isDelay && known(d.Next())
	case p.CanLoadEarly(source):
		return true
	case isPlain(p, source) && (slices.ContainsFunc(u.Users[c.Phi], late) || len(u.Controls[c.Phi]) > 0):
		return !slices.ContainsFunc(source.Args, func(arg *ir.Value) bool { return !known(arg) })
	}
	return p.Unconditional(source.Block) && !slices.ContainsFunc(u.Users[c.Phi], late) &&
		!slices.ContainsFunc(u.Controls[c.Phi], func(b *ir.Block) bool { return !p.Dom.Dominates(source.Block, b) })
}

// ahead is the lanes of v, which the pass may not have reached yet.
func ahead(it *widen.Pass, v *ir.Value) *ir.Value {
	if it.Holds(v.Block) && it.Vectors[v] == nil && it.Skeleton.CanLoadEarly(v) {
		return it.Load(it.Skeleton.Accesses[v])
	}
	if !it.Holds(v.Block) || it.Shapes[v].Static() || it.Vectors[v] != nil || it.Scalars[v] != nil || !isPlain(it.Skeleton.Analysis, v) {
		return it.Vector(v, it.Loop.Latch())
	}
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = ahead(it, arg)
	}
	return it.B.Emit(v.Op, it.Wide(v.Type), v.Aux, args...)
}
