package kernel

import (
	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/vec"
)

// DifferingBits returns the number of bits in which a and b differ.
func DifferingBits(a, b []uint8) int {
	total := 0
	for i, x := range a {
		total += int(scalar.OnesCount(x ^ b[i]))
	}
	return total
}

// BytesToBits sets a bit of dst for each byte of mask, which is 0 or 1. They are apart.
func BytesToBits(dst, mask []uint8) {
	blocks := len(mask) >> 7
	for i := range blocks {
		packed(vec.LoadUChar64(mask[128*i:]), vec.LoadUChar64(mask[128*i+64:])).Store(dst[16*i:])
	}
	if rest := mask[128*blocks:]; len(rest) > 0 {
		lo, n := vec.LoadUChar64Part(rest)
		hi, _ := vec.LoadUChar64Part(rest[n:])
		packed(lo, hi).StorePart(dst[16*blocks:])
	}
}

func packed(lo, hi vec.UChar64) vec.UChar16 {
	return vec.ULong2{X: lo.EqualScalar(1).Bits(), Y: hi.EqualScalar(1).Bits()}.ReshapeToUint8s()
}

// BitsToBytes undoes BytesToBits.
func BitsToBytes(mask, bits []uint8) {
	blocks := len(mask) >> 7
	for i := range blocks {
		lo, hi := unpacked(vec.LoadUChar16(bits[16*i:]))
		lo.Store(mask[128*i:])
		hi.Store(mask[128*i+64:])
	}
	if rest := mask[128*blocks:]; len(rest) > 0 {
		last, _ := vec.LoadUChar16Part(bits[16*blocks:])
		lo, hi := unpacked(last)
		hi.StorePart(rest[lo.StorePart(rest):])
	}
}

func unpacked(bits vec.UChar16) (lo, hi vec.UChar64) {
	words, ones := bits.ReshapeToUint64s(), vec.BroadcastUChar64(1)
	return ones.IfElse(vec.Mask64FromBits(words.X), vec.UChar64{}), ones.IfElse(vec.Mask64FromBits(words.Y), vec.UChar64{})
}
