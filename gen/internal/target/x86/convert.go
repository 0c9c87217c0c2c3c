package x86

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// The derived operations that F16C has.
const (
	toHalf   ir.Op = "Float32ToFloat16"
	fromHalf ir.Op = "Float16ToFloat32"
)

func (s *selector) bitcast(v *ir.Value) *expr {
	x, size := v.Args[0], v.Type.Size()
	if isFreeBitcast(v) {
		return s.val(x)
	}
	if from := s.loadedFrom(x, size); from != nil {
		return load(v.Type, from)
	}
	if v.Kind().IsFloat() {
		return intoVector(s.val(x), size)
	}
	return outOfVector(s.val(x), size)
}

// intoVector moves the low bytes of a general register to a vector one.
func intoVector(x *expr, size int) *expr {
	size = max(size, 4)
	return op("VMOV"+laneSuffix(size), size, x)
}

// outOfVector moves the low 4 or 8 bytes of a vector register to a general one.
func outOfVector(x *expr, size int) *expr {
	return op("VMOV"+laneSuffix(size), size, x).to(machine.General)
}

// numberNames has the names of kinds in the conversions of vectors.
var numberNames = map[ir.Kind]string{
	ir.Float32: "PS", ir.Float64: "PD", ir.Int32: "DQ", ir.Uint32: "UDQ", ir.Int64: "QQ", ir.Uint64: "UQQ",
}

// conversion names the instruction for a Convert or Saturate, apart from those between scalar integers.
func conversion(o ir.Op, from, to ir.Type) string {
	a, b := from.Kind, to.Kind
	switch {
	case a.IsInteger() && b.IsInteger():
		stem := terse.If(a.IsSigned(), "VPMOVSX", "VPMOVZX")
		if b.Size() < a.Size() {
			stem = "VPMOV" + terse.If(o == ir.Convert, "", terse.If(a.IsSigned() && b.IsSigned(), "S", "US"))
		}
		return stem + laneSuffix(a.Size()) + laneSuffix(b.Size())
	case from.IsVector():
		return terse.If(b.IsInteger(), "VCVTT", "VCVT") + numberNames[a] + "2" + numberNames[b]
	case a.IsInteger():
		return terse.If(a.IsSigned(), "VCVTSI2", "VCVTUSI2") + suffix(to) + scalarSuffix(a.Size())
	case b.IsInteger():
		return "VCVTT" + suffix(from) + terse.If(b == ir.Uint64, "2USIQ", "2SIQ")
	}
	return "VCVT" + suffix(from) + "2" + suffix(to)
}

// resized is an instruction that makes lanes of type to from as many of type from.
func resized(mnemonic string, from, to ir.Type, x *expr) *expr {
	lanes := max(from.Lanes, xmm/max(from.Kind.Size(), to.Kind.Size()))
	return op(mnemonic, lanes*to.Kind.Size(), x.low(lanes*from.Kind.Size()))
}

func (s *selector) convert(v *ir.Value) *expr {
	from, to, x := v.Args[0].Type, v.Type, s.val(v.Args[0])
	if v.Op == toHalf || v.Op == fromHalf {
		return convertHalves(from, to, x)
	}
	mnemonic := conversion(v.Op, from, to)
	switch {
	case !to.IsVector():
		return s.convertScalar(v, mnemonic)
	case from.Kind.IsFloat() && to.Kind.IsInteger() && !v.InRange:
		return s.truncate(mnemonic, from, to, x)
	case from.Kind.IsInteger() && to.Kind.IsInteger() && to.Size() < from.Size():
		if v.Op == ir.Convert && (!s.avx512() || from.Size() <= xmm) {
			factor := from.Size() / to.Size()
			return s.arrangeLanes(to.Kind.Vector(to.Lanes*factor), to.Lanes, func(i int) int { return i * factor }, x, nil)
		}
		if v.Op == ir.Saturate && from.Kind.IsSigned() && to.Kind.IsUnsigned() {
			x = arithmetic("VPMAXS", from, x, zeros(from.Size()))
		}
	}
	return resized(mnemonic, from, to, x)
}

func (s *selector) convertScalar(v *ir.Value, mnemonic string) *expr {
	x := v.Args[0]
	from, to := x.Type, v.Type
	switch {
	case from.Kind.IsFloat() && to.Kind.IsInteger():
		return op(mnemonic, 8, s.val(x).low(from.Size()))
	case to.Kind.IsFloat():
		// The other lanes come from a register that is always ready.
		return op(mnemonic, to.Size(), zeros(xmm), s.val(x).low(from.Size()))
	}
	return s.extend(x, to.Size())
}

