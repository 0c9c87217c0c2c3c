package machine

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/regalloc"
	"github.com/lanes/lanes/gen/internal/target"
)

// Selector collects the instructions of one function. It offers the values to
// the target from last to first, and skips each whose register nothing asked
// for. So a target folds an operand by looking into it rather than calling Reg.
type Selector struct {
	File target.File

	f    *ir.Func
	spec *Spec
	isa  ISA
	err  error

	code      regalloc.Func
	regs      []register    // beside code.Regs
	instrs    []instruction // by the ID of a regalloc.Instr
	constants map[constant]Reg
	frame     frame
	nest      *ir.Nest
	anchors   map[*ir.Value]*ir.Value // by the pointer that each saves
	tangled   bool                    // a Phi or Select holds a pointer, which may be into any region

	values  []selection // by the ID of an ir.Value
	current *ir.Value   // what is being lowered, or tested; nil for a return
	effects int         // before it
	block   *ir.Block
	emitted []*regalloc.Instr // for it so far
	access  regalloc.Access   // of those instructions
	region  int
}

// selection is what is known about one value.
type selection struct {
	reg     Reg // 0 until something asks for it
	uses    int
	after   []func()
	effects int // the number of stores and polls before it
}

// register is what the allocator need not know about a virtual register.
type register struct {
	same   Reg                   // that it turned out to be another name for
	source *ir.Value             // a Param, Local or Table that is its home, or the Ptr that it holds
	data   []byte                // of a constant
	text   func(to Place) string // that makes an Invariant
}

type constant struct {
	class Class
	data  string
}

// instruction is how to print a regalloc.Instr.
type instruction struct {
	text   Text
	branch BranchText
	source *ir.Value
}

// NewSelector starts on the legal function f.
func NewSelector(f *ir.Func, file target.File, spec *Spec) *Selector {
	s := &Selector{File: file, f: f, spec: spec, constants: map[constant]Reg{}, values: make([]selection, f.NumValues)}
	s.anchors = map[*ir.Value]*ir.Value{}
	s.New(General, 0)
	return s
}

// New is a new register, of which size bytes matter.
func (s *Selector) New(class Class, size int) Reg {
	s.code.Regs = append(s.code.Regs, regalloc.RegInfo{Class: class, Size: size})
	s.regs = append(s.regs, register{})
	return Reg(len(s.regs) - 1)
}

// NewFor is a new register for a value of type t.
func (s *Selector) NewFor(t ir.Type) Reg { return s.New(s.isa.Hold(t)) }

// Constant is a register that holds data. The allocator makes it where it is needed.
func (s *Selector) Constant(class Class, data []byte) Reg {
	key := constant{class, string(data)}
	r := s.constants[key]
	if r == 0 {
		r = s.New(class, len(data))
		s.code.Regs[r].Home, s.regs[r].data = true, data
		s.constants[key] = r
	}
	return r
}

// Invariant is a new general register whose value never changes, and which text
// makes from nothing. Like a constant, it is made where it is needed.
func (s *Selector) Invariant(text func(to Place) string) Reg {
	r := s.New(General, wordSize)
	s.code.Regs[r].Home, s.code.Regs[r].Opaque, s.regs[r].text = true, true, text
	return r
}

// Reg is the register that holds v, which will therefore be computed.
func (s *Selector) Reg(v *ir.Value) Reg {
	state := &s.values[v.ID]
	if state.reg != 0 {
		return state.reg
	}
	if v.Op == ir.Const {
		class, size := s.isa.Hold(v.Type)
		data := s.isa.ConstBytes(v)
		state.reg = s.Constant(class, slices.Concat(data, make([]byte, max(size-len(data), 0))))
		return state.reg
	}
	r := s.NewFor(v.Type)
	state.reg, s.regs[r].source = r, v
	if v.Op == ir.Param || v.Op == ir.Local || v.Op == ir.Table {
		info := &s.code.Regs[r]
		// go vet guesses the size of an argument from the mnemonic, so only whole words are operands.
		info.Home, info.Opaque = true, v.Op != ir.Param || info.Class != General || v.Type.Size() != 8
	}
	return r
}

