package regalloc

import (
	"cmp"
	"fmt"
	"slices"
)

// step gives registers to the operands of one instruction.
type step struct {
	*allocator
	*Instr
	after  []int64         // the next use after each operand
	locked [NumClasses]Set // the registers that must not be given out now
	fixed  [NumClasses]Set // those that an operand insists on
}

const unplaced = -2

func (s *step) run() {
	s.Before = nil
	result := s.prepare()
	s.placeFixed()
	tied := s.chooseTied(result)
	s.fold(tied)
	for j := range s.Operands {
		if o := &s.Operands[j]; !o.Writes() && o.At == unplaced && j != tied {
			s.load(o)
		}
	}
	if tied >= 0 {
		s.overwrite(tied, result)
	}
	s.placeResults(Early)

	// From here on, the registers of the operands that die are free.
	s.locked = s.fixed
	for j, o := range s.Operands {
		class := s.class(o.Reg)
		s.next[o.Reg] = never
		if s.after[j] != never {
			s.use(o.Reg, s.after[j])
		}
		if o.Writes() && o.At != unplaced {
			s.locked[class] |= 1 << o.At
		} else if n := s.where(o.Reg); n != InMemory && s.dies(j) {
			s.release(class, n)
		}
	}
	s.placeResults(Def)
	for j, o := range s.Operands {
		if o.Writes() && !s.dies(j) {
			s.assign(o.Reg, o.At, false)
		}
	}
	for i := range s.Live {
		s.Live[i].At = s.where(s.Live[i].Reg)
	}
}

func (s *step) dies(j int) bool { return s.after[j] == never }

// prepare locks the registers that hold operands. It returns the result that is
// tied to one, unless their register is fixed, which makes the tie needless.
func (s *step) prepare() (result *Operand) {
	result = s.tiedResult()
	for j := range s.Operands {
		o := &s.Operands[j]
		if o.Role == Tied && result != nil && (o.Only.single() || result.Only.single()) {
			o.Only = cmp.Or(o.Only&result.Only, o.Only, result.Only)
			result.Only, result = o.Only, nil
		}
	}
	for j := range s.Operands {
		o := &s.Operands[j]
		class := s.class(o.Reg)
		o.At = unplaced
		if o.Only.single() {
			s.fixed[class] |= o.Only
			s.locked[class] |= o.Only
		}
		if n := s.where(o.Reg); n != InMemory {
			s.locked[class] |= 1 << n
		}
	}
	return result
}

// placeFixed clears the registers that operands insist on, and copies those that are read into them.
func (s *step) placeFixed() {
	for j := range s.Operands {
		o := &s.Operands[j]
		if o.Only.single() && !o.Writes() && s.where(o.Reg) == o.Only.first() {
			o.At = o.Only.first()
			written := slices.ContainsFunc(s.Operands, func(w Operand) bool {
				return w.Writes() && w.Only == o.Only && s.class(w.Reg) == s.class(o.Reg)
			})
			if written && (!s.dies(j) || s.repeats(o.Reg)) {
				s.vacate(s.class(o.Reg), o.At)
			}
		}
	}
	for _, o := range s.Operands {
		class, n := s.class(o.Reg), o.Only.first()
		if o.Only.single() && s.used[class].Has(n) &&
			!slices.ContainsFunc(s.Operands, func(u Operand) bool { return u.At == n && u.Reg == s.holds[class][n] }) {
			s.vacate(class, n)
		}
	}
	for j := range s.Operands {
		if o := &s.Operands[j]; o.Only.single() && o.At == unplaced {
			o.At = o.Only.first()
			if !o.Writes() {
				s.move(o.Reg, o.At, s.where(o.Reg))
			}
		}
	}
}

// vacate moves the value in a register to another, or to memory if none is free.
func (s *step) vacate(class Class, n int) {
	r := s.holds[class][n]
	if s.all[class]&^s.used[class]&^s.locked[class] == 0 {
		s.evict(class, n)
		return
	}
	s.bring(r, 0)
}

// chooseTied is the index of the Tied operand that is cheapest to overwrite, or -1.
func (s *step) chooseTied(result *Operand) int {
	best, bestMerit := -1, 0
	for j, o := range s.Operands {
		if o.Role != Tied || result == nil {
			continue
		}
		merit := 1
		switch n := s.where(o.Reg); {
		case s.inPlace(j, result) && n == s.wish(result.Reg):
			merit = 6
		case s.inPlace(j, result) && !s.plan.reserved[s.class(o.Reg)].Has(n):
			merit = 5
		case s.inPlace(j, result):
			merit = 4
		case n == InMemory && !s.foldable(o):
			merit = 3
		case n == InMemory:
			merit = 2
		}
		if merit > bestMerit {
			best, bestMerit = j, merit
		}
	}
	return best
}

// inPlace reports whether result can have the register of operand j with no copy.
func (s *step) inPlace(j int, result *Operand) bool {
	o := s.Operands[j]
	n := s.where(o.Reg)
	return n != InMemory && s.dies(j) && s.allowed(o).Has(n) && s.allowed(*result).Has(n) &&
		(result.Role == Def || !s.repeats(o.Reg))
}