// truncate converts floats to integers of 32 or 64 bits, with saturation, and NaN as 0.
// Out of range, the instructions give the least signed or the greatest unsigned integer.
func (s *selector) truncate(mnemonic string, from, to ir.Type, x *expr) *expr {
	if to.Kind.IsUnsigned() {
		return resized(mnemonic, from, to, arithmetic("VMAX", from, x, zeros(from.Size())))
	}
	isNumber := s.compareFloats(from, ordered, x, x)
	if from.Kind == ir.Float64 && to.Kind == ir.Int32 {
		x = arithmetic("VMIN", from, x, splatFloat(from, math.MaxInt32))
		if s.avx512() {
			return resized(mnemonic, from, to, x).under(isNumber, nil)
		}
		return resized(mnemonic, from, to, s.logic(ir.And, from, x, isNumber))
	}
	e := resized(mnemonic, from, to, x)
	tooBig := s.compareFloats(from, greaterEqual, x, splatFloat(from, float64(signBit(to.Kind))))
	if s.avx512() {
		return s.blend(to, tooBig, splatBits(to, to.Kind.Max()), e.under(isNumber, nil))
	}
	return s.logic(ir.And, to, s.logic(ir.Xor, to, e, tooBig), isNumber)
}

func convertHalves(from, to ir.Type, x *expr) *expr {
	if to.Kind.IsFloat() {
		if !from.IsVector() {
			x = intoVector(x, 2)
		}
		return resized("VCVTPH2PS", from, to, x)
	}
	const toEven = 0
	e := resized("VCVTPS2PH", from, to, x).with(toEven)
	if !to.IsVector() {
		return outOfVector(e, 4)
	}
	return e
}

// pack lowers Pack and PackSaturated. The instructions work within blocks of 16
// bytes, so one shuffle at the end of a tree of them puts the lanes in order.
func (s *selector) pack(v *ir.Value) *expr {
	t := v.Type
	if v.Op == ir.Pack && (t.Size() < xmm || s.avx512() && !packsBySaturating(v)) {
		return s.arrangeLanes(t, t.Lanes, func(i int) int { return 2 * i }, s.val(v.Args[0]), s.val(v.Args[1]))
	}
	e, place := s.packInBlocks(v, t.Kind.Max())
	if v.Int == xmm && t.Size() >= xmm {
		return e
	}
	return s.arrangeLanes(t.Kind.Vector(max(t.Size(), xmm)/t.Kind.Size()), t.Lanes, place, e, nil)
}

func packsBySaturating(v *ir.Value) bool {
	return v.Op == ir.PackSaturated || v.Op == ir.Pack && v.InRange && v.Kind().Size() < 4
}

// clampsUnsigned reports whether v saturates unsigned lanes, which the instructions would read as signed.
func clampsUnsigned(v *ir.Value) bool {
	return v.Op == ir.PackSaturated && v.Args[0].Kind().IsUnsigned()
}

// packInBlocks is a Pack or PackSaturated with lane i at place(i). If it saturates unsigned lanes, it does so at limit.
func (s *selector) packInBlocks(v *ir.Value, limit uint64) (e *expr, place func(i int) int) {
	from, size, saturates := v.Args[0].Type, v.Type.Size(), packsBySaturating(v)
	var halves [2]*expr
	var places [2]func(int) int
	for i, arg := range v.Args {
		halves[i], places[i] = s.val(arg), func(i int) int { return i }
		clamps := clampsUnsigned(v)
		if arg.Int == v.Int && packsBySaturating(arg) && s.Fold(arg) {
			innerClamps := clamps && clampsUnsigned(arg)
			halves[i], places[i] = s.packInBlocks(arg, terse.If(innerClamps, limit, arg.Kind().Max()))
			clamps = clamps && !innerClamps
		}
		switch {
		case clamps:
			halves[i] = arithmetic("VPMINU", from, halves[i], splatBits(from, limit))
		case !saturates && from.Kind.Size() < 8 && significantBits(arg) > v.Kind().Bits():
			halves[i] = s.logic(ir.And, from, halves[i], splatBits(from, v.Kind().Unsigned().Max()))
		}
	}
	if from.Kind.Size() == 8 {
		const evenLanes = 0x88
		e = op("VSHUFPS", size, halves[:]...).with(evenLanes)
	} else {
		stem := terse.If(v.Kind().IsSigned() && saturates, "VPACKSS", "VPACKUS")
		e = op(stem+suffix(from)+suffix(v.Type), size, halves[:]...)
	}
	perBlock := xmm / from.Kind.Size()
	return e, func(i int) int {
		half := i / from.Lanes
		at := places[half](i % from.Lanes)
		return (at/perBlock*2+half)*perBlock + at%perBlock
	}
}
