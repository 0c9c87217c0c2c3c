package region

import "github.com/lanes/lanes/gen/internal/ir"

// Usage lists who reads each value of a loop.
type Usage struct {
	Users    map[*ir.Value][]*ir.Value
	Controls map[*ir.Value][]*ir.Block
}

// Usage lists who reads each value of the region.
func (r *Region) Usage() Usage { return UsageOf(r.Blocks, r.Dropped) }

// UsageOf lists who reads each value in the blocks, apart from the readers that are dropped.
func UsageOf(blocks []*ir.Block, dropped map[*ir.Value]bool) Usage {
	u := Usage{map[*ir.Value][]*ir.Value{}, map[*ir.Value][]*ir.Block{}}
	for _, b := range blocks {
		for _, v := range b.Values {
			for _, arg := range v.Args {
				if !dropped[v] {
					u.Users[arg] = append(u.Users[arg], v)
				}
			}
		}
		for _, control := range b.Controls {
			u.Controls[control] = append(u.Controls[control], b)
		}
	}
	return u
}

// Dependents is v and what the same iteration computes from it.
func (u Usage) Dependents(v *ir.Value) map[*ir.Value]bool {
	found := map[*ir.Value]bool{v: true}
	for work := []*ir.Value{v}; len(work) > 0; work = work[1:] {
		for _, user := range u.Users[work[0]] {
			if !found[user] && (user.Op != ir.Phi || user.Block != v.Block) {
				found[user] = true
				work = append(work, user)
			}
		}
	}
	return found
}

// Members is the values on the way from a Phi of the header to its next value.
func (u Usage) Members(phi *ir.Value) map[*ir.Value]bool {
	members, depends := map[*ir.Value]bool{phi: true}, u.Dependents(phi)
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
