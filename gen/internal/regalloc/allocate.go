package regalloc

import (
	"math/bits"
	"slices"
)

// state says what the registers hold. A live value that is in none is in memory.
type state struct {
	holds [NumClasses][32]Reg
	used  [NumClasses]Set
	clean [NumClasses]Set // those whose value is in memory too
}

// find is the register that holds r, or InMemory.
func (s *state) find(class Class, r Reg) int {
	return slices.Index(s.holds[class][:bits.Len32(uint32(s.used[class]))], r)
}

func (s *state) put(class Class, n int, r Reg, clean bool) {
	s.release(class, n)
	s.holds[class][n] = r
	s.used[class] |= 1 << n
	if clean {
		s.clean[class] |= 1 << n
	}
}

func (s *state) release(class Class, n int) {
	s.holds[class][n] = 0
	s.used[class] &^= 1 << n
	s.clean[class] &^= 1 << n
}

// each visits the registers in use.
func (s *state) each(visit func(class Class, n int, r Reg)) {
	for class := range NumClasses {
		for set := s.used[class]; set != 0; set &= set - 1 {
			visit(class, set.first(), s.holds[class][set.first()])
		}
	}
}

func (s Set) first() int { return bits.TrailingZeros32(uint32(s)) }

func (s Set) count() int { return bits.OnesCount32(uint32(s)) }

func (s Set) single() bool { return s.count() == 1 }

type allocator struct {
	*families
	order Registers
	all   [NumClasses]Set

	entry, exit []state // by block
	isJoin      []bool  // by block: more than one of its Preds runs often
	plans       map[*Loop]*plan
	wanted      []int           // by family: the register that it had, or InMemory
	storedFor   map[Reg][]*Loop // the loops before which a value is stored

	state
	block *Block
	plan  *plan // of its loop
	index int   // of the current instruction
}

// Allocate orders the instructions in each block, and fills in At, Before, Live
// and Edges. It may add to f.Regs. It returns the memory that spills need.
func Allocate(f *Func, registers Registers, memoryOperands bool) *Spills {
	return allocate(f, registers, memoryOperands, mostTracked)
}

func allocate(f *Func, registers Registers, memoryOperands bool, tracked int) *Spills {
	live := newLiveness(f, tracked)
	if schedule(live, registers, memoryOperands) {
		live = newLiveness(f, tracked)
	}
	a := &allocator{
		families: newFamilies(live), order: registers,
		entry: make([]state, len(f.Blocks)), exit: make([]state, len(f.Blocks)), isJoin: make([]bool, len(f.Blocks)),
		plans:  map[*Loop]*plan{nil: {}},
		wanted: slices.Repeat([]int{InMemory}, len(f.Regs)), storedFor: map[Reg][]*Loop{},
	}
	for class, list := range registers {
		for _, n := range list {
			a.all[class] |= 1 << n
		}
	}
	for _, b := range f.Blocks {
		a.allocateBlock(b)
	}
	for _, b := range f.Blocks {
		a.connect(b)
	}
	for _, b := range f.Blocks {
		a.hoist(b)
	}
	dropReloads(f)
	return a.assignSlots()
}

func (a *allocator) class(r Reg) Class { return a.f.Regs[r].Class }

// where is the register that holds r now, or InMemory.
func (a *allocator) where(r Reg) int { return a.find(a.class(r), r) }

func (a *allocator) allocateBlock(b *Block) {
	a.block, a.state, a.plan = b, state{}, a.plans[b.Loop]
	switch {
	case b.isHeader():
		a.enterLoop(b)
	case len(b.Preds) > 0:
		a.enterJoin(b)
	}
	a.entry[b.Index], a.isJoin[b.Index] = a.state, len(b.Preds) > 1 && len(mainPreds(b)) > 1

	// The walk leaves the next use after each operand on a stack, first instruction on top.
	var uses []int64
	a.walk(b, func(_ int, in *Instr) {
		for _, o := range in.Operands {
			uses = append(uses, a.next[o.Reg])
		}
		if in.Live = nil; in.Safepoint {
			for _, u := range a.snapshot() {
				in.Live = append(in.Live, Holding{Reg: u.reg})
			}
		}
	})
	a.each(func(class Class, n int, r Reg) {
		if a.next[r] == never {
			a.release(class, n)
		}
	})
	for i, in := range b.Instrs {
		top := len(uses) - len(in.Operands)
		a.index = i
		(&step{allocator: a, Instr: in, after: uses[top:]}).run()
		uses = uses[:top]
	}
	a.exit[b.Index] = a.state
}

