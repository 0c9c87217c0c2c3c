// Package regalloc orders instructions and gives their operands registers. It
// sees only what each instruction defines and uses, so it serves every target.
//
// The code is in SSA form. One pass visits the blocks in order, and keeps a
// picture of which value each register holds and which values are also in
// memory. When it needs a register and none is free, it gives up the value
// whose next use is farthest away. At a loop's header it first settles which
// values will live in registers throughout the loop, so that the others are
// stored outside it. A second pass puts moves on each edge whose two ends
// disagree, which is also how Phis get their operands.
//
// Constants and parameters are values with a home: no instruction defines
// them, they start out in memory, and they are never stored.
package regalloc

// Class is a kind of register.
type Class uint8

// The classes.
const (
	General Class = iota
	Vector
	Mask
	NumClasses
)

// Set holds register numbers of one class, which are below 32.
type Set uint32

// Has reports whether s holds register n.
func (s Set) Has(n int) bool { return s>>n&1 != 0 }

// Reg is a virtual register: an index into [Func.Regs]. Zero is none.
type Reg int32

// RegInfo describes a virtual register.
type RegInfo struct {
	Class Class
	Size  int // the bytes that a move or a spill must keep
	// Home says that the value can be had again at any time, with no instruction to define it.
	Home bool
	// Opaque says that an instruction cannot read the home as a memory operand.
	Opaque bool
	// Pointer says that the value has no home, and must be in Live at each safepoint that it outlives.
	Pointer bool
}

// Role says what an instruction does with an operand.
type Role uint8

// The roles.
const (
	Use   Role = iota // reads it
	Tied              // reads it, and may overwrite it: the first result takes the register of one Tied operand
	Def               // writes it, after reading every operand
	Early             // writes it at any time, so it shares a register with no operand but the Tied one that it takes
)

// Operand is one virtual register of an instruction.
type Operand struct {
	Reg  Reg
	Role Role
	Only Set // if not empty, the registers that it may have
	// Memory, if not zero, lets the instruction read that many bytes from memory
	// instead. That happens to at most one operand, and never to the one overwritten.
	Memory int
	At     int // the allocator's answer: a register number, or InMemory
}

// InMemory stands for a value's slot or home where a register number is expected.
const InMemory = -1

// Writes reports whether o is a result or a temporary.
func (o Operand) Writes() bool { return o.Role >= Def }

// OrMemory is o, which the instruction may also read as that many bytes of memory.
func (o Operand) OrMemory(bytes int) Operand {
	o.Memory = bytes
	return o
}

// In is o, fixed in register n. If the instruction changes that register, it needs a result there too.
func (o Operand) In(n int) Operand { return o.Among(1 << n) }

// Among is o, kept to some registers.
func (o Operand) Among(s Set) Operand {
	o.Only = s
	return o
}

// Access says how an instruction is ordered among those that reach memory.
type Access uint8

// The accesses.
const (
	Pure    Access = iota
	Reads          // its Region
	Writes         // its Region, and may read it
	Barrier        // nothing moves past it
)

// Instr is an instruction, or a run of them that must stay together.
type Instr struct {
	ID       int // for the caller
	Operands []Operand
	Access   Access
	Region   int // different regions do not overlap
	// Safepoint asks for Live, and for a slot for each value in it that has no home.
	Safepoint bool

	Before []Move    // the allocator's moves, which run first
	Live   []Holding // the values that outlive a safepoint
}

// Holding says which register a value is in, or that it is only InMemory.
type Holding struct {
	Reg Reg
	At  int
}

// Move copies a value. At least one end is a register.
type Move struct{ To, From Holding }

// Phi defines a register at the start of a block, from one operand for each of its Preds.
type Phi struct {
	Reg  Reg
	Args []Reg
}

// Block is a run of instructions. If it has two Succs, the last is the branch.
type Block struct {
	Index        int // in [Func.Blocks]
	Phis         []Phi
	Instrs       []*Instr
	Preds, Succs []*Block
	Cold         bool  // rarely runs
	Loop         *Loop // the innermost that holds it, or nil

	Edges [][]Move // the allocator's moves on the way to each of Succs
}

// Loop is the blocks numbered First to Last. The first is its header.
type Loop struct {
	First, Last int
	Parent      *Loop
	Depth       int // 1 for an outermost loop
}

// Contains reports whether the block with that index is in l.
func (l *Loop) Contains(block int) bool { return l.First <= block && block <= l.Last }

// Func is a function's code. Its blocks are in reverse postorder, with each loop contiguous.
type Func struct {
	Regs   []RegInfo // the first is unused
	Blocks []*Block
}

// Registers lists the registers of each class that may be given out, the preferred ones first.
type Registers [NumClasses][]int
