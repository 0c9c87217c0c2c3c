package regalloc

import (
	"cmp"
	"math"
	"slices"
)

// Distances are in instructions. Edges that are seldom taken count as long.
const (
	leavingLoop = 1 << 20
	turningCold = 1 << 26
	never       = math.MaxInt64
)

// nextUse is how far away a live value's next use is.
type nextUse struct {
	reg      Reg
	distance int64
}

// position is an instruction. Phis are at index -1, and homes in block -1.
type position struct{ block, index int }

// liveness holds, by block, the values that are live on entry (but for its
// Phis) and on exit (with the operands of the Phis ahead), sorted by register.
type liveness struct {
	f       *Func
	in, out [][]nextUse
	defined []position
	phiUse  []int64 // the distance from a Phi to its first use

	// A block lists at most so many values on entry, besides pointers. Any other is
	// parked: it has a slot to itself, and goes there as it leaves the block that defines it.
	tracked int
	parked  []bool
	crowded bool // some block has left a value out

	next    []int64 // during a walk: where each value is next used
	touched []Reg   // the entries of next that may not be never
}

// mostTracked keeps the work from growing with the product of blocks and live
// values. It is far more than any target has registers for.
const mostTracked = 256

func newLiveness(f *Func, tracked int) *liveness {
	l := &liveness{
		f: f, in: make([][]nextUse, len(f.Blocks)), out: make([][]nextUse, len(f.Blocks)),
		defined: slices.Repeat([]position{{-1, 0}}, len(f.Regs)),
		phiUse:  make([]int64, len(f.Regs)),
		tracked: tracked, parked: make([]bool, len(f.Regs)),
		next: slices.Repeat([]int64{never}, len(f.Regs)),
	}
	// Each pass carries the values over one more back edge.
	passes := 2 + slices.MaxFunc(f.Blocks, func(a, b *Block) int { return a.depth() - b.depth() }).depth()
	for again := true; again && passes > 0; passes-- {
		again = false
		for _, b := range slices.Backward(f.Blocks) {
			before := len(l.in[b.Index])
			l.update(b)
			// Only a loop's header is ahead of blocks that were visited before it.
			again = again || (l.crowded || len(l.in[b.Index]) != before) && b.isHeader()
		}
	}
	return l
}

func (b *Block) isHeader() bool { return b.Loop != nil && b.Loop.First == b.Index }

func (b *Block) depth() int {
	if b.Loop == nil {
		return 0
	}
	return b.Loop.Depth
}

func (l *liveness) update(b *Block) {
	l.reset(nil, 0)
	for _, succ := range b.Succs {
		var length int64
		if b.Loop != nil && !b.Loop.Contains(succ.Index) {
			length += leavingLoop
		}
		if succ.Cold && !b.Cold {
			length += turningCold
		}
		for _, u := range l.in[succ.Index] {
			l.use(u.reg, length+u.distance)
		}
		edge := slices.Index(succ.Preds, b)
		for _, phi := range succ.Phis {
			l.use(phi.Args[edge], length+l.phiUse[phi.Reg])
		}
	}
	for _, r := range l.parkedBy(b) {
		l.use(r, turningCold)
	}
	l.out[b.Index] = l.snapshot()
	l.walk(b, func(i int, in *Instr) {
		for _, o := range in.Operands {
			if o.Writes() {
				l.defined[o.Reg] = position{b.Index, i}
			}
		}
	})
	for _, phi := range b.Phis {
		l.defined[phi.Reg] = position{b.Index, -1}
		l.phiUse[phi.Reg], l.next[phi.Reg] = min(l.next[phi.Reg], turningCold), never
	}
	l.parkFarthest()
	l.in[b.Index] = l.snapshot()
}

// parkFarthest leaves no more values live than are tracked.
func (l *liveness) parkFarthest() {
	if len(l.touched) <= l.tracked {
		return
	}
	live := slices.DeleteFunc(slices.Clone(l.touched), func(r Reg) bool { return l.next[r] == never || l.f.Regs[r].Pointer })
	if len(live) <= l.tracked {
		return
	}
	l.crowded = true
	slices.SortFunc(live, func(a, b Reg) int { return cmp.Or(cmp.Compare(l.next[a], l.next[b]), cmp.Compare(a, b)) })
	// Some room is left, so that the blocks before this one seldom have to sort again.
	for _, r := range live[l.tracked*3/4:] {
		l.next[r], l.parked[r] = never, !l.f.Regs[r].Home
	}
}

