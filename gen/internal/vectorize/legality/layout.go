package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// mostFields is the widest type that is worth taking apart.
const mostFields = 4

// chooseLayout holds small vectors field by field if the loop works across
// their fields, as geometry does. That is then free, for a shuffle at each load and store.
func (p *Analysis) chooseLayout() {
	across, u := false, p.Uses
	for v := range p.Values {
		if !p.Shapes[v].Varying {
			continue
		}
		regroups := v.Op == ir.AddGroups || v.Op == ir.MulAddGroups || v.Op == ir.Bitcast && v.Type.Lanes != v.Args[0].Type.Lanes
		if v.Type.Lanes > mostFields || regroups {
			return
		}
		// Spreading one field over the others is cheap in the order of memory too.
		spreads := !slices.ContainsFunc(u.Users[v], func(user *ir.Value) bool { return user.Op != ir.Splat || user.Type.Lanes == 3 })
		across = across || v.Op == ir.Extract && !spreads || v.Op == ir.Insert || v.Op == ir.Shuffle && v.Type.Lanes == 3
	}
	p.ByField = across && !slices.ContainsFunc(p.Recurrences, func(c *Recurrence) bool { return c.Phi.Type.IsVector() })
}
