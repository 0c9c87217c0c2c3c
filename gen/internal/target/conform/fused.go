package conform

import "github.com/lanes/lanes/gen/internal/ir"

// fused adds the expressions that a target may do in fewer instructions than they have operations.
func (l *list) fused() {
	for _, k := range numbers {
		for _, lanes := range []int{0, 8 / k.Size(), 64 / k.Size()} {
			t := k.Vector(lanes)
			builders := map[bool][]func(m *maker, t ir.Type){
				true:  {(*maker).products, (*maker).magnitudes, (*maker).neighbours},
				false: {(*maker).sums, (*maker).logic, (*maker).neighbours, (*maker).widenings, (*maker).narrowings},
			}[k.IsFloat()]
			for i, build := range builders {
				l.add(func(m *maker) { build(m, t) }, "fused", t, i)
			}
			if k.IsFloat() {
				l.add(func(m *maker) { m.roundings(t) }, "fused", t, "roundings")
			}
		}
	}
}

// fresh makes operands that have no other use.
func (m *maker) fresh(t ir.Type) func() *ir.Value {
	return func() *ir.Value { return m.numbers(t, loaded) }
}

// shiftCount is from 1 to limit.
func (m *maker) shiftCount(limit int) int64 { return int64(pick(m, 1, limit, 1+m.random.IntN(limit))) }

func (m *maker) products(t ir.Type) {
	x := m.fresh(t)
	negated := func() *ir.Value { return m.Op(ir.Neg, x()) }
	factors := []func() *ir.Value{x, negated}
	if t.IsVector() {
		factors = append(factors,
			func() *ir.Value { return m.numbers(t, splat) },
			func() *ir.Value { return m.Splat(m.Extract(x(), m.random.IntN(t.Lanes)), t.Lanes) },
			func() *ir.Value { return m.Shuffle(t.Lanes, func(i int) int { return i &^ 1 }, x()) },
			func() *ir.Value { return m.Shuffle(t.Lanes, func(i int) int { return min(i|1, t.Lanes-1) }, x()) },
			func() *ir.Value { return m.Shuffle(t.Lanes, func(int) int { return t.Lanes - 1 }, x()) })
	}
	for _, factor := range factors {
		m.result(m.Op(ir.Mul, factor(), x()))
		m.result(m.Op(ir.MulAdd, x(), factor(), x()))
		m.result(m.Op(ir.MulAdd, factor(), negated(), negated()))
	}
}

func (m *maker) magnitudes(t ir.Type) {
	x := m.fresh(t)
	m.result(m.Op(ir.Abs, m.Op(ir.Sub, x(), x())))
	for _, op := range []ir.Op{ir.Less, ir.LessEqual} {
		for _, bound := range []*ir.Value{m.Op(ir.Abs, x()), m.Int(t, 2), m.Int(t, 0), m.Int(t, -2)} {
			m.result(m.Op(ir.Select, m.Op(op, m.Op(ir.Abs, x()), bound), x(), x()))
			m.result(m.Op(ir.Select, m.Op(ir.Not, m.Op(op, bound, m.Op(ir.Abs, x()))), x(), x()))
		}
	}
}

func (m *maker) roundings(t ir.Type) {
	for _, op := range []ir.Op{ir.Floor, ir.Ceil, ir.Trunc, ir.RoundToEven} {
		for _, k := range []ir.Kind{t.Kind.Signed(), t.Kind.Unsigned()} {
			m.result(m.Convert(k, m.Op(op, m.numbers(t, loaded))))
		}
	}
}

