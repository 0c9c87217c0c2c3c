package scalar_test

import (
	"math"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

func TestCarrylessMultiply(t *testing.T) {
	a, b := lanetest.EdgePairs[uint64]()
	a, b = append(a, lanetest.Random[uint64](1, 2000)...), append(b, lanetest.Random[uint64](2, 2000)...)
	for i := range a {
		var want, got [2]uint64
		for bit := range 64 {
			if b[i]>>bit&1 != 0 {
				want[0], want[1] = want[0]^a[i]>>(64-bit), want[1]^a[i]<<bit
			}
		}
		got[0], got[1] = scalar.CarrylessMultiply(a[i], b[i])
		require.Equal(t, want, got, "%#x * %#x", a[i], b[i])
	}
	hi, lo := scalar.CarrylessMultiply(math.MaxUint64, math.MaxUint64)
	assert.Equal(t, [2]uint64{0x5555555555555555, 0x5555555555555555}, [2]uint64{hi, lo}, "squaring spreads the bits")
}

func TestGaloisFieldAffineTransform(t *testing.T) {
	for n, matrix := range lanetest.Random[uint64](3, 100) {
		for x := range 256 {
			want := uint8(n)
			for i := range 8 {
				want ^= uint8(bits.OnesCount8(uint8(matrix>>(8*(7-i)))&uint8(x))) & 1 << i
			}
			require.Equal(t, want, scalar.GaloisFieldAffineTransform(uint8(x), matrix, uint8(n)), "%#x * %#x", matrix, x)
		}
	}
	assert.Equal(t, uint8(0xc1), scalar.GaloisFieldAffineTransform(0xc1, 0x0102040810204080, 0), "the identity")
	assert.Equal(t, uint8(0x83), scalar.GaloisFieldAffineTransform(0xc1, 0x8040201008040201, 0), "the reversal of bits")
	assert.Equal(t, uint8(0xed), scalar.GaloisFieldAffineTransform(0xca, 0xf1e3c78f1f3e7cf8, 0x63), "AES's S-box of 0x53, whose inverse is 0xca")
}
