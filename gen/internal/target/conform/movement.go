package conform

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

var maskLanes = []int{1, 2, 3, 4, 8, 13, 16, 32, 40, 64, 100, 256}

func (l *list) masks() {
	for _, lanes := range maskLanes {
		for _, k := range maskKinds {
			t := k.Vector(lanes)
			for _, op := range []ir.Op{ir.Any, ir.All, ir.Count, ir.First, ir.MaskBits} {
				if op != ir.MaskBits || lanes <= 64 {
					l.add(func(m *maker) { m.result(m.Op(op, m.mask(k, lanes, loaded))) }, op, t)
				}
			}
			for _, other := range payloads {
				l.add(func(m *maker) {
					data := other.Vector(lanes)
					m.result(m.Op(ir.Select, m.mask(k, lanes, loaded), m.numbers(data, loaded), m.numbers(data, loaded)))
				}, ir.Select, other.Vector(lanes), k)
			}
			for _, other := range maskKinds {
				l.add(func(m *maker) { m.maskLogic(m.mask(k, lanes, loaded), m.mask(other, lanes, loaded)) }, "Logic", t, other)
			}
			l.add(func(m *maker) { m.maskLoop(m.mask(k, lanes, loaded)) }, ir.Phi, t)
			l.add(func(m *maker) { m.maskMoves(m.mask(k, lanes, loaded), m.mask(k, lanes, loaded)) }, ir.Shuffle, "mask", t)
		}
		for _, k := range payloads {
			t := k.Vector(lanes)
			selects := func(m *maker, mask *ir.Value) {
				m.result(m.Op(ir.Select, mask, m.numbers(t, loaded), m.numbers(t, loaded)))
			}
			for _, form := range []string{constants, splat} {
				l.add(func(m *maker) { selects(m, m.mask(ir.Bool, lanes, form)) }, ir.Select, t, form)
			}
			if lanes <= 64 {
				l.add(func(m *maker) {
					selects(m, m.Typed(ir.FromBits, t.With(ir.Bool), m.operand(ir.Uint64.Scalar(), loaded, m.random.Uint64)))
				}, ir.FromBits, t)
			}
		}
	}
	l.add(func(m *maker) { m.maskLogic(m.mask(ir.Int32, 0, loaded), m.mask(ir.Bool, 0, loaded)) }, "Logic", ir.Bool)
}

func (m *maker) maskLogic(a, b *ir.Value) {
	for _, op := range []ir.Op{ir.And, ir.Or, ir.Xor, ir.AndNot} {
		m.result(m.Op(op, a, b))
		m.result(m.Op(op, m.Op(ir.Not, a), b))
	}
	m.result(m.Op(ir.Select, a, b, m.Op(ir.Not, b)))
}

// maskLoop carries a mask and a vector around a loop.
func (m *maker) maskLoop(first *ir.Value) {
	t := first.Type.With(ir.Int32)
	mask, sum, trips := m.NewVar(first), m.NewVar(m.numbers(t, loaded)), m.NewVar(m.Int64(3))
	m.Repeat(func() *ir.Value {
		x := m.Get(sum)
		m.Set(sum, m.Op(ir.Select, m.Get(mask), m.Op(ir.Add, x, x), m.OpInt(ir.Sub, x, 5)))
		m.Set(mask, m.Op(ir.Xor, m.Get(mask), m.OpInt(ir.Less, x, 0)))
		m.Op(ir.Poll)
		m.Set(trips, m.OpInt(ir.Sub, m.Get(trips), 1))
		return m.OpInt(ir.NotEqual, m.Get(trips), 0)
	})
	m.result(m.Get(sum))
	m.result(m.Get(mask))
}

