package regalloc

import (
	"slices"
)

// schedule reorders the blocks that need it, and reports whether there were any.
func schedule(l *liveness, registers Registers, memoryOperands bool) (changed bool) {
	usedIn := slices.Repeat([]int{-1}, len(l.f.Regs))
	for _, b := range l.f.Blocks {
		for _, in := range b.Instrs {
			for _, o := range in.Operands {
				usedIn[o.Reg] = b.Index
			}
		}
		s := scheduler{liveness: l, block: b, registers: registers, memoryOperands: memoryOperands, usedIn: usedIn}
		original := slices.Clone(b.Instrs)
		s.relieve()
		s.sinkUpdates()
		changed = changed || !slices.Equal(original, b.Instrs)
	}
	return changed
}

type scheduler struct {
	*liveness
	block          *Block
	registers      Registers
	memoryOperands bool
	usedIn         []int // the last block so far that names each value
}

// movable is the instructions of the block but for its branch.
func (s *scheduler) movable() []*Instr {
	if len(s.block.Succs) == 2 {
		return s.block.Instrs[:len(s.block.Instrs)-1]
	}
	return s.block.Instrs
}

// relieve looks for an order that fits the registers, if the given one does not.
// That one interleaves independent chains, which hides latency, while depth
// first needs the fewest registers. The orders between them cut the depth-first
// one into ever more pieces, and keep the given order within each piece.
func (s *scheduler) relieve() {
	least := s.cost()
	instrs := s.movable()
	if least == 0 || len(instrs) < 2 {
		return
	}
	given, best := slices.Clone(instrs), slices.Clone(instrs)
	g := newGraph(given, s.varies)
	var deep [][]int
	for _, t := range tactics {
		if order := g.depthFirst(t); !slices.ContainsFunc(deep, func(other []int) bool { return slices.Equal(order, other) }) {
			deep = append(deep, order)
		}
	}
	cuts := []int{2, 3, 4, 6, 8, 16, 64, len(given)}
	if s.block.Cold {
		cuts = cuts[len(cuts)-1:]
	}
	for _, pieces := range cuts {
		if least == 0 || pieces > len(given) {
			continue
		}
		for _, order := range deep {
			order = slices.Clone(order)
			for piece := range slices.Chunk(order, (len(order)+pieces-1)/pieces) {
				slices.Sort(piece)
			}
			for i, from := range order {
				instrs[i] = given[from]
			}
			// A small gain is not worth the parallelism.
			if cost := s.cost(); cost < least-least/8 {
				least = cost
				copy(best, instrs)
			}
		}
	}
	copy(instrs, best)
}

// varies reports whether r has no home, and is not from outside the block's loop.
func (s *scheduler) varies(r Reg) bool {
	return !s.f.Regs[r].Home && (s.block.Loop == nil || s.block.Loop.Contains(s.defined[r].block))
}

// cost measures how far the block, as it is ordered, overflows the registers.
func (s *scheduler) cost() (cost int) {
	overflow := func(counts func(Reg) bool, kept int) (worst, total int) {
		s.pressure(s.block, counts, func(need [NumClasses]int) {
			for class, n := range need {
				if over := n + kept - len(s.registers[class]); n > 0 && over > 0 {
					worst, total = max(worst, over), total+over
				}
			}
		})
		return worst, total
	}
	used := func(r Reg) bool { return s.usedIn[r] == s.block.Index }
	// Values from outside the loop need no store, and one register serves to load them all.
	worst, total := overflow(func(r Reg) bool { return used(r) && s.varies(r) }, 1)
	cost = 8*worst + 8*total/max(len(s.block.Instrs), 1)
	if !s.memoryOperands {
		crowding, _ := overflow(used, 0)
		cost += crowding
	}
	return cost
}

// sinkUpdates moves the instruction that computes a Phi's next value below the
// other uses of the Phi, so that the two can share a register.
func (s *scheduler) sinkUpdates() {
	if s.block.Loop == nil {
		return
	}
	instrs := s.movable()
	reads := func(in *Instr, r Reg) bool { return in.count(r, len(in.Operands)) > 0 }
	for _, phi := range s.f.Blocks[s.block.Loop.First].Phis {
		last := len(instrs) - 1
		for last >= 0 && !reads(instrs[last], phi.Reg) {
			last--
		}
		i := slices.IndexFunc(instrs[:max(last, 0)], func(in *Instr) bool {
			return slices.ContainsFunc(in.Operands, func(o Operand) bool { return o.Writes() && slices.Contains(phi.Args, o.Reg) })
		})
		if i < 0 || instrs[i].Access != Pure {
			continue
		}
		update := instrs[i]
		if !slices.ContainsFunc(instrs[i+1:last+1], func(in *Instr) bool {
			return in.Access == Barrier || slices.ContainsFunc(update.Operands, func(o Operand) bool { return o.Writes() && reads(in, o.Reg) })
		}) {
			copy(instrs[i:], instrs[i+1:last+1])
			instrs[last] = update
		}
	}
}
