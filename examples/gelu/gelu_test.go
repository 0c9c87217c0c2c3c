package gelu_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/examples/gelu"
	"github.com/lanes/lanes/internal/lanetest"
)

func TestLayerAgreesWithTheFormula(t *testing.T) {
	const n = 500
	src, bias, dst := make([]float32, n), make([]float32, n), make([]float32, n)
	for i := range src {
		src[i], bias[i] = float32(i-n/2)/16, float32(i%3)/4
	}
	lanetest.EachBackend(t, func(t *testing.T) {
		gelu.Layer(dst, src, bias)
		for i, got := range dst {
			x := float64(src[i] + bias[i])
			require.InDelta(t, x/2*(1+math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))), got, 2e-6, "at %v", x)
		}
	})
}
