package loops

import "github.com/lanes/lanes/scalar"

//lanes:kernel SecondsOfMinute
func secondsOfMinute(dst []int32, start int) {
	for i := range dst {
		dst[i] = int32((start + i) / 1000 % 60)
	}
}

//lanes:kernel Stripes
func stripes(pix []byte, offset int) {
	for i := range pix {
		if (offset+i)>>3&1 == 0 {
			pix[i] = 255 - pix[i]
		}
	}
}

//lanes:kernel FadeUntil
func fadeUntil(x []float32, position, end int) {
	for i := range x {
		gain := float32(1)
		if position+i < end {
			gain = float32(position + i)
		}
		x[i] *= gain
	}
}

//lanes:kernel ClampedBytes
func clampedBytes(dst []byte, x []float32) {
	for i, v := range x {
		dst[i] = clip(int(scalar.Convert[int64](v)))
	}
}
