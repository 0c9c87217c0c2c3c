package ir

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/terse"
)

// Fold is what an operation comes to when that is a constant or one of its
// operands, or a Bitcast. Otherwise it is nil. It never makes code illegal.
func (b *Builder) Fold(op Op, t Type, aux Aux, args []*Value) *Value {
	if len(args) == 0 || op == Phi {
		return nil
	}
	if !slices.ContainsFunc(args, func(a *Value) bool { return a.Op != Const }) {
		if v := b.foldConstants(op, t, aux, args); v != nil {
			return v
		}
	}
	a := args[0]
	switch op {
	case Convert, Saturate, Bitcast:
		switch {
		case a.Type == t:
			return a
		case op == Bitcast && a.Op == Bitcast:
			return b.Typed(Bitcast, t, a.Args[0])
		case op == Convert && t.Kind.IsInteger() && a.Kind().IsInteger() && t.Kind.Unsigned() == a.Kind().Unsigned():
			return b.Typed(Bitcast, t, a)
		}
	case Select:
		switch {
		case a.IsInt(-1) || args[1] == args[2]:
			return args[1]
		case a.IsInt(0):
			return args[2]
		}
	case Not:
		if a.Op == Not {
			return a.Args[0].Resolve()
		}
	case Shuffle:
		return wholeOperand(aux.Index, args)
	case Extract:
		if a.Op == Splat {
			return a.Args[0].Resolve()
		}
		if a.Op == Insert && a.Int == aux.Int {
			return a.Args[1].Resolve()
		}
	}
	if len(args) != 2 || t.Kind.IsFloat() {
		return nil
	}
	if v := neutral(op, a, args[1]); v != nil || !op.Is(Commutative) {
		return v
	}
	return neutral(op, args[1], a)
}

// neutral is the operand that an integer or Bool operation comes to, if any.
func neutral(op Op, a, b *Value) *Value {
	switch op {
	case Add, AddPtr, Sub, Xor, AndNot, ShiftLeft, ShiftRight, RotateLeft:
		return terse.If(b.IsInt(0), a, nil)
	case Mul:
		return terse.If(b.IsInt(1), a, terse.If(b.IsInt(0), b, nil))
	case Div:
		return terse.If(b.IsInt(1), a, nil)
	case And:
		return terse.If(b.IsInt(-1) || a == b, a, terse.If(b.IsInt(0), b, nil))
	case Or:
		return terse.If(b.IsInt(0) || a == b, a, terse.If(b.IsInt(-1), b, nil))
	}
	return nil
}

// wholeOperand is the operand that a Shuffle leaves as it is, if any.
func wholeOperand(index []int, args []*Value) *Value {
	first := 0
	for _, arg := range args {
		same := arg.Type.Lanes == len(index)
		for i := 0; same && i < len(index); i++ {
			same = index[i] < 0 || index[i] == first+i
		}
		if same {
			return arg
		}
		first += arg.Type.Lanes
	}
	return nil
}

func (b *Builder) foldConstants(op Op, t Type, aux Aux, args []*Value) *Value {
	a := args[0]
	switch op {
	case Splat:
		return b.Const(t, a.Bits[0])
	case Extract:
		return b.Const(t, a.Lane(aux.Int))
	case Insert:
		return b.ConstOf(t, func(i int) uint64 { return terse.If(i == aux.Int, args[1], a).Lane(i) })
	case Shuffle:
		var lanes []uint64
		for _, arg := range args {
			for i := range arg.Type.Lanes {
				lanes = append(lanes, arg.Lane(i))
			}
		}
		filler := max(slices.Max(aux.Index), 0)
		return b.ConstOf(t, func(i int) uint64 { return lanes[terse.If(aux.Index[i] < 0, filler, aux.Index[i])] })
	case Bitcast:
		if !sameOn32Bits(t.Kind, a.Bits[0]) {
			return nil
		}
		return b.FromBytes(t, a.Bytes())
	case Any, All:
		return b.Bool(slices.ContainsFunc(a.Bits, func(x uint64) bool { return (x != 0) == (op == Any) }) == (op == Any))
	}
	if !op.Is(LaneWise) {
		return nil
	}
	k := args[len(args)-1].Kind()
	if sized := k != Int && k != Uint; !sized && slices.Contains([]Op{RotateLeft, MulHigh, LeadingZeros, TrailingZeros, ReverseBytes}, op) {
		return nil
	}
	lanes := 1
	for _, arg := range args {
		lanes = max(lanes, len(arg.Bits))
	}
	result, operands := make([]uint64, lanes), make([]uint64, len(args))
	for i := range result {
		for j, arg := range args {
			if operands[j] = arg.Lane(i); !sameOn32Bits(arg.Kind(), operands[j]) {
				return nil
			}
		}
		var ok bool
		if result[i], ok = Eval(op, t.Kind, k, operands...); !ok || !sameOn32Bits(t.Kind, result[i]) {
			return nil
		}
	}
	return b.Const(t, result...)
}

// sameOn32Bits reports whether a constant means the same whatever the size of int.
func sameOn32Bits(k Kind, bits uint64) bool {
	switch k {
	case Int:
		return int64(bits) == int64(int32(bits))
	case Uint:
		return bits <= math.MaxInt32
	}
	return true
}

// Bytes is the memory of a Const, little-endian.
func (v *Value) Bytes() []byte {
	var data []byte
	for i := range v.Type.Len() {
		data = binary.LittleEndian.AppendUint64(data, v.Lane(i))[:(i+1)*v.Kind().Size()]
	}
	return data
}

// FromBytes is the constant at the start of data, which is little-endian.
func (b *Builder) FromBytes(t Type, data []byte) *Value {
	return b.ConstOf(t, func(i int) uint64 {
		var word [8]byte
		copy(word[:t.Kind.Size()], data[i*t.Kind.Size():])
		return binary.LittleEndian.Uint64(word[:])
	})
}
