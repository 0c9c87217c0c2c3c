package conform

import "github.com/lanes/lanes/gen/internal/ir"

func (l *list) memory() {
	for _, k := range payloads {
		for _, lanes := range []int{0, 1, 2, 3, 5, 6, 7, 11, 15, 21, 31, 47, 63, 512} {
			t := k.Vector(lanes)
			l.add(func(m *maker) { m.result(m.numbers(t, loaded)) }, ir.Load, t)
		}
	}
	for _, t := range typesOf(payloads, false) {
		for _, form := range []string{loaded, constant} {
			count := func(m *maker) *ir.Value {
				return m.operand(ir.Int64.Scalar(), form, func() uint64 {
					if m.mood == allSet || m.mood == noneSet {
						return m.bit() * uint64(t.Lanes)
					}
					return m.random.Uint64N(uint64(t.Lanes + 1))
				})
			}
			l.add(func(m *maker) {
				n := count(m)
				m.result(m.Typed(ir.LoadPart, t, m.table(t), n))
			}, ir.LoadPart, t, form)
			l.add(func(m *maker) { m.Op(ir.StorePart, m.output(t), m.numbers(t, loaded), count(m)) }, ir.StorePart, t, form)
		}
		for _, op := range []ir.Op{ir.StoreMasked, ir.StoreCompress} {
			for _, k := range []ir.Kind{ir.Bool, ir.Float32} {
				l.add(func(m *maker) { m.Op(op, m.output(t), m.numbers(t, loaded), m.mask(k, t.Lanes, loaded)) }, op, t, k)
			}
			l.add(func(m *maker) { m.Op(op, m.output(t), m.numbers(t, loaded), m.mask(ir.Bool, t.Lanes, constants)) }, op, t, constants)
		}
		for _, index := range []ir.Kind{ir.Int32, ir.Int64} {
			for _, stride := range []int{1, 3} {
				l.add(func(m *maker) {
					const entries = 20
					indices := m.OpInt(ir.Sub, m.operand(t.With(index), loaded, m.below(entries)), 2)
					if stride == 1 {
						indices = m.Convert(index, m.Convert(pick(m, ir.Int8, ir.Int16), indices))
					}
					scale := stride * t.Kind.Size()
					middle := m.OpInt(ir.AddPtr, m.table(t.Kind.Vector(entries*stride)), int64(2*scale))
					m.result(m.Emit(ir.Gather, t, ir.Aux{Int: scale}, middle, indices))
				}, ir.Gather, t, index, stride)
			}
		}
	}
	for _, k := range payloads[1:] {
		// The output ends at a page, and so starts on a register's boundary.
		t := k.Vector(128 / k.Size())
		l.add(func(m *maker) {
			m.Op(ir.StoreStream, m.output(t), m.numbers(t, loaded))
			m.Op(ir.Fence)
		}, ir.StoreStream, t)
	}
	for _, size := range []int{1, 7, 64, 100, 1100} {
		l.add(func(m *maker) {
			t, local := ir.Uint8.Vector(min(size, 100)), m.Local("array", size)
			for _, offset := range []int{0, size / 2 &^ 511, size - t.Lanes} {
				at := m.OpInt(ir.AddPtr, local, int64(offset))
				m.Op(ir.Store, at, m.numbers(t, loaded))
				m.Op(ir.Zero, local)
				m.result(m.Typed(ir.Load, t, at))
			}
		}, ir.Zero, size)
	}
}

// table is the address of an input that holds a t.
func (m *maker) table(t ir.Type) *ir.Value {
	return m.reserve(t, func() uint64 { return m.number(t.Kind) })
}
