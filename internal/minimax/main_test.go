package main

import (
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/exact"
)

func TestCoefficientsAreCurrent(t *testing.T) {
	if testing.Short() {
		t.Skip("reads another package's source, which an emulator may lack")
	}
	committed, err := os.ReadFile("../../scalar/coefficients.go")
	require.NoError(t, err)
	want := strings.ReplaceAll(string(committed), "\r\n", "\n")
	var got strings.Builder
	require.NoError(t, write(&got, polynomials))
	assert.Equal(t, want, got.String(), "go run ./internal/minimax > scalar/coefficients.go")
}

// The best cubic for x⁴ on [-1, 1] is x⁴ minus the Chebyshev polynomial T₄/8.
func TestFitFindsChebyshevPolynomial(t *testing.T) {
	fourth := func(x *big.Float) *big.Float { return exact.Mul(exact.Mul(x, x), exact.Mul(x, x)) }
	var samples []sample
	for _, x := range chebyshevGrid(-1, 1, 200) {
		samples = append(samples, sample{x, fourth(x), exact.New(1)})
	}
	p, worst := fitRounded(samples, 4, 24)
	for i, want := range []float64{-0.125, 0, 1, 0} {
		assert.InDelta(t, want, exact.Float64(p[i]), 1e-3, "coefficient %d", i)
	}
	assert.InDelta(t, 0.125, worst, 1e-3)
}
