package regalloc

import "slices"

// maxHoisted is the most moves that run before a branch to spare one of its edges a block.
const maxHoisted = 4

// connect adds the moves that turn the state at the end of b into those at the starts of its Succs.
func (a *allocator) connect(b *Block) {
	b.Edges = make([][]Move, len(b.Succs))
	for i, succ := range b.Succs {
		b.Edges[i] = a.sequence(a.differences(b, succ), &a.entry[succ.Index])
	}
}

// hoist moves the moves of one edge of a branch to before it, which saves a jump.
func (a *allocator) hoist(b *Block) {
	if len(b.Succs) < 2 {
		return
	}
	for i, succ := range b.Succs {
		moves := &b.Edges[i]
		if len(*moves) == 0 && len(succ.Instrs) == 0 && len(succ.Succs) == 1 && len(succ.Preds) == 1 && succ.Cold == b.Cold {
			moves, succ = &succ.Edges[0], succ.Succs[0]
		}
		if a.canHoist(b, succ, *moves) {
			branch := b.Instrs[len(b.Instrs)-1]
			branch.Before, *moves = append(branch.Before, *moves...), nil
			return
		}
	}
}

// canHoist reports whether the moves of an edge to a join or a header are cheap, and harmless on the other edge.
func (a *allocator) canHoist(b, succ *Block, moves []Move) bool {
	branch := b.Instrs[len(b.Instrs)-1]
	leaves := b.Loop != nil && !b.Loop.Contains(succ.Index)
	cheap := succ.Index <= b.Index || len(moves) <= maxHoisted && a.isJoin[succ.Index] && !leaves
	if len(moves) == 0 || !cheap || succ.Cold && !b.Cold {
		return false
	}
	return !slices.ContainsFunc(moves, func(m Move) bool {
		class := a.class(m.To.Reg)
		if m.To.At == InMemory { // a value may always go to its own slot
			return a.head[m.To.Reg] != a.head[m.From.Reg]
		}
		return a.exit[b.Index].used[class].Has(m.To.At) ||
			slices.ContainsFunc(branch.Operands, func(o Operand) bool { return o.At == m.To.At && a.class(o.Reg) == class })
	})
}

// differences is the moves, all at once, that an edge needs. Those to memory come first.
func (a *allocator) differences(pred, succ *Block) []Move {
	from, to := &a.exit[pred.Index], &a.entry[succ.Index]
	var stores, loads []Move
	add := func(r, source Reg, stored bool) {
		at := Holding{source, from.find(a.class(r), source)}
		if stored && (a.head[r] != a.head[source] || !a.isStored(source, from, pred)) {
			stores = append(stores, Move{Holding{r, InMemory}, at})
		}
		if n := to.find(a.class(r), r); n != InMemory && n != at.At {
			loads = append(loads, Move{Holding{r, n}, at})
		}
	}
	for _, u := range a.in[succ.Index] {
		add(u.reg, u.reg, a.isStored(u.reg, to, succ))
	}
	for _, r := range a.parkedBy(pred) {
		if !contains(a.in[succ.Index], r) && !a.isStored(r, from, pred) {
			stores = append(stores, Move{Holding{r, InMemory}, Holding{r, from.find(a.class(r), r)}})
		}
	}
	edge := slices.Index(succ.Preds, pred)
	for _, phi := range succ.Phis {
		add(phi.Reg, phi.Args[edge], to.find(a.class(phi.Reg), phi.Reg) == InMemory)
	}
	return append(stores, loads...)
}

// location names a register or a slot.
type location struct {
	class Class
	at    int
	slot  Reg
}

func (a *allocator) locate(h Holding) location {
	if h.At == InMemory {
		return location{at: InMemory, slot: a.head[h.Reg]}
	}
	return location{class: a.class(h.Reg), at: h.At}
}

// sequence orders simultaneous moves, so that none overwrites what another has yet to read.
func (a *allocator) sequence(pending []Move, goal *state) (moves []Move) {
	readers := map[location]int{}
	for _, m := range pending {
		readers[a.locate(m.From)]++
	}
	// scratch is a register that holds nothing of value now, or InMemory.
	scratch := func(class Class) int {
		for _, n := range a.order[class] {
			unwritten := func(m Move) bool { return a.locate(m.To) == location{class: class, at: n} }
			if readers[location{class: class, at: n}] == 0 && (!goal.used[class].Has(n) || slices.ContainsFunc(pending, unwritten)) {
				return n
			}
		}
		return InMemory
	}
	emit := func(m Move) {
		if m.To.At != InMemory || m.From.At != InMemory {
			moves = append(moves, m)
			return
		}
		class := a.class(m.To.Reg)
		via := Holding{m.From.Reg, scratch(class)}
		if via.At != InMemory {
			moves = append(moves, Move{via, m.From}, Move{m.To, via})
			return
		}
		via.At = a.order[class][0]
		borrowed := Holding{a.temporary(class), via.At}
		kept := Holding{borrowed.Reg, InMemory}
		moves = append(moves, Move{kept, borrowed}, Move{via, m.From}, Move{m.To, via}, Move{borrowed, kept})
	}
	for len(pending) > 0 {
		if i := slices.IndexFunc(pending, func(m Move) bool { return readers[a.locate(m.To)] == 0 }); i >= 0 {
			emit(pending[i])
			readers[a.locate(pending[i].From)]--
			pending = slices.Delete(pending, i, i+1)
			continue
		}
		// Only cycles are left, in which each place has one reader.
		first := &pending[0]
		aside := Holding{first.From.Reg, scratch(a.class(first.From.Reg))}
		if aside.At == InMemory {
			aside.Reg = a.temporary(a.class(aside.Reg))
		}
		emit(Move{aside, first.From})
		readers[a.locate(first.From)]--
		readers[a.locate(aside)]++
		first.From = aside
	}
	return moves
}

// temporary is a new value that can stand for any of its class.
func (a *allocator) temporary(class Class) Reg {
	widest := RegInfo{Class: class}
	for _, info := range a.f.Regs {
		if info.Class == class {
			widest.Size = max(widest.Size, info.Size)
		}
	}
	r := Reg(len(a.f.Regs))
	a.f.Regs, a.head = append(a.f.Regs, widest), append(a.head, r)
	return r
}
