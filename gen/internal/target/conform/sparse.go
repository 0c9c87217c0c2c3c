package conform

import "github.com/lanes/lanes/gen/internal/ir"

// sparse adds the operations that send lanes to places that the data chooses.
func (l *list) sparse() {
	for _, t := range typesOf(payloads[1:], false) {
		for _, k := range []ir.Kind{ir.Bool, ir.Float32} {
			l.add(func(m *maker) { m.result(m.Op(ir.Expand, m.numbers(t, loaded), m.mask(k, t.Lanes, loaded))) }, ir.Expand, t, k)
		}
		for _, index := range []ir.Kind{ir.Int32, ir.Int64} {
			l.add(func(m *maker) {
				const entries = 20
				indices := m.OpInt(ir.Sub, m.operand(t.With(index), loaded, m.below(entries)), 2)
				middle := m.OpInt(ir.AddPtr, m.output(t.Kind.Vector(entries)), int64(2*t.Kind.Size()))
				m.Emit(ir.Scatter, ir.Type{}, ir.Aux{Int: t.Kind.Size()}, middle, m.numbers(t, loaded), indices)
			}, ir.Scatter, t, index)
		}
		if t.Kind.IsInteger() {
			l.add(func(m *maker) {
				x, y := m.numbers(t, loaded), m.numbers(t, loaded)
				less := m.Op(ir.Less, x, y)
				for _, others := range []*ir.Value{m.Op(ir.Not, less), m.Op(ir.LessEqual, y, x), m.Op(ir.Less, y, x)} {
					back := m.Shuffle(t.Lanes, func(i int) int { return t.Lanes - 1 - i }, m.Op(ir.Compress, x, others))
					m.result(m.Op(ir.Or, m.Op(ir.Compress, x, less), back))
				}
			}, "Partition", t)
		}
	}
}
