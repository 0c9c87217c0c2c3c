package kernel

import (
	"encoding/binary"

	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/vec"
)

// differingBits returns the number of bits in which a and b differ.
//
//kernel:export
func differingBits(a, b []uint8) int {
	total := 0
	for i, x := range a {
		total += int(scalar.OnesCount(x ^ b[i]))
	}
	return total
}

// packBits sets a bit of dst for each byte of mask, which is 0 or 1. They are apart.
//
//kernel:export
func packBits(dst, mask []uint8) {
	words := len(mask) >> 6
	for i := range words {
		binary.LittleEndian.PutUint64(dst[8*i:], ones(vec.LoadUChar64(mask[64*i:])))
	}
	if 8*words < len(dst) {
		rest, _ := vec.LoadUChar64Part(mask[64*words:])
		for i, set := 8*words, ones(rest); i < len(dst); i, set = i+1, set>>8 {
			dst[i] = uint8(set)
		}
	}
}

func ones(v vec.UChar64) uint64 { return v.EqualScalar(1).Bits() }

// unpackBits undoes packBits.
//
//kernel:export
func unpackBits(mask, bits []uint8) {
	words := len(mask) >> 6
	for i := range words {
		spread(binary.LittleEndian.Uint64(bits[8*i:])).Store(mask[64*i:])
	}
	if 8*words < len(bits) {
		var set uint64
		for i := len(bits) - 1; i >= 8*words; i-- {
			set = set<<8 | uint64(bits[i])
		}
		spread(set).StorePart(mask[64*words:])
	}
}

func spread(set uint64) vec.UChar64 {
	return vec.BroadcastUChar64(1).IfElse(vec.Mask64FromBits(set), vec.UChar64{})
}
