package neon

import (
	"fmt"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// integerOps holds the instructions that take a shifted register or an immediate.
var integerOps = map[ir.Op]string{
	ir.Add: "ADD", ir.AddPtr: "ADD", ir.Sub: "SUB", ir.And: "AND", ir.Or: "ORR", ir.Xor: "EOR", ir.AndNot: "BIC",
}

// floatOps holds the instructions for scalar floats, without their precision.
var floatOps = map[ir.Op]string{
	ir.Add: "FADD", ir.Sub: "FSUB", ir.Mul: "FMUL", ir.Div: "FDIV", ir.Min: "FMIN", ir.Max: "FMAX",
	ir.Neg: "FNEG", ir.Abs: "FABS", ir.Sqrt: "FSQRT",
	ir.Floor: "FRINTM", ir.Ceil: "FRINTP", ir.Trunc: "FRINTZ", ir.RoundToEven: "FRINTN", round: "FRINTA",
}

var int64Type = ir.Int64.Scalar()

// width is the suffix of the instructions that are wide enough for an integer kind.
func width(k ir.Kind) string { return terse.If(k.Size() == 8, "", "W") }

func precision(k ir.Kind) string { return terse.If(k.Size() == 8, "D", "S") }

func hasScalar(v *ir.Value) bool {
	k := v.Kind()
	switch v.Op {
	case ir.Min, ir.Max, ir.Abs, ir.ReverseBytes, round:
		return true
	case ir.RotateLeft, ir.LeadingZeros, ir.TrailingZeros:
		return k.Size() >= 4
	case ir.Convert:
		return k.Size() >= 4 || v.InRange
	}
	return false
}

func (n *isa) scalar(v *ir.Value) reg {
	a := v.Args[0]
	switch {
	case v.Op == ir.Select:
		return n.choose(n.condition(a), v.Args[1], v.Args[2])
	case v.Op == ir.Convert:
		return n.convertScalar(v)
	case v.Op == ir.Bitcast && v.Kind().IsFloat() == a.Kind().IsFloat():
		return n.Reg(a)
	case v.Op == ir.Bitcast:
		return n.asm(v.Type, "FMOV"+precision(v.Kind())+" %1, %0", n.Reg(a))
	case v.Kind().IsFloat():
		return n.float(v)
	case integerOps[v.Op] != "":
		return n.arithmetic(v)
	}
	return n.integer(v)
}

func (n *isa) float(v *ir.Value) reg {
	suffix := precision(v.Kind())
	if mnemonic := floatOps[v.Op]; mnemonic != "" {
		return n.asm(v.Type, mnemonic+suffix+terse.If(len(v.Args) == 2, " %2, %1, %0", " %1, %0"), n.regs(v.Args)...)
	}
	if v.Op != ir.MulAdd {
		return n.Unsupported(v)
	}
	a, b, subtracts := factors(v)
	c, mnemonic := v.Args[2], terse.If(subtracts, "FMSUB", "FMADD")
	if c.Op == ir.Neg {
		c, mnemonic = c.Args[0], terse.If(subtracts, "FNMADD", "FNMSUB")
	}
	return n.asm(v.Type, mnemonic+suffix+" %2, %3, %1, %0", n.Reg(a), n.Reg(b), n.Reg(c))
}

// factors is the first two operands of v without their signs, and whether that negates the product.
func factors(v *ir.Value) (a, b *ir.Value, negated bool) {
	bare := func(x *ir.Value) *ir.Value {
		if x.Op != ir.Neg {
			return x
		}
		negated = !negated
		return x.Args[0]
	}
	a, b = bare(v.Args[0]), bare(v.Args[1])
	return a, b, negated
}

func (n *isa) convertScalar(v *ir.Value) reg {
	a := v.Args[0]
	from, to := a.Kind(), v.Kind()
	switch {
	case from.IsFloat() && to.IsFloat():
		return n.asm(v.Type, "FCVT"+precision(from)+precision(to)+" %1, %0", n.Reg(a))
	case from.IsFloat():
		return n.asm(v.Type, terse.If(to.IsSigned(), "FCVTZS", "FCVTZU")+precision(from)+width(to)+" %1, %0", n.Reg(a))
	case to.IsFloat():
		mnemonic := terse.If(from.IsSigned(), "SCVTF", "UCVTF") + width(from) + precision(to)
		return n.asm(v.Type, mnemonic+" %1, %0", n.extend(a, from.IsSigned(), 4))
	}
	return n.extend(a, from.IsSigned(), to.Size())
}

// extend is the integer v in a register whose low size bytes are all meaningful.
func (n *isa) extend(v *ir.Value, signed bool, size int) reg {
	k := v.Kind()
	if k.Size() >= size || k == ir.Bool || k.IsSigned() == signed && isExtended(v) {
		return n.Reg(v)
	}
	return n.asm(int64Type, moves[ir.IntegerKind(k.Size(), signed)]+" %1, %0", n.Reg(v))
}

// isExtended reports whether the instruction that makes v extends it to 64 bits, as its kind says.
func isExtended(v *ir.Value) bool {
	switch v.Op {
	case ir.Const, ir.Param, ir.Load, ir.Extract:
		return true
	case ir.ShiftRight:
		count, ok := v.Args[1].ConstBits()
		return ok && count < uint64(v.Kind().Bits())
	}
	return false
}

// fitsAdd reports whether x is an immediate of ADD, SUB and CMP.
func fitsAdd(x int64) bool { return x&^0xfff == 0 || x&^0xfff000 == 0 }

// fitsLogic reports whether x is an immediate of AND and its kin: a repeated, rotated run of ones.
func fitsLogic(x uint64) bool {
	edges := bits.OnesCount64(x ^ bits.RotateLeft64(x, 1))
	return edges > 0 && edges&(edges-1) == 0 && x == bits.RotateLeft64(x, 128/edges)
}

// arithmetic lowers the operations of integerOps.
func (n *isa) arithmetic(v *ir.Value) reg {
	a, b, mnemonic, w := v.Args[0], v.Args[1], integerOps[v.Op], width(v.Kind())
	if v.Op.Is(ir.Commutative) && b.Op != ir.Const && (a.Op == ir.Const || a.Op == ir.Mul || a.Op == ir.ShiftLeft || a.Op == ir.ShiftRight) {
		a, b = b, a
	}
	adds := mnemonic == "ADD" || mnemonic == "SUB"
	switch x, ok := b.ConstInt(); {
	case ok && adds && fitsAdd(-x):
		return n.asm(v.Type, fmt.Sprintf("%s $%d, %%1, %%0", terse.If(mnemonic == "ADD", "SUB", "ADD"), -x), n.Reg(a))
	case ok && terse.If(adds, fitsAdd(x), fitsLogic(uint64(x))):
		return n.asm(v.Type, fmt.Sprintf("%s $%d, %%1, %%0", mnemonic, x), n.Reg(a))
	case adds && n.absorb(b, ir.Mul):
		return n.asm(v.Type, "M"+mnemonic+w+" %2, %3, %1, %0", n.Reg(b.Args[0]), n.Reg(b.Args[1]), n.Reg(a))
	}
	if x, shift := n.shifted(b); shift != "" {
		return n.asm(v.Type, mnemonic+w+" %2"+shift+", %1, %0", n.Reg(a), n.Reg(x))
	}
	return n.asm(v.Type, mnemonic+" %2, %1, %0", n.Reg(a), n.Reg(b))
}

// shifted is v as a register and a shift, if an operand can be written so.
func (n *isa) shifted(v *ir.Value) (*ir.Value, string) {
	if v.Op != ir.ShiftLeft && (v.Op != ir.ShiftRight || v.Kind().Size() < 4) {
		return nil, ""
	}
	count, ok := v.Args[1].ConstBits()
	// Adding a register that is shifted left by up to 4 costs no more than adding.
	if free := v.Op == ir.ShiftLeft && count <= 4 && !n.Hoisted(v); !ok || count >= uint64(v.Kind().Bits()) || !free && !n.Fold(v) {
		return nil, ""
	}
	return v.Args[0], fmt.Sprint(terse.If(v.Op == ir.ShiftLeft, "<<", terse.If(v.Kind().IsSigned(), "->", ">>")), count)
}

func (n *isa) integer(v *ir.Value) reg {
	a, k := v.Args[0], v.Kind()
	w, signed := width(k), k.IsSigned()
	plain := func(template string) reg { return n.asm(v.Type, template, n.regs(v.Args)...) }
	switch v.Op {
	case ir.Mul:
		return plain("MUL" + w + " %2, %1, %0")
	case ir.MulHigh:
		return plain(terse.If(signed, "SMULH", "UMULH") + " %2, %1, %0")
	case ir.Div, ir.Rem:
		x, y := n.extend(a, signed, 4), n.extend(v.Args[1], signed, 4)
		quotient := n.asm(v.Type, terse.If(signed, "SDIV", "UDIV")+w+" %2, %1, %0", x, y)
		if v.Op == ir.Div {
			return quotient
		}
		return n.asm(v.Type, "MSUB"+w+" %2, %3, %1, %0", quotient, y, x)
	case ir.Neg:
		return plain("NEG %1, %0")
	case ir.Not:
		return plain(terse.If(k == ir.Bool, "EOR $1, %1, %0", "MVN %1, %0"))
	case ir.Abs:
		if !signed {
			return n.Reg(a)
		}
		x := n.extend(a, true, 4)
		return n.conditional(v.Type, againstZero(x, w, less), "CNEG %c, %1, %0", x)
	case ir.Min:
		return n.choose(n.compareAs(ir.Less, a, v.Args[1]), a, v.Args[1])
	case ir.Max:
		return n.choose(n.compareAs(ir.Less, a, v.Args[1]), v.Args[1], a)
	case ir.ShiftLeft, ir.ShiftRight:
		return n.shiftScalar(v)
	case ir.RotateLeft:
		if count, ok := v.Args[1].ConstBits(); ok {
			return n.asm(v.Type, fmt.Sprintf("ROR%s $%d, %%1, %%0", w, -count%uint64(k.Bits())), n.Reg(a))
		}
		return n.asm(v.Type, "ROR"+w+" %2, %1, %0", n.Reg(a), n.asm(v.Type, "NEG %1, %0", n.Reg(v.Args[1])))
	case ir.LeadingZeros:
		return plain("CLZ" + w + " %1, %0")
	case ir.TrailingZeros:
		return plain("RBIT" + w + " %1, %0\nCLZ" + w + " %0, %0")
	case ir.OnesCount:
		bytes := n.op(cnt, n.asm(ir.Float64.Scalar(), "FMOVD %1, %0", n.Reg(a)))
		return n.toGeneral(n.op(addv, bytes), ir.Uint8, 0)
	case ir.ReverseBytes:
		return plain([...]string{"MOVD", "REV16W", "REVW", "REV"}[terse.Log2(k.Size())] + " %1, %0")
	}
	return n.Unsupported(v)
}

func (n *isa) shiftScalar(v *ir.Value) reg {
	a, k := v.Args[0], v.Kind()
	size, left := uint64(k.Bits()), v.Op == ir.ShiftLeft
	fills := !left && k.IsSigned()
	switch count, ok := v.Args[1].ConstBits(); {
	case ok && count >= size && !fills:
		return n.asm(v.Type, "MOVD ZR, %0")
	case ok && left:
		return n.asm(v.Type, fmt.Sprintf("LSL $%d, %%1, %%0", count), n.Reg(a))
	case ok:
		count = min(count, size-1)
		return n.asm(v.Type, fmt.Sprintf("%s $%d, %%1, $%d, %%0", terse.If(fills, "SBFX", "UBFX"), count, size-count), n.Reg(a))
	}
	x, w := n.Reg(a), width(k)
	if !left {
		x = n.extend(a, fills, 4)
	}
	shift := terse.If(left, "LSL", terse.If(fills, "ASR", "LSR")) + w + " %2, %1, %0"
	if v.InRange {
		return n.asm(v.Type, shift, x, n.Reg(v.Args[1]))
	}
	count := n.extend(v.Args[1], false, 4)
	inRange := condition{test: fmt.Sprintf("CMP%s $%d, %%0", w, size), args: []reg{count}, code: lower}
	if fills { // a count of all ones is taken as the greatest
		return n.asm(v.Type, shift, x, n.conditional(v.Type, inRange, "CSINV %c, %1, ZR, %0", count))
	}
	return n.conditional(v.Type, inRange, "CSEL %c, %1, ZR, %0", n.asm(v.Type, shift, x, count))
}
