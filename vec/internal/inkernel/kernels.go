// Package inkernel holds kernels for the operations that random arguments would only
// make panic, or that change shape in a plain loop. The tests that gen writes compare each with its source.
package inkernel

import (
	"math"

	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/vec"
)

//go:generate go run github.com/lanes/lanes/gen/internal/standin

//lanes:kernel Scatter
func scatter(words *[16]float32, shorts *[16]int16, x vec.Float8, y vec.Short4, at vec.UInt8) float32 {
	before := words[3]
	x.Scatter(words[:], at.AndScalar(15))
	y.Scatter(shorts[:], at.Lo.ConvertToUint16().RemScalar(17))
	return before - words[3]
}

//lanes:kernel ScatterInPlace
func scatterInPlace(s *[8]uint64) {
	x := vec.LoadULong8(s[:])
	x.Scatter(s[:], x.AndScalar(7))
}

//lanes:kernel CopyEnd
func copyEnd(dst, src []int32, mask vec.Mask8) {
	dst, src = dst[len(dst)&^7:], src[len(src)&^7:]
	mask = mask.And(vec.Mask8FromBits(1<<len(src) - 1))
	vec.LoadInt8Masked(src, mask).AddScalar(1).StoreMasked(dst, mask)
}

//lanes:kernel Transform
func transform(x []uint8, matrix uint64) {
	for i := range x {
		x[i] = scalar.GaloisFieldAffineTransform(x[i], matrix, 0x63)
	}
}

//lanes:kernel Products
func products(x []uint64, y uint64) {
	for i := range x {
		hi, lo := scalar.CarrylessMultiply(x[i], y)
		x[i] = hi - lo
	}
}

//lanes:kernel Rescale
func rescale(x []float32, by []int16) {
	for i := range x {
		frac, exp := scalar.Frexp(x[i])
		x[i] = scalar.Ldexp(frac, exp+int(by[i]>>7))
	}
}

//lanes:kernel RescaleByMath
func rescaleByMath(x []float64, exps []int, by []int16) {
	for i, v := range x {
		_, exps[i] = math.Frexp(v)
		x[i] = math.Ldexp(v, int(by[i]>>4))
	}
}
