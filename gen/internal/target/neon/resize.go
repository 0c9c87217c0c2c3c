package neon

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// roundings holds the conversions to integers that round first.
var roundings = map[ir.Op]opcode{ir.Trunc: fcvtzs, ir.RoundToEven: fcvtns, ir.Floor: fcvtms, ir.Ceil: fcvtps, round: fcvtas}

// resize lowers conversions, and the other operations that work with two lane sizes.
func (n *isa) resize(v *ir.Value) reg {
	a := v.Args[0]
	from, to := a.Kind(), v.Kind()
	switch v.Op {
	case ir.Convert, toFloat16, fromFloat16:
		return n.convert(v)
	case ir.Saturate:
		return n.op(saturation(from, to), n.Reg(a))
	case ir.Pack, ir.PackSaturated:
		return n.pack(v)
	case ir.MulHalves:
		return n.op(smull.size(4).signedAs(from), n.lowWords(a), n.lowWords(v.Args[1]))
	case ir.MulHigh:
		low, high := n.products(v)
		return n.op(uzp2.size(from.Size())|full, low, high)
	case ir.AddGroups, ir.MulAddGroups:
		return n.addGroups(v, nil)
	}
	return n.Unsupported(v)
}

func (n *isa) convert(v *ir.Value) reg {
	a := v.Args[0]
	from, to := a.Kind(), v.Kind()
	floats := from.IsFloat() && to.IsFloat() || v.Op != ir.Convert
	switch {
	case to.Size() == 2*from.Size():
		x, upper := upperHalf(a)
		wide := n.op(terse.If(floats, fcvtl.precision(to.Size()), sshll.left(from.Size(), 0).signedAs(from)).with(full, upper), n.Reg(x))
		if floats || !to.IsFloat() {
			return wide
		}
		return n.op(scvtf.on(v.Type).signedAs(from), wide)
	case from.Size() == 2*to.Size() && floats:
		return n.op(fcvtn.precision(from.Size()), n.Reg(a))
	case from.Size() == 2*to.Size() && from.IsFloat():
		return n.op(sqxtn.size(to.Size()).signedAs(to), n.truncate(a, to))
	case from.Size() == 2*to.Size() && !to.IsFloat():
		op, x := n.narrowing(a)
		return n.op(op, n.Reg(x))
	case from.Size() != to.Size():
		return n.Unsupported(v)
	case to.IsFloat():
		return n.op(scvtf.on(v.Type).signedAs(from), n.Reg(a))
	case from.IsFloat():
		return n.truncate(a, to)
	}
	return n.Reg(a)
}

// truncate converts floats to integers of their size, with the signedness of k.
func (n *isa) truncate(v *ir.Value, k ir.Kind) reg {
	if op, ok := roundings[v.Op]; ok {
		return n.op(op.on(v.Type).signedAs(k), n.Reg(v.Args[0]))
	}
	return n.op(fcvtzs.on(v.Type).signedAs(k), n.Reg(v))
}

func saturation(from, to ir.Kind) opcode {
	return terse.If(from.IsSigned() && !to.IsSigned(), sqxtun, sqxtn.signedAs(from)).size(to.Size())
}

// sameLanes looks through the Bitcasts that only change the sign of integer lanes.
func sameLanes(v *ir.Value) *ir.Value {
	for v.Op == ir.Bitcast && v.Args[0].Kind().IsInteger() && v.Args[0].Type.Lanes == v.Type.Lanes {
		v = v.Args[0]
	}
	return v
}

// rightShift is the operand and the count of a shift by a uniform constant from 1 to limit, or nil.
func rightShift(v *ir.Value, limit int) (*ir.Value, int) {
	if v.Op == ir.ShiftRight {
		if count, ok := v.Args[1].ConstBits(); ok && count-1 < uint64(limit) {
			return v.Args[0], int(count)
		}
	}
	return nil, 0
}

// narrowing is the instruction that halves the lanes of v, and its operand.
func (n *isa) narrowing(v *ir.Value) (opcode, *ir.Value) {
	size := v.Kind().Size() / 2
	x, count := rightShift(sameLanes(v), 8*size)
	if x == nil {
		return xtn.size(size), v
	}
	if sum := sameLanes(x); sum.Op == ir.Add && sum.Args[1].IsInt(1<<(count-1)) {
		return rshrn.right(size, count), sum.Args[0]
	}
	return shrn.right(size, count), x
}

