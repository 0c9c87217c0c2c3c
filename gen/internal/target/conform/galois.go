package conform

import "github.com/lanes/lanes/gen/internal/ir"

// galois adds the operations over GF(2).
func (l *list) galois() {
	for _, t := range typesOf([]ir.Kind{ir.Uint64}, true) {
		for _, form := range []string{loaded, constants, splat} {
			for _, op := range []ir.Op{ir.CarrylessLow, ir.CarrylessHigh} {
				l.add(func(m *maker) { m.result(m.Op(op, m.numbers(t, loaded), m.numbers(t, form))) }, op, t, form)
			}
			pairs := t.Kind.Vector(t.Lanes&^1 + 2)
			l.add(func(m *maker) {
				a, b := m.numbers(pairs, loaded), m.numbers(pairs, form)
				for odd := range 2 {
					m.result(m.Emit(ir.CarrylessPairs, pairs, ir.Aux{Int: odd}, a, b))
				}
			}, ir.CarrylessPairs, t, form)
		}
	}
	for _, t := range typesOf([]ir.Kind{ir.Uint8}, false) {
		for _, form := range []string{loaded, constant} {
			l.add(func(m *maker) {
				matrix := m.Splat(m.operand(ir.Uint64.Scalar(), form, m.random.Uint64), t.Lanes)
				m.result(m.Op(ir.GaloisAffine, m.numbers(t, loaded), matrix, m.numbers(t, form)))
			}, ir.GaloisAffine, t, form)
		}
	}
}
