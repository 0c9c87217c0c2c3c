package scalar

import "math/bits"

// CarrylessMultiply returns the upper and lower halves of the product of a and b
// as polynomials over GF(2), in which bit i is the coefficient of x^i.
func CarrylessMultiply(a, b uint64) (hi, lo uint64) {
	// In an integer product of every fifth bit, no column's carries reach the next column.
	const fifths = 0x1084210842108421
	for column := range 5 {
		var upper, lower uint64
		for i := range 5 {
			u, l := bits.Mul64(a&(fifths<<i), b&(fifths<<((column+5-i)%5)))
			upper, lower = upper^u, lower^l
		}
		hi |= upper & (fifths << ((column + 1) % 5))
		lo |= lower & (fifths << column)
	}
	return hi, lo
}

// GaloisFieldAffineTransform returns matrix*x + b, where x and b are vectors of
// eight bits over GF(2). Byte 7-i of matrix selects the bits of x whose parity is
// bit i of the product, as in x86's GF2P8AFFINEQB, so 0x0102040810204080 is the identity.
func GaloisFieldAffineTransform(x uint8, matrix uint64, b uint8) uint8 {
	const eachByte = 0x0101010101010101
	rows := matrix & (uint64(x) * eachByte)
	rows ^= rows >> 4
	rows ^= rows >> 2
	rows ^= rows >> 1
	// The product collects the low bit of each byte in its top byte, last byte first.
	return uint8(rows&eachByte*0x8040201008040201>>56) ^ b
}
