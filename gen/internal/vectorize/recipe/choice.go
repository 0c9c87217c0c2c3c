package recipe

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A choice is a variable that some iterations replace, and that nothing else reads: the last x
// of "if p { last = x }", or the best and the at of "if x > best { best, at = x, i }". Each
// lane chooses for itself, and notes when it did so. The end picks the lane that the source would have.
type choice struct {
	perLane
	key    *choice // whose comparison decides this choice, if any; it may be the choice itself
	strict bool    // of a key: the first of equal ones wins
}

// times is the purpose of the vector that holds when each lane last chose, or -1.
// That is the first iteration of the first copy of the pass.
const times = "times"

func matchChoice(a *legality.Analysis, c *legality.Recurrence) bool {
	if !c.Linear || !c.Private || c.Phi.Type.IsVector() {
		return false
	}
	depends := a.Uses.Dependents(c.Phi)
	return !slices.ContainsFunc(c.Updates, func(v *ir.Value) bool { return v.Op != ir.Select || depends[v.Args[0]] }) &&
		useChoice(&choice{perLane: perLane{base{c}}})
}

func useChoice(r *choice) bool {
	return use(r.Recurrence, r, legality.Properties{Kind: "choice", Description: "a choice of " + r.Name(), PerCopy: true, IdleLanes: legality.AnyIdle})
}

// choices is the recurrences that are choices.
func choices(a *legality.Analysis) (all []*choice) {
	for _, c := range a.Recurrences {
		if r, ok := c.Recipe.(*choice); ok {
			all = append(all, r)
		}
	}
	return all
}

// matchKey finds the best so far, and ties to it the choices that its comparison makes.
func matchKey(a *legality.Analysis, c *legality.Recurrence) bool {
	key := &choice{perLane: perLane{base{c}}}
	cond := key.condition(a)
	if cond == nil || a.Nest.Of(c.Update().Block) != a.Loop {
		return false
	}
	tied, all := []*choice{key}, choices(a)
	for _, user := range a.Uses.Users[cond] {
		if user == c.Update() {
			continue
		}
		i := slices.IndexFunc(all, func(d *choice) bool { return d.key == nil && slices.Equal(d.Updates, []*ir.Value{user}) })
		if i < 0 || user.Block != c.Update().Block || user.Args[0] != cond || !all[i].Members[user.Args[2]] {
			return false
		}
		tied = append(tied, all[i])
	}
	if slices.ContainsFunc(a.Uses.Controls[cond], func(b *ir.Block) bool { return !onlyChooses(a, b, tied) }) {
		return false
	}
	if len(tied) == 1 && len(a.Uses.Controls[cond]) == 0 && key.strict && matchExtreme(a, c) {
		return true
	}
	for _, d := range tied {
		d.key = key
	}
	return useChoice(key)
}

// condition is that on which a key is replaced, if r is one. It sets the direction and the strictness.
func (r *choice) condition(a *legality.Analysis) *ir.Value {
	u, c := a.Uses, r.Recurrence
	readers, steers := c.Readers(u)
	if !c.Linear || steers || len(c.Updates) != 1 || len(readers) != 1 || c.Phi.Type.IsVector() {
		return nil
	}
	test, update := readers[0], c.Update()
	if test.Op != ir.Less && test.Op != ir.LessEqual || !slices.Contains(test.Args, c.Phi) {
		return nil
	}
	candidate := c.Term(test)
	c.Op, r.strict = terse.If(test.Args[0] == c.Phi, ir.Max, ir.Min), test.Op == ir.Less
	// The test may be one of several that must all hold.
	cond, others := test, 0
	for len(u.Users[cond]) == 1 && len(u.Controls[cond]) == 0 {
		and := u.Users[cond][0]
		if and.Op != ir.And && (and.Op != ir.AndNot || and.Args[0] != cond) {
			break
		}
		cond, others = and, others+1
	}
	taken := c.Term(update)
	selects := update.Op == ir.Select && update.Args[0] == cond && update.Args[1] == candidate
	// For integers the Select has become a Min or a Max, and another condition has moved into its operand.
	masked := others == 1 && cond.Op == ir.And && taken.Op == ir.Select && slices.Contains(cond.Args, taken.Args[0]) &&
		taken.Args[1] == candidate && isIdentity(c.Op, taken.Args[2])
	if selects || update.Op == c.Op && c.Phi.Kind().IsInteger() && (others == 0 && taken == candidate || masked) {
		return cond
	}
	return nil
}

// onlyChooses reports whether a branch does nothing but replace a key, which comes first, and what is tied to it.
func onlyChooses(a *legality.Analysis, branch *ir.Block, tied []*choice) bool {
	arm, join := branch.Succs[0], branch.Succs[1]
	isForeign := func(phi *ir.Value) bool {
		return !a.Dropped[phi] && !slices.ContainsFunc(tied, func(d *choice) bool { return d.Members[phi] })
	}
	return arm == tied[0].Update().Block && slices.Equal(arm.Succs, []*ir.Block{join}) && len(arm.Preds) == 1 &&
		!slices.ContainsFunc(arm.Values, func(v *ir.Value) bool { return v.Op.Is(ir.Writes) }) && !slices.ContainsFunc(join.Phis(), isForeign)
}

