package legalize

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// compare expands a comparison of integer vectors.
func (l *lowering) compare(op ir.Op, a, b *ir.Value) *ir.Value {
	k := a.Kind()
	switch {
	case op == ir.NotEqual:
		return l.not(l.op(ir.Equal, a, b))
	case op == ir.LessEqual && k.IsUnsigned() && l.has(ir.Min, a.Type, 2):
		return l.op(ir.Equal, l.op(ir.Min, a, b), a)
	case op == ir.LessEqual:
		return l.not(l.op(ir.Less, b, a))
	case l.has(ir.Min, a.Type, 2) && !l.invariant(a) && !l.invariant(b):
		return l.not(l.op(ir.LessEqual, b, a))
	}
	return l.op(ir.Less, l.opInt(ir.Xor, l.signed(a), signBit(a)), l.opInt(ir.Xor, l.signed(b), signBit(b)))
}

// pick is Min or Max by one comparison, so it is b if they are equal or unordered.
func (l *lowering) pick(op ir.Op, a, b *ir.Value) *ir.Value {
	if op == ir.Min {
		return l.sel(l.op(ir.Less, a, b), a, b)
	}
	return l.sel(l.op(ir.Less, b, a), a, b)
}

// extreme expands Min and Max.
func (l *lowering) extreme(op ir.Op, a, b *ir.Value) *ir.Value {
	k := a.Kind()
	if !k.IsFloat() {
		return l.pick(op, a, b)
	}
	if l.invariant(a) {
		a, b = b, a
	}
	if bits, uniform := b.ConstBits(); uniform && k.Float(bits) != 0 && !math.IsNaN(k.Float(bits)) {
		return l.pick(op, b, a)
	}
	if !a.Type.IsVector() {
		// The bit operations below would take a scalar through the integer registers.
		return l.b.Extract(l.extreme(op, l.b.Splat(a, 1), l.b.Splat(b, 1)), 0)
	}
	// A NaN in a wins here. What is left is a NaN in b, and the sign of a zero.
	picked := l.pick(op, b, a)
	if l.invariant(b) {
		fix := l.sel(l.op(ir.Equal, b, b), l.opInt(ir.And, l.signed(b), signBit(b)), b)
		if op == ir.Min {
			return l.as(k, l.op(ir.Or, fix, picked))
		}
		return l.op(ir.Add, picked, fix)
	}
	// The two orders differ only in those cases, and there their union is NaN or -0.
	x, y := l.signed(picked), l.pick(op, a, b)
	union := l.as(k, l.op(ir.Or, x, y))
	if op == ir.Min {
		return union
	}
	return l.op(ir.Sub, union, l.op(ir.Xor, x, y))
}

// signs is -1 in the lanes of a that have the top bit set, and 0 in the others.
func (l *lowering) signs(a *ir.Value) *ir.Value {
	if !a.Type.IsVector() {
		return l.as(a.Kind(), l.shr(l.signed(a), a.Kind().Bits()-1))
	}
	return l.ones(l.opInt(ir.Less, l.signed(a), 0), a.Kind())
}

// negateIf is -a in the lanes where ones is -1, and a where it is 0.
func (l *lowering) negateIf(ones, a *ir.Value) *ir.Value {
	return l.op(ir.Sub, l.op(ir.Xor, a, ones), ones)
}

func (l *lowering) abs(a *ir.Value) *ir.Value {
	if a.Kind().IsUnsigned() {
		return a
	}
	return l.negateIf(l.signs(a), a)
}