func (m *maker) maskMoves(a, b *ir.Value) {
	n := a.Type.Lanes
	m.result(m.Concat(a, b))
	m.result(m.Slice(a, n/2, n))
	m.result(m.Slice(m.Concat(a, b), 0, n+1))
	m.result(m.Shuffle(n, func(int) int { return m.random.IntN(2 * n) }, a, b))
	m.result(m.Shuffle(3*n, func(i int) int { return i / 3 }, a))
}

func (l *list) shuffles() {
	for _, t := range typesOf(payloads[1:], false) {
		n := t.Lanes
		for _, pattern := range []struct {
			name           string
			sources, lanes int
			from           func(m *maker, i int) int
		}{
			{"random", 1, n, func(m *maker, _ int) int { return m.random.IntN(n) }},
			{"random2", 2, n, func(m *maker, _ int) int { return m.random.IntN(2*n+1) - 1 }},
			{"random5", 5, n, func(m *maker, _ int) int { return m.random.IntN(5 * n) }},
			{"longer", 2, 2*n + 1, func(m *maker, _ int) int { return m.random.IntN(2 * n) }},
			{"shorter", 2, (n + 1) / 2, func(m *maker, _ int) int { return m.random.IntN(2 * n) }},
			{"blend", 2, n, func(m *maker, i int) int { return i + n*m.random.IntN(2) }},
			{"nearby", 2, n, func(m *maker, i int) int { return min(i^m.random.IntN(4), n-1) + n*m.random.IntN(2) }},
			{"reverse", 1, n, func(_ *maker, i int) int { return n - 1 - i }},
			{"broadcast", 1, n, func(*maker, int) int { return n * 2 / 3 }},
			{"first", 1, 2 * n, func(*maker, int) int { return 0 }},
			{"swap", 1, n, func(_ *maker, i int) int { return min(i^1, n-1) }},
			{"slide", 2, n, func(_ *maker, i int) int { return i + 1 }},
			{"slidefar", 2, n, func(_ *maker, i int) int { return i + n - 1 }},
			{"middle", 2, n, func(_ *maker, i int) int { return i + n/2 }},
			{"high", 1, n - n/2, func(_ *maker, i int) int { return i + n/2 }},
			{"concat", 3, 3 * n, func(_ *maker, i int) int { return i }},
			{"zip", 2, n, func(_ *maker, i int) int { return i/2 + i%2*n }},
			{"unzip", 2, n, func(_ *maker, i int) int { return 2*i + 1 }},
			{"transpose", 2, n, func(_ *maker, i int) int { return i - i%2 + i%2*n }},
		} {
			for _, form := range []string{loaded, "computed", "zero"} {
				l.add(func(m *maker) {
					sources := make([]*ir.Value, pattern.sources)
					for i := range sources {
						if sources[i] = m.numbers(t, loaded); form != loaded {
							sources[i] = m.Op(ir.Neg, sources[i])
						}
					}
					if form == "zero" && len(sources) > 1 {
						sources[0] = m.Int(t, 0)
					}
					m.result(m.Shuffle(pattern.lanes, func(i int) int { return pattern.from(m, i) }, sources...))
				}, ir.Shuffle, t, pattern.name, form)
			}
		}
		for _, stride := range []int{2, 3, 4, 5, 6, 8} {
			l.add(func(m *maker) { m.fields(t, stride, false) }, "Fields", t, stride)
			l.add(func(m *maker) { m.records(t, stride, false) }, "Records", t, stride)
			l.add(func(m *maker) { m.fields(t, stride, true) }, "Fields", t, stride, "again")
			for _, to := range []ir.Kind{ir.Int16, ir.Uint64, ir.Float32} {
				if t.Kind.Size() <= 2 {
					l.add(func(m *maker) { m.convertedFields(t, stride, to) }, "Fields", t, stride, to)
				}
			}
			l.add(func(m *maker) { m.records(t, stride, true) }, "Records", t, stride, "gap")
		}
	}
}