// parkedBy is the parked values that b defines.
func (l *liveness) parkedBy(b *Block) (parked []Reg) {
	if !l.crowded {
		return nil
	}
	for _, phi := range b.Phis {
		parked = append(parked, phi.Reg)
	}
	for _, in := range b.Instrs {
		for _, o := range in.Operands {
			if o.Writes() {
				parked = append(parked, o.Reg)
			}
		}
	}
	return slices.DeleteFunc(parked, func(r Reg) bool { return !l.parked[r] })
}

// reset makes the given values live, and no others.
func (l *liveness) reset(live []nextUse, from int) {
	for _, r := range l.touched {
		l.next[r] = never
	}
	l.touched = l.touched[:0]
	for _, u := range live {
		l.use(u.reg, int64(from)+u.distance)
	}
}

func (l *liveness) use(r Reg, at int64) {
	if l.next[r] == never {
		l.touched = append(l.touched, r)
	}
	l.next[r] = min(l.next[r], at)
}

func (l *liveness) snapshot() []nextUse {
	l.touched = slices.DeleteFunc(l.touched, func(r Reg) bool { return l.next[r] == never })
	slices.Sort(l.touched)
	live := make([]nextUse, len(l.touched))
	for i, r := range l.touched {
		live[i] = nextUse{r, l.next[r]}
	}
	return live
}

// walk visits b backwards. During each visit, next is as it is just after the
// instruction. In the end it is as at the start of b, after the Phis.
func (l *liveness) walk(b *Block, visit func(i int, in *Instr)) {
	l.reset(l.out[b.Index], len(b.Instrs))
	for i, in := range slices.Backward(b.Instrs) {
		visit(i, in)
		for _, o := range in.Operands {
			if o.Writes() {
				l.next[o.Reg] = never
			} else {
				l.use(o.Reg, int64(i))
			}
		}
	}
}

func contains(live []nextUse, r Reg) bool {
	_, found := slices.BinarySearchFunc(live, r, func(u nextUse, r Reg) int { return cmp.Compare(u.reg, r) })
	return found
}

// pressure calls visit with the number of registers of each class that each
// instruction of b needs for the values that count.
func (l *liveness) pressure(b *Block, counts func(Reg) bool, visit func(need [NumClasses]int)) {
	var live [NumClasses]int
	for _, u := range l.out[b.Index] {
		if counts(u.reg) {
			live[l.f.Regs[u.reg].Class]++
		}
	}
	visit(live)
	l.walk(b, func(_ int, in *Instr) {
		after := live
		var early [NumClasses]int
		overwrites := false
		for j, o := range in.Operands {
			class, dead := l.f.Regs[o.Reg].Class, l.next[o.Reg] == never
			switch {
			case o.Writes() && dead:
				after[class]++
			case o.Writes():
				live[class]--
			case dead && counts(o.Reg):
				overwrites = overwrites || o.Role == Tied
				if in.count(o.Reg, j) == 0 {
					live[class]++
				}
			}
			if o.Role == Early {
				early[class]++
			}
		}
		if result := in.tiedResult(); result != nil {
			switch class := l.f.Regs[result.Reg].Class; {
			case result.Role == Def && !overwrites:
				early[class]++
			case result.Role == Early && overwrites:
				early[class]--
			}
		}
		for class := range after {
			after[class] = max(after[class], live[class]+early[class])
		}
		visit(after)
	})
}

// count is how many of the first n operands are r.
func (in *Instr) count(r Reg, n int) (count int) {
	for _, o := range in.Operands[:n] {
		if o.Reg == r {
			count++
		}
	}
	return count
}

// repeats reports whether r is more than one of the operands.
func (in *Instr) repeats(r Reg) bool { return in.count(r, len(in.Operands)) > 1 }

// tiedResult is the result that overwrites a Tied operand, or nil.
func (in *Instr) tiedResult() *Operand {
	if !slices.ContainsFunc(in.Operands, func(o Operand) bool { return o.Role == Tied }) {
		return nil
	}
	return &in.Operands[slices.IndexFunc(in.Operands, Operand.Writes)]
}
