package regalloc

import (
	"cmp"
	"slices"
)

// maxPairs bounds the work of joining two families.
const maxPairs = 512

// families groups Phis with their operands. No two members of a family are live
// at once, so they share a slot, and try for the same register.
type families struct {
	*liveness
	head    []Reg // the member that stands for each value's family
	members map[Reg][]Reg
	lastUse map[useIn]int
	// like names a Phi or a Phi's operand that a value flows into, and whose register it had best take.
	like []Reg
	only []Set // the registers that a value's users insist on
}

type useIn struct {
	reg   Reg
	block int
}

func newFamilies(l *liveness) *families {
	n := len(l.f.Regs)
	fs := &families{
		liveness: l, head: make([]Reg, n), members: map[Reg][]Reg{}, lastUse: map[useIn]int{},
		like: make([]Reg, n), only: make([]Set, n),
	}
	for r := range fs.head {
		fs.head[r] = Reg(r)
	}
	for _, b := range l.f.Blocks {
		for _, phi := range b.Phis {
			for _, r := range append([]Reg{phi.Reg}, phi.Args...) {
				if !l.f.Regs[r].Home {
					fs.members[r], fs.like[r] = []Reg{r}, phi.Reg
				}
			}
		}
	}
	for _, b := range slices.Backward(l.f.Blocks) {
		l.walk(b, func(i int, in *Instr) { fs.note(position{b.Index, i}, in) })
	}
	// The innermost loops matter most, and in them the back edges.
	blocks := slices.Clone(l.f.Blocks)
	slices.SortStableFunc(blocks, func(a, b *Block) int { return cmp.Compare(b.depth(), a.depth()) })
	for _, b := range blocks {
		for _, back := range []bool{true, false} {
			for _, phi := range b.Phis {
				for i, arg := range phi.Args {
					if b.Preds[i].Index >= b.Index == back {
						fs.join(fs.head[phi.Reg], fs.head[arg])
					}
				}
			}
		}
	}
	return fs
}

// note records the last uses in an instruction, and hands its result's wishes to the operands that die in it.
func (fs *families) note(at position, in *Instr) {
	var result Operand
	if i := slices.IndexFunc(in.Operands, Operand.Writes); i >= 0 {
		result = in.Operands[i]
	}
	tied := in.tiedResult() != nil
	for _, o := range in.Operands {
		if o.Writes() {
			continue
		}
		fs.only[o.Reg] = cmp.Or(o.Only, fs.only[o.Reg])
		if fs.next[o.Reg] != never {
			continue
		}
		if fs.members[o.Reg] != nil {
			fs.lastUse[useIn{o.Reg, at.block}] = at.index
		}
		hands := o.Role == Tied || !tied && result.Role == Def
		if info := fs.f.Regs[o.Reg]; hands && !info.Home && info.Class == fs.f.Regs[result.Reg].Class {
			fs.like[o.Reg] = cmp.Or(fs.like[o.Reg], fs.like[result.Reg])
		}
	}
}

func (fs *families) join(a, b Reg) {
	if a == b || fs.parked[a] || fs.parked[b] || fs.f.Regs[a] != fs.f.Regs[b] || len(fs.members[a])*len(fs.members[b]) > maxPairs {
		return
	}
	for _, x := range fs.members[a] {
		for _, y := range fs.members[b] {
			if fs.outlives(x, fs.defined[y]) || fs.outlives(y, fs.defined[x]) {
				return
			}
		}
	}
	for _, y := range fs.members[b] {
		fs.head[y] = a
	}
	fs.members[a] = append(fs.members[a], fs.members[b]...)
	delete(fs.members, b)
}

// outlives reports whether r is live just after the instruction at p, or defined there.
func (fs *families) outlives(r Reg, p position) bool {
	if def := fs.defined[r]; def.block == p.block && def.index >= p.index {
		return def.index == p.index
	}
	last, dies := fs.lastUse[useIn{r, p.block}]
	return dies && last > p.index || contains(fs.out[p.block], r)
}