// fields splits records. With again, it also joins the fields in another order.
func (m *maker) fields(t ir.Type, stride int, again bool) {
	records := m.numbers(t.Kind.Vector(stride*t.Lanes), loaded)
	fields := make([]*ir.Value, stride)
	for f := range fields {
		fields[f] = m.Shuffle(t.Lanes, func(i int) int { return i*stride + f }, records)
	}
	if again {
		slices.Reverse(fields)
		m.result(m.Shuffle(stride*t.Lanes, func(i int) int { return i%stride*t.Lanes + i/stride }, m.Concat(fields...)))
		fields = []*ir.Value{m.Shuffle(t.Lanes, func(i int) int { return i * stride }, records)}
	}
	for _, field := range fields {
		m.result(field)
	}
}

// convertedFields converts each field of records, the last of which is cut short after it.
func (m *maker) convertedFields(t ir.Type, stride int, to ir.Kind) {
	for f := range stride {
		k := pick(m, t.Kind.Signed(), t.Kind.Unsigned())
		records := m.numbers(k.Vector(stride*(t.Lanes-1)+f+1), loaded)
		m.result(m.Convert(to, m.Shuffle(t.Lanes, func(i int) int { return i*stride + f }, records)))
	}
}

// records joins fields. With a gap, it leaves the second field of each record alone.
func (m *maker) records(t ir.Type, stride int, gap bool) {
	fields := make([]*ir.Value, stride)
	for f := range fields {
		fields[f] = m.numbers(t, loaded)
	}
	skipped := func(i int) bool { return gap && i%stride == 1 }
	records := m.Shuffle(stride*t.Lanes, func(i int) int {
		if skipped(i) {
			return -1
		}
		return i%stride*t.Lanes + i/stride
	}, fields...)
	if !gap {
		m.result(records)
		return
	}
	m.Op(ir.StoreMasked, m.output(records.Type), records, m.ConstOf(records.Type.With(ir.Bool), func(i int) uint64 {
		return map[bool]uint64{false: 1}[skipped(i)]
	}))
}

func (l *list) lanes() {
	for _, t := range typesOf(payloads, false) {
		places := []int{0, t.Lanes / 3, t.Lanes / 2, t.Lanes - 1}
		l.add(func(m *maker) { m.result(m.numbers(t, splat)); m.result(m.numbers(t, constants)) }, ir.Splat, t)
		l.add(func(m *maker) {
			v := m.numbers(t, loaded)
			for _, i := range places {
				m.result(m.Extract(v, i))
			}
		}, ir.Extract, t)
		l.add(func(m *maker) {
			v := m.numbers(t, loaded)
			for _, i := range places {
				m.result(m.Insert(v, i, m.numbers(t.Kind.Scalar(), loaded)))
			}
		}, ir.Insert, t)
		for _, k := range []ir.Kind{ir.Bool, ir.Float32} {
			l.add(func(m *maker) { m.result(m.Op(ir.Compress, m.numbers(t, loaded), m.mask(k, t.Lanes, loaded))) }, ir.Compress, t, k)
		}
		for _, entries := range []int{2, 3, 8, 16, 24, 64, 200} {
			for _, form := range []string{loaded, constants} {
				l.add(func(m *maker) {
					indices := m.operand(t.With(t.Kind.Unsigned()), loaded, m.below(entries+entries/8))
					m.result(m.Op(ir.Permute, m.numbers(t.Kind.Vector(entries), form), indices))
				}, ir.Permute, t, entries, form)
			}
		}
	}
	for _, t := range typesOf([]ir.Kind{ir.Uint8}, false) {
		for _, form := range []string{loaded, constants} {
			l.add(func(m *maker) {
				table, indices := m.numbers(ir.Uint8.Vector(16), form), m.numbers(t, loaded)
				m.result(m.Op(ir.Lookup, table, indices))
				m.result(m.Emit(ir.Lookup, t, ir.Aux{InRange: true}, table, indices))
			}, ir.Lookup, t, form)
		}
	}
}
