package machine

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/regalloc"
)

// Assemble selects instructions with isa, and returns the function's TEXT block.
func (s *Selector) Assemble(isa ISA) (string, error) {
	s.isa, s.nest = isa, s.f.Loops()
	s.frame = newFrame(s.f, s.spec)
	s.selectAll()
	if s.err != nil {
		return "", s.err
	}
	s.allocate()
	p := printer{Selector: s}
	text := p.function()
	return text, s.err
}

// selectAll fills in s.code.
func (s *Selector) selectAll() {
	s.survey()
	blocks := s.mirrorBlocks()
	// A Phi's operand from a back edge is passed before anything can ask for the Phi.
	for v := range s.f.Values {
		if v.Op == ir.Phi {
			phi := regalloc.Phi{Reg: s.Reg(v)}
			for _, arg := range v.Args {
				phi.Args = append(phi.Args, s.Reg(arg))
			}
			blocks[v.Block.ID].Phis = append(blocks[v.Block.ID].Phis, phi)
		}
	}
	for _, b := range slices.Backward(s.f.Blocks) {
		blocks[b.ID].Instrs = s.selectBlock(b)
	}
	for _, b := range s.code.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				phi.Args[i] = s.resolve(arg)
			}
		}
		for _, in := range b.Instrs {
			for i, o := range in.Operands {
				in.Operands[i].Reg = s.resolve(o.Reg)
			}
		}
	}
}

// survey counts each value's uses, and the effects before it.
func (s *Selector) survey() {
	uses, effects := s.f.Uses(), 0
	for v := range s.f.Values {
		s.values[v.ID].uses, s.values[v.ID].effects = uses[v.ID], effects
		if v.HasEffect() {
			effects++
		}
		s.tangled = s.tangled || (v.Op == ir.Phi || v.Op == ir.Select) && v.Kind() == ir.Ptr
	}
}

// mirrorBlocks makes the allocator's blocks, and returns them by the ID of their originals.
func (s *Selector) mirrorBlocks() []*regalloc.Block {
	blocks := make([]*regalloc.Block, s.f.NumBlocks)
	for i, b := range s.f.Blocks {
		blocks[b.ID] = &regalloc.Block{Index: i}
		s.code.Blocks = append(s.code.Blocks, blocks[b.ID])
	}
	loops := map[*ir.Loop]*regalloc.Loop{}
	for _, l := range slices.Backward(s.nest.All) {
		first := blocks[l.Header.ID].Index
		loops[l] = &regalloc.Loop{First: first, Last: first + len(l.Blocks) - 1, Parent: loops[l.Parent], Depth: l.Depth}
		if s.f.Blocks[loops[l].Last] != l.Blocks[len(l.Blocks)-1] {
			s.fail(fmt.Errorf("the blocks of the loop at %v are not side by side", l.Header))
		}
	}
	for i, b := range s.f.Blocks {
		twin, onlyCold := blocks[b.ID], i > 0
		for _, pred := range b.Preds {
			from := blocks[pred.ID]
			twin.Preds = append(twin.Preds, from)
			onlyCold = onlyCold && (from.Cold || from.Index >= i)
		}
		for _, succ := range b.Succs {
			twin.Succs = append(twin.Succs, blocks[succ.ID])
		}
		twin.Loop, twin.Cold = loops[s.nest.Of(b)], onlyCold || b.Unlikely && i > 0
	}
	return blocks
}

func (s *Selector) selectBlock(b *ir.Block) []*regalloc.Instr {
	var reversed []*regalloc.Instr
	run := func(v *ir.Value, effects int, lower func()) {
		s.current, s.effects, s.emitted = v, effects, s.emitted[:0]
		s.access, s.region = s.accessOf(v)
		lower()
		slices.Reverse(s.emitted)
		reversed = append(reversed, s.emitted...)
	}
	s.block = b
	effects := -1
	if len(b.Values) > 0 {
		if last := b.Values[len(b.Values)-1]; !last.HasEffect() {
			effects = s.values[last.ID].effects
		}
	}
	switch b.Exit {
	case ir.Branch:
		run(b.Controls[0], effects, func() { s.isa.Branch(b.Controls[0]) })
	case ir.Return:
		run(nil, effects, func() { s.storeResults(b.Controls) })
	}
	for _, v := range slices.Backward(b.Body()) {
		state := &s.values[v.ID]
		for _, emit := range state.after {
			run(v, state.effects, emit)
		}
		if v.HasEffect() || state.reg != 0 {
			run(v, state.effects, func() { s.lower(v) })
		}
	}
	slices.Reverse(reversed)
	return reversed
}