func (n *isa) pack(v *ir.Value) reg {
	a, b, size := v.Args[0], v.Args[1], v.Kind().Size()
	first, x := n.narrowing(a)
	second, y := n.narrowing(b)
	if v.Op == ir.PackSaturated {
		first, x, y = saturation(a.Kind(), v.Kind()), a, b
		second = first
	}
	half := v.Type.Size() / 2
	switch {
	case first == xtn.size(size) || second == xtn.size(size):
		p := newPattern(2*half, func(i int) int { return i/half*vectorBytes + i%half/size*2*size + i%size })
		return n.shuffle(p, n.Reg(a), n.Reg(b))
	case half < 8:
		p := newPattern(2*half, func(i int) int { return i/half*vectorBytes + i%half })
		return n.shuffle(p, n.op(first, n.Reg(x)), n.op(second, n.Reg(y)))
	case first == second && first == shrn.right(size, 8*size):
		return n.op(uzp2.size(size)|full, n.Reg(x), n.Reg(y))
	}
	return n.update(second|full, n.op(first, n.Reg(x)), n.Reg(y))
}

// lowWords is the low halves of the 64-bit lanes of v, side by side.
func (n *isa) lowWords(v *ir.Value) reg {
	if v.Op == ir.Const {
		return n.byteConstant(func(i int) int { return int(v.Lane(i/4) >> (i % 4 * 8)) })
	}
	if w := widened(v); w.source != nil && !w.upper {
		return n.Reg(w.source)
	}
	op, x := n.narrowing(v)
	return n.op(op, n.Reg(x))
}

// upperHalf is the whole register that v is the upper half of, or else v.
func upperHalf(v *ir.Value) (*ir.Value, bool) {
	x := sameLanes(v)
	if x.Op != ir.Shuffle || x.Args[0].Type.Size() != vectorBytes || x.Type.Size() != 8 {
		return v, false
	}
	for i, lane := range x.Index {
		if lane != x.Type.Lanes+i {
			return v, false
		}
	}
	return x.Args[0], true
}

// widening is integers that have been converted to twice their size.
type widening struct {
	source *ir.Value // nil if there is no such conversion
	kind   ir.Kind
	upper  bool
}

func widened(v *ir.Value) widening {
	if v = sameLanes(v); v.Op != ir.Convert || !v.Args[0].Kind().IsInteger() || v.Kind().IsFloat() || v.Kind().Size() != 2*v.Args[0].Kind().Size() {
		return widening{}
	}
	source, upper := upperHalf(v.Args[0])
	return widening{source, v.Args[0].Kind(), upper}
}

// form adapts a widening instruction to w.
func (w widening) form(op opcode) opcode {
	return op.size(w.kind.Size()).signedAs(w.kind).with(full, w.upper)
}

// bothWidened is the narrow operands of v, if both were widened alike or one is uniform and could have been.
func (n *isa) bothWidened(v *ir.Value) (w widening, args func() []reg) {
	a, b := v.Args[0], v.Args[1]
	if (a.Op == ir.Const || a.Op == ir.Splat) && v.Op.Is(ir.Commutative) {
		a, b = b, a
	}
	w, other := widened(a), widened(b)
	bits, uniform := b.ConstBits()
	switch {
	case w.source == nil:
	case other.kind == w.kind && other.upper == w.upper:
		return w, func() []reg { return []reg{n.Reg(w.source), n.Reg(other.source)} }
	case uniform && b.Kind().Wrap(uint64(w.kind.Extend(w.kind.Wrap(bits)))) == bits:
		return w, func() []reg { return []reg{n.Reg(w.source), n.splatConstant(w.kind.Size(), bits)} }
	case b.Op == ir.Splat && widened(b.Args[0]).kind == w.kind:
		return w, func() []reg { return []reg{n.Reg(w.source), n.narrowSplat(b)} }
	}
	return widening{}, nil
}

// narrowSplat is the Splat of a widened scalar, as it would be without the widening.
func (n *isa) narrowSplat(v *ir.Value) reg {
	if n.narrowSplats[v] == 0 {
		w, r := widened(v.Args[0]), n.newVector()
		n.narrowSplats[v] = r
		n.After(v, func() { n.word(dupGeneral.lane(w.kind.Size(), 0)|full, machine.Def(r), machine.Use(n.Reg(w.source))) })
	}
	return n.narrowSplats[v]
}

// fuseArithmetic lowers an integer Add, Sub or Mul together with its operands, or returns 0.
func (n *isa) fuseArithmetic(v *ir.Value) reg {
	adds := v.Op == ir.Add
	if w, args := n.bothWidened(v); args != nil {
		return n.op(w.form(terse.If(v.Op == ir.Mul, smull, terse.If(adds, saddl, ssubl))), args()...)
	}
	if v.Op == ir.Mul {
		return 0
	}
	if r := n.accumulate(v.Args[0], v.Args[1], adds); r != 0 || !adds {
		return r
	}
	return n.accumulate(v.Args[1], v.Args[0], adds)
}

