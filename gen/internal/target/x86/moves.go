package x86

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// The sizes of vector registers.
const (
	xmm = 16
	ymm = 32
	zmm = 64
)

// The numbers of the general registers that some instructions insist on.
const (
	ax = 0
	cx = 1
	dx = 2
)

var generalNames = []string{"AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}

func vectorLetter(size int) string { return string("XYZ"[terse.Log2(max(size, xmm)/xmm)]) }

// name prints a register or memory.
func name(p machine.Place, size int) string {
	switch {
	case !p.IsRegister():
		return p.Memory
	case p.Class == machine.General:
		return generalNames[p.Num]
	case p.Class == machine.Mask:
		return fmt.Sprint("K", p.Num)
	}
	return fmt.Sprint(vectorLetter(size), p.Num)
}

// data is the memory operand for read-only bytes.
func (s *selector) data(data []byte) string { return s.File.Data(data) + "(SB)" }

// resize is data, cut or padded with zeros.
func resize(data []byte, size int) []byte {
	resized := make([]byte, size)
	copy(resized, data)
	return resized
}

// period is the least power of two of bytes that data repeats.
func period(data []byte) int {
	n := len(data)
	for n > 1 && bytes.Equal(data[:n/2], data[n/2:n]) {
		n /= 2
	}
	return n
}

// Hold implements [machine.ISA]. A narrow integer may have anything above its own bits.
func (s *selector) Hold(t ir.Type) (machine.Class, int) {
	switch {
	case t.IsMask():
		return machine.Mask, 8
	case t.IsVector() || t.Kind.IsFloat():
		return machine.Vector, max(t.Size(), xmm)
	}
	return machine.General, 8
}

// ConstBytes implements [machine.ISA]. It repeats a narrow value, so that it can be broadcast.
func (s *selector) ConstBytes(v *ir.Value) []byte {
	switch class, size := s.Hold(v.Type); class {
	case machine.Mask:
		var set uint64
		for i := range v.Type.Lanes {
			set |= v.Lane(i) << i
		}
		return word(class, set).data
	case machine.Vector:
		return bytes.Repeat(v.Bytes(), size/v.Type.Size())
	}
	return v.Bytes()
}

// Move implements [machine.ISA].
func (s *selector) Move(to, from machine.Place, size int) string {
	if !from.IsRegister() && from.Const != nil {
		return s.setConstant(to, resize(from.Const, size))
	}
	mnemonic := "VMOVUPS"
	switch class := terse.If(to.IsRegister(), to, from).Class; {
	case class == machine.General:
		mnemonic = "MOVQ"
	case class == machine.Mask:
		mnemonic = "KMOVQ"
	case to.IsRegister() && from.IsRegister():
		mnemonic = "VMOVAPS"
	}
	return fmt.Sprintf("%s %s, %s", mnemonic, name(from, size), name(to, size))
}

func (s *selector) setConstant(to machine.Place, data []byte) string {
	size, r := len(data), name(to, len(data))
	every := func(b byte) bool { return bytes.Count(data, []byte{b}) == size }
	switch unit := max(period(data), 4); {
	case to.Class == machine.General:
		return s.setGeneral(to, binary.LittleEndian.Uint64(data))
	case to.Class == machine.Mask && every(0xff):
		return "KXNORQ K0, K0, " + r
	case to.Class == machine.Mask:
		return fmt.Sprintf("KMOVQ %s, %s", s.data(data), r)
	case every(0):
		return fmt.Sprintf("VXORPS %[1]s, %[1]s, %[1]s", name(to, xmm))
	case every(0xff) && !s.avx512():
		return fmt.Sprintf("VPCMPEQD %[1]s, %[1]s, %[1]s", r)
	case unit == size:
		return fmt.Sprintf("VMOVUPS %s, %s", s.data(data), r)
	default:
		return fmt.Sprintf("%s %s, %s", s.broadcast(unit), s.data(data[:unit]), r)
	}
}

// broadcast names the instruction that fills a register with copies of some bytes. Past 8, they must be in memory.
func (s *selector) broadcast(size int) string {
	switch size {
	case 4:
		return "VBROADCASTSS"
	case xmm:
		return terse.If(s.avx512(), "VBROADCASTF32X4", "VBROADCASTF128")
	case ymm:
		return "VBROADCASTF64X4"
	}
	return "VPBROADCAST" + laneSuffix(size)
}

func (s *selector) setGeneral(to machine.Place, bits uint64) string {
	if bits == 0 {
		return fmt.Sprintf("XORL %[1]s, %[1]s", name(to, 8))
	}
	return fmt.Sprintf("%s %s, %s", terse.If(bits <= math.MaxUint32, "MOVL", "MOVQ"), immediate(int64(bits)), name(to, 8))
}

// MoveArgument implements [machine.ISA].
func (s *selector) MoveArgument(to, from machine.Place, k ir.Kind) string {
	mnemonic := "MOV" + scalarSuffix(k.Size())
	switch {
	case k.IsFloat():
		mnemonic = "VMOV" + suffix(k.Scalar())
	case to.IsRegister():
		mnemonic = zeroExtension(k.Size())
	}
	return fmt.Sprintf("%s %s, %s", mnemonic, name(from, xmm), name(to, xmm))
}

// LoadAddress implements [machine.ISA].
func (s *selector) LoadAddress(to machine.Place, memory string) string {
	return fmt.Sprintf("LEAQ %s, %s", memory, name(to, 8))
}

// Combine implements [machine.ISA].
func (s *selector) Combine(op ir.Op, to, from machine.Place) string {
	return fmt.Sprintf("%sQ %s, %s", scalarStems[op], name(from, 8), name(to, 8))
}

// AlignDown implements [machine.ISA].
func (s *selector) AlignDown(r machine.Place, multiple int) string {
	return fmt.Sprintf("ANDQ $%d, %s", -multiple, name(r, 8))
}

// Leave implements [machine.ISA]. Go's own SSE code is slow while upper halves are in use.
func (s *selector) Leave(widest int) string { return terse.If(widest > xmm, "VZEROUPPER", "") }

// Poll implements [machine.ISA].
func (s *selector) Poll() {
	if s.g == 0 {
		s.g = s.Invariant(func(to machine.Place) string { return "MOVQ (TLS), " + name(to, 8) })
	}
	s.EmitBranch(func(at []machine.Place, when bool, label string) string {
		return fmt.Sprintf("CMPQ SP, 16(%s)\n%s %s", name(at[0], 8), terse.If(when, "JLS", "JHI"), label)
	}, machine.Use(s.g))
}
