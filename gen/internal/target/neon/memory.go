package neon

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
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
	if a.Index != nil && a.Base != nil && a.Offset == 0 && n.Uses(p) <= 2 && (a.Shift == 0 || a.Shift == log2(size)) {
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
	return op.field(30, log2(size)&3).field(23, size/16).field(5, a.base(at))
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
	return st1Lane.field(13, min(2*log2(size), 4)).field(10, position&7).field(30, position>>3)
}

// A pair of loads is emitted at the earlier one, and a pair of stores at the later.
func (n *isa) load(v *ir.Value) reg {
	result := n.NewFor(v.Type)
	pair := n.pairOf(v)
	switch {
	case pair != nil && v == pair.high:
		pair.result = result
		n.Reg(pair.low)
	case pair != nil && pair.result != 0:
		n.transferPair(v.Args[0], machine.Def(result), machine.Def(pair.result))
	default:
		n.transfer(v.Args[0], v.Type, machine.Def(result))
	}
	return result
}

func (n *isa) store(v *ir.Value) {
	p, x := v.Args[0], v.Args[1]
	pair := n.pairOf(v)
	switch {
	case pair != nil && v == pair.high:
		n.transferPair(pair.low.Args[0], machine.Use(n.Reg(pair.low.Args[1])), machine.Use(n.Reg(x)))
	case pair != nil:
	case x.Op == ir.Extract && x.Int == 0:
		n.transfer(p, x.Kind().Vector(1), machine.Use(n.Reg(x.Args[0])))
	case n.absorb(x, ir.Extract):
		n.word(laneTransfer(x.Type.Size(), x.Int), machine.Use(n.Reg(x.Args[0])), machine.Use(n.Reg(p)))
	default:
		n.transfer(p, x.Type, machine.Use(n.Reg(x)))
	}
}

// pair is two loads or two stores of neighbouring registers' worth. The low one comes first.
type pair struct {
	low, high *ir.Value
	result    reg // of high, once that is known to be needed
}

// pairs holds those of one block.
type pairs struct {
	block *ir.Block
	of    map[*ir.Value]*pair
}

// maxPairGap is how many values a load may move up to join another.
const maxPairGap = 24

func (n *isa) pairOf(v *ir.Value) *pair {
	if n.pairs.block != v.Block {
		n.pairs = pairs{v.Block, n.findPairs(v.Block)}
	}
	return n.pairs.of[v]
}

func (n *isa) findPairs(b *ir.Block) map[*ir.Value]*pair {
	type spot struct {
		op     ir.Op
		base   *ir.Value
		offset int
	}
	found, waiting := map[*ir.Value]*pair{}, map[spot]int{}
	lastEffect, lastAccess := -1, -1
	for i, v := range b.Values {
		if v.Op == ir.Load && v.Type.Size() == vectorBytes || v.Op == ir.Store && v.Args[1].Type.Size() == vectorBytes {
			base, offset := n.Displace(v.Args[0])
			low, ok := waiting[spot{v.Op, base, offset - vectorBytes}]
			near := v.Op == ir.Load && low > lastEffect && i-low <= maxPairGap || v.Op == ir.Store && low == lastAccess
			if ok && near && found[b.Values[low]] == nil {
				found[v] = &pair{low: b.Values[low], high: v}
				found[b.Values[low]] = found[v]
			} else if offset%vectorBytes == 0 && -1024 <= offset && offset < 1024 {
				waiting[spot{v.Op, base, offset}] = i
			}
		}
		if v.HasEffect() {
			lastEffect = i
		}
		if v.HasEffect() || v.Op.Is(ir.Reads) {
			lastAccess = i
		}
	}
	return found
}
