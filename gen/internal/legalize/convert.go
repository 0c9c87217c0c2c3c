package legalize

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// integerBias is the float64 whose low bits hold, in two's complement, a whole
// number of magnitude under 2^51 that is added to it.
const integerBias = 0x1.8p52

// to converts a scalar, or a register whose result is one register too.
func (l *lowering) to(k ir.Kind, v *ir.Value) *ir.Value {
	return l.convert(single(v), k, false).parts[0]
}

// toInRange is to for a value that fits.
func (l *lowering) toInRange(k ir.Kind, v *ir.Value) *ir.Value {
	return l.convert(single(v), k, true).parts[0]
}

func (l *lowering) reinterpret(w wide, k ir.Kind) wide {
	return w.each(func(part *ir.Value) *ir.Value { return l.as(k, part) })
}

// direct converts in one step, by Convert or Saturate, if the target can.
func (l *lowering) direct(op ir.Op, w wide, to ir.Kind, inRange bool) (wide, bool) {
	t, aux := l.partType(to.Vector(w.lanes)), ir.Aux{InRange: inRange}
	step := min(t.Lanes, w.per())
	if !l.can(op, to.Vector(step), aux, w.kind().Vector(step)) {
		return wide{}, false
	}
	return l.laneWise(op, t, aux, w), true
}

func (l *lowering) convert(w wide, to ir.Kind, inRange bool) wide {
	from := w.kind()
	if from == to {
		return w
	}
	if from.IsInteger() && to.IsInteger() {
		return l.convertInteger(w, to, inRange)
	}
	if converted, ok := l.direct(ir.Convert, w, to, inRange && to.IsInteger()); ok {
		return converted
	}
	switch {
	case to.IsFloat():
		return l.integerToFloat(w, to)
	case w.lanes > 0 && from.Size() < to.Size():
		return l.convert(l.convert(w, ir.Float64, false), to, inRange)
	case inRange:
		return l.truncate(w, to)
	case w.lanes > 0 && to == ir.Int64 && !l.can(ir.Convert, l.partType(to.Vector(w.lanes)), ir.Aux{InRange: true}, w.partType()):
		return w.each(l.truncateToWords)
	}
	return l.truncateSaturated(w, to)
}

// truncateToWords converts float64 lanes to int64, in few operations if all are of moderate size.
func (l *lowering) truncateToWords(x *ir.Value) *ir.Value {
	moderate := l.op(ir.All, l.opFloat(ir.Less, l.op(ir.Abs, x), 0x1p51))
	return l.branch(moderate, x.Type.With(ir.Int64),
		func() *ir.Value { return l.opInt(ir.Sub, l.lowBitsOfFloat(x), floatBits(integerBias)) },
		func() *ir.Value { return l.truncateSaturated(single(x), ir.Int64).parts[0] })
}

func (l *lowering) convertInteger(w wide, to ir.Kind, inRange bool) wide {
	from := w.kind()
	switch {
	case from.Size() == to.Size():
		return l.reinterpret(w, to)
	case w.lanes > 0 && from.Size() > to.Size():
		if !inRange && l.BlockBytes > 0 && from.Size() == 4 && to.Size() == 1 {
			// Such targets pack only by saturating, and would clear the high bits at each step.
			low := w.each(func(part *ir.Value) *ir.Value { return l.opInt(ir.And, part, 0xff) })
			return l.reinterpret(l.convertInteger(low, ir.Uint8, true), to)
		}
		return l.narrow(ir.Pack, l.reinterpret(w, to.Resize(from.Size())), to, inRange)
	}
	extended, ok := l.direct(ir.Convert, w, from.Resize(to.Size()), false)
	if !ok {
		return l.convertInteger(l.convertInteger(w, from.Resize(to.Size()/2), false), to, false)
	}
	return l.reinterpret(extended, to)
}

// halved is the kind after one step of narrowing from one kind to another.
func halved(from, to ir.Kind) ir.Kind {
	if from.Size() == 2*to.Size() {
		return to
	}
	return from.Resize(from.Size() / 2)
}

