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
	blocks := wholeBlocks(mask, dst)
	for i := range blocks {
		packed(vec.LoadUChar64(mask[128*i:]), vec.LoadUChar64(mask[128*i+64:])).Store(dst[16*i:])
	}
	whole := len(mask) >> 3
	for i := 16 * blocks; i < whole; i++ {
		dst[i] = uint8(vec.LoadUChar8(mask[8*i:]).EqualScalar(1).Bits())
	}
	if rest := mask[8*whole:]; len(rest) > 0 {
		last, _ := vec.LoadUChar8Part(rest)
		dst[whole] = uint8(last.EqualScalar(1).Bits())
	}
}

// wholeBlocks counts runs of 128 lanes. It reads both lengths, as they differ and so must both be passed.
func wholeBlocks(mask, bits []uint8) int { return min(len(mask)>>7, len(bits)>>4) }

func packed(lo, hi vec.UChar64) vec.UChar16 {
	return vec.ULong2{X: lo.EqualScalar(1).Bits(), Y: hi.EqualScalar(1).Bits()}.ReshapeToUint8s()
}

// BitsToBytes undoes BytesToBits.
func BitsToBytes(mask, bits []uint8) {
	blocks := wholeBlocks(mask, bits)
	for i := range blocks {
		lo, hi := unpacked(vec.LoadUChar16(bits[16*i:]))
		lo.Store(mask[128*i:])
		hi.Store(mask[128*i+64:])
	}
	whole := len(mask) >> 3
	for i := 16 * blocks; i < whole; i++ {
		unpackedByte(bits[i]).Store(mask[8*i:])
	}
	if rest := mask[8*whole:]; len(rest) > 0 {
		unpackedByte(bits[whole]).StorePart(rest)
	}
}

func unpackedByte(bits uint8) vec.UChar8 {
	return vec.BroadcastUChar8(bits).And(vec.NewUChar8(1, 2, 4, 8, 16, 32, 64, 128)).MinScalar(1)
}

func unpacked(bits vec.UChar16) (lo, hi vec.UChar64) {
	words, ones := bits.ReshapeToUint64s(), vec.BroadcastUChar64(1)
	return ones.IfElse(vec.Mask64FromBits(words.X), vec.UChar64{}), ones.IfElse(vec.Mask64FromBits(words.Y), vec.UChar64{})
}
