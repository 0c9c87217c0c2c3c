package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maskType is the type of a comparison of two t.
func (l *lowering) maskType(t ir.Type) ir.Type {
	if l.MaskRegisters || !t.IsVector() {
		return t.With(ir.Bool)
	}
	return t.With(t.Kind.Signed())
}

// maskPartType is the type of the parts of a mask for lanes of the given size.
func (l *lowering) maskPartType(lanes, size int) ir.Type {
	return l.maskType(l.partType(ir.IntegerKind(size, true).Vector(lanes)))
}

// mask is an old mask, fit for lanes of the given size.
func (l *lowering) mask(old *ir.Value, size int) wide {
	lanes := old.Type.Lanes
	t := l.maskPartType(lanes, size)
	switch old.Op {
	case ir.Const:
		return l.constant(lanes, t, func(i int) uint64 { return -old.Lane(i) })
	case ir.Splat:
		return repeat(lanes, l.splatMask(l.scalar(old.Args[0]), t))
	case ir.FromBits:
		return makeWide(lanes, t, func(p int) *ir.Value { return l.fromBits(l.shr(l.scalar(old.Args[0]), p*t.Lanes), t, size) })
	}
	return l.fit(l.split[old.ID], size)
}

// anyMask is an old mask as it was made.
func (l *lowering) anyMask(old *ir.Value) wide {
	if fitsAnySize(old) {
		return l.mask(old, 1)
	}
	return l.split[old.ID]
}

// fit converts a mask for lanes of another size.
func (l *lowering) fit(m wide, size int) wide {
	t := l.maskPartType(m.lanes, size)
	switch {
	case t == m.partType():
		return m
	case !slices.ContainsFunc(m.parts, func(part *ir.Value) bool { return part.Inverse() == nil }):
		// The user can often absorb the inversion.
		return l.fit(m.each((*ir.Value).Inverse), size).each(l.not)
	case l.MaskRegisters:
		return l.regroup(m, t.Lanes)
	case size < m.kind().Size() && !slices.ContainsFunc(m.parts, func(part *ir.Value) bool { return part.Op != ir.NotEqual || part.Args[1].IsZero() }):
		// Some targets invert each comparison, and there are fewer registers to invert afterwards.
		return l.fit(m.each(func(part *ir.Value) *ir.Value { return l.op(ir.Equal, part.Args[0], part.Args[1]) }), size).each(l.not)
	}
	return l.convert(m, t.Kind, true)
}

// ones is -1 of kind k where m is set, and 0 elsewhere.
func (l *lowering) ones(m *ir.Value, k ir.Kind) *ir.Value {
	if t := m.Type.With(k); m.Kind() == ir.Bool {
		return l.sel(m, l.b.Int(t, -1), l.b.Int(t, 0))
	}
	return l.as(k, m)
}

func (l *lowering) splatMask(cond *ir.Value, t ir.Type) *ir.Value {
	if t.Kind != ir.Bool {
		cond = l.ones(cond, t.Kind)
	}
	return l.b.Splat(cond, t.Lanes)
}

// fromBits is the mask of type t, for lanes of the given size, that has the low bits of set.
func (l *lowering) fromBits(set *ir.Value, t ir.Type, size int) *ir.Value {
	if l.can(ir.FromBits, t, ir.Aux{}, set.Type) {
		return l.emit(ir.FromBits, t, ir.Aux{}, set)
	}
	k := ir.IntegerKind(size, true)
	var spread *ir.Value
	if t.Lanes <= k.Bits() {
		spread = l.b.Splat(l.to(k, set), t.Lanes)
	} else {
		// Every 8 bytes hold all the bits, so each lane finds its own nearby.
		words, per := l.b.Splat(set, t.Lanes*size/8), 8/size
		spread = l.shuffle(t.Lanes, func(i int) int { return i - i%per + i/k.Bits() }, l.as(k, words))
	}
	own := l.b.ConstOf(spread.Type, func(i int) uint64 { return 1 << (i % k.Bits()) })
	return l.op(ir.Equal, l.op(ir.And, spread, own), own)
}

// data is an old value, with a mask as the bytes of Go's bools.
func (l *lowering) data(old *ir.Value) wide {
	if !old.Type.IsMask() {
		return l.split[old.ID]
	}
	return l.mask(old, 1).each(func(m *ir.Value) *ir.Value {
		t := m.Type.With(ir.Int8)
		return l.sel(m, l.b.Int(t, 1), l.b.Int(t, 0))
	})
}

// dataType is the type of data(v).
func dataType(v *ir.Value) ir.Type {
	if v.Type.IsMask() {
		return v.Type.With(ir.Int8)
	}
	return v.Type
}

// fromData is the inverse of data, for the result of the old value v.
func (l *lowering) fromData(v *ir.Value, w wide) wide {
	if !v.Type.IsMask() {
		return w
	}
	return w.each(func(bools *ir.Value) *ir.Value { return l.op(ir.Less, l.like(bools, 0), bools) })
}

