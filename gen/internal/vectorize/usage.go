package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// usage lists who reads each value of a loop.
type usage struct {
	users    map[*ir.Value][]*ir.Value
	controls map[*ir.Value][]*ir.Block
}

func (r *region) usage() usage { return usageOf(r.blocks, r.dropped) }

func usageOf(blocks []*ir.Block, dropped map[*ir.Value]bool) usage {
	u := usage{map[*ir.Value][]*ir.Value{}, map[*ir.Value][]*ir.Block{}}
	for _, b := range blocks {
		for _, v := range b.Values {
			for _, arg := range v.Args {
				if !dropped[v] {
					u.users[arg] = append(u.users[arg], v)
				}
			}
		}
		for _, control := range b.Controls {
			u.controls[control] = append(u.controls[control], b)
		}
	}
	return u
}

// dependents is v and what the same iteration computes from it.
func (u usage) dependents(v *ir.Value) map[*ir.Value]bool {
	found := map[*ir.Value]bool{v: true}
	for work := []*ir.Value{v}; len(work) > 0; work = work[1:] {
		for _, user := range u.users[work[0]] {
			if !found[user] && (user.Op != ir.Phi || user.Block != v.Block) {
				found[user] = true
				work = append(work, user)
			}
		}
	}
	return found
}

// members is the values on the way from a Phi of the header to its next value.
func (u usage) members(phi *ir.Value) map[*ir.Value]bool {
	members, depends := map[*ir.Value]bool{phi: true}, u.dependents(phi)
	var mark func(v *ir.Value)
	mark = func(v *ir.Value) {
		if !depends[v] || members[v] {
			return
		}
		members[v] = true
		for i, arg := range v.Args {
			if v.Op != ir.Select || i > 0 {
				mark(arg)
			}
		}
	}
	mark(phi.Args[1])
	return members
}

// readers is the users of a variable's members that are not members, and whether a branch is one.
func (u usage) readers(c *carried) (readers []*ir.Value, steers bool) {
	for member := range c.members {
		steers = steers || len(u.controls[member]) > 0
		for _, user := range u.users[member] {
			if !c.members[user] && !slices.Contains(readers, user) {
				readers = append(readers, user)
			}
		}
	}
	return readers, steers
}

// trace follows a Phi through an iteration. It reports whether that acts as one
// variable, which each update reads and replaces.
func (r *region) trace(u usage, phi *ir.Value) (*carried, bool) {
	c := &carried{phi: phi, members: u.members(phi)}
	current := map[*ir.Block]*ir.Value{}
	for _, b := range r.blocks {
		now := current[b.Preds[0]]
		for _, v := range b.Values {
			if !c.members[v] {
				continue
			}
			if v.Op != ir.Phi {
				own := slices.DeleteFunc(slices.Clone(v.Args), func(arg *ir.Value) bool { return !c.members[arg] })
				if !slices.Equal(own, []*ir.Value{now}) {
					return c, false
				}
				c.updates = append(c.updates, v)
			}
			now = v
		}
		current[b] = now
	}
	for _, b := range r.blocks {
		merges := slices.DeleteFunc(slices.Clone(b.Phis()), func(v *ir.Value) bool { return !c.members[v] })
		for i, pred := range b.Preds {
			want := current[b.Preds[0]]
			if len(merges) > 0 {
				want = merges[0].Args[i]
			}
			if len(merges) > 1 || r.holds(pred) && current[pred] != want {
				return c, false
			}
		}
	}
	return c, len(c.updates) > 0
}