// narrow halves the size of integer lanes, by Pack or PackSaturated, until they have the kind to.
func (l *lowering) narrow(op ir.Op, w wide, to ir.Kind, inRange bool) wide {
	aux, steps := ir.Aux{InRange: inRange, Int: l.BlockBytes}, 0
	for ; len(w.parts) > 1 && w.kind() != to; steps++ {
		parts, t := w.parts, halved(w.kind(), to).Vector(2*w.per())
		w = makeWide(w.lanes, t, func(p int) *ir.Value {
			return l.emit(op, t, aux, parts[2*p], parts[min(2*p+1, len(parts)-1)])
		})
	}
	if steps > 0 && l.BlockBytes > 0 {
		// Each block now holds a run of lanes from the same block of every source.
		blocks, run := l.VectorBytes/l.BlockBytes, ir.IntegerKind(l.BlockBytes>>steps, false)
		w = w.each(func(part *ir.Value) *ir.Value {
			return l.as(part.Kind(), l.shuffle(blocks<<steps, func(i int) int { return i%blocks<<steps + i/blocks }, l.as(run, part)))
		})
	}
	if w.kind() == to {
		return w
	}
	whole := map[ir.Op]ir.Op{ir.Pack: ir.Convert, ir.PackSaturated: ir.Saturate}[op]
	if narrowed, ok := l.direct(whole, w, to, inRange); ok {
		return narrowed
	}
	v, half := w.parts[0], max(w.per()/2, shortBytes/w.kind().Size())
	low := l.resize(v, half)
	high := low
	if half < w.per() {
		high = l.slice(v, half, half)
	}
	packed := l.emit(op, halved(w.kind(), to).Vector(2*half), ir.Aux{InRange: inRange}, low, high)
	return l.narrow(op, wide{w.lanes, []*ir.Value{l.resize(packed, w.per())}}, to, inRange)
}

// packsSaturated reports whether the target has every step of a saturating narrowing.
func (l *lowering) packsSaturated(from, to ir.Kind) bool {
	if from.Size() <= to.Size() {
		return from == to
	}
	t, next := from.Vector(shortBytes/from.Size()), halved(from, to)
	return l.can(ir.PackSaturated, next.Vector(2*t.Lanes), ir.Aux{}, t, t) && l.packsSaturated(next, to)
}

func (l *lowering) saturate(w wide, to ir.Kind) wide {
	from := w.kind()
	if w.lanes > 0 && l.packsSaturated(from, to) {
		return l.narrow(ir.PackSaturated, w, to, false)
	}
	if saturated, ok := l.direct(ir.Saturate, w, to, false); ok {
		return saturated
	}
	return l.convert(w.each(func(x *ir.Value) *ir.Value {
		if from.Min() < to.Min() {
			x = l.opInt(ir.Max, x, to.Min())
		}
		if from.Max() > to.Max() {
			x = l.opInt(ir.Min, x, int64(to.Max()))
		}
		return x
	}), to, true)
}

// nativeInteger is the integer kind that every target converts to and from floats.
func nativeInteger(w wide) ir.Kind {
	if w.lanes > 0 {
		return ir.Int32
	}
	return ir.Int64
}

func (l *lowering) integerToFloat(w wide, to ir.Kind) wide {
	switch from, native := w.kind(), nativeInteger(w); {
	case from.Size() < native.Size():
		return l.convert(l.convert(w, native, false), to, false)
	case w.lanes == 0:
		// Halve a number that would read as negative, keeping the lost bit for the rounding.
		x := w.parts[0]
		half := l.to(to, l.signed(l.op(ir.Or, l.shr(x, 1), l.opInt(ir.And, x, 1))))
		return single(l.sel(l.opInt(ir.Less, l.signed(x), 0), l.op(ir.Add, half, half), l.to(to, l.signed(x))))
	case from == ir.Uint32 && to == ir.Float32:
		return w.each(func(x *ir.Value) *ir.Value {
			high, low := l.to(to, l.signed(l.shr(x, 16))), l.to(to, l.signed(l.opInt(ir.And, x, 0xffff)))
			return l.op(ir.MulAdd, high, l.like(high, 1<<16), low)
		})
	case from == ir.Uint32:
		return l.convert(w, ir.Uint64, false).each(l.smallToFloat)
	case to == ir.Float32:
		return l.convert(l.convert(w.each(l.roundToOdd), ir.Float64, false), to, false)
	}
	return w.each(l.wordsToFloat)
}

// smallToFloat converts 64-bit lanes that are from 0 to 2^52-1.
func (l *lowering) smallToFloat(x *ir.Value) *ir.Value {
	if t := x.Type.With(ir.Float64); l.can(ir.Convert, t, ir.Aux{}, x.Type) {
		return l.emit(ir.Convert, t, ir.Aux{}, x)
	}
	return l.opFloat(ir.Sub, l.as(ir.Float64, l.opInt(ir.Or, x, floatBits(0x1p52))), 0x1p52)
}

func floatBits(x float64) int64 { return int64(math.Float64bits(x)) }

// wordsToFloat converts 64-bit lanes. Each half becomes the mantissa of a
// float, and only their sum is rounded.
func (l *lowering) wordsToFloat(x *ir.Value) *ir.Value {
	scale := 0x1p84
	if x.Kind().IsSigned() {
		scale += 0x1p63
	}
	high := l.as(ir.Float64, l.opInt(ir.Xor, l.shr(l.unsigned(x), 32), floatBits(scale)))
	low := l.as(ir.Float64, l.blendHalves(x, l.like(x, floatBits(0x1p52))))
	return l.op(ir.Add, l.opFloat(ir.Sub, high, scale+0x1p52), low)
}

