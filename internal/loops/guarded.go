package loops

import "math/bits"

//lanes:kernel RotateDigits
func rotateDigits(text []byte) {
	for i, c := range text {
		if '0' <= c && c <= '9' {
			c = '0' + (c-'0'+5)%10
		}
		text[i] = c
	}
}

//lanes:kernel Mantissas
func mantissas(dst []byte, x []uint16) {
	for i, v := range x {
		biased := uint32(v) + 16
		dst[i] = byte(biased >> (bits.Len32(biased) - 5))
	}
}

//lanes:kernel Surcharges
func surcharges(dst, cents []int64) {
	for i, amount := range cents {
		dst[i] = (amount - 5000) * 12 / 100
	}
}
