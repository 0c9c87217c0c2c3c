package legalize

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// lookup is entry(n) for each byte n that is under 16, and 0 for the others.
func (l *lowering) lookup(n *ir.Value, inRange bool, entry func(n int) int) *ir.Value {
	table := l.b.ConstOf(ir.Uint8.Vector(16), func(i int) uint64 { return uint64(entry(i)) })
	return l.emit(ir.Lookup, n.Type, ir.Aux{InRange: inRange}, table, n)
}

// byNibbles combines what count gives for each half of the bytes of a, with the other half clear.
func (l *lowering) byNibbles(combine ir.Op, a *ir.Value, count func(uint8) int) *ir.Value {
	a = l.as(ir.Uint8, a)
	low := l.lookup(l.opInt(ir.And, a, 15), true, func(n int) int { return count(uint8(n)) })
	return l.op(combine, low, l.lookup(l.shr(a, 4), true, func(n int) int { return count(uint8(n << 4)) }))
}

// word is the bits of a scalar in the low end of a Uint64.
func (l *lowering) word(a *ir.Value) *ir.Value { return l.to(ir.Uint64, l.unsigned(a)) }

func (l *lowering) onesCount(a *ir.Value) *ir.Value {
	k := a.Kind()
	switch {
	case !a.Type.IsVector():
		return l.to(k, l.op(ir.OnesCount, l.word(a)))
	case k.Size() == 1:
		return l.as(k, l.byNibbles(ir.Add, a, bits.OnesCount8))
	}
	return l.addGroups(k, l.op(ir.OnesCount, l.as(ir.Uint8, a)), false)
}

func (l *lowering) leadingZeros(a *ir.Value) *ir.Value {
	k := a.Kind()
	switch {
	case !a.Type.IsVector():
		return l.to(k, l.opInt(ir.Sub, l.op(ir.LeadingZeros, l.word(a)), int64(64-k.Bits())))
	case k.Size() == 1:
		return l.as(k, l.byNibbles(ir.Min, a, bits.LeadingZeros8))
	case k.Size() == 4:
		// Read the exponent of a float. A clear bit below the top one keeps it from rounding up.
		a = l.unsigned(a)
		zeros := l.zerosOfExponent(l.op(ir.AndNot, a, l.shr(a, 8)))
		return l.as(k, l.opInt(ir.Min, l.opInt(ir.Max, zeros, 0), 32))
	}
	halves := l.op(ir.LeadingZeros, l.as(ir.IntegerKind(k.Size()/2, false), a))
	high := l.odd(halves)
	return l.as(k, l.op(ir.Add, high, l.sel(l.opInt(ir.Equal, high, int64(k.Bits()/2)), l.even(halves), l.like(high, 0))))
}

// zerosOfExponent is the leading zeros of positive 32-bit lanes that do not round up to a power of two as floats.
func (l *lowering) zerosOfExponent(a *ir.Value) *ir.Value {
	return l.op(ir.Sub, l.like(l.signed(a), 127+31), l.shr(l.unsigned(l.to(ir.Float32, l.signed(a))), 23))
}

func (l *lowering) trailingZeros(a *ir.Value) *ir.Value {
	k := a.Kind()
	if !a.Type.IsVector() {
		return l.to(k, l.op(ir.TrailingZeros, l.opInt(ir.Or, l.word(a), 1<<k.Bits())))
	}
	counts := l.has(ir.OnesCount, a.Type, 1)
	if k.Size() == 1 && !counts {
		return l.as(k, l.byNibbles(ir.Min, a, bits.TrailingZeros8))
	}
	below := l.op(ir.AndNot, l.opInt(ir.Add, a, -1), a)
	if !counts && l.has(ir.LeadingZeros, a.Type, 1) {
		return l.op(ir.Sub, l.like(a, int64(k.Bits())), l.op(ir.LeadingZeros, below))
	}
	return l.op(ir.OnesCount, below)
}