// Uses is the number of operands and exits that name v.
func (s *Selector) Uses(v *ir.Value) int { return s.values[v.ID].uses }

// Fold reports whether v may be computed as part of the value being lowered: it
// has no other use, is in the same block, and reads no memory that may have
// changed since. If v is a load, what is emitted next counts as reading its memory.
func (s *Selector) Fold(v *ir.Value) bool {
	state := s.values[v.ID]
	if state.uses != 1 || state.reg != 0 || v.Block != s.block || v.Op == ir.Phi || v.HasEffect() {
		return false
	}
	return !v.Op.Is(ir.Reads) || s.Reread(v)
}

// Reread reports whether the value being lowered may read the memory of the load
// v for itself, whatever other uses v has. What is emitted next then counts as doing so.
func (s *Selector) Reread(v *ir.Value) bool {
	region := s.regionOf(v)
	if v.Block != s.block || s.values[v.ID].effects != s.effects || s.access != regalloc.Pure && region != s.region && region != readOnly {
		return false
	}
	if s.access == regalloc.Pure && region != readOnly {
		s.access, s.region = regalloc.Reads, region
	}
	return true
}

// After has emit called to add instructions just after v, which is an earlier
// value than the one being lowered and no Phi. They reach the memory that v does.
func (s *Selector) After(v *ir.Value, emit func()) {
	s.values[v.ID].after = append(s.values[v.ID].after, emit)
}

// Undisturbed reports whether no store or Poll lies between two values of one block.
func (s *Selector) Undisturbed(a, b *ir.Value) bool {
	return a.Block == b.Block && s.values[a.ID].effects == s.values[b.ID].effects
}

// Emit appends an instruction.
func (s *Selector) Emit(text Text, operands ...Operand) { s.emit(instruction{text: text}, operands) }

// EmitBranch appends the instruction that tests and jumps. Its only results are temporaries.
func (s *Selector) EmitBranch(text BranchText, operands ...Operand) {
	s.emit(instruction{branch: text}, operands)
}

func (s *Selector) emit(in instruction, operands []Operand) {
	in.source = s.current
	s.emitted = append(s.emitted, &regalloc.Instr{ID: len(s.instrs), Operands: slices.Clone(operands), Access: s.access, Region: s.region})
	s.instrs = append(s.instrs, in)
}

// Unsupported makes assembly fail, because the target cannot lower v. It returns a stand-in for its register.
func (s *Selector) Unsupported(v *ir.Value) Reg {
	s.fail(fmt.Errorf("no instruction for %s", describe(v)))
	return s.New(General, wordSize)
}

// fail keeps the first error.
func (s *Selector) fail(err error) {
	if s.err == nil {
		s.err = fmt.Errorf("%s: %w", s.f.Name, err)
	}
}

func describe(v *ir.Value) string {
	types := make([]ir.Type, len(v.Args))
	for i, arg := range v.Args {
		types[i] = arg.Type
	}
	return fmt.Sprintf("%s on %v", v.Describe(), types)
}

// Regions of memory. Each Local and each Private parameter is one too.
const (
	readOnly = -1
	shared   = 0
)

// accessOf says how the instructions for v, which is nil for a return, are ordered.
func (s *Selector) accessOf(v *ir.Value) (regalloc.Access, int) {
	switch {
	case v == nil:
	case v.Op.Is(ir.Pinned):
		return regalloc.Barrier, shared
	case v.Op.Is(ir.Writes):
		return regalloc.Writes, s.regionOf(v)
	case v.Op.Is(ir.Reads):
		return regalloc.Reads, s.regionOf(v)
	}
	return regalloc.Pure, shared
}

// regionOf is the region that a load or a store reaches.
func (s *Selector) regionOf(v *ir.Value) int {
	switch root := v.Args[0].Root(); {
	case root.Op == ir.Table:
		return readOnly
	case s.tangled:
	case root.Op == ir.Local:
		return 1 + len(s.f.Params) + s.frame.locals[root.Symbol]
	case root.Op == ir.Param && s.f.Params[root.Int].Private:
		return 1 + root.Int
	}
	return shared
}
