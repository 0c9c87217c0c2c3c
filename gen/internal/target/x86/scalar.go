package x86

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// scalarStems names the operations that can also change memory in place.
var scalarStems = map[ir.Op]string{ir.Add: "ADD", ir.Sub: "SUB", ir.And: "AND", ir.Or: "OR", ir.Xor: "XOR"}

var countStems = map[ir.Op]string{ir.LeadingZeros: "LZCNT", ir.TrailingZeros: "TZCNT", ir.OnesCount: "POPCNT"}

// alu is an instruction on general registers. Narrow integers are worked on as 32 bits.
func alu(stem string, size int, args ...*expr) *expr {
	size = max(size, 4)
	return op(stem+scalarSuffix(size), size, args...)
}

// smallConstant is a scalar constant as an immediate, which has 32 bits and a sign.
func smallConstant(v *ir.Value) (int, bool) {
	bits, ok := v.ConstBits()
	n := v.Kind().Signed().Extend(bits)
	return int(n), ok && !v.Type.IsVector() && n == int64(int32(n))
}

// lowerScalar lowers an operation whose result is in a general register.
func (s *selector) lowerScalar(v *ir.Value) *expr {
	size := v.Type.Size()
	if v.Op.Is(ir.Compares) || v.Op == ir.Any || v.Op == ir.All {
		return s.test(v).set()
	}
	switch v.Op {
	case ir.AddPtr:
		return s.addPointer(v)
	case ir.Add:
		return s.add(v)
	case ir.Sub, ir.Or, ir.Xor:
		return s.binary(v)
	case ir.And:
		return s.and(v)
	case ir.AndNot:
		if bits, ok := v.Args[1].ConstBits(); ok {
			return keep(s.val(v.Args[0]), size, v.Kind().Wrap(^bits))
		}
		return alu("ANDN", size, s.val(v.Args[1]), s.val(v.Args[0]))
	case ir.Mul:
		return s.multiply(v)
	case ir.Neg:
		return alu("NEG", size, s.val(v.Args[0]))
	case ir.Not:
		if v.Kind() == ir.Bool {
			return s.test(v).set()
		}
		return alu("NOT", size, s.val(v.Args[0]))
	case ir.Div, ir.Rem:
		return s.divide(v)
	case ir.MulHigh:
		return s.multiplyHigh(v)
	case ir.ShiftLeft, ir.ShiftRight:
		return s.shiftScalar(v)
	case ir.RotateLeft:
		return s.rotateScalar(v)
	case ir.ReverseBytes:
		return terse.If(size == 2, op("ROLW", size, s.val(v.Args[0])).with(8), alu("BSWAP", size, s.val(v.Args[0])))
	case ir.LeadingZeros, ir.TrailingZeros, ir.OnesCount:
		return alu(countStems[v.Op], size, s.val(v.Args[0]))
	}
	return s.unsupported(v)
}

func (s *selector) binary(v *ir.Value) *expr {
	stem, size := scalarStems[v.Op], v.Type.Size()
	for a, b := range orders(v) {
		if n, ok := smallConstant(b); ok && (b == v.Args[1] || v.Op.Is(ir.Commutative)) {
			return alu(stem, size, s.val(a)).with(n)
		}
	}
	return alu(stem, size, s.vals(v)...)
}

func (s *selector) and(v *ir.Value) *expr {
	size := v.Type.Size()
	if x, bits, ok := withConstant(v, ir.And); ok {
		return keep(s.val(x), size, bits)
	}
	for a, b := range orders(v) {
		plus, addend, adds := withConstant(b, ir.Add)
		minus, subtrahend, subtracts := withConstant(b, ir.Sub)
		switch {
		case adds && plus == a && addend == lowBits(8*size), subtracts && minus == a && subtrahend == 1:
			return alu("BLSR", size, s.val(a))
		case b.Op == ir.Neg && b.Args[0] == a:
			return alu("BLSI", size, s.val(a))
		case s.absorbs(b, ir.Not):
			return alu("ANDN", size, s.val(b.Args[0]), s.val(a))
		}
	}
	return s.binary(v)
}

