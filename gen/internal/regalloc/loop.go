package regalloc

import (
	"cmp"
	"slices"
)

// spare is the registers that a loop with too many Phis keeps for working on them.
const spare = 3

// plan says how a loop shares out the registers.
type plan struct {
	resident map[Reg]bool    // the invariants that have a register at the header
	homeless map[Reg]bool    // the families that are in memory there
	reserved [NumClasses]Set // the registers in use there
	fits     [NumClasses]bool
}

// survey is what the often-run blocks of a loop ask for.
type survey struct {
	need     [NumClasses]int // at most, for the values that the loop defines
	fixed    [NumClasses]Set // the registers that instructions insist on
	stubborn map[Reg]bool    // the invariants that must be loaded to be used
	worth    map[Reg]int     // of having an invariant in a register
}

func (a *allocator) survey(l *Loop) survey {
	s := survey{worth: map[Reg]int{}, stubborn: map[Reg]bool{}}
	varies := func(r Reg) bool { return l.Contains(a.defined[r].block) }
	for _, b := range a.f.Blocks[l.First : l.Last+1] {
		if b.Cold && !a.f.Blocks[l.First].Cold {
			continue
		}
		a.pressure(b, varies, func(need [NumClasses]int) {
			for class := range need {
				s.need[class] = max(s.need[class], need[class])
			}
		})
		weight := 1 << min(3*(b.Loop.Depth-l.Depth), 18)
		for _, in := range b.Instrs {
			for _, o := range in.Operands {
				if o.Only.single() {
					s.fixed[a.class(o.Reg)] |= o.Only
				}
				switch {
				case varies(o.Reg):
				case o.Role == Tied || a.foldable(o):
					s.worth[o.Reg] += weight
				default:
					s.worth[o.Reg] += 3 * weight
					s.stubborn[o.Reg] = true
				}
			}
		}
	}
	return s
}

// enterLoop picks the state at a loop's header. Registers go first to what the
// loop computes, then to the invariants that it uses, then to what only passes through.
func (a *allocator) enterLoop(header *Block) {
	s := a.survey(header.Loop)
	preds := mainPreds(header)
	pred := preds[len(preds)-1]
	before := &a.exit[pred.Index]
	p := &plan{resident: map[Reg]bool{}, homeless: map[Reg]bool{}}
	a.plans[header.Loop], a.plan = p, p

	invariants := slices.Clone(a.in[header.Index])
	slices.SortStableFunc(invariants, func(x, y nextUse) int {
		return cmp.Or(cmp.Compare(s.worth[y.reg], s.worth[x.reg]), cmp.Compare(x.distance, y.distance))
	})
	room := a.room(s, invariants)
	var moving []Reg
	for _, u := range invariants {
		r, class := u.reg, a.class(u.reg)
		n, clean := before.find(class, r), a.isStored(r, before, pred)
		switch {
		case room[class] <= 0 || s.worth[r] == 0 && n == InMemory:
			p.homeless[a.head[r]] = true
			if !clean {
				a.storeOutside(r, header)
			}
			continue
		case n == InMemory || s.fixed[class].Has(n):
			moving = append(moving, r)
		default:
			a.settle(r, n, clean)
		}
		p.resident[r] = true
		room[class]--
	}
	a.placePhis(header, a.residentPhis(header, s), pred, s.fixed)
	for _, r := range moving {
		a.settleAnywhere(r, s.fixed, a.isStored(r, before, pred))
	}
	p.reserved = a.used
}

// room is how many invariants of each class can stay in registers, if they are taken in order.
func (a *allocator) room(s survey, invariants []nextUse) (room [NumClasses]int) {
	var rank [NumClasses]int
	var loads [NumClasses]bool
	for class := range room {
		room[class] = len(a.order[class]) - s.need[class]
	}
	for _, u := range invariants {
		class := a.class(u.reg)
		rank[class]++
		loads[class] = loads[class] || rank[class] > room[class] && s.stubborn[u.reg]
	}
	for class := range room {
		if loads[class] {
			room[class]-- // for the rest to be loaded into
		}
		a.plan.fits[class] = room[class] >= 0
	}
	return room
}

// residentPhis is the Phis of a header that get registers. The others stay in their slots.
func (a *allocator) residentPhis(header *Block, s survey) []Phi {
	phis := slices.Clone(header.Phis)
	slices.SortStableFunc(phis, func(x, y Phi) int { return cmp.Compare(a.phiUse[x.Reg], a.phiUse[y.Reg]) })
	var count [NumClasses]int
	return slices.DeleteFunc(phis, func(phi Phi) bool {
		class := a.class(phi.Reg)
		registers := len(a.order[class])
		count[class]++
		drop := s.need[class] > registers && count[class] > registers-spare
		if drop {
			a.plan.homeless[a.head[phi.Reg]] = true
		}
		return drop
	})
}
