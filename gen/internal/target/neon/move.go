package neon

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"sync"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
)

// moves holds the instruction that loads or stores each kind. A load extends an integer to 64 bits.
var moves = map[ir.Kind]string{
	ir.Bool: "MOVBU", ir.Uint8: "MOVBU", ir.Uint16: "MOVHU", ir.Uint32: "MOVWU", ir.Uint64: "MOVD",
	ir.Int8: "MOVB", ir.Int16: "MOVH", ir.Int32: "MOVW", ir.Int64: "MOVD",
	ir.Float32: "FMOVS", ir.Float64: "FMOVD", ir.Ptr: "MOVD",
}

// vectorMoves holds the same for vector registers, by size.
var vectorMoves = map[int]string{4: "FMOVS", 8: "FMOVD", 16: "FMOVQ"}

func (*isa) ConstBytes(v *ir.Value) []byte {
	switch {
	case v.Type.IsVector():
		return bytes.Repeat(v.Bytes(), max(8/v.Type.Size(), 1))
	case v.Kind().IsFloat():
		return v.Bytes()
	}
	return binary.LittleEndian.AppendUint64(nil, uint64(v.Kind().Extend(v.Bits[0])))
}

// splatConstant is a register with x in each lane of the given size.
func (n *isa) splatConstant(size int, x uint64) reg {
	return n.Constant(machine.Vector, bytes.Repeat(binary.LittleEndian.AppendUint64(nil, x)[:size], vectorBytes/size))
}

// byteConstant is a register with at(i) in byte i.
func (n *isa) byteConstant(at func(i int) int) reg {
	data := make([]byte, vectorBytes)
	for i := range data {
		data[i] = byte(at(i))
	}
	return n.Constant(machine.Vector, data)
}

func (n *isa) Move(to, from place, size int) string {
	if from.Const != nil {
		return n.makeConstant(to, from.Const)
	}
	mnemonic := "MOVD"
	switch {
	case to.Class == machine.General && from.Class == machine.General:
	case to.IsRegister() && from.IsRegister():
		return (orr | full).registers(to.Num, from.Num, from.Num).line()
	default:
		mnemonic = vectorMoves[size]
	}
	return fmt.Sprintf("%s %s, %s", mnemonic, name(from), name(to))
}

func (*isa) MoveArgument(to, from place, k ir.Kind) string {
	return fmt.Sprintf("%s %s, %s", moves[k], name(from), name(to))
}

func (n *isa) makeConstant(to place, data []byte) string {
	pattern := bytes.Repeat(data, vectorBytes/len(data))
	low := binary.LittleEndian.Uint64(pattern)
	if to.Class == machine.General {
		return fmt.Sprintf("MOVD $%d, %s", int64(low), name(to))
	}
	if op, ok := immediates()[low]; ok && bytes.Equal(pattern[:8], pattern[8:]) {
		return op.registers(to.Num).line()
	}
	// The assembler cannot load a whole register from a symbol, so this borrows its temporary.
	return fmt.Sprintf("MOVD $%s(SB), R27\n%s (R27), %s", n.File.Data(data), vectorMoves[len(data)], name(to))
}

// immediates holds the instruction, if there is one, that fills a register with each 64-bit pattern.
var immediates = sync.OnceValue(func() map[uint64]opcode {
	const halves, words = 0x0001000100010001, 0x0000000100000001
	table := map[uint64]opcode{}
	for x := range uint64(256) {
		enter := func(pattern uint64, mode int, inverse bool) {
			table[pattern] = (movi|full).with(unsigned, inverse).field(12, mode).field(16, int(x>>5)).field(5, int(x&31))
		}
		// The eight bits of a float are a sign, an exponent from -3 to 4, and four of fraction.
		float := math.Ldexp(float64(16+x&15), int(x>>4&7^4)-7) * (1 - float64(x>>7*2))
		enter(uint64(math.Float32bits(float32(float)))*words, 15, false)
		enter(math.Float64bits(float), 15, true)
		for i, pattern := range []uint64{
			x * words, x << 8 * words, x << 16 * words, x << 24 * words, x * halves, x << 8 * halves,
			(x<<8 | 0xff) * words, (x<<16 | 0xffff) * words,
		} {
			mode := min(2*i, 13)
			enter(^pattern, mode, true)
			enter(pattern, mode, false)
		}
		enter(x*0x0101010101010101, 14, false)
	}
	// Last comes the form that cores recognise as a way to clear a register.
	for x := range 256 {
		var pattern uint64
		for i := range 8 {
			pattern |= uint64(x>>i&1) * 0xff << (8 * i)
		}
		table[pattern] = (movi|full|unsigned).field(12, 14).field(16, x>>5).field(5, x&31)
	}
	return table
})
