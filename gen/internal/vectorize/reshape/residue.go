package reshape

import (
	"encoding/binary"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A residue works out values from the remainder that a natural number leaves, when it is divided by a power of two.
type residue struct {
	isNumber           func(*ir.Value) bool
	remainder, modulus uint64
}

// A partial is what is known of a value. The bits of an address count from the start of its table.
type partial struct {
	bits uint64
	certainty
}

type certainty uint8

const (
	unknown   certainty = iota
	congruent           // only its remainder is right
	exact
)

// residueDepth bounds the operations that lead to a value.
const residueDepth = 8

func (r residue) of(v *ir.Value, depth int) partial {
	switch n, isConst := v.ConstInt(); {
	case isConst:
		return partial{v.Kind().Wrap(uint64(n)), exact}
	case v.Op == ir.Table:
		return partial{0, exact}
	case r.isNumber(v):
		return partial{r.remainder, congruent}
	case depth == 0 || v.Op == ir.Phi || v.Kind().IsFloat() || len(v.Args) == 0:
		return partial{}
	}
	args := terse.Map(v.Args, func(arg *ir.Value) partial { return r.of(arg, depth-1) })
	operands := terse.Map(args, func(x partial) uint64 { return x.bits })
	least := slices.Min(terse.Map(args, func(x partial) certainty { return x.certainty }))
	switch {
	case least == unknown:
		return partial{}
	case v.Op == ir.AddPtr:
		return partial{operands[0] + operands[1], terse.If(least == exact, exact, unknown)}
	case v.Op == ir.Load:
		return tableEntry(v, operands[0])
	case !v.Op.Is(ir.LaneWise) && v.Op != ir.Bitcast || v.IsDerived() || v.Op == ir.Assume:
		return partial{}
	}
	bits, ok := ir.Eval(terse.If(v.Op == ir.Bitcast, ir.Convert, v.Op), v.Kind(), v.Args[len(v.Args)-1].Kind(), operands...)
	if !ok {
		return partial{}
	}
	return partial{bits, terse.If(least == exact, exact, r.certaintyOf(v, args))}
}

// certaintyOf is that of an operation with an operand that is only congruent.
func (r residue) certaintyOf(v *ir.Value, args []partial) certainty {
	isLowMask := func(x partial) bool { return x.certainty == exact && x.bits < r.modulus }
	switch v.Op {
	case ir.Rem:
		isNatural := !v.Kind().IsSigned() || r.isNumber(uncast(v.Args[0]))
		return terse.If(isNatural && args[1] == partial{r.modulus, exact}, exact, unknown)
	case ir.And, ir.AndNot:
		return terse.If(isLowMask(args[0]) || v.Op == ir.And && isLowMask(args[1]), exact, congruent)
	case ir.Add, ir.Sub, ir.Neg, ir.Not, ir.Xor, ir.Convert, ir.Bitcast:
		return congruent
	}
	return unknown
}

// tableEntry is what a Load finds so many bytes into a constant table.
func tableEntry(load *ir.Value, offset uint64) partial {
	data, size := load.Args[0].Root().Symbol.Data, uint64(load.Type.Size())
	if offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return partial{}
	}
	var word [8]byte
	copy(word[:], data[offset:offset+size])
	return partial{binary.LittleEndian.Uint64(word[:]), exact}
}
