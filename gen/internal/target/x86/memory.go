package x86

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// An address is base + index<<shift + offset. A nil base is the stack pointer.
type address struct {
	base, index   *expr
	shift, offset int
}

func (s *selector) addressOf(p *ir.Value) *address {
	a := s.Address(p)
	return s.newAddress(a.Base, a.Index, a.Shift, a.Offset)
}

func (s *selector) newAddress(base, index *ir.Value, shift, offset int) *address {
	a := &address{shift: shift, offset: offset}
	if base != nil {
		a.base = s.val(base)
	}
	if index != nil {
		a.index = s.val(index)
	}
	return a
}

// loadedFrom is the address of v, if v is a Load that may become a memory operand of the given size.
func (s *selector) loadedFrom(v *ir.Value, size int) *address {
	if v = s.peel(v); v.Op != ir.Load || v.Type.Size() < size || !s.Fold(v) {
		return nil
	}
	return s.addressOf(v.Args[0])
}

// memory is an operand that can only be in memory.
func memory(a *address) *expr { return &expr{address: a} }

// locate adds the registers of an address, and returns how to print it.
func (in *instruction) locate(a *address) machine.Text {
	var base, index slot
	if a.base != nil {
		base = in.add(machine.Use(in.reg(a.base)), 8)
	}
	if a.index != nil {
		operand := machine.Use(in.reg(a.index))
		if a.index.class == machine.Vector && !in.avx512() {
			operand = operand.Among(0xffff &^ (1 << 4)) // qemu takes index 4 to mean none
		}
		index = in.add(operand, a.index.size)
	}
	return func(at []machine.Place) string {
		text := "(SP)"
		if a.base != nil {
			text = "(" + name(at[base.number], 8) + ")"
		}
		if a.offset != 0 || a.base == nil {
			text = fmt.Sprint(a.offset) + text
		}
		if a.index != nil {
			text += fmt.Sprintf("(%s*%d)", name(at[index.number], index.size), 1<<a.shift)
		}
		return text
	}
}

// load reads exactly the bytes of t. It fills the rest of a general register with zeros.
func load(t ir.Type, from *address) *expr {
	size := t.Size()
	switch {
	case !t.IsVector() && !t.Kind.IsFloat():
		return op(zeroExtension(size), size, memory(from))
	case size < 4:
		return op("VPBROADCAST"+laneSuffix(size), size, memory(from))
	}
	return op(vectorMove(size), size, memory(from))
}

func vectorMove(size int) string {
	return terse.If(size >= xmm, "VMOVUPS", terse.If(size == 8, "VMOVSD", "VMOVSS"))
}

func maskedMove(t ir.Type) string { return fmt.Sprint("VMOVDQU", t.Kind.Bits()) }

// store lowers an operation that has no result.
func (s *selector) store(v *ir.Value) {
	if v.Op == ir.Fence {
		s.verbatim("SFENCE")
		return
	}
	x := v.Args[1]
	size := x.Type.Size()
	var e *expr
	switch {
	case v.Op == ir.Store || v.Op == ir.StoreStream && size < xmm:
		e = s.stored(v.Args[0], x)
	case v.Op == ir.StoreStream:
		e = op("VMOVNTPS", size, s.val(x))
	case v.Op == ir.StorePart:
		e = op(maskedMove(x.Type), size, s.val(x)).under(s.val(v.Args[2]), nil)
	case v.Op == ir.StoreMasked && s.avx512():
		e = op(maskedMove(x.Type), size, s.val(x)).under(s.exactMask(v.Args[2], x.Type), nil)
	case v.Op == ir.StoreMasked:
		e = op("VMASKMOV"+packedSuffix(x.Kind().Size()), size, s.exactMask(v.Args[2], x.Type), s.val(x))
	default:
		s.unsupported(v)
		return
	}
	in := &instruction{selector: s}
	in.line(e, &slot{number: -1, address: in.locate(s.addressOf(v.Args[0]))})
	in.emit()
}

// stored is the instruction that writes x at p.
func (s *selector) stored(p, x *ir.Value) *expr {
	size := x.Type.Size()
	if x.Op == ir.Bitcast && s.Fold(x) {
		x = x.Args[0] // memory has no register class
	}
	if n, ok := smallConstant(x); ok {
		return op("MOV"+scalarSuffix(size), size).with(n)
	}
	if e := s.update(p, x); e != nil {
		return e
	}
	if s.absorbs(x, ir.Extract) && x.Int*size%xmm != 0 {
		return s.extractInteger(x)
	}
	e := s.inline(x)
	switch {
	case e.pending() && catalog[e.op].is(toMemory) && e.size == size:
		return e
	case e.class == machine.General:
		return op("MOV"+scalarSuffix(size), size, e)
	case size < 4:
		return op("VPEXTR"+laneSuffix(size), size, e).with(0)
	}
	return op(vectorMove(size), size, e)
}

// update is the instruction that changes the integer at p in place, if x is such a change.
func (s *selector) update(p, x *ir.Value) *expr {
	stem, size := scalarStems[x.Op], x.Type.Size()
	if stem == "" || x.Type.IsVector() || !x.Kind().IsInteger() || !s.Fold(x) {
		return nil
	}
	for old, change := range orders(x) {
		if old.Op != ir.Load || old.Args[0] != p || x.Op == ir.Sub && old != x.Args[0] || !s.Fold(old) {
			continue
		}
		if n, ok := smallConstant(change); ok {
			return op(stem+scalarSuffix(size), size).with(n)
		}
		return op(stem+scalarSuffix(size), size, s.val(change))
	}
	return nil
}

// gather emits a Gather. Its mask covers only real lanes, as the other indices hold anything.
func (s *selector) gather(v *ir.Value) *expr {
	indices, size, lane := v.Args[1], max(v.Type.Size(), xmm), v.Kind().Size()
	mnemonic := "VPGATHER" + laneSuffix(indices.Kind().Size()) + laneSuffix(lane)
	base, offset := s.Displace(v.Args[0])
	from := s.newAddress(base, nil, terse.Log2(v.Int), offset)
	from.index = s.val(indices).low(indices.Type.Size())

	live := liveBytes(v.Type).data
	if s.avx512() {
		live = word(machine.Mask, terse.If(v.Type.Size() < xmm, lowBits(v.Type.Lanes), lowBits(64))).data
	}
	result := emitted(machine.Vector, size, s.New(machine.Vector, size))
	in := &instruction{selector: s}
	in.add(machine.Early(result.reg), size)
	in.add(machine.Early(s.New(terse.If(s.avx512(), machine.Mask, machine.Vector), len(live))), size)
	place := in.locate(from)
	in.lines = append(in.lines, func(at []machine.Place) string {
		operands := terse.If(s.avx512(), "%[3]s, %[2]s", "%[2]s, %[3]s")
		// The gather merges into its result, so clear that to end the dependency.
		return s.setConstant(at[0], zeros(size).data) + "\n" + s.setConstant(at[1], live) + "\n" +
			fmt.Sprintf("%[1]s "+operands+", %[4]s", mnemonic, name(at[1], size), place(at), name(at[0], size))
	})
	in.emit()
	return result
}

// liveBytes has ones in the bytes of a register that a vector of type t fills.
func liveBytes(t ir.Type) *expr {
	return constant(lanesOf(t.Size(), 1, func(int) uint64 { return 0xff }))
}