// mainPreds is the visited Preds of b that run most often. The last sets the pattern for b.
func mainPreds(b *Block) []*Block {
	preds := slices.DeleteFunc(slices.Clone(b.Preds), func(p *Block) bool { return p.Index >= b.Index })
	if slices.ContainsFunc(preds, func(p *Block) bool { return !p.Cold }) {
		preds = slices.DeleteFunc(preds, func(p *Block) bool { return p.Cold })
	}
	slices.SortFunc(preds, func(p, q *Block) int { return p.Index - q.Index })
	return preds
}

// enterJoin picks the state at the start of a block that heads no loop.
func (a *allocator) enterJoin(b *Block) {
	preds := mainPreds(b)
	main := preds[len(preds)-1]
	a.exit[main.Index].each(func(class Class, n int, r Reg) {
		if !contains(a.in[b.Index], r) {
			return
		}
		everywhere, clean := true, true
		for _, p := range preds {
			everywhere = everywhere && a.exit[p.Index].find(class, r) != InMemory
			clean = clean && a.isStored(r, &a.exit[p.Index], p)
		}
		if everywhere || !clean || a.plan.resident[r] {
			a.put(class, n, r, clean)
		}
	})
	a.placePhis(b, b.Phis, main, [NumClasses]Set{})
}

// placePhis gives Phis the registers that their operands have at the end of
// pred if it can, and else free ones, outside avoid for preference.
func (a *allocator) placePhis(b *Block, phis []Phi, pred *Block, avoid [NumClasses]Set) {
	edge := slices.Index(b.Preds, pred)
	var rest []Reg
	for _, phi := range phis {
		class, arg := a.class(phi.Reg), phi.Args[edge]
		switch n := a.exit[pred.Index].find(class, arg); {
		case n != InMemory && !(a.used[class] | avoid[class]).Has(n):
			a.settle(phi.Reg, n, false)
		case n != InMemory || a.head[arg] != a.head[phi.Reg] || b.isHeader():
			rest = append(rest, phi.Reg)
		}
	}
	for _, r := range rest {
		a.settleAnywhere(r, avoid, false)
	}
}

// settle puts r in register n at the start of a block.
func (a *allocator) settle(r Reg, n int, clean bool) {
	a.put(a.class(r), n, r, clean)
	if !a.block.Cold || a.block.isHeader() {
		a.wanted[a.head[r]] = n
	}
}

func (a *allocator) settleAnywhere(r Reg, avoid [NumClasses]Set, clean bool) {
	class := a.class(r)
	if free := a.all[class] &^ a.used[class]; free != 0 {
		a.settle(r, a.choose(r, narrow(free, ^avoid[class])), clean)
	}
}

// narrow is the registers of s that are also preferred, or all of s if none is.
func narrow(s, preferred Set) Set {
	if s&preferred != 0 {
		return s & preferred
	}
	return s
}

// wish is the register that r had best have, or InMemory.
func (a *allocator) wish(r Reg) int {
	if n := a.wanted[a.head[r]]; n != InMemory {
		return n
	}
	return a.wanted[a.head[a.like[r]]]
}

// choose picks a register for r among some that are free.
func (a *allocator) choose(r Reg, free Set) int {
	if n := a.wish(r); n != InMemory && free.Has(n) && (a.like[r] != 0 || a.plan.resident[r] || !a.plan.reserved[a.class(r)].Has(n)) {
		return n
	}
	free = narrow(narrow(free, ^a.plan.reserved[a.class(r)]), a.only[r])
	order := a.order[a.class(r)]
	return order[slices.IndexFunc(order, free.Has)]
}

// isStored reports whether the live value r is in memory, in a state at one end of b.
func (a *allocator) isStored(r Reg, s *state, b *Block) bool {
	n := s.find(a.class(r), r)
	return n == InMemory || s.clean[a.class(r)].Has(n) || a.f.Regs[r].Home || a.parked[r] && a.defined[r].block != b.Index ||
		slices.ContainsFunc(a.storedFor[r], func(l *Loop) bool { return l.Contains(b.Index) })
}

// storeOutside arranges for r to be stored before the loops around b that do
// not change it, and reports whether there are any. A cold block pays for itself.
func (a *allocator) storeOutside(r Reg, b *Block) bool {
	var outermost *Loop
	for l := b.Loop; l != nil && !l.Contains(a.defined[r].block) && a.f.Blocks[l.First].Cold == b.Cold; l = l.Parent {
		outermost = l
	}
	if outermost != nil {
		a.storedFor[r] = append(a.storedFor[r], outermost)
	}
	return outermost != nil
}
