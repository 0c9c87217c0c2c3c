// Package x86 selects instructions for AVX2 and AVX-512.
//
// Each operation becomes a small tree of instructions, an expr, whose leaves
// are other values. One emitter turns those trees into text. It alone decides,
// from the catalog, which operands come from memory and in what order they go,
// and it refuses an instruction that the target lacks.
package x86

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/x86/shuffle"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Target is an x86 instruction set.
type Target struct {
	traits target.Traits
	set    trait
}

// New is the target with the given traits. With mask registers it uses AVX-512, and otherwise AVX2.
// If it is given fewer vector registers than there are, it uses the last ones.
func New(traits target.Traits) Target {
	set := terse.If(traits.MaskRegisters, onAVX512, onAVX2)
	if slices.Contains(traits.Adds, ir.CarrylessPairs) {
		set |= withCarryless
	}
	if slices.Contains(traits.Adds, ir.GaloisAffine) { // VPCLMULQDQ comes with it
		set |= withGaloisField
	}
	return Target{traits, set}
}

// Traits implements [target.Target].
func (t Target) Traits() target.Traits { return t.traits }

func (t Target) avx512() bool { return t.set.is(onAVX512) }

// knows reports whether the target has an instruction.
func (t Target) knows(mnemonic string) bool { return catalog[mnemonic].is(t.set) }

// Assemble implements [target.Target].
func (t Target) Assemble(f *ir.Func, file target.File) (string, error) {
	f, steps := t.prepare(f)
	s := &selector{Target: t, Selector: machine.NewSelector(f, file, t.spec()), steps: steps}
	return s.Selector.Assemble(s)
}

func (t Target) spec() *machine.Spec {
	spec := &machine.Spec{General: generalNames, StackPointer: "SP", StackAlign: 8, LoopAlign: 64, MemoryOperands: true}
	spec.OpenFrame, spec.CloseFrame = "PUSHQ BP\nMOVQ SP, BP\nADJSP $%d", "ADJSP $-%d\nPOPQ BP"
	// BP is the frame pointer, and plugins need R15. Division and rotation need the last three.
	spec.Registers[machine.General] = []int{3, 6, 7, 8, 9, 10, 11, 12, 13, 14, cx, ax, dx}
	total := terse.If(t.avx512(), 32, 16)
	for n := total - t.traits.VectorRegisters; n < total; n++ {
		spec.Registers[machine.Vector] = append(spec.Registers[machine.Vector], n)
	}
	if t.avx512() {
		spec.Registers[machine.Mask] = []int{1, 2, 3, 4, 5, 6, 7} // K0 cannot be a write mask
	}
	return spec
}

// A selector is a target at work on one function.
type selector struct {
	Target
	*machine.Selector
	steps   []*shuffle.Step
	current *ir.Value   // what is being lowered
	g       machine.Reg // the running goroutine, once a Poll has needed it
}

// Lower implements [machine.ISA].
func (s *selector) Lower(v *ir.Value) machine.Reg {
	s.current = v
	if v.Op == ir.Scatter {
		s.scatter(v)
		return 0
	}
	if v.Op.Is(ir.Writes) || v.Op == ir.Fence {
		s.store(v)
		return 0
	}
	return s.reg(s.lower(v))
}

// lower is the instructions for v.
func (s *selector) lower(v *ir.Value) *expr {
	switch v.Op {
	case ir.Const, ir.Param, ir.Phi, ir.Local, ir.Table, ir.Address, ir.Anchor:
		return s.val(v)
	case ir.Load:
		return load(v.Type, s.addressOf(v.Args[0]))
	case ir.LoadPart:
		return op(maskedMove(v.Type), v.Type.Size(), memory(s.addressOf(v.Args[0]))).under(s.val(v.Args[1]), nil)
	case ir.LoadMasked:
		return op(maskedMove(v.Type), v.Type.Size(), memory(s.addressOf(v.Args[0]))).under(s.exactMask(v.Args[1], v.Type), nil)
	case ir.Gather:
		return s.gather(v)
	case ir.Bitcast:
		return s.bitcast(v)
	case ir.Convert, ir.Saturate, toHalf, fromHalf:
		return s.convert(v)
	case ir.Select:
		return s.choose(v)
	case ir.MaskBits:
		return s.maskBits(v.Args[0])
	case shuffleStep:
		return stepExpr(s.steps[v.Int], s.vals(v))
	case ir.Extract:
		return s.extract(v)
	}
	switch {
	case v.Type.IsMask():
		return s.lowerMask(v)
	case v.Kind().IsFloat() && v.Op.Is(ir.LaneWise):
		return s.lowerFloat(v)
	case v.Type.IsVector():
		return s.lowerVector(v)
	}
	return s.lowerScalar(v)
}

// val is an operand that stands for v.
func (s *selector) val(v *ir.Value) *expr {
	v = s.peel(v)
	class, size := s.Hold(v.Type)
	return &expr{class: class, size: size, value: v}
}

// vals is the operands of v.
func (s *selector) vals(v *ir.Value) []*expr {
	args := make([]*expr, len(v.Args))
	for i, arg := range v.Args {
		args[i] = s.val(arg)
	}
	return args
}

// peel looks through Bitcasts that need no instruction and have no other use.
func (s *selector) peel(v *ir.Value) *ir.Value {
	for isFreeBitcast(v) && s.Fold(v) {
		v = v.Args[0]
	}
	return v
}

// bare looks through all Bitcasts that need no instruction.
func bare(v *ir.Value) *ir.Value {
	for isFreeBitcast(v) {
		v = v.Args[0]
	}
	return v
}

func isFreeBitcast(v *ir.Value) bool {
	return v.Op == ir.Bitcast && (v.Type.IsVector() || v.Kind().IsFloat() == v.Args[0].Kind().IsFloat())
}

// inline is the instructions for v if they may be emitted here, and else an operand.
func (s *selector) inline(v *ir.Value) *expr {
	if v = s.peel(v); !v.Op.Is(ir.Reads) && s.Fold(v) {
		return s.lower(v)
	}
	return s.val(v)
}

// absorbs reports whether v is the given operation, and may become part of the value being lowered.
func (s *selector) absorbs(v *ir.Value, op ir.Op) bool { return v.Op == op && s.Fold(v) }

func (s *selector) unsupported(v *ir.Value) *expr {
	return emitted(machine.General, 8, s.Unsupported(v))
}

// withConstant splits a commutative operation into an operand and a uniform constant.
func withConstant(v *ir.Value, op ir.Op) (x *ir.Value, bits uint64, ok bool) {
	if v.Op != op {
		return nil, 0, false
	}
	if bits, ok = v.Args[1].ConstBits(); ok || !op.Is(ir.Commutative) {
		return v.Args[0], bits, ok
	}
	bits, ok = v.Args[0].ConstBits()
	return v.Args[1], bits, ok
}

// orders yields the two operands of v both ways round.
func orders(v *ir.Value) func(yield func(a, b *ir.Value) bool) {
	return func(yield func(a, b *ir.Value) bool) { _ = yield(v.Args[0], v.Args[1]) && yield(v.Args[1], v.Args[0]) }
}
