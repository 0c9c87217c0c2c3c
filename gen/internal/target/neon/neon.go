// Package neon selects instructions for arm64 and its 128-bit vectors.
//
// An integer narrower than its general register has anything in the bits above
// it, and a Bool is 0 or 1. Scalar instructions are written in Go's assembly
// language, and vector ones as words.
package neon

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
)

var (
	// Target is what every arm64 machine has.
	Target target.Target = variant{}
	// DotProduct also has sdot and udot. It is for machines where backend.HasDotProduct holds.
	DotProduct target.Target = variant{dot: true}
	// Carryless has pmull instead. It is for machines where backend.HasCarrylessMultiply holds.
	Carryless target.Target = variant{carryless: true}
)

type variant struct{ dot, carryless bool }

var spec = func() *machine.Spec {
	s := &machine.Spec{StackPointer: "RSP", FrameStart: 8, StackAlign: 16, LoopAlign: 16}
	for n := range 32 {
		s.Registers[machine.Vector] = append(s.Registers[machine.Vector], n)
		s.General = append(s.General, "R"+strconv.Itoa(n))
		// R18 is the platform's, R27 the assembler's, and R28 holds g.
		if n != 18 && n < 27 {
			s.Registers[machine.General] = append(s.Registers[machine.General], n)
		}
	}
	return s
}()

func (t variant) Traits() target.Traits {
	traits := target.Traits{Name: "neon", Arch: "arm64", Needs: terse.If(t.dot, "HasDotProduct", ""), VectorBytes: vectorBytes, VectorRegisters: 32}
	if t.carryless {
		traits.Needs, traits.Adds = "HasCarrylessMultiply", []ir.Op{ir.CarrylessLow, ir.CarrylessHigh, ir.CarrylessPairs}
	}
	return traits
}

func (t variant) Has(v *ir.Value) bool {
	switch v.Op {
	case ir.CarrylessPairs:
		return t.carryless
	case ir.GaloisAffine:
		return target.HasUniformMatrix(v)
	}
	if len(v.Args) == 0 {
		return false
	}
	if v.Args[0].Type.IsVector() {
		return hasVector(v)
	}
	return hasScalar(v)
}

func (t variant) Assemble(f *ir.Func, file target.File) (string, error) {
	s := machine.NewSelector(f, file, spec)
	return s.Assemble(&isa{
		Selector: s, variant: t,
		counts: map[shiftCount]reg{}, narrowSplats: map[*ir.Value]reg{}, records: map[recordLoad][]reg{},
	})
}

// isa is at work on one function.
type isa struct {
	*machine.Selector
	variant
	groups       groups
	counts       map[shiftCount]reg
	narrowSplats map[*ir.Value]reg
	records      map[recordLoad][]reg // the fields
	runs         int                  // of consecutive registers, that have been handed out
}

type (
	reg     = machine.Reg
	operand = machine.Operand
	place   = machine.Place
)

func (*isa) Hold(t ir.Type) (machine.Class, int) {
	switch {
	case t.IsVector():
		return machine.Vector, max(t.Size(), 8)
	case t.Kind.IsFloat():
		return machine.Vector, t.Size()
	}
	return machine.General, 8
}

func (n *isa) Lower(v *ir.Value) reg {
	switch {
	case v.Op == ir.Load:
		return n.load(v)
	case v.Op == ir.Store:
		n.store(v)
		return 0
	case len(v.Args) == 0:
		return n.Unsupported(v)
	case v.Type.IsVector():
		return n.vector(v)
	case v.Op == ir.Extract:
		return n.extract(v)
	case v.Op.Is(ir.Compares) || v.Op == ir.Any || v.Op == ir.All:
		return n.conditional(v.Type, n.compare(v), "CSET %c, %0")
	case v.Args[0].Type.IsVector():
		return n.summarize(v)
	}
	return n.scalar(v)
}

// name is a register as scalar instructions spell it, or memory.
func name(p place) string {
	switch {
	case !p.IsRegister():
		return p.Memory
	case p.Class == machine.General:
		return spec.General[p.Num]
	}
	return "F" + strconv.Itoa(p.Num)
}

// expand replaces %0, %1 and so on by the names of the operands.
func expand(template string, at []place) string {
	for i, p := range at {
		template = strings.ReplaceAll(template, "%"+strconv.Itoa(i), name(p))
	}
	return template
}

func uses(regs []reg) []operand {
	operands := make([]operand, len(regs))
	for i, r := range regs {
		operands[i] = machine.Use(r)
	}
	return operands
}

// asm emits scalar instructions that read args, from %1 on, and then write a new %0 of type t.
func (n *isa) asm(t ir.Type, template string, args ...reg) reg {
	result := n.NewFor(t)
	n.Emit(func(at []place) string { return expand(template, at) }, append([]operand{machine.Def(result)}, uses(args)...)...)
	return result
}

// word emits a vector instruction that has its operands in Rd, Rn and Rm.
func (n *isa) word(op opcode, operands ...operand) reg {
	n.Emit(func(at []place) string {
		var numbers []int
		for i, p := range at {
			if i == 0 || operands[i] != machine.Tied(operands[i].Reg) {
				numbers = append(numbers, p.Num)
			}
		}
		return op.registers(numbers...).line()
	}, operands...)
	return operands[0].Reg
}

func (n *isa) newVector() reg { return n.New(machine.Vector, vectorBytes) }

// op emits a vector instruction with a new result.
func (n *isa) op(op opcode, args ...reg) reg {
	return n.word(op, append([]operand{machine.Def(n.newVector())}, uses(args)...)...)
}

// update emits a vector instruction whose result starts as old.
func (n *isa) update(op opcode, old reg, args ...reg) reg {
	return n.word(op, append([]operand{machine.Def(n.newVector()), machine.Tied(old)}, uses(args)...)...)
}

func (n *isa) regs(values []*ir.Value) []reg {
	regs := make([]reg, len(values))
	for i, v := range values {
		regs[i] = n.Reg(v)
	}
	return regs
}

// absorb reports whether v is the operation op, and may be folded into the value being lowered.
func (n *isa) absorb(v *ir.Value, op ir.Op) bool { return v.Op == op && n.Fold(v) }

func (n *isa) Poll() {
	n.EmitBranch(func(at []place, when bool, label string) string {
		return expand("MOVD 16(g), %0\nCMP %0, RSP\n", at) + "B" + lowerOrSame.is(when).String() + " " + label
	}, machine.Early(n.New(machine.General, 8)))
}

func (*isa) LoadAddress(to place, memory string) string {
	return fmt.Sprintf("MOVD $%s, %s", memory, name(to))
}

func (*isa) Combine(op ir.Op, to, from place) string {
	return fmt.Sprintf("%s %s, %s", integerOps[op], name(from), name(to))
}

func (*isa) AlignDown(r place, multiple int) string {
	return fmt.Sprintf("AND $%d, %s", -multiple, name(r))
}

func (*isa) Leave(int) string { return "" }
