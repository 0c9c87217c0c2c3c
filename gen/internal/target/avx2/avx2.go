// Package avx2 is the target for x86 CPUs with AVX2, FMA, F16C, BMI1, BMI2,
// POPCNT and LZCNT: Haswell, Zen and later.
package avx2

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/x86"
)

var (
	// Target is AVX2.
	Target = variant("")
	// Carryless also has PCLMULQDQ.
	Carryless = variant("HasCarrylessMultiply", ir.CarrylessLow, ir.CarrylessHigh, ir.CarrylessPairs)
	// GaloisField also has GFNI and VPCLMULQDQ.
	GaloisField = variant("HasGaloisField", ir.CarrylessLow, ir.CarrylessHigh, ir.CarrylessPairs, ir.GaloisAffine)
)

func variant(needs string, adds ...ir.Op) target.Target {
	return x86.New(target.Traits{
		Name: "avx2", Arch: "amd64", Needs: needs, Adds: adds, VectorBytes: 32, VectorRegisters: 16, BlockBytes: 16,
		MaskBits: true, Streams: true, SlowDivider: true, SlowGather: true, OverflowsDown: true, ShortProducts: true, MaskedStoreLane: 4,
	})
}
