package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A value that is a vector already has a field for each of its own lanes, and a
// pass holds all its fields for every iteration. This file is how they are laid out.

// mostFields is the widest type that is worth taking apart.
const mostFields = 4

// chooseLayout holds small vectors field by field if the loop works across
// their fields, as geometry does. That is then free, for a shuffle at each load and store.
func (p *plan) chooseLayout() error {
	across, u := false, p.uses
	for v := range p.values {
		if !p.shapes[v].varying {
			continue
		}
		regroups := v.Op == ir.AddGroups || v.Op == ir.MulAddGroups || v.Op == ir.Bitcast && v.Type.Lanes != v.Args[0].Type.Lanes
		if v.Type.Lanes > mostFields || regroups {
			return nil
		}
		// Spreading one field over the others is cheap in the order of memory too.
		spreads := !slices.ContainsFunc(u.users[v], func(user *ir.Value) bool { return user.Op != ir.Splat || user.Type.Lanes == 3 })
		across = across || v.Op == ir.Extract && !spreads || v.Op == ir.Shuffle && v.Type.Lanes == 3
	}
	p.byField = across && !slices.ContainsFunc(p.carried, func(c *carried) bool { return c.phi.Type.IsVector() })
	return nil
}

// place is where a pass holds one field of one lane, of a value with so many fields.
func (w *widener) place(fields, lane, field int) int {
	if w.byField {
		return field*w.lanes + lane
	}
	return lane*fields + field
}

// arrange builds a value with so many fields, by saying where in the sources each comes from.
func (w *widener) arrange(fields int, from func(lane, field int) int, sources ...*ir.Value) *ir.Value {
	index := make([]int, fields*w.lanes)
	for i := range index {
		index[w.place(fields, i/fields, i%fields)] = from(i/fields, i%fields)
	}
	return w.b.Shuffle(len(index), func(i int) int { return index[i] }, sources...)
}

// fromMemory lays out lanes that are in the order of memory, and toMemory undoes that.
func (w *widener) fromMemory(x *ir.Value) *ir.Value {
	fields := x.Type.Lanes / w.lanes
	if !w.byField {
		return x
	}
	// One stride for each field is the form that targets do best.
	parts := make([]*ir.Value, fields)
	for field := range parts {
		parts[field] = w.b.Shuffle(w.lanes, func(lane int) int { return lane*fields + field }, x)
	}
	return w.b.Concat(parts...)
}

func (w *widener) toMemory(x *ir.Value) *ir.Value {
	fields := x.Type.Lanes / w.lanes
	return w.b.Shuffle(x.Type.Lanes, func(i int) int { return w.place(fields, i/fields, i%fields) }, x)
}