func (l *lowering) shuffleMasks(v *ir.Value) wide {
	size, lanes := l.maskSizes[v.ID], v.Type.Lanes
	sources := make([]wide, len(v.Args))
	for i, arg := range v.Args {
		sources[i] = l.mask(arg, size)
	}
	if !l.MaskRegisters {
		return l.move(l.newMovement(v.Index, sources...))
	}
	t, each := l.maskPartType(lanes, size), sources[0].lanes
	first, isRun := runStart(v.Index)
	if isRun && first%t.Lanes == 0 && first+lanes <= each*len(sources) && each == ceilPow2(each) &&
		!slices.ContainsFunc(sources, func(w wide) bool { return w.lanes != each }) {
		var all wide
		for _, w := range sources {
			all = wide{all.lanes + w.lanes, append(all.parts, w.parts...)}
		}
		all = l.regroup(all, t.Lanes)
		return makeWide(lanes, t, func(p int) *ir.Value { return all.parts[first/t.Lanes+p] })
	}
	for i, w := range sources {
		sources[i] = w.each(func(m *ir.Value) *ir.Value { return l.ones(m, ir.IntegerKind(size, true)) })
	}
	return l.move(l.newMovement(v.Index, sources...)).each(func(ones *ir.Value) *ir.Value { return l.opInt(ir.Less, ones, 0) })
}

// pad sets or clears the padding of a mask.
func (l *lowering) pad(m wide, set bool) wide {
	last := len(m.parts) - 1
	op, live := ir.AndNot, m.live(last)
	if set {
		op = ir.Or
	}
	if live < m.per() {
		padding := l.b.ConstOf(m.partType(), func(i int) uint64 { return uint64(int64(live-1-i) >> 63) })
		m.parts = append(m.parts[:last:last], l.op(op, m.parts[last], padding))
	}
	return m
}

// condense holds a mask in as few registers as it can.
func (l *lowering) condense(m wide) wide {
	if len(m.parts) == 1 {
		return m
	}
	return l.fit(m, max(1, l.VectorBytes/ceilPow2(m.lanes)))
}

// summarize computes the scalar that op makes of a mask.
func (l *lowering) summarize(op ir.Op, m wide) *ir.Value {
	switch op {
	case ir.Any:
		return l.op(op, l.fold(ir.Or, l.pad(m, false).parts))
	case ir.All:
		return l.op(op, l.fold(ir.And, l.pad(m, true).parts))
	case ir.MaskBits:
		return l.maskWords(m)[0]
	case ir.First:
		return l.first(m)
	}
	return l.count(m)
}

// maskWords is the bits of a mask, 64 to a word, with zeros after the last.
func (l *lowering) maskWords(m wide) []*ir.Value {
	m = l.pad(l.condense(m), false)
	words := make([]*ir.Value, (m.lanes+63)/64)
	for p, part := range m.parts {
		at := p * m.per()
		set := l.op(ir.MaskBits, part)
		if at%64 != 0 {
			set = l.op(ir.Or, words[at/64], l.shl(set, at%64))
		}
		words[at/64] = set
	}
	return words
}

func (l *lowering) count(m wide) *ir.Value {
	var counts []*ir.Value
	if l.can(ir.Count, word, ir.Aux{}, m.partType()) {
		for _, part := range l.pad(l.condense(m), false).parts {
			counts = append(counts, l.emit(ir.Count, word, ir.Aux{}, part))
		}
	} else {
		for _, set := range l.maskWords(m) {
			counts = append(counts, l.op(ir.OnesCount, l.signed(set)))
		}
	}
	return l.fold(ir.Add, counts)
}

func (l *lowering) first(m wide) *ir.Value {
	step := 64
	var firsts []*ir.Value
	if l.can(ir.First, word, ir.Aux{}, m.partType()) {
		m = l.pad(l.condense(m), true)
		step = m.per()
		for _, part := range m.parts {
			firsts = append(firsts, l.emit(ir.First, word, ir.Aux{}, part))
		}
	} else {
		for i, set := range l.maskWords(m) {
			if live := m.lanes - 64*i; live < 64 {
				set = l.opInt(ir.Or, set, 1<<live)
			}
			firsts = append(firsts, l.op(ir.TrailingZeros, l.signed(set)))
		}
	}
	first := firsts[len(firsts)-1]
	for _, own := range slices.Backward(firsts[:len(firsts)-1]) {
		first = l.sel(l.opInt(ir.Less, own, int64(step)), own, l.opInt(ir.Add, first, int64(step)))
	}
	return first
}

// countsMask finds the operands of an old vector Add that adds 1 where a mask is set.
func countsMask(v *ir.Value) (sum, mask *ir.Value) {
	if v.Op != ir.Add || !v.Type.IsVector() {
		return nil, nil
	}
	for i, term := range v.Args {
		if term.Op == ir.Select && term.Args[1].IsInt(1) && term.Args[2].IsInt(0) {
			return v.Args[1-i], term.Args[0]
		}
	}
	return nil, nil
}
