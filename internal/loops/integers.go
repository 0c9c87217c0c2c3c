package loops

import (
	"encoding/binary"

	"github.com/lanes/lanes/scalar"
)

//lanes:kernel Crossfade
func crossfade(dst, a, b []byte, t int) {
	for i := range dst {
		dst[i] = byte((int(a[i])*(256-t) + int(b[i])*t) >> 8)
	}
}

//lanes:kernel Composite
func composite(dst, src, alpha []byte) {
	for i, a := range alpha {
		dst[i] = byte((int(src[i])*int(a) + int(dst[i])*(255-int(a))) / 255)
	}
}

func clip(v int) byte {
	if v < 0 {
		return 0
	}
	if v > 255 {
		return 255
	}
	return byte(v)
}

//lanes:kernel Expose
func expose(pix []byte, percent, offset int) {
	for i, p := range pix {
		pix[i] = clip(int(p)*percent/100 + offset)
	}
}

//lanes:kernel Levels
func levels(dst []byte, x []float32) {
	for i, v := range x {
		dst[i] = clip(int(scalar.Convert[int64](v)) + 128)
	}
}

//lanes:kernel Hours
func hours(dst, seconds []int64) {
	for i, t := range seconds {
		dst[i] = t % 86400 / 3600
	}
}

//lanes:kernel SwapWords
func swapWords(dst, src []byte) {
	for i := range len(src) / 4 {
		binary.BigEndian.PutUint32(dst[4*i:], binary.LittleEndian.Uint32(src[4*i:])+1)
	}
}