// roundToOdd makes 64-bit lanes exact as float64, without changing how they round to float32.
func (l *lowering) roundToOdd(x *ir.Value) *ir.Value {
	const lost = 1<<11 - 1
	sticky := l.opInt(ir.And, l.op(ir.Or, x, l.opInt(ir.Add, l.opInt(ir.And, x, lost), lost)), ^lost)
	excess := l.shr(l.unsigned(x), 53)
	if x.Kind().IsSigned() {
		excess = l.shr(l.unsigned(l.opInt(ir.Add, x, 1<<53)), 54)
	}
	return l.sel(l.opInt(ir.Equal, excess, 0), x, sticky)
}

// truncate converts floats whose whole parts fit in the kind to.
func (l *lowering) truncate(w wide, to ir.Kind) wide {
	switch from, native := w.kind(), nativeInteger(w); {
	case to.Size() < native.Size():
		return l.convert(l.convert(w, native, true), to, true)
	case w.lanes == 0 || from == ir.Float32:
		return w.each(func(x *ir.Value) *ir.Value {
			top := l.b.Float(x.Type, -float64(native.Min()))
			big := l.op(ir.LessEqual, top, x)
			low := l.as(to, l.toInRange(native, l.op(ir.Sub, x, l.sel(big, top, l.like(x, 0)))))
			return l.op(ir.Xor, low, l.sel(big, l.like(low, native.Min()), l.like(low, 0)))
		})
	case to.Size() == 4:
		return l.convert(w.each(l.lowBitsOfFloat), to, false)
	}
	return w.each(func(x *ir.Value) *ir.Value {
		// The bias of the high half also cancels the exponent that the low half brings.
		bias := l.b.Float(x.Type, integerBias-float64(floatBits(integerBias)>>32))
		x = l.op(ir.Trunc, x)
		high := l.op(ir.MulAdd, x, l.b.Float(x.Type, 0x1p-32), bias)
		low := l.op(ir.MulAdd, l.op(ir.Sub, high, bias), l.b.Float(x.Type, -0x1p32), x)
		return l.op(ir.Add, l.shl(l.as(to, high), 32), l.opFloat(ir.Add, low, integerBias))
	})
}

// lowBitsOfFloat has the whole part of each float64, of magnitude under 2^51, in the low 51 bits of its lane.
func (l *lowering) lowBitsOfFloat(x *ir.Value) *ir.Value {
	if t, aux := x.Type.With(ir.Int64), (ir.Aux{InRange: true}); l.can(ir.Convert, t, aux, x.Type) {
		return l.emit(ir.Convert, t, aux, x)
	}
	return l.as(ir.Int64, l.opFloat(ir.Add, l.op(ir.Trunc, x), integerBias))
}

// truncateSaturated converts any floats: NaN gives 0, and others the nearest number of the kind to.
func (l *lowering) truncateSaturated(w wide, to ir.Kind) wide {
	from := w.kind()
	withoutNaN := func(x *ir.Value) *ir.Value {
		if to.IsUnsigned() {
			return x // It ends as the least number, which is 0.
		}
		return l.sel(l.op(ir.Equal, x, x), x, l.like(x, 0))
	}
	if l.OverflowsDown && w.lanes > 0 && to.Size() < 4 && l.packsSaturated(ir.Int32, to) {
		capped := w.each(func(x *ir.Value) *ir.Value { return l.pick(ir.Min, l.like(x, int64(to.Max())), withoutNaN(x)) })
		return l.saturate(l.convert(capped, ir.Int32, true), to)
	}
	if same := to.Resize(from.Size()); w.lanes > 0 && same != to && l.packsSaturated(same, to) {
		if whole, ok := l.direct(ir.Convert, w, same, false); ok {
			return l.saturate(whole, to)
		}
	}
	w = w.each(func(x *ir.Value) *ir.Value { return l.pick(ir.Max, withoutNaN(x), l.like(x, to.Min())) })
	if to.Size() < from.Size() {
		return l.convert(w.each(func(x *ir.Value) *ir.Value { return l.pick(ir.Min, x, l.like(x, int64(to.Max()))) }), to, true)
	}
	// The greatest integer is no float: it rounds up to the first that is too great.
	return w.each(func(x *ir.Value) *ir.Value {
		whole := l.toInRange(to, x)
		return l.sel(l.op(ir.LessEqual, l.b.Float(x.Type, float64(to.Max())), x), l.like(whole, int64(to.Max())), whole)
	})
}
