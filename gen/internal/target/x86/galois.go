package x86

import "github.com/lanes/lanes/gen/internal/ir"

// carrylessPairs lowers CarrylessPairs. Without VPCLMULQDQ, each block of 16 bytes takes an instruction.
func (s *selector) carrylessPairs(v *ir.Value) *expr {
	size, a, b := v.Type.Size(), s.val(v.Args[0]), s.val(v.Args[1])
	multiply := func(size int, a, b *expr) *expr { return op("VPCLMULQDQ", size, a, b).with(0x11 * v.Int) }
	if size == xmm || s.set.is(onAVX512|withGaloisField) {
		return multiply(size, a, b)
	}
	high := multiply(xmm, s.blockOf(a, size, 1, false), s.blockOf(b, size, 1, false))
	return op("VINSERTI128", size, multiply(xmm, a, b), high.low(xmm)).with(1)
}
