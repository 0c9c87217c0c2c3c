package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A filter may keep its elements in several branches, as in "switch { case p: d[n] = x; n++; case q: d[n] = y; n++ }".
// A compress needs one. So the branches only pick a value, which the end of the iteration then stores.

// An output is one such branch.
type output struct {
	advance, store *ir.Value
	guards         []guard
}

// A guard is a test that there is room: a Check, or a branch that leaves the loop otherwise.
type guard struct {
	test   *ir.Value
	passes bool      // the outcome with which the iteration goes on
	check  *ir.Value // or else nil
	exit   *ir.Block
}

// joinOutputs makes one store of those that a cursor places in different branches.
func joinOutputs(r *region.Region) change {
	u := r.Usage()
	for _, phi := range r.Loop.Header.Phis() {
		c := legality.Trace(r, u, phi)
		if !c.Linear || len(c.Updates) < 2 || c.Next().Block != r.Loop.Latch() || !phi.Kind().IsInteger() {
			continue
		}
		if outputs := outputsOf(r, u, c); outputs != nil && mayPostpone(r, outputs) {
			return func() []*ir.Block { return []*ir.Block{storeAtEnd(r.Loop, phi, outputs)} }
		}
	}
	return nil
}

// outputsOf returns them if all are alike, and nothing else looks at the cursor.
func outputsOf(r *region.Region, u region.Usage, c *legality.Recurrence) []output {
	outputs := make([]output, len(c.Updates))
	for i, update := range c.Updates {
		if outputs[i].advance = update; update.Op != ir.Add || update.Args[0] != c.Phi || !update.Args[1].IsInt(1) {
			return nil
		}
	}
	in := func(b *ir.Block) *output {
		if i := slices.IndexFunc(outputs, func(o output) bool { return r.Together(o.advance.Block, b) }); i >= 0 {
			return &outputs[i]
		}
		return nil
	}
	follows, escaping := u.Dependents(c.Phi), c.Phi.Block.Func.Escaping(r.Blocks)
	for _, b := range r.Blocks {
		o := in(b)
		for _, v := range b.Values {
			switch {
			case !follows[v], v == c.Phi, v == c.Next(), r.IsSync(v) && v.Args[1] == c.Phi:
			case slices.Contains(escaping, v) || !c.Members[v] && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return c.Members[arg] && arg != c.Phi }):
				return nil
			case c.Members[v]:
			case v.Op == ir.Store && o != nil && o.store == nil && !follows[v.Args[1]]:
				o.store = v
			case v.Op == ir.Check && o != nil && o.store == nil:
				o.guards = append(o.guards, guard{test: v.Args[0], passes: true, check: v})
			case v.HasEffect() || v.MayTrap() || v.Op == ir.Phi || slices.ContainsFunc(r.Loop.Header.Phis(), func(phi *ir.Value) bool { return phi.Args[1] == v }):
				return nil
			}
		}
		if b.Exit == ir.Branch && follows[b.Controls[0]] {
			if o == nil || o.store != nil || len(r.Stays(b)) != 1 {
				return nil
			}
			o.guards = append(o.guards, guard{test: b.Controls[0], passes: r.Holds(b.Succs[0]), exit: b})
		}
	}
	alike := func(v, w *ir.Value) bool { return isSameFunction(r, c.Phi, v, w) }
	for _, o := range outputs {
		first := outputs[0]
		if o.store == nil || o.store.Unbounded || o.store.Args[1].Type != first.store.Args[1].Type || !alike(o.store.Args[0], first.store.Args[0]) ||
			!slices.EqualFunc(o.guards, first.guards, func(g, h guard) bool { return g.passes == h.passes && alike(g.test, h.test) }) {
			return nil
		}
	}
	return outputs
}

