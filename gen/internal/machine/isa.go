// Package machine turns legal code into a TEXT block. It does all that is not
// particular to an instruction set: it drives selection, has registers
// allocated, and lays out the arguments, the frame, the polls and the blocks.
//
// A target supplies an [ISA]. Its instructions are a list of operands and a
// function that prints them once they have places. That text may be several
// lines, which nothing comes between. Flags never live from one instruction to
// the next, so a comparison and what consumes it are a single instruction.
package machine

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/regalloc"
)

// The allocator's terms that targets use too.
type (
	// Reg is a virtual register, which is written once. Zero is none.
	Reg = regalloc.Reg
	// Class is a kind of register.
	Class = regalloc.Class
	// Operand is a register and what an instruction does with it.
	Operand = regalloc.Operand
	// Set holds register numbers.
	Set = regalloc.Set
)

// The classes.
const (
	General = regalloc.General
	Vector  = regalloc.Vector
	Mask    = regalloc.Mask
)

// Use is an operand that is read.
func Use(r Reg) Operand { return Operand{Reg: r, Role: regalloc.Use} }

// Tied is an operand that is read, and that the first result may overwrite. Of
// several, exactly one is picked, and has the result's place. It is copied first if it lives on.
func Tied(r Reg) Operand { return Operand{Reg: r, Role: regalloc.Tied} }

// Def is a result that is written after every operand has been read.
func Def(r Reg) Operand { return Operand{Reg: r, Role: regalloc.Def} }

// Early is a result or a temporary that may be written before the operands are
// read. A register that an instruction destroys is a new Early one, fixed with In.
func Early(r Reg) Operand { return Operand{Reg: r, Role: regalloc.Early} }

// Place is where an operand is: a register, or else Memory or Const.
type Place struct {
	Class  Class
	Num    int    // of the register, or -1
	Memory string // such as "24(SP)" or "n+8(FP)"
	Const  []byte // the value, which the target puts in the file's data or builds in some other way
}

// IsRegister reports whether p is a register.
func (p Place) IsRegister() bool { return p.Num >= 0 }

// Text prints an instruction, given the place of each operand. Each line is a
// mnemonic, a space and the operands, and may end in a // comment. A line that
// ends in a colon is a label, and each @ becomes a number unique to the instruction.
type Text func(at []Place) string

// BranchText prints a jump to label that is taken when the condition's truth equals when.
type BranchText func(at []Place, when bool, label string) string

// Spec holds the facts about an instruction set.
type Spec struct {
	Registers    regalloc.Registers
	General      []string // the names of the general registers, by number
	StackPointer string   // the name of the hardware's
	FrameStart   int      // the offset from it of the first byte that a function owns
	StackAlign   int      // what it is a multiple of
	LoopAlign    int      // of hot inner loops
	// MemoryOperands says that arithmetic can read constants from memory, so
	// that they need not be in registers.
	MemoryOperands bool
	// OpenFrame and CloseFrame, if set, are formats of the instructions that make
	// and drop a frame of some bytes in the middle of a function.
	OpenFrame, CloseFrame string
}

// ISA is an instruction set, at work on one function. What its methods print
// may change the flags, but no register that Spec lists other than the one named.
type ISA interface {
	// Hold is the class of register for a type, and how many of its bytes must be kept.
	Hold(t ir.Type) (Class, int)

	// Lower emits the instructions for v and returns its register, which may be an
	// operand's or a constant. It returns 0 if v has no result. It never sees a
	// Const, Param, Phi, Local, Table, Address, Anchor or Poll.
	Lower(v *ir.Value) Reg
	// Branch emits the test of a scalar Bool, and ends with [Selector.EmitBranch].
	Branch(cond *ir.Value)
	// Poll ends with [Selector.EmitBranch], on the condition that the stack pointer is at or below the guard.
	Poll()
	// ConstBytes is the contents of the register that holds a Const. Zeros pad it to the size that Hold gives.
	ConstBytes(v *ir.Value) []byte

	// Move copies size bytes between two registers of a class, or between one and
	// memory, or makes a constant in one.
	Move(to, from Place, size int) string
	// MoveArgument loads a parameter or stores a result. The memory has exactly the size of k.
	MoveArgument(to, from Place, k ir.Kind) string
	// LoadAddress puts the address of memory, such as "8(SP)" or "data3<>(SB)", in a general register.
	LoadAddress(to Place, memory string) string
	// Combine sets the general register to to itself op from, for ir.Add and ir.Sub.
	Combine(op ir.Op, to, from Place) string
	// AlignDown rounds a general register down to a multiple of a power of two.
	AlignDown(r Place, multiple int) string
	// Leave is what must run, if anything, before a return or a call, when the
	// widest vector register that was written had that many bytes.
	Leave(widest int) string
}
