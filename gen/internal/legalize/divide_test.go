package legalize_test

import (
	"encoding/binary"
	"flag"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/legalize"
)

// Estimates of a quotient go wrong, if at all, where the remainder is least or greatest.
func TestDivisionNearMultiples(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	for _, kind := range []ir.Kind{ir.Uint8, ir.Uint16, ir.Uint32, ir.Uint64} {
		for _, invariant := range []bool{false, true} {
			f := division(kind, invariant)
			require.NoError(t, legalize.Func(f, mock{blocks, func(v *ir.Value) bool { return v.Op == ir.MulHigh }}))
			number := rapid.Custom(func(t *rapid.T) uint64 {
				return kind.Wrap(rapid.Uint64().Draw(t, "bits")*0x9e3779b97f4a7c15) >> rapid.IntRange(0, kind.Bits()-1).Draw(t, "shift")
			})
			rapid.Check(t, func(t *rapid.T) {
				b := max(number.Draw(t, "b"), 1)
				multiple := number.Draw(t, "a") / b * b
				dividends := []uint64{multiple, kind.Wrap(multiple - 1), bits.RotateLeft64(multiple, 32) & kind.Max(), kind.Max() / b * b}
				var memory []byte
				for _, x := range append(dividends, b) {
					memory = binary.LittleEndian.AppendUint64(memory, x)
				}
				_, err := interp.Run(f, interp.Arg{Memory: memory})
				require.NoError(t, err)
				for i, a := range dividends {
					require.Equal(t, a/b, binary.LittleEndian.Uint64(memory[8*i:]), "%d / %d", a, b)
				}
			})
		}
	}
}

// division divides four words, in place and as lanes of the given kind, by the word that follows them.
func division(kind ir.Kind, invariant bool) *ir.Func {
	k, words := newKernel(), ir.Uint64.Vector(4)
	divisor := k.Splat(k.Convert(kind, k.Typed(ir.Load, ir.Uint64.Scalar(), k.OpInt(ir.AddPtr, k.p, 32))), 4)
	if invariant {
		k.If(k.OpInt(ir.Equal, k.Op(ir.Address, k.p), 0), func() { k.store(divisor) })
	}
	k.Op(ir.Store, k.p, k.Convert(ir.Uint64, k.Op(ir.Div, k.Convert(kind, k.Typed(ir.Load, words, k.p)), divisor)))
	return k.finish()
}
