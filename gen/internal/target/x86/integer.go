package x86

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

const average ir.Op = "Average"

// integerStems names the operations on integer vectors that are one
// instruction, for signed and for unsigned lanes. The catalog says at which sizes.
var integerStems = map[ir.Op][2]string{
	ir.Add:          {"VPADD", "VPADD"},
	ir.Sub:          {"VPSUB", "VPSUB"},
	ir.Mul:          {"VPMULL", "VPMULL"},
	ir.MulHigh:      {"VPMULH", "VPMULHU"},
	ir.Min:          {"VPMINS", "VPMINU"},
	ir.Max:          {"VPMAXS", "VPMAXU"},
	ir.Abs:          {"VPABS", ""},
	ir.OnesCount:    {"VPOPCNT", "VPOPCNT"},
	ir.LeadingZeros: {"VPLZCNT", "VPLZCNT"},
	ir.ShiftLeft:    {"VPSLLV", "VPSLLV"},
	ir.ShiftRight:   {"VPSRAV", "VPSRLV"},
	ir.RotateLeft:   {"VPROLV", "VPROLV"},
	"AddSaturated":  {"VPADDS", "VPADDUS"},
	"SubSaturated":  {"VPSUBS", "VPSUBUS"},
	average:         {"VPAVG", "VPAVG"},
}

func integerStem(v *ir.Value) string { return integerStems[v.Op][terse.If(v.Kind().IsSigned(), 0, 1)] }

// lowerVector lowers the operations on integer vectors, and those that move lanes.
func (s *selector) lowerVector(v *ir.Value) *expr {
	if v.Op.Is(ir.Compares) {
		return s.compare(v)
	}
	e := s.updateSome(v)
	if e != nil {
		return e
	}
	switch v.Op {
	case ir.And, ir.Or, ir.Xor, ir.AndNot:
		e = s.bitwise(v)
	case ir.Add:
		e = s.accumulate(v)
	case ir.Mul, ir.MulHalves:
		e = s.multiplyLanes(v)
	case ir.ShiftLeft, ir.ShiftRight, ir.RotateLeft:
		e = s.shiftLanes(v)
	case ir.ReverseBytes:
		e = s.moveBytes(v, func(i int) int { return v.Kind().Size() - 1 - i })
	case average:
		if t := v.Type; t.Kind.IsSigned() {
			flip := func(x *expr) *expr { return s.logic(ir.Xor, t, x, splatBits(t, signBit(t.Kind))) }
			e = flip(arithmetic("VPAVG", t, flip(s.val(v.Args[0])), flip(s.val(v.Args[1]))))
		}
	case shiftCount:
		e = op("VMOVD", 4, s.zeroExtend(v.Args[0]))
	case ir.AddGroups, ir.MulAddGroups:
		e = s.groups(v, nil)
	case ir.Pack, ir.PackSaturated:
		e = s.pack(v)
	case ir.Splat:
		e = s.splat(v.Args[0], v.Type)
	case ir.Insert:
		e = s.insert(v)
	case ir.Shuffle:
		e = s.shuffle(v)
	case ir.Permute:
		e = s.permute(v)
	case ir.Lookup:
		e = s.lookup(v)
	case ir.CarrylessPairs:
		e = s.carrylessPairs(v)
	case ir.MatrixBytes:
		e = op("VGF2P8AFFINEQB", v.Type.Size(), s.vals(v)...).with(0)
	case ir.Compress, ir.Expand:
		// Zero-masking would wait for the old result on Zen 4 and 5.
		size, stem := v.Type.Size(), terse.If(v.Op == ir.Compress, "VPCOMPRESS", "VPEXPAND")
		e = op(stem+laneSuffix(v.Kind().Size()), size, s.val(v.Args[0])).under(s.exactMask(v.Args[1], v.Type), zeros(size))
	}
	if e != nil {
		return e
	}
	return arithmetic(integerStem(v), v.Type, s.vals(v)...)
}

