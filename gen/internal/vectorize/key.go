package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// isKey reports whether c is the best so far, as in "if x > best { best, at = x, i }", and ties the choices that go with it.
func (p *plan) isKey(u usage, c *carried) bool {
	if p.tieToKey(u, c) {
		return true
	}
	for _, d := range p.carried {
		if d.key == c {
			d.key = nil
		}
	}
	return false
}

func (p *plan) tieToKey(u usage, c *carried) bool {
	readers, steers := u.readers(c)
	if _, linear := p.trace(u, c.phi); !linear || steers || len(c.updates) != 1 || len(readers) != 1 || c.phi.Type.IsVector() {
		return false
	}
	test, update := readers[0], c.updates[0]
	if test.Op != ir.Less && test.Op != ir.LessEqual || !slices.Contains(test.Args, c.phi) {
		return false
	}
	candidate := c.term(test)
	c.op, c.strict = ir.Min, test.Op == ir.Less
	if test.Args[0] == c.phi {
		c.op = ir.Max
	}
	// The test may be one of several that must all hold.
	cond := test
	var others []*ir.Value
	for len(u.users[cond]) == 1 && len(u.controls[cond]) == 0 {
		and := u.users[cond][0]
		if and.Op != ir.And && (and.Op != ir.AndNot || and.Args[0] != cond) {
			break
		}
		cond, others = and, append(others, and)
	}
	taken := c.term(update)
	switch {
	case update.Op == ir.Select && update.Args[0] == cond && update.Args[1] == candidate:
	case update.Op != c.op || !c.phi.Kind().IsInteger():
		return false
	case len(others) == 0 && taken == candidate:
	case len(others) == 1 && cond.Op == ir.And && taken.Op == ir.Select && slices.Contains(cond.Args, taken.Args[0]) &&
		taken.Args[1] == candidate && isIdentity(c.op, taken.Args[2]):
	default:
		return false
	}
	for _, user := range u.users[cond] {
		i := slices.IndexFunc(p.carried, func(d *carried) bool { return slices.Equal(d.updates, []*ir.Value{user}) })
		if user != update && (i < 0 || p.carried[i].role != choice || p.carried[i].key != nil ||
			user.Block != update.Block || user.Args[0] != cond || !p.carried[i].members[user.Args[2]]) {
			return false
		}
		p.carried[i].key = c
	}
	c.role, c.key = choice, c
	// With nothing else to choose, only the sign of a zero depends on which lane was first.
	if c.phi.Kind().IsFloat() && len(u.users[cond]) == 1 && len(u.controls[cond]) == 0 && c.strict && p.canRestart() {
		c.role = extreme
	}
	steersMore := func(b *ir.Block) bool { return !p.onlyChooses(b, c) }
	return !slices.ContainsFunc(u.controls[cond], steersMore) && p.nest.Of(update.Block) == p.loop
}

// onlyChooses reports whether a branch does nothing but replace a key and what goes with it.
func (p *plan) onlyChooses(branch *ir.Block, key *carried) bool {
	arm, join := branch.Succs[0], branch.Succs[1]
	return arm == key.updates[0].Block && slices.Equal(arm.Succs, []*ir.Block{join}) && len(arm.Preds) == 1 &&
		!slices.ContainsFunc(arm.Values, func(v *ir.Value) bool { return v.Op.Is(ir.Writes) }) &&
		!slices.ContainsFunc(join.Phis(), func(phi *ir.Value) bool {
			c := p.carrier(phi)
			return !p.dropped[phi] && (c == nil || c.key != key)
		})
}

func isIdentity(op ir.Op, v *ir.Value) bool {
	bits, ok := v.ConstBits()
	scratch := ir.At(new(ir.Func).NewBlock())
	return ok && bits == scratch.Identity(op, v.Type).Bits[0]
}

// canRestart reports whether the scalar loop may start over after vector code has run.
func (p *plan) canRestart() bool {
	return len(p.loop.Reordered()) == 0 && !slices.ContainsFunc(slices.Collect(p.values), func(v *ir.Value) bool { return v.Op.Is(ir.Writes) })
}
