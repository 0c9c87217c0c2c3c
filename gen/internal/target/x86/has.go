package x86

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Has implements [target.Target].
func (t Target) Has(v *ir.Value) bool {
	switch v.Op {
	case toHalf, fromHalf, minNumber, maxNumber, ir.MulHalves, ir.Lookup, ir.StoreStream, ir.Fence:
		return true
	case ir.LoadPart, ir.LoadMasked, ir.StorePart, ir.Compress, ir.Expand, ir.FromBits:
		return t.avx512() // qemu faults on the dead lanes of an AVX2 masked load
	case ir.Permute:
		return t.avx512() || v.Kind().Size() == 4
	case ir.StoreMasked:
		return t.avx512() || v.Args[1].Kind().Size() >= 4
	case ir.Gather:
		return v.Kind().Size() >= 4 && (v.Int == 1 || v.Int == 2 || v.Int == 4 || v.Int == 8)
	case ir.Scatter:
		return t.avx512() && v.Args[1].Kind().Size() >= 4 && v.Int == v.Args[1].Kind().Size()
	case ir.CarrylessPairs:
		return t.knows("VPCLMULQDQ")
	case ir.MatrixBytes:
		return t.knows("VGF2P8AFFINEQB")
	case ir.GaloisAffine:
		return target.HasUniformMatrix(v)
	case ir.AddGroups, ir.MulAddGroups:
		return t.hasGroups(v)
	case ir.PackSaturated:
		return v.Kind().Size() < 4
	case ir.Convert, ir.Saturate:
		return t.hasConversion(v)
	}
	if _, ok := floatClasses[v.Op]; ok || v.Op.Is(ir.Compares) {
		return t.avx512() && v.Type.IsVector()
	}
	switch k := v.Kind(); {
	case k.IsFloat():
		return v.Op == ir.Min || v.Op == ir.Max
	case !k.IsInteger():
		return false
	case v.Type.IsVector():
		return t.hasOnLanes(v)
	case v.Op == ir.ReverseBytes:
		return k.Size() > 1
	default:
		return v.Op == ir.RotateLeft || countStems[v.Op] != "" && k.Size() >= 4
	}
}

// hasOnLanes is Has for the lane-wise operations on integer vectors.
func (t Target) hasOnLanes(v *ir.Value) bool {
	lane := v.Kind().Size()
	if stem := integerStem(v); stem != "" && t.knows(stem+laneSuffix(lane)) {
		return true
	}
	switch v.Op {
	case ir.ReverseBytes:
		return true
	case ir.ShiftLeft, ir.ShiftRight:
		_, constant := v.Args[1].ConstBits()
		return lane == 2 && (constant || v.Args[1].Op == ir.Splat) || lane == 1 && constant && t.avx512()
	case ir.RotateLeft:
		n, constant := v.Args[1].ConstBits()
		return terse.If(t.avx512(), constant || lane == 2, constant && n%8 == 0 && lane > 1)
	}
	return false
}

func (t Target) hasConversion(v *ir.Value) bool {
	from, to := v.Args[0].Type, v.Type
	integers := from.Kind.IsInteger() && to.Kind.IsInteger()
	switch {
	case integers && (!to.IsVector() || from.Size() == to.Size()):
		return false
	case integers && v.Op == ir.Convert:
		return true
	case integers && (to.Size() > from.Size() || from.Kind.IsUnsigned() && to.Kind.IsSigned()):
		return false
	case !to.IsVector() && to.Kind.IsInteger() && !v.InRange:
		return false
	}
	return t.knows(conversion(v.Op, from, to))
}
