package neon

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

const stackPointer = 31

// address is a base and either an index or an offset, as one instruction can take them.
type address struct {
	regs          []reg // the base, unless it is the stack pointer, and the index
	onStack       bool
	shift, offset int
}

// address takes apart the pointer for an access of size bytes.
func (n *isa) address(p *ir.Value, size int) address {
	a := n.Address(p)
	if a.Index != nil && a.Base != nil && a.Offset == 0 && n.Uses(p) <= 2 && (a.Shift == 0 || a.Shift == terse.Log2(size)) {
		return address{regs: []reg{n.Reg(a.Base), n.Reg(a.Index)}, shift: a.Shift}
	}
	base, offset := n.Displace(p)
	if scaled(offset, size) || -256 <= offset && offset < 256 {
		return n.displaced(base, offset)
	}
	return n.displaced(p, 0)
}

func (n *isa) displaced(base *ir.Value, offset int) address {
	if base == nil {
		return address{onStack: true, offset: offset}
	}
	return address{regs: []reg{n.Reg(base)}, offset: offset}
}

func scaled(offset, size int) bool { return offset >= 0 && offset%size == 0 && offset/size < 4096 }

func (a address) base(at []place) int {
	if a.onStack {
		return stackPointer
	}
	return at[0].Num
}

// text is the address in Go's syntax, given the places of its registers.
func (a address) text(at []place) string {
	switch {
	case a.onStack:
		return fmt.Sprintf("%d(RSP)", a.offset)
	case len(at) == 1:
		return fmt.Sprintf("%d(%s)", a.offset, name(at[0]))
	case a.shift == 0:
		return expand("(%0)(%1)", at)
	}
	return fmt.Sprintf("(%s)(%s<<%d)", name(at[0]), name(at[1]), a.shift)
}

// encode is the store of size bytes of a vector register.
func (a address) encode(at []place, size int) opcode {
	op := strUnscaled.field(12, a.offset&511)
	switch {
	case len(at) == 2:
		op = strIndexed.field(16, at[1].Num).field(12, min(a.shift, 1))
	case scaled(a.offset, size):
		op = strScaled.field(10, a.offset/size)
	}
	return op.field(30, terse.Log2(size)&3).field(23, size/16).field(5, a.base(at))
}

// transfer emits a load or a store of a value of type t.
func (n *isa) transfer(p *ir.Value, t ir.Type, value operand) {
	a := n.address(p, t.Size())
	n.Emit(func(at []place) string {
		switch {
		case t.IsVector() || t.Kind.IsFloat():
			return a.encode(at[1:], t.Size()).with(loading, value.Writes()).registers(at[0].Num).line()
		case value.Writes():
			return fmt.Sprintf("%s %s, %s", moves[t.Kind], a.text(at[1:]), name(at[0]))
		}
		return fmt.Sprintf("%s %s, %s", moves[t.Kind], name(at[0]), a.text(at[1:]))
	}, append([]operand{value}, uses(a.regs)...)...)
}

// transferPair emits a load or a store of two whole registers, the first of which is at p.
func (n *isa) transferPair(p *ir.Value, first, second operand) {
	a := n.displaced(n.Displace(p))
	n.Emit(func(at []place) string {
		op := stp.with(loading, first.Writes()).field(15, a.offset/vectorBytes&127)
		return op.field(10, at[1].Num).registers(at[0].Num, a.base(at[2:])).line()
	}, append([]operand{first, second}, uses(a.regs)...)...)
}

// laneTransfer is the store of one lane.
func laneTransfer(size, index int) opcode {
	position := index*size | size/8
	return st1Lane.field(13, min(2*terse.Log2(size), 4)).field(10, position&7).field(30, position>>3)
}

func (n *isa) load(v *ir.Value) reg {
	result := n.NewFor(v.Type)
	switch g := n.groupOf(v); {
	case g != nil && v == g.values[1]:
		g.second = result
		n.Reg(g.values[0])
	case g != nil && g.second != 0:
		n.transferPair(v.Args[0], machine.Def(result), machine.Def(g.second))
	default:
		n.transfer(v.Args[0], v.Type, machine.Def(result))
	}
	return result
}

func (n *isa) store(v *ir.Value) {
	p, x := v.Args[0], v.Args[1]
	switch g := n.groupOf(v); {
	case g != nil && v != g.values[len(g.values)-1]:
	case g != nil && g.fields != nil:
		n.storeRecords(g)
	case g != nil:
		n.transferPair(g.values[0].Args[0], machine.Use(n.Reg(g.values[0].Args[1])), machine.Use(n.Reg(x)))
	case x.Op == ir.Extract && x.Int == 0:
		n.transfer(p, x.Kind().Vector(1), machine.Use(n.Reg(x.Args[0])))
	case n.absorb(x, ir.Extract):
		n.word(laneTransfer(x.Type.Size(), x.Int), machine.Use(n.Reg(x.Args[0])), machine.Use(n.Reg(p)))
	default:
		n.transfer(p, x.Type, machine.Use(n.Reg(x)))
	}
}