// keep is x with only the given bits, and zeros above its size.
func keep(x *expr, size int, mask uint64) *expr {
	switch {
	case mask == math.MaxUint8 || mask == math.MaxUint16 || mask == math.MaxUint32:
		n := bits.Len64(mask) / 8
		return op(zeroExtension(n), n, x)
	case mask <= math.MaxUint32:
		return alu("AND", 4, x).with(int(int32(mask)))
	case int64(mask) == int64(int32(mask)):
		return alu("AND", size, x).with(int(int32(mask)))
	}
	return alu("AND", size, x, word(machine.General, mask))
}

// add uses LEA, which overwrites no operand, unless it can add from memory.
func (s *selector) add(v *ir.Value) *expr {
	size := v.Type.Size()
	sum, offset := v, 0
	for a, b := range orders(v) {
		if size >= 4 && s.absorbs(s.peel(b), ir.Load) {
			return s.binary(v)
		}
		if n, ok := smallConstant(b); ok {
			sum, offset = a, n
		}
	}
	if sum != v && !s.absorbs(sum, ir.Add) {
		return s.loadAddress(size, s.newAddress(sum, nil, 0, offset))
	}
	for a, b := range orders(sum) {
		if x, shift, ok := withConstant(b, ir.ShiftLeft); ok && shift <= 3 && !s.Hoisted(b) {
			return s.loadAddress(size, s.newAddress(a, x, int(shift), offset))
		}
	}
	return s.loadAddress(size, s.newAddress(sum.Args[0], sum.Args[1], 0, offset))
}

func (s *selector) addPointer(v *ir.Value) *expr {
	a := s.Address(v)
	if a.Base == v {
		return alu("ADD", 8, s.vals(v)...)
	}
	return s.loadAddress(8, s.addressOf(v))
}

// loadAddress emits an LEA, or the shorter ADD if its result turns out to replace an operand.
func (s *selector) loadAddress(size int, a *address) *expr {
	result := emitted(machine.General, size, s.New(machine.General, 8))
	width := scalarSuffix(max(size, 4))
	in := &instruction{selector: s}
	in.add(machine.Def(result.reg), size)
	place := in.locate(a)
	in.lines = append(in.lines, func(at []machine.Place) string {
		mnemonic, from := "LEA", place(at)
		switch {
		case a.base == nil:
		case a.index == nil && at[0].Num == at[1].Num:
			mnemonic, from = "ADD", fmt.Sprint("$", a.offset)
		case a.index != nil && a.shift == 0 && a.offset == 0 && (at[0].Num == at[1].Num || at[0].Num == at[2].Num):
			mnemonic, from = "ADD", name(terse.If(at[0].Num == at[1].Num, at[2], at[1]), 8)
		}
		return fmt.Sprintf("%s%s %s, %s", mnemonic, width, from, name(at[0], 8))
	})
	in.emit()
	return result
}

func (s *selector) multiply(v *ir.Value) *expr {
	size := v.Type.Size()
	for a, b := range orders(v) {
		switch n, ok := smallConstant(b); {
		case !ok:
		case n == 3 || n == 5 || n == 9:
			return s.loadAddress(size, s.newAddress(a, a, terse.Log2(n-1), 0))
		default:
			return alu("IMUL3", size, s.val(a)).with(n)
		}
	}
	return alu("IMUL", size, s.vals(v)...)
}

func (s *selector) multiplyHigh(v *ir.Value) *expr {
	a, b, high := s.Reg(v.Args[0]), s.Reg(v.Args[1]), s.New(machine.General, 8)
	if v.Kind().IsSigned() {
		s.verbatim("MOVQ %[1]s, AX\nIMULQ %[2]s", machine.Use(a), machine.Use(b),
			machine.Early(high).In(dx), machine.Early(s.New(machine.General, 8)).In(ax))
	} else {
		s.verbatim("MULXQ %[2]s, %[3]s, %[3]s", machine.Use(b).In(dx), machine.Use(a), machine.Def(high))
	}
	return emitted(machine.General, 8, high)
}