func (m *maker) sums(t ir.Type) {
	x := m.fresh(t)
	for _, op := range []ir.Op{ir.Add, ir.Sub} {
		m.result(m.Op(op, x(), m.Op(ir.Mul, x(), x())))
		m.result(m.Op(op, m.Op(ir.Mul, x(), x()), x()))
		for _, n := range []int64{4095, 4096, 4097, -4095, -1 << 20} {
			m.result(m.OpInt(op, x(), n))
			m.result(m.Op(ir.Select, m.OpInt(ir.Less, x(), n), x(), m.Int(t, 1)))
		}
	}
	if !t.IsVector() {
		return
	}
	for size := 1; size < t.Kind.Size(); size *= 2 {
		narrow := m.fresh(pick(m, ir.Int8, ir.Uint8).Resize(size).Vector(t.Size() / size))
		m.result(m.Op(ir.Add, x(), m.Typed(ir.AddGroups, t, narrow())))
		m.result(m.Op(ir.Add, m.Typed(ir.MulAddGroups, t, narrow(), narrow()), x()))
		anyhow := m.Emit(ir.MulAddGroups, t, ir.Aux{Int: 1}, narrow(), narrow())
		m.result(m.Reduce(ir.Add, m.Op(ir.Add, x(), anyhow)))
	}
}

func (m *maker) logic(t ir.Type) {
	x := m.fresh(t)
	for _, op := range []ir.Op{ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.AndNot} {
		m.result(m.Op(op, x(), m.OpInt(ir.ShiftLeft, x(), m.shiftCount(t.Kind.Bits()))))
		m.result(m.Op(op, x(), m.OpInt(ir.ShiftRight, x(), m.shiftCount(t.Kind.Bits()))))
		m.result(m.Op(op, m.OpInt(ir.ShiftRight, x(), m.shiftCount(t.Kind.Bits()-1)), x()))
		m.result(m.Op(op, m.Op(ir.Not, x()), x()))
		m.result(m.OpInt(op, x(), pick[int64](m, 0x0f0f0f0f0f0f0f0f, 0x7f8, -16, 0x505, 0x0003000300030006)))
	}
	for _, op := range []ir.Op{ir.Equal, ir.NotEqual} {
		m.result(m.Op(ir.Select, m.OpInt(op, m.Op(ir.And, x(), x()), 0), x(), x()))
		m.result(m.Op(ir.Select, m.OpInt(op, m.OpInt(ir.And, x(), 4), 0), x(), x()))
	}
}

// neighbours moves values that lie side by side.
func (m *maker) neighbours(t ir.Type) {
	a, b, c := m.numbers(t, loaded), m.numbers(t, loaded), m.numbers(t, loaded)
	for _, v := range []*ir.Value{c, a, b} {
		m.result(v)
	}
	for lane := range min(t.Lanes, 16) {
		m.result(m.Extract(a, lane))
		b = m.Insert(b, lane, m.numbers(t.Kind.Scalar(), loaded))
		c = m.Insert(c, lane, m.Extract(a, m.random.IntN(t.Lanes)))
	}
	m.result(b)
	m.result(c)
}

func (m *maker) widenings(t ir.Type) {
	x := m.fresh(t)
	for _, signed := range []bool{false, true} {
		k := ir.IntegerKind(t.Kind.Size()/2, signed)
		wide := func() *ir.Value { return m.Convert(t.Kind, m.numbers(t.With(k), loaded)) }
		for _, op := range []ir.Op{ir.Add, ir.Sub, ir.Mul} {
			m.result(m.Op(op, wide(), wide()))
			m.result(m.Op(op, x(), wide()))
			m.result(m.Op(op, x(), m.Op(ir.Mul, wide(), wide())))
			m.result(m.OpInt(op, wide(), pick[int64](m, 77, -77, 200)))
			m.result(m.Op(op, m.Int(t, 100), wide()))
			if t.IsVector() {
				m.result(m.Extract(wide(), m.random.IntN(t.Lanes)))
			}
			m.result(m.Op(op, wide(), m.Splat(m.Convert(t.Kind, m.numbers(k.Scalar(), loaded)), t.Lanes)))
		}
	}
}

func (m *maker) narrowings(t ir.Type) {
	x, half := m.fresh(t), t.Kind.Resize(t.Kind.Size()/2)
	for _, count := range []int{1, half.Bits() - 1, half.Bits(), half.Bits() + 1} {
		m.result(m.Convert(half, m.OpInt(ir.ShiftRight, x(), int64(count))))
		m.result(m.Convert(half, m.OpInt(ir.ShiftRight, m.OpInt(ir.Add, x(), 1<<(count-1)), int64(count))))
		m.result(m.Typed(ir.Saturate, t.With(half), m.OpInt(ir.ShiftRight, x(), int64(count))))
	}
}
