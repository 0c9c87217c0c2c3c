package widen

import "github.com/lanes/lanes/gen/internal/ir"

// A value that is a vector already has a field for each of its own lanes, and a
// pass holds all its fields for every iteration. This file is how they are laid out.

// place is where a pass holds one field of one lane, of a value with so many fields.
func (w *widener) place(fields, lane, field int) int {
	if w.ByField {
		return field*w.Lanes + lane
	}
	return lane*fields + field
}

// arrange builds a value with so many fields, by saying where in the sources each comes from.
func (w *widener) arrange(fields int, from func(lane, field int) int, sources ...*ir.Value) *ir.Value {
	index := make([]int, fields*w.Lanes)
	for i := range index {
		index[w.place(fields, i/fields, i%fields)] = from(i/fields, i%fields)
	}
	return w.B.Shuffle(len(index), func(i int) int { return index[i] }, sources...)
}

// fromMemory lays out lanes that are in the order of memory, and toMemory undoes that.
func (w *widener) fromMemory(x *ir.Value) *ir.Value {
	fields := x.Type.Lanes / w.Lanes
	if !w.ByField {
		return x
	}
	// One stride for each field is the form that targets do best.
	parts := make([]*ir.Value, fields)
	for field := range parts {
		parts[field] = w.B.Shuffle(w.Lanes, func(lane int) int { return lane*fields + field }, x)
	}
	return w.B.Concat(parts...)
}

func (w *widener) toMemory(x *ir.Value) *ir.Value {
	fields := x.Type.Lanes / w.Lanes
	return w.B.Shuffle(x.Type.Lanes, func(i int) int { return w.place(fields, i/fields, i%fields) }, x)
}
