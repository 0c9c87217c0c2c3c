// Package avx512 is the target for x86 CPUs with AVX-512 F, BW, DQ, VL, CD,
// VBMI, VBMI2, VNNI, VPOPCNTDQ, BITALG, GFNI and VPCLMULQDQ: Ice Lake, Zen 4 and later.
package avx512

import (
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/x86"
)

// Target is AVX-512.
var Target target.Target = x86.New(target.Traits{
	Name: "avx512", Arch: "amd64", VectorBytes: 64, VectorRegisters: 32, MaskRegisters: true,
	MaskBits: true, Streams: true, SlowDivider: true, OverflowsDown: true, ShortProducts: true, MaskedStoreLane: 1,
})
