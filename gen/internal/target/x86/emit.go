package x86

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// reg emits e and all that it needs, and returns its register.
func (s *selector) reg(e *expr) machine.Reg {
	switch e = e.root(); {
	case e.reg != 0:
	case e.value != nil:
		e.reg = s.Reg(e.value)
	case e.data != nil:
		e.reg = s.Constant(e.class, e.data)
	default:
		e.reg = s.New(e.class, terse.If(e.class == machine.Vector, max(e.size, xmm), 8))
		in := &instruction{selector: s}
		in.define(e)
		in.emit()
	}
	return e.reg
}

// An instruction gathers the operands and lines of what the allocator sees as one.
type instruction struct {
	*selector
	operands []machine.Operand
	lines    []machine.Text
}

// A slot is an operand of one line.
type slot struct {
	number    int  // among the instruction's operands, or -1 for an address
	size      int  // the bytes that are read or written
	broadcast bool // the address holds one lane
	address   machine.Text
}

func (in *instruction) emit() { in.Emit(in.text, in.operands...) }

func (in *instruction) text(at []machine.Place) string {
	lines := make([]string, len(in.lines))
	for i, line := range in.lines {
		lines[i] = line(at)
	}
	return strings.Join(lines, "\n")
}

func (in *instruction) add(o machine.Operand, size int) slot {
	in.operands = append(in.operands, o)
	return slot{number: len(in.operands) - 1, size: size}
}

// define adds the lines that put e in its register.
func (in *instruction) define(e *expr) {
	clearFirst := catalog[e.op].is(clears) && e.merge == nil
	result := in.add(terse.If(clearFirst, machine.Early, machine.Def)(e.reg), e.size)
	if clearFirst {
		in.lines = append(in.lines, func(at []machine.Place) string { return in.setConstant(at[result.number], make([]byte, 8)) })
	}
	if e.flags != nil {
		in.line(e.flags, nil)
	}
	in.line(e, &result)
}

// line adds the instruction e, whose result is nil if it only sets flags.
func (in *instruction) line(e *expr, result *slot) {
	o := catalog[e.op]
	in.check(e, o)
	toRegister := result != nil && result.number >= 0
	tied := o.is(overwrites) && toRegister
	sources := in.sources(e, o, tied, result == nil || toRegister)
	var mask []slot
	if e.mask != nil {
		mask = append(mask, in.add(machine.Use(in.reg(e.mask)), 8))
	}
	if e.merge != nil && !tied {
		in.add(machine.Tied(in.reg(e.merge)), e.size)
	}
	// A blend takes its other lanes from an operand, and a comparison clears them unasked.
	zeroing := e.mask != nil && e.merge == nil && toRegister && e.class == machine.Vector && !strings.Contains(e.op, "BLENDM")

	in.lines = append(in.lines, func(at []machine.Place) string {
		name, imm, order := e.op, e.imm, arrange(o, sources, result, tied, at)
		if tied && o.is(commutes) && len(order) == 3 {
			name, imm = permuted(name, imm, [3]int(order))
		}
		var slots []slot
		for _, i := range slices.Backward(order[terse.If(tied, 1, 0):]) {
			slots = append(slots, sources[i])
		}
		if slots = append(slots, mask...); result != nil {
			slots = append(slots, *result)
		}
		if o.is(sizedXYZ) || o.is(sizedXY) && sources[0].size < zmm {
			name += vectorLetter(sources[0].size)
		}
		var fields []string
		if e.hasImm {
			fields = append(fields, immediate(imm))
		}
		for _, sl := range slots {
			field, broadcast := in.field(sl, o, at)
			fields, name = append(fields, field), name+terse.If(broadcast, ".BCST", "")
		}
		if o.is(unswapped) {
			slices.Reverse(fields)
		}
		return name + terse.If(zeroing, ".Z ", " ") + strings.Join(fields, ", ")
	})
}

// check fails the function unless the target has e.
func (in *instruction) check(e *expr, o opcode) {
	broadcastsGeneral := strings.HasPrefix(e.op, "VPBROADCAST") && e.args[0].class == machine.General && e.args[0].root().address == nil
	needsEVEX := e.mask != nil || e.size > ymm || broadcastsGeneral
	if !o.is(in.set) || needsEVEX && !in.avx512() {
		in.Unsupported(in.current)
	}
}

