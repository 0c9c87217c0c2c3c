package machine

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/regalloc"
)

// yield prints the slow path of a Poll. The runtime may move the stack, and
// adjusts only the arguments, so each pointer waits as an offset from its root.
func (p *printer) yield(out *node, poll *ir.Value, live []regalloc.Holding, widest int) {
	defer func(before bool) { p.usesSlots, p.yields = before, append(p.yields, out) }(p.usesSlots)
	for _, h := range live {
		if h.At != regalloc.InMemory && !p.code.Regs[h.Reg].Home {
			p.move(out, regalloc.Move{To: regalloc.Holding{Reg: h.Reg, At: regalloc.InMemory}, From: h})
		}
	}
	p.rebase(out, poll, live, ir.Sub)
	out.add(p.isa.Leave(widest))
	out.add("CALL " + p.File.Yield() + "(SB)")
	p.setBase(out)
	p.rebase(out, poll, live, ir.Add)
	for _, h := range live {
		if h.At != regalloc.InMemory {
			p.move(out, regalloc.Move{To: h, From: regalloc.Holding{Reg: h.Reg, At: regalloc.InMemory}})
		}
	}
}

// rebase subtracts its root from the slot of each live pointer, or adds it back.
func (p *printer) rebase(out *node, poll *ir.Value, live []regalloc.Holding, op ir.Op) {
	var scratch []Place
	for _, n := range p.spec.Registers[General][:3] {
		if n != p.frame.base.Num {
			scratch = append(scratch, Place{Class: General, Num: n})
		}
	}
	pointer, origin := scratch[0], scratch[1]
	for _, h := range live {
		if !p.code.Regs[h.Reg].Pointer {
			continue
		}
		v := p.regs[h.Reg].source
		root := p.root(v, poll)
		if root == nil {
			p.fail(fmt.Errorf("%s is live across a Poll, and has no Anchor", v.Describe()))
			continue
		}
		if root.Op == ir.Table {
			continue
		}
		slot := p.place(regalloc.Holding{Reg: h.Reg, At: regalloc.InMemory})
		out.add(p.isa.Move(pointer, slot, wordSize))
		out.add(p.fromHome(origin, root))
		out.add(p.isa.Combine(op, pointer, origin))
		out.add(p.isa.Move(slot, pointer, wordSize))
	}
}

// root is the Param, Local, Table or Anchor that tells where the object of a pointer is after a Poll, or nil.
func (p *printer) root(pointer, poll *ir.Value) *ir.Value {
	root := pointer.Root()
	if anchor := p.anchors[root]; anchor != nil && p.precedes(anchor, poll) {
		return anchor
	}
	if root.Op == ir.Anchor {
		return root
	}
	// A Phi needs no Anchor if all that reaches it is from one object.
	var only *ir.Value
	for seen, work := map[*ir.Value]bool{}, []*ir.Value{root}; len(work) > 0; work = work[1:] {
		switch v := work[0].Root(); {
		case seen[v] || v.Kind() != ir.Ptr:
		case v.Op == ir.Phi || v.Op == ir.Select || v.Op == ir.Anchor:
			seen[v], work = true, append(work, v.Args...)
		case only == nil && (v.Op == ir.Param || v.Op == ir.Local || v.Op == ir.Table):
			seen[v], only = true, v
		default:
			return nil
		}
	}
	return only
}

// precedes reports whether the effect a runs on every path to b.
func (p *printer) precedes(a, b *ir.Value) bool {
	return p.values[a.ID].effects < p.values[b.ID].effects && p.f.Dominators().Dominates(a.Block, b.Block)
}
