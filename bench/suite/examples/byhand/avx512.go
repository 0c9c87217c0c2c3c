//go:build amd64 && goexperiment.simd && go1.27

package byhand

import (
	"math/bits"
	"simd/archsimd"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/bench/internal/trial"
)

func init() {
	Saxpy[backend.AVX512], Mandelbrot[backend.AVX512], NeedsEscape[backend.AVX512] = saxpyAVX512, mandelbrotAVX512, needsEscapeAVX512
}

func saxpyAVX512(y, x []float32, a float32) {
	scale := archsimd.BroadcastFloat32x16(a)
	ys := trial.View[[4][16]float32](y)
	xs := trial.View[[4][16]float32](x)[:len(ys)]
	for i := range ys {
		y, x := &ys[i], &xs[i]
		archsimd.LoadFloat32x16Array(&x[0]).Mul(scale).Add(archsimd.LoadFloat32x16Array(&y[0])).StoreArray(&y[0])
		archsimd.LoadFloat32x16Array(&x[1]).Mul(scale).Add(archsimd.LoadFloat32x16Array(&y[1])).StoreArray(&y[1])
		archsimd.LoadFloat32x16Array(&x[2]).Mul(scale).Add(archsimd.LoadFloat32x16Array(&y[2])).StoreArray(&y[2])
		archsimd.LoadFloat32x16Array(&x[3]).Mul(scale).Add(archsimd.LoadFloat32x16Array(&y[3])).StoreArray(&y[3])
	}
	archsimd.ClearAVXUpperBits()
}

// mandelbrotAVX512 follows two registers of points, so that neither waits for its own products.
func mandelbrotAVX512(counts []int32, left, step, im float32, limit int) {
	lanes := archsimd.LoadInt32x16Array(&[16]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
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
		n0.Store(counts[i:])
		n1.Store(counts[i+16:])
	}
	archsimd.ClearAVXUpperBits()
}

func needsEscapeAVX512(text []byte) int {
	quote, backslash := archsimd.BroadcastUint8x64('"'), archsimd.BroadcastUint8x64('\\')
	control := archsimd.BroadcastUint8x64(' ' - 1)
	at := -1
	pairs := trial.View[[2][64]byte](text)
	for i := range pairs {
		a, b := archsimd.LoadUint8x64Array(&pairs[i][0]), archsimd.LoadUint8x64Array(&pairs[i][1])
		first := a.Equal(quote).Or(a.Equal(backslash)).Or(a.LessEqual(control))
		second := b.Equal(quote).Or(b.Equal(backslash)).Or(b.LessEqual(control))
		if first.Or(second).ToBits() != 0 {
			if at = bits.TrailingZeros64(first.ToBits()); at == 64 {
				at += bits.TrailingZeros64(second.ToBits())
			}
			at += 128 * i
			break
		}
	}
	archsimd.ClearAVXUpperBits()
	return at
}