func isIdentity(op ir.Op, v *ir.Value) bool {
	bits, ok := v.ConstBits()
	scratch := ir.At(new(ir.Func).NewBlock())
	return ok && bits == scratch.Identity(op, v.Type).Bits[0]
}

// timeKind is wide enough for the iterations that vector code may run.
func (r *choice) timeKind() ir.Kind {
	return terse.If(r.key != nil && r.key.Phi.Kind().Size() == 8, ir.Int64, ir.Int32)
}

func (r *choice) CountsIn32Bits(*plan.Plan) bool { return r.timeKind() == ir.Int32 }

// timekeeper is the choice that keeps the times for r, of those that share its key.
func (r *choice) timekeeper(a *legality.Analysis) *choice {
	if r.key == nil {
		return r
	}
	all := choices(a)
	return all[slices.IndexFunc(all, func(d *choice) bool { return d.key == r.key && d.Updates[0].Op == ir.Select })]
}

// followsTime reports whether the chosen value can be worked out from the iteration that chose it.
func (r *choice) followsTime(a *legality.Analysis) bool {
	return r.key != r && len(r.Updates) == 1 && a.Shapes[r.Term(r.Update())].Static()
}

// taken is the lanes in which an update, which is a Select, replaces c.
func taken(it *widen.Pass, c *legality.Recurrence, update *ir.Value) *ir.Value {
	cond := it.Vector(update.Args[0], update.Block)
	if c.Members[update.Args[1]] {
		cond = it.B.Op(ir.Not, cond)
	}
	return it.And(it.Masks[update.Block], cond)
}

func (r *choice) Build(it *widen.Pass, v *ir.Value) {
	b := it.B
	switch v.Op {
	case ir.Phi:
	case ir.Select:
		lanes := taken(it, r.Recurrence, v)
		if !r.followsTime(it.Skeleton.Analysis) {
			it.Assign(it.Draft(r.partial(it)), lanes, it.Vector(r.Term(v), v.Block))
		}
		if r.timekeeper(it.Skeleton.Analysis) == r {
			now := b.Splat(b.Convert(r.timeKind(), b.OpInt(ir.Sub, it.First, int64(it.Partials.Place*it.Lanes))), it.Lanes)
			last := it.Partials.Extra(r.Recurrence, times, now.Type, func(b *ir.Builder) *ir.Value { return b.Int(now.Type, -1) })
			it.Assign(it.Draft(last), lanes, now)
		}
	default:
		best := it.Draft(r.partial(it))
		it.Assign(best, it.Masks[v.Block], b.Op(v.Op, b.Get(best), it.Vector(r.Term(v), v.Block)))
	}
}

// Finish finds the iteration whose choice the scalar loop would have
// kept: the last, or the first or last of those with the best key.
func (r *choice) Finish(k *widen.Skeleton, copies []*widen.Partials) {
	if r.timekeeper(k.Analysis) != r {
		return
	}
	b := k.B
	lanesOf := func(c *choice, purpose string) *ir.Value {
		return b.Concat(k.CopiesOf(copies, c.Recurrence, purpose)[0]...)
	}
	when := lanesOf(r, times)
	none := b.Int(when.Type, -1)
	when = b.Op(ir.Select, b.Op(ir.Equal, when, none), none, b.Op(ir.Add, when, b.Iota(when.Type)))
	var winner *ir.Value
	if key := r.key; key != nil {
		keys := lanesOf(key, "")
		best := b.Splat(b.Reduce(key.Op, keys), keys.Type.Lanes)
		when = b.Op(ir.Select, b.Op(ir.Equal, keys, best), when, none)
	}
	if r.key != nil && r.key.strict {
		winner = b.Convert(when.Kind(), b.Reduce(ir.Min, b.Convert(when.Kind().Unsigned(), when)))
	} else {
		winner = b.Reduce(ir.Max, when)
	}
	won := b.Op(ir.Equal, when, b.Splat(winner, when.Type.Lanes))
	chosen := b.Op(ir.LessEqual, b.Int(winner.Type, 0), winner)
	for _, c := range choices(k.Analysis) {
		if c.timekeeper(k.Analysis) != r {
			continue
		}
		var x *ir.Value
		switch kind := c.Phi.Kind(); {
		case c.followsTime(k.Analysis):
			x = k.EvaluatorAt(b.Convert(ir.Uint64, winner)).At(c.Term(c.Updates[0]))
		case kind == ir.Bool:
			x = b.Op(ir.Any, b.Op(ir.And, won, lanesOf(c, "")))
		default:
			bits := b.Bitcast(kind.Unsigned(), lanesOf(c, ""))
			x = b.Bitcast(kind, b.Reduce(ir.Or, b.Op(ir.Select, won, bits, b.Const(bits.Type, 0))))
		}
		b.Set(k.State[c.Recurrence], b.Op(ir.Select, chosen, x, b.Get(k.State[c.Recurrence])))
	}
}