// sources adds the operands that e reads.
func (in *instruction) sources(e *expr, o opcode, tied, memoryAllowed bool) []slot {
	last := len(e.args) - 1
	slots := make([]slot, len(e.args))
	inMemory := make([]bool, len(e.args)) // which may be
	// A merging instruction must overwrite the operand that it merges with.
	mayTie := func(i int) bool {
		return tied && terse.If(e.merge != nil, e.args[i] == e.merge, i == 0 || o.is(commutes))
	}
	folded := -1
	for i, arg := range slices.Backward(e.args) {
		slots[i].size = readSize(e, o, arg)
		switch {
		case !memoryAllowed || o.is(noMemory) || o.is(noMemoryOnAVX2) && !in.avx512():
		case e.class == machine.General && !o.is(toGeneral): // a VMOVD or VMOVQ out of a vector
		case mayTie(i) && (e.merge != nil || !o.is(commutes) || last == 0):
		case o.is(memoryFirst | memorySecond):
			inMemory[i] = i == terse.If(o.is(memoryFirst), 0, 1)
		default:
			inMemory[i] = i == last || o.is(commutes|unswapped)
		}
		if inMemory[i] && folded < 0 && in.fold(arg.root(), o, &slots[i]) {
			folded = i
		}
	}
	for i, arg := range e.args {
		if i == folded {
			continue
		}
		operand := terse.If(mayTie(i), machine.Tied, machine.Use)(in.reg(arg))
		// An argument's home may stand in for it, and go vet checks the size of that access.
		if size := slots[i].size; inMemory[i] && folded < 0 && (arg.class == machine.Vector || size == 8) {
			operand = operand.OrMemory(size)
		}
		if i == last && e.fixed != 0 {
			operand = operand.In(e.fixed)
		}
		slots[i] = in.add(operand, slots[i].size)
	}
	return slots
}

// readSize is the number of bytes of arg that e reads.
func readSize(e *expr, o opcode, arg *expr) int {
	switch {
	case arg.viewOf != nil:
		return arg.size
	case o.is(oneLane):
		return o.lane
	case arg.class == machine.Vector:
		return max(e.size, xmm)
	}
	return e.size
}

// fold makes sl the memory that arg is or is loaded from, if it can.
func (in *instruction) fold(arg *expr, o opcode, sl *slot) bool {
	from := arg.address
	if v := arg.value; v != nil && arg.refs == 1 && arg.reg == 0 && (in.avx512() || !o.is(overread)) {
		size := sl.size
		broadcast := v.Op == ir.Splat && in.broadcasts(o) && v.Kind().Size() == o.lane && in.Fold(v)
		if broadcast {
			v, size = v.Args[0], o.lane
		}
		from = in.loadedFrom(v, size)
		sl.broadcast = broadcast && from != nil
	}
	if from != nil {
		sl.number, sl.address = -1, in.locate(from)
	}
	return from != nil
}

func (s *selector) broadcasts(o opcode) bool { return s.avx512() && o.lane >= 4 && !o.is(noBroadcast) }

// arrange orders the sources now that they have places: the one that is
// overwritten comes first, and one in memory last.
func arrange(o opcode, sources []slot, result *slot, tied bool, at []machine.Place) []int {
	order := []int{0, 1, 2}[:len(sources)]
	if !o.is(commutes) {
		return order
	}
	register := func(i int) int {
		if sources[i].number < 0 {
			return -1
		}
		return at[sources[i].number].Num
	}
	rank := func(i int) int {
		return terse.If(register(i) < 0, 1, terse.If(tied && register(i) == at[result.number].Num, -1, 0))
	}
	slices.SortStableFunc(order, func(i, j int) int { return rank(i) - rank(j) })
	return order
}

// permuted is the name and immediate of a VPTERNLOG or a fused multiply-add with its operands in another order.
func permuted(name string, imm int64, order [3]int) (string, int64) {
	if strings.HasPrefix(name, "VF") {
		const addend = 2
		form := [3]string{"231", "132", "213"}[slices.Index(order[:], addend)]
		return name[:len(name)-2] + form + name[len(name)-2:], imm
	}
	var inputs [3]uint8
	for position, i := range order {
		inputs[i] = truthInputs[position]
	}
	return name, int64(applyTruth(uint8(imm), inputs))
}

// field prints an operand, and reports whether it is an embedded broadcast.
func (s *selector) field(sl slot, o opcode, at []machine.Place) (text string, broadcast bool) {
	if sl.number < 0 {
		return sl.address(at), sl.broadcast
	}
	p := at[sl.number]
	if p.IsRegister() || p.Const == nil {
		return name(p, sl.size), false
	}
	data := resize(p.Const, sl.size)
	if s.broadcasts(o) && period(data) <= o.lane {
		return s.data(data[:o.lane]), true
	}
	return s.data(data), false
}

func immediate(n int64) string { return fmt.Sprintf(terse.If(n > 64, "$%#x", "$%d"), n) }

// verbatim emits fixed text, in which %[n]s is the name of general register operand n.
func (s *selector) verbatim(format string, operands ...machine.Operand) {
	s.Emit(func(at []machine.Place) string {
		names := make([]any, len(at))
		for i, p := range at {
			names[i] = name(p, 8)
		}
		return fmt.Sprintf(format, names...)
	}, operands...)
}
