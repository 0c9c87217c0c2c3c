package machine

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/regalloc"
)

// yield prints the slow path of a Poll. The runtime may move the stack, and
// adjusts only the arguments, so each pointer waits as an offset from its root.
func (p *printer) yield(out *node, live []regalloc.Holding, widest int) {
	for _, h := range live {
		if h.At != regalloc.InMemory && !p.code.Regs[h.Reg].Home {
			p.move(out, regalloc.Move{To: regalloc.Holding{Reg: h.Reg, At: regalloc.InMemory}, From: h})
		}
	}
	p.rebase(out, live, ir.Sub)
	out.add(p.isa.Leave(widest))
	out.add("CALL " + p.File.Yield() + "(SB)")
	p.setBase(out)
	p.rebase(out, live, ir.Add)
	for _, h := range live {
		if h.At != regalloc.InMemory {
			p.move(out, regalloc.Move{To: h, From: regalloc.Holding{Reg: h.Reg, At: regalloc.InMemory}})
		}
	}
}

// rebase subtracts its root from the slot of each live pointer, or adds it back.
func (p *printer) rebase(out *node, live []regalloc.Holding, op ir.Op) {
	var scratch []Place
	for _, n := range p.spec.Registers[General][:3] {
		if n != p.frame.base.Num {
			scratch = append(scratch, Place{Class: General, Num: n})
		}
	}
	pointer, origin := scratch[0], scratch[1]
	for _, h := range live {
		if p.code.Regs[h.Reg].Home {
			continue
		}
		v := p.regs[h.Reg].source
		if v == nil || v.Kind() != ir.Ptr {
			continue
		}
		root := v.Root()
		if anchor := p.anchors[root]; anchor != nil {
			root = anchor
		}
		switch root.Op {
		case ir.Table:
			continue
		case ir.Param, ir.Local, ir.Anchor:
		default:
			p.fail(fmt.Errorf("%s is live across a Poll, and has no Anchor", v.Describe()))
			continue
		}
		slot := p.place(regalloc.Holding{Reg: h.Reg, At: regalloc.InMemory})
		out.add(p.isa.Move(pointer, slot, wordSize))
		out.add(p.fromHome(origin, root))
		out.add(p.isa.Combine(op, pointer, origin))
		out.add(p.isa.Move(slot, pointer, wordSize))
	}
}
