package regalloc

import (
	"cmp"
	"slices"
)

// Spills says where values are when they are InMemory and have no home.
type Spills struct {
	Slots []Slot
	Of    map[Reg]int // an index into Slots
}

// Slot is memory that holds one value at a time.
type Slot struct {
	Size int
	Hot  bool // a loop reaches it often
}

// span is the instructions, numbered through the function, over which a family is live.
type span struct {
	family      Reg
	first, last int
	hot         bool
}

// assignSlots gives each family that is ever in memory a slot, which those that are far apart share.
func (a *allocator) assignSlots() *Spills {
	spills := &Spills{Of: map[Reg]int{}}
	var busyUntil []int
	for _, s := range a.spans() {
		size := a.f.Regs[s.family].Size
		slot := 0
		for slot < len(busyUntil) && (busyUntil[slot] >= s.first || spills.Slots[slot].Size != size) {
			slot++
		}
		if slot == len(busyUntil) {
			busyUntil, spills.Slots = append(busyUntil, 0), append(spills.Slots, Slot{Size: size})
		}
		busyUntil[slot] = s.last
		spills.Slots[slot].Hot = spills.Slots[slot].Hot || s.hot
		spills.Of[s.family] = slot
		for _, r := range a.members[s.family] {
			spills.Of[r] = slot
		}
	}
	return spills
}

// spans is those of the families that need slots, in the order in which they start.
func (a *allocator) spans() []span {
	spans := make([]span, len(a.f.Regs))
	now := 1
	touch := func(r Reg) *span {
		s := &spans[a.head[r]]
		s.first, s.last = cmp.Or(s.first, now), now
		return s
	}
	note := func(h Holding, hot bool) {
		if s := touch(h.Reg); h.At == InMemory && !a.f.Regs[h.Reg].Home {
			s.family, s.hot = a.head[h.Reg], s.hot || hot
		}
	}
	noteMoves := func(moves []Move, hot bool) {
		for _, m := range moves {
			note(m.To, hot)
			note(m.From, hot)
		}
	}
	for _, b := range a.f.Blocks {
		hot := b.Loop != nil && !b.Cold
		for _, u := range a.in[b.Index] {
			touch(u.reg)
		}
		for _, phi := range b.Phis {
			touch(phi.Reg)
		}
		for _, in := range b.Instrs {
			noteMoves(in.Before, hot)
			for _, o := range in.Operands {
				note(Holding{o.Reg, o.At}, hot)
			}
			for _, h := range in.Live {
				note(Holding{h.Reg, InMemory}, false)
			}
			now++
		}
		for _, u := range a.out[b.Index] {
			touch(u.reg)
		}
		for i, moves := range b.Edges {
			noteMoves(moves, hot && b.Loop.Contains(b.Succs[i].Index))
		}
		now++
	}
	for r, parked := range a.parked {
		if parked {
			spans[r].first, spans[r].last = 1, now
		}
	}
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.family == 0 })
	slices.SortStableFunc(spans, func(x, y span) int { return x.first - y.first })
	return spans
}
