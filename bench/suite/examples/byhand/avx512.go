//go:build amd64 && goexperiment.simd

package byhand

import (
	"math/bits"
	"simd/archsimd"

	"github.com/lanes/lanes/backend"
)

func init() {
	Saxpy[backend.AVX512], Mandelbrot[backend.AVX512], NeedsEscape[backend.AVX512] = saxpyAVX512, mandelbrotAVX512, needsEscapeAVX512
}

func saxpyAVX512(y, x []float32, a float32) {
	scale := archsimd.BroadcastFloat32x16(a)
	x = x[:len(y)]
	for i := 0; i <= len(y)-64; i += 64 {
		y, x := (*[64]float32)(y[i:]), (*[64]float32)(x[i:])
		archsimd.LoadFloat32x16Slice(x[0:]).Mul(scale).Add(archsimd.LoadFloat32x16Slice(y[0:])).StoreSlice(y[0:])
		archsimd.LoadFloat32x16Slice(x[16:]).Mul(scale).Add(archsimd.LoadFloat32x16Slice(y[16:])).StoreSlice(y[16:])
		archsimd.LoadFloat32x16Slice(x[32:]).Mul(scale).Add(archsimd.LoadFloat32x16Slice(y[32:])).StoreSlice(y[32:])
		archsimd.LoadFloat32x16Slice(x[48:]).Mul(scale).Add(archsimd.LoadFloat32x16Slice(y[48:])).StoreSlice(y[48:])
	}
	archsimd.ClearAVXUpperBits()
}

// mandelbrotAVX512 follows two registers of points, so that neither waits for its own products.
func mandelbrotAVX512(counts []int32, left, step, im float32, limit int) {
	lanes := archsimd.LoadInt32x16(&[16]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
	lefts, steps := archsimd.BroadcastFloat32x16(left), archsimd.BroadcastFloat32x16(step)
	ims, four := archsimd.BroadcastFloat32x16(im), archsimd.BroadcastFloat32x16(4)
	for i := 0; i < len(counts); i += 32 {
		re0 := lanes.Add(archsimd.BroadcastInt32x16(int32(i))).ConvertToFloat32().Mul(steps).Add(lefts)
		re1 := lanes.Add(archsimd.BroadcastInt32x16(int32(i + 16))).ConvertToFloat32().Mul(steps).Add(lefts)
		var x0, y0, x1, y1 archsimd.Float32x16
		var n0, n1 archsimd.Int32x16
		for range limit {
			// A point that has escaped grows to infinity or NaN, and never comes back.
			xx0, yy0, xx1, yy1 := x0.Mul(x0), y0.Mul(y0), x1.Mul(x1), y1.Mul(y1)
			in0, in1 := xx0.Add(yy0).LessEqual(four), xx1.Add(yy1).LessEqual(four)
			if in0.Or(in1).ToBits() == 0 {
				break
			}
			n0, n1 = n0.Sub(in0.ToInt32x16()), n1.Sub(in1.ToInt32x16())
			x0, y0 = xx0.Sub(yy0).Add(re0), x0.Add(x0).Mul(y0).Add(ims)
			x1, y1 = xx1.Sub(yy1).Add(re1), x1.Add(x1).Mul(y1).Add(ims)
		}
		n0.StoreSlice(counts[i:])
		n1.StoreSlice(counts[i+16:])
	}
	archsimd.ClearAVXUpperBits()
}

func needsEscapeAVX512(text []byte) int {
	quote, backslash := archsimd.BroadcastUint8x64('"'), archsimd.BroadcastUint8x64('\\')
	control := archsimd.BroadcastUint8x64(' ' - 1)
	at := -1
	for i := 0; i <= len(text)-64; i += 64 {
		c := archsimd.LoadUint8x64Slice(text[i:][:64])
		if found := c.Equal(quote).Or(c.Equal(backslash)).Or(c.LessEqual(control)).ToBits(); found != 0 {
			at = i + bits.TrailingZeros64(found)
			break
		}
	}
	archsimd.ClearAVXUpperBits()
	return at
}