// isSameFunction reports whether two values follow in the same way from a Phi, and from what the loop does not change.
func isSameFunction(r *region.Region, phi, v, w *ir.Value) bool {
	if v == phi || !r.Holds(v.Block) {
		return v.Same(w)
	}
	isPure := v.Op.Is(ir.LaneWise) && !v.MayTrap() || v.Op == ir.AddPtr || v.Op == ir.Bitcast || v.Op == ir.Anchor || v.Op == ir.Load && v.ReadOnly
	return isPure && v.Op == w.Op && v.Type == w.Type && slices.Equal(v.Bits, w.Bits) &&
		slices.EqualFunc(v.Args, w.Args, func(x, y *ir.Value) bool { return isSameFunction(r, phi, x, y) })
}

// mayPostpone reports whether the outputs are the loop's only stores, and nothing that could tell comes between a guard and the latch's branch.
func mayPostpone(r *region.Region, outputs []output) bool {
	isOwn := func(v *ir.Value, b *ir.Block) bool {
		return slices.ContainsFunc(outputs, func(o output) bool {
			return o.store == v || slices.ContainsFunc(o.guards, func(g guard) bool { return v != nil && g.check == v || b != nil && g.exit == b })
		})
	}
	isLate := map[*ir.Block]bool{}
	for _, b := range r.Blocks {
		late := b != r.Loop.Header && slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return isLate[pred] })
		for _, v := range b.Values {
			if isOwn(v, nil) {
				late = true
			} else if v.Op.Is(ir.Writes) && !r.IsSync(v) || late && (v.HasEffect() || v.MayTrap()) {
				return false
			}
		}
		if isOwn(nil, b) {
			late = true
		} else if late && b != r.Loop.Latch() && len(r.Stays(b)) < len(b.Succs) {
			return false
		}
		isLate[b] = late
	}
	return true
}

// storeAtEnd puts the new loop in front of l, and returns its header. Where a guard fails, l runs that iteration again.
func storeAtEnd(l *ir.Loop, cursor *ir.Value, outputs []output) *ir.Block {
	c, rest := CopyInFront(l)
	var keeps, kept *ir.Var
	insertAfter(c.Of(cursor), func(b *ir.Builder) {
		keeps, kept = b.NewVar(b.Bool(false)), b.NewVar(b.Const(outputs[0].store.Args[1].Type, 0))
	})
	for _, o := range outputs {
		insertAfter(c.Of(o.store), func(b *ir.Builder) {
			b.Set(keeps, b.Bool(true))
			b.Set(kept, c.Of(o.store.Args[1]))
		})
		c.Of(o.store).Remove()
		c.Of(o.advance).Replace(c.Of(cursor))
		for _, g := range o.guards {
			if g.check != nil {
				c.Of(g.check).Remove()
			} else {
				twin := c.Blocks[g.exit]
				twin.Unlink(twin.Succs[slices.IndexFunc(g.exit.Succs, func(succ *ir.Block) bool { return !l.Contains(succ) })])
			}
		}
	}

	merge := c.Blocks[l.Latch()]
	latch := merge.SplitAt(len(merge.Phis()))
	merge.Unlink(latch)
	b := &ir.Builder{Block: merge, Pos: outputs[0].store.Pos}
	var again func(v *ir.Value) *ir.Value
	again = func(v *ir.Value) *ir.Value {
		if v == cursor || !l.Contains(v.Block) {
			return c.Of(v)
		}
		return region.Replay(b, v, again)
	}
	next := b.NewVar(c.Of(cursor))
	b.If(b.Get(keeps), func() {
		for _, g := range outputs[0].guards {
			fails := again(g.test)
			if g.passes {
				fails = b.Op(ir.Not, fails)
			}
			b.LeaveIf(fails, rest)
		}
		b.Op(ir.Store, again(outputs[0].store.Args[0]), b.Get(kept))
		b.Set(next, b.OpInt(ir.Add, c.Of(cursor), 1))
	})
	c.Of(cursor.Args[1]).Replace(b.Get(next))
	b.Jump(latch)
	l.Header.Unlikely = true
	return c.Blocks[l.Header]
}