// allowed is the registers that an operand that is not fixed may have.
func (s *step) allowed(o Operand) Set {
	class := s.class(o.Reg)
	return cmp.Or(o.Only, s.all[class]) & s.all[class] &^ s.fixed[class]
}

func (a *allocator) foldable(o Operand) bool {
	info := a.f.Regs[o.Reg]
	return o.Memory > 0 && o.Memory <= info.Size && !info.Opaque
}

// fold leaves one operand in memory, unless each is worth a register.
func (s *step) fold(tied int) {
	best := -1
	for j, o := range s.Operands {
		if o.Writes() || j == tied || o.At != unplaced || !s.foldable(o) || s.where(o.Reg) != InMemory || s.repeats(o.Reg) {
			continue
		}
		class := s.class(o.Reg)
		crowded := (s.all[class] &^ s.used[class]).count() < spare
		if crowded || s.after[j] >= int64(len(s.block.Instrs)) || s.plan.homeless[s.head[o.Reg]] {
			if best < 0 || s.after[j] > s.after[best] {
				best = j
			}
		}
	}
	if best >= 0 {
		s.Operands[best].At = InMemory
	}
}

// load puts an operand that is read in a register that it may have.
func (s *step) load(o *Operand) {
	o.At = s.where(o.Reg)
	if o.At == InMemory || o.Only != 0 && !o.Only.Has(o.At) {
		o.At = s.bring(o.Reg, o.Only)
	}
}

// bring moves r to a new register.
func (s *step) bring(r Reg, only Set) int {
	class, from := s.class(r), s.where(r)
	clean := s.isStored(r, &s.state, s.block)
	n := s.take(r, s.allowed(Operand{Reg: r, Only: only}))
	s.move(r, n, from)
	if from != InMemory {
		s.release(class, from)
	}
	s.assign(r, n, clean)
	return n
}

// overwrite gives the result one register with operand j, which is copied there if need be.
func (s *step) overwrite(j int, result *Operand) {
	o := &s.Operands[j]
	class, from := s.class(o.Reg), s.where(o.Reg)
	if s.inPlace(j, result) {
		s.release(class, from)
		o.At, result.At = from, from
		return
	}
	if from != InMemory && !s.repeats(o.Reg) && !s.fixed[class].Has(from) {
		// The operand itself may be the best value to give up.
		s.locked[class] &^= 1 << from
		s.next[o.Reg] = s.after[j]
	}
	n := s.take(result.Reg, s.allowed(*o)&s.allowed(*result))
	if n != from {
		s.move(o.Reg, n, from)
	}
	o.At, result.At = n, n
}

func (s *step) placeResults(role Role) {
	for j := range s.Operands {
		if o := &s.Operands[j]; o.Role == role && o.At == unplaced {
			o.At = s.take(o.Reg, s.allowed(*o))
		}
	}
}

// take locks an empty register for r, and empties one if it must.
func (s *step) take(r Reg, allowed Set) int {
	class := s.class(r)
	allowed &^= s.locked[class]
	if allowed == 0 {
		panic(fmt.Sprintf("regalloc: instruction %d has more operands than there are registers", s.ID))
	}
	if allowed&^s.used[class] == 0 {
		victim, best := 0, int64(-1)
		for set := allowed; set != 0; set &= set - 1 {
			merit := s.evictionMerit(s.holds[class][set.first()])
			if s.like[r] != 0 && set.first() == s.wish(r) { // which saves a move later
				merit *= 3
			}
			if merit > best {
				victim, best = set.first(), merit
			}
		}
		s.evict(class, victim)
	}
	n := s.choose(r, allowed&^s.used[class])
	s.locked[class] |= 1 << n
	return n
}

// evictionMerit is greatest for the value that is best put in memory.
func (s *step) evictionMerit(r Reg) int64 {
	next := min(s.next[r], 1<<50)
	distance := next - int64(s.index)
	if s.isStored(r, &s.state, s.block) {
		distance *= 2
	}
	// Whatever is in memory at the loop's header has to go there anyway.
	if s.plan.homeless[s.head[r]] && (s.plan.fits[s.class(r)] || next >= int64(len(s.block.Instrs))) {
		return 1<<52 + distance
	}
	return distance
}

func (s *step) evict(class Class, n int) {
	r := s.holds[class][n]
	if !s.isStored(r, &s.state, s.block) && !s.storeOutside(r, s.block) {
		s.move(r, InMemory, n)
	}
	s.release(class, n)
}

func (s *step) move(r Reg, to, from int) {
	s.Before = append(s.Before, Move{Holding{r, to}, Holding{r, from}})
}

func (s *step) assign(r Reg, n int, clean bool) {
	s.put(s.class(r), n, r, clean)
	if s.wanted[s.head[r]] == InMemory {
		s.wanted[s.head[r]] = n
	}
}