func (s *Selector) storeResults(results []*ir.Value) {
	if s.f.Faults && results[len(results)-3].IsInt(0) {
		results = results[:len(results)-2]
	}
	for i, v := range results {
		s.Emit(func(at []Place) string { return s.isa.MoveArgument(inMemory(s.frame.results[i]), at[0], v.Kind()) }, Use(s.Reg(v)))
	}
}

func (s *Selector) lower(v *ir.Value) {
	switch v.Op {
	case ir.Const, ir.Param, ir.Local, ir.Table:
	case ir.Address:
		// A copy, as a Poll changes the registers that hold pointers.
		s.Emit(func([]Place) string { return "" }, Def(s.Reg(v)), Tied(s.Reg(v.Args[0])))
	case ir.Anchor:
		s.Emit(func(at []Place) string {
			return s.isa.MoveArgument(inMemory(s.frame.params[v.Int]), at[0], ir.Ptr)
		}, Def(s.Reg(v)), Tied(s.Reg(v.Args[0])))
		s.anchors[v.Args[0]] = v
	case ir.Poll:
		s.isa.Poll()
		s.emitted[len(s.emitted)-1].Safepoint = true
	default:
		if r := s.isa.Lower(v); v.Kind() != ir.Void {
			s.rename(v, r)
		}
	}
}

// rename notes that v is in r, rather than in the register that its users were promised.
func (s *Selector) rename(v *ir.Value, r Reg) {
	promised := s.values[v.ID].reg
	if r == 0 || s.code.Regs[r].Class != s.code.Regs[promised].Class {
		s.Unsupported(v)
	} else if r != promised {
		s.regs[promised].same = r
		if s.regs[r].source == nil {
			s.regs[r].source = v
		}
	}
}

func (s *Selector) resolve(r Reg) Reg {
	for s.regs[r].same != 0 {
		r = s.regs[r].same
	}
	return r
}

// allocate has registers allocated, and places the slots. Where hot slots are
// wider than the stack's alignment, a register is set aside to point at them.
func (s *Selector) allocate() {
	for r, reg := range s.regs {
		info := &s.code.Regs[r]
		info.Pointer = !info.Home && reg.source != nil && reg.source.Kind() == ir.Ptr
	}
	registers := s.spec.Registers
	spills := regalloc.Allocate(&s.code, registers, s.spec.MemoryOperands)
	if slices.ContainsFunc(spills.Slots, func(slot regalloc.Slot) bool { return slot.Hot && slot.Size > 2*s.spec.StackAlign }) {
		base := s.idleRegister()
		registers[General] = slices.DeleteFunc(slices.Clone(registers[General]), func(n int) bool { return n == base })
		spills = regalloc.Allocate(&s.code, registers, s.spec.MemoryOperands)
		s.frame.base = Place{Class: General, Num: base}
	}
	s.regs = append(s.regs, make([]register, len(s.code.Regs)-len(s.regs))...) // the allocator's own
	s.frame.placeSlots(spills, s.spec)
}

// idleRegister is the least preferred general register that no instruction insists on.
func (s *Selector) idleRegister() int {
	var fixed Set
	for _, b := range s.code.Blocks {
		for _, in := range b.Instrs {
			for _, o := range in.Operands {
				if s.code.Regs[o.Reg].Class == General && o.Only&(o.Only-1) == 0 {
					fixed |= o.Only
				}
			}
		}
	}
	idle := slices.DeleteFunc(slices.Clone(s.spec.Registers[General]), fixed.Has)
	return idle[len(idle)-1]
}