// shiftLanes lowers a shift or rotation, or returns nil if it is the usual one by a count for each lane.
func (s *selector) shiftLanes(v *ir.Value) *expr {
	t, width := v.Type, uint64(v.Kind().Bits())
	x, count := s.val(v.Args[0]), v.Args[1]
	stem := integerStem(v)
	stem = stem[:len(stem)-len("V")]
	n, uniform := count.ConstBits()
	switch {
	case count.Op == shiftCount:
		return arithmetic(stem, t, x, s.val(count).low(xmm))
	case !uniform && v.Op == ir.RotateLeft && width == 16:
		return arithmetic("VPSHLDV", t, x, x, s.val(count))
	case !uniform:
		return nil
	case v.Op == ir.ShiftLeft && n == 1:
		return arithmetic("VPADD", t, x, x)
	case width == 8:
		return op("VGF2P8AFFINEQB", t.Size(), x, repeated(t.Size(), 8, bitMatrix(v.Op, t.Kind, n))).with(0)
	case v.Op != ir.RotateLeft:
		return arithmetic(stem, t, x).with(int(min(n, width)))
	case !s.avx512():
		return s.moveBytes(v, func(i int) int { return (i - int(n%width/8)) & (t.Kind.Size() - 1) })
	case width == 16:
		return arithmetic("VPSHLD", t, x, x).with(int(n % width))
	}
	return arithmetic(stem, t, x).with(int(n % width))
}

// bitMatrix is the operand of GF2P8AFFINEQB that shifts or rotates bytes by n.
// Its byte 7-i has the bits of the input that make bit i of the output.
func bitMatrix(shift ir.Op, k ir.Kind, n uint64) (matrix uint64) {
	for in := range 8 {
		moved, _ := ir.Eval(shift, k, k, 1<<in, n)
		for out := range 8 {
			matrix |= moved >> out & 1 << (8*(7-out) + in)
		}
	}
	return matrix
}

// significantBits is a bound on the length of each lane of v, read as unsigned.
func significantBits(v *ir.Value) int {
	width := v.Kind().Bits()
	switch v.Op {
	case ir.Const:
		var all uint64
		for _, lane := range v.Bits {
			all |= lane
		}
		return bits.Len64(all)
	case ir.And:
		return min(significantBits(v.Args[0]), significantBits(v.Args[1]))
	case ir.Bitcast, ir.Splat:
		if from := v.Args[0]; from.Kind().Size() == v.Kind().Size() {
			return significantBits(from)
		}
	case ir.Convert:
		if from := v.Args[0].Kind(); from.IsUnsigned() && v.Kind().IsInteger() {
			return min(width, from.Bits())
		}
	case ir.ShiftRight:
		if n, ok := v.Args[1].ConstBits(); ok && v.Kind().IsUnsigned() {
			return width - int(min(n, uint64(width)))
		}
	}
	return width
}

// lowHalves is a vector with the same low 32 bits in each 64-bit lane as v.
func (s *selector) lowHalves(v *ir.Value) *expr {
	inner := bare(v)
	if inner.Kind().Size() != 8 {
		return s.val(v)
	}
	if x, mask, ok := withConstant(inner, ir.And); ok && uint32(mask) == math.MaxUint32 {
		return s.val(x)
	}
	return s.val(v)
}

// isSignExtended reports whether each 64-bit lane of v fits in an int32.
func isSignExtended(v *ir.Value) bool {
	switch _, n, shifted := withConstant(v, ir.ShiftRight); {
	case shifted && v.Kind().IsSigned():
		return n >= 32
	case v.Op == ir.Convert && v.Args[0].Kind().IsSigned():
		return v.Args[0].Kind().Size() <= 4
	case v.Op == ir.Splat || v.Op == ir.Bitcast && v.Args[0].Kind().Size() == 8:
		return isSignExtended(v.Args[0])
	}
	n, ok := v.ConstBits()
	return ok && int64(n) == int64(int32(n)) || significantBits(v) < 32
}

// multiplyLanes lowers MulHalves, and a Mul that comes to the same. For any other it returns nil.
func (s *selector) multiplyLanes(v *ir.Value) *expr {
	a, b, signed := v.Args[0], v.Args[1], v.Kind().IsSigned()
	if v.Op == ir.Mul {
		signed = significantBits(a) > 32 || significantBits(b) > 32
		if v.Kind().Size() != 8 || signed && (!isSignExtended(a) || !isSignExtended(b)) {
			return nil
		}
	}
	return op(terse.If(signed, "VPMULDQ", "VPMULUDQ"), v.Type.Size(), s.lowHalves(a), s.lowHalves(b))
}
