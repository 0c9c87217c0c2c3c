package main

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/accuracy"
)

var quick = sweep{samples: 1, stride: 1 << 20}

func TestReport(t *testing.T) {
	var table strings.Builder
	require.NoError(t, quick.report(&table, []string{"Hypot", "Rsqrt"}))
	assert.Regexp(t, `^.*\n.*\n\| Rsqrt \| 1 \| 0\.\d+ .*\n\| Hypot \| 1 \| 0\.\d+ .*\n$`, table.String())

	assert.ErrorContains(t, quick.report(io.Discard, []string{"exp"}), `no math function "exp"`)
	assert.ErrorContains(t, sweep{samples: 1}.report(io.Discard, nil), "at least 1")
}

func TestScreenFindsOneWrongResult(t *testing.T) {
	exp, twin := accuracy.Functions[float32]()[0], accuracy.Functions[float64]()[0]
	for _, c := range []struct{ x, wrong float32 }{
		{1, math.E + 0x1p-20},
		{1, float32(math.NaN())},
		{1, float32(math.Inf(1))},
		{-96, 0},
		{96, 1},
		{-1024, float32(math.Copysign(0, -1))},
		{float32(math.Inf(1)), math.MaxFloat32},
	} {
		broken := exp
		broken.Slice = func(dst, x, y []float32) {
			exp.Slice(dst, x, y)
			for i := range x {
				if x[i] == c.x {
					dst[i] = c.wrong
				}
			}
		}
		worst := quick.single(broken, twin)
		assert.Equal(t, c.x, worst.X)
		assert.Greater(t, worst.ULP, exp.Bound(), "%+v", c)
	}
}
