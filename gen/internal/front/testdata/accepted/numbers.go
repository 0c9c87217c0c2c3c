package accepted

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/scalar"
)

//lanes:kernel Shifts
func shifts(a []uint8, b []int64, c []int16, n int) {
	for i := range a {
		a[i] = a[i]<<uint64(b[i]) | a[i]>>(c[i]&0x1ff) | a[i]>>3
		b[i] = b[i]>>a[i] + b[i]<<(n&63)
		c[i] >>= n
	}
}

//lanes:kernel Bits
func bitTricks(a []uint64, b []uint32, c []uint8) (n int) {
	var carry, borrow uint64
	for i, x := range a {
		n += bits.Len64(x) + bits.OnesCount32(b[i]) + bits.LeadingZeros8(c[i]) + bits.TrailingZeros16(uint16(x)) + bits.Len(uint(c[i]))
		hi, lo := bits.Mul64(x, bits.Reverse64(x))
		hi, carry = bits.Add64(hi, lo, carry)
		a[i], borrow = bits.Sub64(hi, x, borrow)
		b[i] = bits.RotateLeft32(bits.ReverseBytes32(b[i]), -int(c[i]))
		c[i] = bits.Reverse8(c[i])
		high, _ := bits.Mul(bits.RotateLeft(uint(x), n), bits.Reverse(uint(x)))
		n += bits.LeadingZeros(high)
	}
	return n
}

//lanes:kernel Exact
func exact(x []float32, y []float64) {
	for i, v := range x {
		x[i] = float32(math.Sqrt(math.Abs(float64(v)))) - float32(math.Max(math.Round(float64(v)), 0.5))
		if !math.IsNaN(y[i]) && !math.IsInf(y[i], 0) {
			y[i] = math.Min(math.Dim(math.Floor(y[i]), math.Mod(y[i], 3)), math.Copysign(math.Inf(1), y[i]))
		}
	}
}

//lanes:kernel Scalars
func scalars(x []float32, h []uint16, b []int8) {
	for i, v := range x {
		sin, cos := scalar.SinCos(v)
		x[i] = scalar.MinOf(sin, cos, scalar.Exp(scalar.Clamp(v, -9, 9)))
		h[i] = scalar.Float32ToFloat16(v)
		b[i] = scalar.AddSaturated(scalar.Convert[int8](v), scalar.Saturate[int8](int32(i)))
	}
}

type (
	level  uint8
	levels []level
)

//lanes:kernel Least
func least(x levels, on []bool, flip bool) (int, level) {
	best := math.MaxInt
	for i, v := range x {
		if on[i] = on[i] != flip; on[i] {
			best = min(best, int(v), 200)
		}
	}
	return best, level(max(len(x), cap(x[:0:len(x)])))
}
