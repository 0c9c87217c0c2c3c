// Package avx2 is the target for x86 CPUs with AVX2, FMA, F16C, BMI1, BMI2,
// POPCNT and LZCNT: Haswell, Zen and later.
package avx2

import (
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/x86"
)

// Target is AVX2.
var Target target.Target = x86.New(target.Traits{
	Name: "avx2", Arch: "amd64", VectorBytes: 32, VectorRegisters: 16, BlockBytes: 16,
	MaskBits: true, Streams: true, SlowDivider: true, OverflowsDown: true,
})