// accumulate adds term to sum, or subtracts it, if one instruction can also compute it. Otherwise it returns 0.
func (n *isa) accumulate(sum, term *ir.Value, adds bool) reg {
	if w := widened(term); w.source != nil {
		return n.op(w.form(terse.If(adds, saddw, ssubw)), n.Reg(sum), n.Reg(w.source))
	}
	if !n.Fold(term) {
		return 0
	}
	if term = sameLanes(term); !n.Fold(term) {
		return 0
	}
	t := term.Type
	switch x, count := rightShift(term, t.Kind.Bits()); {
	case term.Op == ir.Mul:
		if w, args := n.bothWidened(term); args != nil {
			return n.update(w.form(terse.If(adds, smlal, smlsl)), n.Reg(sum), args()...)
		}
		return n.update(terse.If(adds, mla, mls).on(t), n.Reg(sum), n.regs(term.Args)...)
	case term.Op == ir.MulHalves:
		return n.update(terse.If(adds, smlal, smlsl).size(4).signedAs(t.Kind), n.Reg(sum), n.lowWords(term.Args[0]), n.lowWords(term.Args[1]))
	case adds && x != nil:
		return n.update(ssra.right(t.Kind.Size(), count).spanning(t).signedAs(t.Kind), n.Reg(sum), n.Reg(x))
	case adds && (term.Op == ir.AddGroups || term.Op == ir.MulAddGroups):
		return n.addGroups(term, sum)
	}
	return 0
}

// products is the full products of the operands of v: those of the low half, and of the high one.
func (n *isa) products(v *ir.Value) (low, high reg) {
	a := v.Args[0]
	op := smull.size(a.Kind().Size()).signedAs(a.Kind())
	low = n.op(op, n.regs(v.Args)...)
	if a.Type.Size() < vectorBytes {
		return low, low
	}
	return low, n.op(op|full, n.regs(v.Args)...)
}

// addPairs adds neighbouring lanes of kind k until they have the given size.
func (n *isa) addPairs(r reg, k ir.Kind, size int) reg {
	for from := k.Size(); from < size; from *= 2 {
		r = n.op(saddlp.size(from).signedAs(k)|full, r)
	}
	return r
}

// addProducts adds the products of a MulAddGroups to whichever lanes of sum are handy.
func (n *isa) addProducts(v *ir.Value, sum reg) reg {
	k := v.Args[0].Kind()
	if v.Kind().Size() == 2*k.Size() {
		op := smlal.size(k.Size()).signedAs(k)
		return n.update(op|full, n.update(op, sum, n.regs(v.Args)...), n.regs(v.Args)...)
	}
	low, high := n.products(v)
	op := sadalp.size(2*k.Size()).signedAs(k) | full
	return n.update(op, n.update(op, sum, low), high)
}

// addGroups lowers an AddGroups or a MulAddGroups, and adds it to sum unless that is nil.
func (n *isa) addGroups(v, sum *ir.Value) reg {
	k, size := v.Args[0].Kind(), v.Kind().Size()
	r := n.Reg(v.Args[0])
	switch {
	case n.dot && k.Size() == 1 && size >= 4:
		other, start := n.splatConstant(1, 1), n.splatConstant(1, 0)
		if v.Op == ir.MulAddGroups {
			other = n.Reg(v.Args[1])
		}
		if sum != nil && size == 4 {
			start, sum = n.Reg(sum), nil
		}
		r, k = n.update(sdot.signedAs(k)|full, start, r, other), k.Resize(4)
	case v.Op == ir.MulAddGroups && v.Int == 1 && sum != nil && v.Type.Size() == vectorBytes && size <= 4*k.Size():
		return n.addProducts(v, n.Reg(sum))
	case v.Op == ir.MulAddGroups:
		low, high := n.products(v)
		wide := k.Resize(2 * k.Size())
		r, k = n.op(addp.size(size)|full, n.addPairs(low, wide, size), n.addPairs(high, wide, size)), v.Kind()
	}
	switch {
	case sum == nil:
		return n.addPairs(r, k, size)
	case k.Size() == size:
		return n.op(add.on(v.Type), n.Reg(sum), r)
	}
	return n.update(sadalp.size(size/2).signedAs(k)|full, n.Reg(sum), n.addPairs(r, k, size/2))
}
