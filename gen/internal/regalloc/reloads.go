package regalloc

import "slices"

// contents says which value with a home each register is known to hold, live or not.
type contents [NumClasses][32]Reg

// dropReloads removes each load from a home into a register that still has that value.
func dropReloads(f *Func) {
	entry := make([]*contents, len(f.Blocks))
	entry[0] = &contents{}
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			known := *entry[b.Index]
			known.run(f, b, false, func(succ *Block, arriving contents) {
				if entry[succ.Index] == nil {
					entry[succ.Index] = new(arriving)
				}
				changed = entry[succ.Index].meet(&arriving) && succ.Index <= b.Index || changed
			})
		}
	}
	for _, b := range f.Blocks {
		entry[b.Index].run(f, b, true, func(*Block, contents) {})
	}
}

// meet forgets what other disagrees with, and reports whether there was any.
func (c *contents) meet(other *contents) (changed bool) {
	for class := range c {
		for n, r := range c[class] {
			if r != 0 && r != other[class][n] {
				c[class][n], changed = 0, true
			}
		}
	}
	return changed
}

// run follows a block, and shows leave what is known at the end of each of its edges.
func (c *contents) run(f *Func, b *Block, drop bool, leave func(succ *Block, known contents)) {
	for _, in := range b.Instrs {
		c.move(f, &in.Before, drop)
		for _, o := range in.Operands {
			if o.Writes() {
				c[f.Regs[o.Reg].Class][o.At] = 0
			}
		}
		if in.Safepoint {
			var kept contents
			for _, h := range in.Live {
				if info := f.Regs[h.Reg]; info.Home && h.At != InMemory {
					kept[info.Class][h.At] = h.Reg
				}
			}
			*c = kept
		}
	}
	for i, succ := range b.Succs {
		known := *c
		known.move(f, &b.Edges[i], drop)
		leave(succ, known)
	}
}

func (c *contents) move(f *Func, moves *[]Move, drop bool) {
	needless := func(m Move) bool {
		if m.To.At == InMemory {
			return false
		}
		cell, from := &c[f.Regs[m.To.Reg].Class][m.To.At], f.Regs[m.From.Reg]
		if *cell == m.From.Reg {
			return true
		}
		// A copy into a narrower value may leave out some bytes.
		if *cell = 0; from.Home && from.Size <= f.Regs[m.To.Reg].Size {
			*cell = m.From.Reg
		}
		return false
	}
	if drop {
		*moves = slices.DeleteFunc(*moves, needless)
		return
	}
	for _, m := range *moves {
		needless(m)
	}
}