func (s *selector) divide(v *ir.Value) *expr {
	size := max(v.Type.Size(), 4)
	w := scalarSuffix(size)
	text := "XORL DX, DX\nDIV" + w + " %[2]s"
	if v.Kind().IsSigned() {
		text = terse.If(size == 8, "CQO", "CDQ") + "\nIDIV" + w + " %[2]s"
		if n, ok := v.Args[1].ConstInt(); v.Type.Size() >= 4 && (!ok || n == -1) {
			// IDIV traps on the least integer over -1, where Go wraps.
			text = "CMP" + w + " %[2]s, $-1\nJNE divide@\nNEG" + w + " AX\nXORL DX, DX\nJMP divided@\ndivide@:\n" + text + "\ndivided@:"
		}
	}
	a, b := s.reg(s.extend(v.Args[0], size)), s.reg(s.extend(v.Args[1], size))
	quotient, remainder := s.New(machine.General, 8), s.New(machine.General, 8)
	s.verbatim("MOV"+w+" %[1]s, AX\n"+text, machine.Use(a), machine.Use(b), machine.Early(quotient).In(ax), machine.Early(remainder).In(dx))
	return emitted(machine.General, size, terse.If(v.Op == ir.Div, quotient, remainder))
}

func (s *selector) shiftScalar(v *ir.Value) *expr {
	size, width, count := v.Type.Size(), v.Kind().Bits(), v.Args[1]
	stem, x := "SHL", s.val(v.Args[0])
	if v.Op == ir.ShiftRight {
		stem, x = terse.If(v.Kind().IsSigned(), "SAR", "SHR"), s.extend(v.Args[0], max(size, 4))
	}
	if n, ok := count.ConstBits(); ok {
		if n >= uint64(width) && stem != "SAR" {
			return word(machine.General, 0)
		}
		return alu(stem, size, x).with(int(min(n, uint64(width-1))))
	}
	if whole, mask, ok := withConstant(count, ir.And); ok && size >= 4 && mask == uint64(width-1) {
		return alu(stem+"X", size, x, s.val(whole)) // the instruction masks its count too
	}
	n := s.val(count)
	if v.InRange {
		return alu(stem+"X", size, x, n)
	}
	tooFar := condition{op("CMP"+scalarSuffix(size), size, n).with(width), "CC"}
	if stem == "SAR" {
		return alu("SARX", size, x, tooFar.pick(size, word(machine.General, uint64(width-1)), n))
	}
	return tooFar.pick(size, word(machine.General, 0), alu(stem+"X", size, x, n))
}

func (s *selector) rotateScalar(v *ir.Value) *expr {
	size, width, x := v.Type.Size(), uint64(v.Kind().Bits()), s.val(v.Args[0])
	switch n, ok := v.Args[1].ConstBits(); {
	case ok && size >= 4:
		return alu("RORX", size, x).with(int(-n % width))
	case ok:
		return op("ROL"+scalarSuffix(size), size, x).with(int(n % width))
	}
	e := op("ROL"+scalarSuffix(size), size, x, s.val(v.Args[1]))
	e.fixed = cx
	return e
}

// zeroExtension names the move that fills a register from an integer of the given size.
func zeroExtension(size int) string {
	return [...]string{"MOVBLZX", "MOVWLZX", "MOVL", "MOVQ"}[terse.Log2(size)]
}

// extend is the scalar integer v with at least size bytes, extended as its kind says.
func (s *selector) extend(v *ir.Value, size int) *expr {
	switch from := v.Type.Size(); {
	case from >= size:
		return s.val(v)
	case v.Kind().IsSigned():
		return op("MOV"+scalarSuffix(from)+"QSX", from, s.val(v))
	}
	return s.zeroExtend(v)
}

func (s *selector) zeroExtend(v *ir.Value) *expr {
	if size := v.Type.Size(); !hasZerosAbove(bare(v)) {
		return op(zeroExtension(size), size, s.val(v))
	}
	return s.val(v)
}

// hasZerosAbove reports whether the way that the scalar v is lowered clears the rest of its register.
func hasZerosAbove(v *ir.Value) bool {
	switch _, _, masked := withConstant(v, ir.And); v.Op {
	case ir.Const, ir.Load, ir.Extract:
		return true
	case ir.Convert:
		return v.Args[0].Kind().IsUnsigned() && v.Args[0].Type.Size() < v.Type.Size()
	case ir.ShiftRight:
		return v.Kind().IsUnsigned() || v.Type.Size() >= 4
	case ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.Not, ir.And, ir.AndNot, ir.Or, ir.Xor, ir.ShiftLeft:
		return masked || v.Type.Size() >= 4
	}
	return v.Type.Size() == 8
}
