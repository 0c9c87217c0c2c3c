package legalize

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// carrylessHalf expands CarrylessLow and CarrylessHigh.
func (l *lowering) carrylessHalf(op ir.Op, a, b *ir.Value) *ir.Value {
	half, n := terse.If(op == ir.CarrylessHigh, 1, 0), a.Type.Lanes
	t := a.Kind().Vector(max(n, 2))
	if !l.has(ir.CarrylessPairs, t, 2) {
		return l.carrylessByIntegers(a, b)[half]
	}
	products := func(odd int, a, b *ir.Value) *ir.Value { return l.emit(ir.CarrylessPairs, t, ir.Aux{Int: odd}, a, b) }
	switch n {
	case 0:
		return l.lane(products(0, l.resize(l.b.Splat(a, 1), 2), l.resize(l.b.Splat(b, 1), 2)), half)
	case 1:
		return l.slice(products(0, l.resize(a, 2), l.resize(b, 2)), half, 1)
	}
	return l.shuffle(n, func(i int) int { return i&^1 + half + i%2*n }, products(0, a, b), products(1, a, b))
}

// carrylessPairs expands CarrylessPairs. The even and the odd products share all but the last shuffle.
func (l *lowering) carrylessPairs(odd int, a, b *ir.Value) *ir.Value {
	halves, n := l.carrylessByIntegers(a, b), a.Type.Lanes
	return l.shuffle(n, func(i int) int { return i&^1 + odd + i%2*n }, halves[:]...)
}

// carrylessByIntegers is the low and the high half of each product, by Karatsuba's method.
func (l *lowering) carrylessByIntegers(a, b *ir.Value) [2]*ir.Value {
	upperA, upperB := l.shr(a, 32), l.shr(b, 32)
	low, high := l.carryless32(a, b), l.carryless32(upperA, upperB)
	middle := l.fold(ir.Xor, []*ir.Value{l.carryless32(l.op(ir.Xor, a, upperA), l.op(ir.Xor, b, upperB)), low, high})
	return [2]*ir.Value{l.op(ir.Xor, low, l.shl(middle, 32)), l.op(ir.Xor, high, l.shr(middle, 32))}
}

// carryless32 is the product of the low halves of 64-bit lanes. In an integer
// product of every fourth bit of those, no column's carries reach the next column.
func (l *lowering) carryless32(a, b *ir.Value) *ir.Value {
	const fourths uint64 = 0x1111111111111111
	keep := func(x *ir.Value, bits uint64) *ir.Value { return l.op(ir.And, x, l.b.Const(x.Type, bits)) }
	columns := make([]*ir.Value, 4)
	for column := range columns {
		terms := make([]*ir.Value, 4)
		for i := range terms {
			terms[i] = l.emit(ir.Mul, a.Type, ir.Aux{InRange: true}, keep(a, fourths>>32<<i), keep(b, fourths>>32<<((column-i)&3)))
		}
		columns[column] = keep(l.fold(ir.Xor, terms), fourths<<column)
	}
	return l.fold(ir.Or, columns)
}

// affine lowers an old GaloisAffine, whose matrix is the same in all lanes.
func (l *lowering) affine(v *ir.Value) wide {
	x, matrix := l.data(v.Args[0]), l.extract(v.Args[1], 0)
	t := ir.Uint8.Vector(max(x.per(), shortBytes))
	var multiply func(part *ir.Value) *ir.Value
	if l.has(ir.MatrixBytes, t, 2) {
		matrices := l.as(t.Kind, l.b.Splat(matrix, t.Lanes/8))
		multiply = func(part *ir.Value) *ir.Value {
			return l.resize(l.op(ir.MatrixBytes, l.resize(part, t.Lanes), matrices), x.per())
		}
	} else {
		// The map is linear, so each half of a byte can be looked up by itself.
		low, high := l.nibbleTable(matrix, 0), l.nibbleTable(matrix, 4)
		multiply = func(part *ir.Value) *ir.Value {
			inRange := ir.Aux{InRange: true}
			return l.op(ir.Xor, l.emit(ir.Lookup, part.Type, inRange, low, l.opInt(ir.And, part, 15)),
				l.emit(ir.Lookup, part.Type, inRange, high, l.shr(part, 4)))
		}
	}
	return l.zip(ir.Xor, x.each(multiply), l.data(v.Args[2]))
}

// nibbleTable has the product of matrix and i<<shift in byte i.
func (l *lowering) nibbleTable(matrix *ir.Value, shift int) *ir.Value {
	t := ir.Uint8.Vector(shortBytes)
	if bits, ok := matrix.ConstBits(); ok {
		return l.b.ConstOf(t, func(i int) uint64 { return ir.MatrixTimesByte(bits, uint64(i<<shift)) })
	}
	// With its rows in order, and then transposed, the matrix has the image of bit j in byte j.
	columns := l.op(ir.ReverseBytes, matrix)
	for i, swapped := range []int64{0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0} {
		change := l.opInt(ir.And, l.op(ir.Xor, columns, l.shr(columns, 7<<i)), swapped)
		columns = l.fold(ir.Xor, []*ir.Value{columns, change, l.shl(change, 7<<i)})
	}
	images, terms := l.as(t.Kind, l.b.Splat(columns, 2)), make([]*ir.Value, 4)
	for bit := range terms {
		terms[bit] = l.op(ir.And, l.shuffle(t.Lanes, func(int) int { return shift + bit }, images),
			l.b.ConstOf(t, func(i int) uint64 { return -uint64(i >> bit & 1) }))
	}
	return l.fold(ir.Xor, terms)
}
