//go:build !purego && !race

package backend

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/cpu"
)

func TestEveryFeatureOfALevelIsNeeded(t *testing.T) {
	x := &cpu.X86
	saved := *x
	defer func() { *x = saved }()

	avx2 := []*bool{&x.HasAVX, &x.HasAVX2, &x.HasFMA, &x.HasF16C, &x.HasBMI1, &x.HasBMI2, &x.HasPOPCNT, &x.HasLZCNT}
	avx512 := []*bool{
		&x.HasAVX512, &x.HasAVX512F, &x.HasAVX512BW, &x.HasAVX512DQ, &x.HasAVX512VL, &x.HasAVX512CD, &x.HasAVX512VBMI,
		&x.HasAVX512VBMI2, &x.HasAVX512VNNI, &x.HasAVX512VPOPCNTDQ, &x.HasAVX512BITALG, &x.HasAVX512GFNI,
		&x.HasAVX512VPCLMULQDQ, &x.HasPCLMULQDQ,
	}
	supportedWithout := func(missing *bool) []Backend {
		for _, feature := range append(avx2, avx512...) {
			*feature = feature != missing
		}
		return Supported()
	}

	assert.Equal(t, []Backend{Generic, AVX2, AVX512}, supportedWithout(nil))
	for i, feature := range avx512 {
		assert.Equal(t, []Backend{Generic, AVX2}, supportedWithout(feature), "AVX-512 feature %d", i)
	}
	for i, feature := range avx2 {
		assert.Equal(t, []Backend{Generic}, supportedWithout(feature), "AVX2 feature %d", i)
	}
}
