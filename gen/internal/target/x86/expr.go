package x86

import (
	"encoding/binary"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// An expr is an instruction that is yet to be emitted, or an operand of one.
// Until then its consumer may still mask it, invert it or send it to memory.
type expr struct {
	class machine.Class
	size  int         // of the result; also of each operand that is not a view
	reg   machine.Reg // once it is in one
	refs  int         // the number of instructions that read it

	// An operand has one of these.
	value   *ir.Value
	data    []byte
	address *address
	viewOf  *expr // the low size bytes of it

	// An instruction has these.
	op     string
	args   []*expr // in Intel's order
	imm    int64
	hasImm bool
	flags  *expr // the comparison that comes just before
	mask   *expr // the write mask
	merge  *expr // what the lanes outside the mask hold; nil for zeros
	fixed  int   // if not 0, the register that the last operand must be in
}

// op is an instruction with a result of the given size.
func op(name string, size int, args ...*expr) *expr {
	e := &expr{op: name, size: size, args: args, class: machine.Vector}
	switch traits := catalog[name]; {
	case traits.is(toGeneral):
		e.class = machine.General
	case traits.is(toMask):
		e.class = machine.Mask
	}
	for _, arg := range args {
		arg.root().refs++
	}
	return e
}

// with gives e an immediate.
func (e *expr) with(imm int) *expr {
	e.imm, e.hasImm = int64(imm), true
	return e
}

// to gives e's result another class than the catalog does.
func (e *expr) to(class machine.Class) *expr {
	e.class = class
	return e
}

// under gives e a write mask. The other lanes come from merge, or are zero if that is nil.
func (e *expr) under(mask, merge *expr) *expr {
	e.mask, e.merge = mask, merge
	return e
}

// low is the low bytes of e, for an instruction whose operands differ in size.
func (e *expr) low(size int) *expr { return &expr{class: e.class, size: size, viewOf: e.root()} }

func (e *expr) root() *expr {
	if e.viewOf != nil {
		return e.viewOf
	}
	return e
}

// pending reports whether e is an instruction that nothing reads yet, so that it may be changed.
func (e *expr) pending() bool { return e.op != "" && e.reg == 0 && e.refs == 0 && e.mask == nil }

// emitted is an operand that is in a register already.
func emitted(class machine.Class, size int, r machine.Reg) *expr {
	return &expr{class: class, size: size, reg: r}
}

// constant is a vector register that holds data.
func constant(data []byte) *expr {
	padded := make([]byte, max(len(data), xmm))
	copy(padded, data)
	return &expr{class: machine.Vector, size: len(padded), data: padded}
}

// repeated is a vector register of at least the given size with the same bits in each lane.
func repeated(size, lane int, bits uint64) *expr {
	return constant(lanesOf(max(size, xmm)/lane, lane, func(int) uint64 { return bits }))
}

func zeros(size int) *expr { return constant(make([]byte, size)) }

func lanesOf(n, lane int, bits func(i int) uint64) []byte {
	var data []byte
	for i := range n {
		data = binary.LittleEndian.AppendUint64(data, bits(i))[:(i+1)*lane]
	}
	return data
}

// word is a general or mask register that holds a constant.
func word(class machine.Class, bits uint64) *expr {
	return &expr{class: class, size: 8, data: binary.LittleEndian.AppendUint64(nil, bits)}
}

// lowBits has the low n bits set.
func lowBits(n int) uint64 { return 1<<n - 1 }

func signBit(k ir.Kind) uint64 { return 1 << (k.Bits() - 1) }

// laneSuffix names a size in integer vector instructions.
func laneSuffix(size int) string { return string("BWDQ"[terse.Log2(size)]) }

// scalarSuffix names a size in instructions on general registers.
func scalarSuffix(size int) string { return string("BWLQ"[terse.Log2(size)]) }

// maskSuffix names the narrowest mask instruction that covers the lanes.
func maskSuffix(lanes int) string { return laneSuffix(max(lanes/8, 1)) }

// packedSuffix names a size in instructions on float vectors.
func packedSuffix(size int) string { return terse.If(size == 8, "PD", "PS") }

// suffix names t in the instructions for floats or for integer vectors.
func suffix(t ir.Type) string {
	switch size := t.Kind.Size(); {
	case !t.Kind.IsFloat():
		return laneSuffix(size)
	case t.IsVector():
		return packedSuffix(size)
	default:
		return terse.If(size == 8, "SD", "SS")
	}
}
