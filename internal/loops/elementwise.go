package loops

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/scalar"
)

//lanes:kernel Axpy
func axpy(y, x []float32, a float32) {
	for i := range y {
		y[i] += a * x[i]
	}
}

//lanes:kernel Ramp
func ramp(dst []float32) {
	for i := range len(dst) {
		dst[i] = float32(i) + 10
	}
}

//lanes:kernel Countdown
func countdown(dst, src []int16) {
	for i := len(src) - 1; i >= 0; i-- {
		dst[i] = src[i] * 3
	}
}

//lanes:kernel ShortCounter
func shortCounter(dst []int32, n int32) {
	for i := int32(0); i < n; i++ {
		dst[i] = i * i
	}
}

//lanes:kernel TwoEnds
func twoEnds(a []uint16) {
	for i, j := 0, len(a)-1; i < j; i, j = i+1, j-1 {
		a[i], a[j] = a[j], a[i]
	}
}

//lanes:kernel Brighten
func brighten(pix []uint8, by uint8) {
	for i, p := range pix {
		pix[i] = uint8(min(int(p)+int(by), 255))
	}
}

//lanes:kernel Blend
func blend(dst, a, b []uint8, alpha uint8) {
	for i := range dst {
		dst[i] = uint8((int(a[i])*int(alpha) + int(b[i])*(255-int(alpha))) / 255)
	}
}

//lanes:kernel Digits
func digits(tens, ones, x []int32) {
	for i, v := range x {
		tens[i], ones[i] = v/10, v%10
	}
}

//lanes:kernel Quotients
func quotients(dst, a, b []int32) {
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

//lanes:kernel Scramble
func scramble(x []uint32) {
	for i, v := range x {
		x[i] = bits.RotateLeft32(v*0x9e3779b1, 13) ^ uint32(bits.OnesCount32(v))
	}
}

//lanes:kernel Magnitudes
func magnitudes(dst, re, im []float32) {
	for i := range dst {
		dst[i] = float32(math.Sqrt(float64(re[i]*re[i] + im[i]*im[i])))
	}
}

//lanes:kernel Waves
func waves(dst, x []float64) {
	for i, v := range x {
		dst[i] = scalar.Sin(v) * scalar.Exp(-v)
	}
}

//lanes:kernel GuardedMath
func guardedMath(dst, x []float32) {
	for i, v := range x {
		if v > 0 {
			dst[i] = scalar.Log(v)
		} else {
			dst[i] = scalar.Pow(-v, dst[i])
		}
	}
}

//lanes:kernel Quantize
func quantize(dst []int8, x []float32, scale float32) {
	for i, v := range x {
		dst[i] = int8(scalar.Clamp(scalar.RoundToEven(v*scale), -127, 127))
	}
}

//lanes:kernel RoundToBytes
func roundToBytes(dst []int8, x []float32) {
	for i, v := range x {
		dst[i] = int8(math.Max(-128, math.Min(127, math.Round(float64(v)))))
	}
}

//lanes:kernel Unmask
func unmask(payload []byte, key [4]byte) {
	for i := range payload {
		payload[i] ^= key[i%4]
	}
}
