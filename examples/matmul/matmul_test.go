package matmul_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/examples/matmul"
	"github.com/lanes/lanes/internal/lanetest"
)

// smallIntegers multiply and add exactly, so the order does not matter.
func smallIntegers(seed uint64, n int) []float32 {
	x := make([]float32, n)
	for i, v := range lanetest.Random[int8](seed, n) {
		x[i] = float32(v)
	}
	return x
}

func TestAddProductAgreesWithTheDefinition(t *testing.T) {
	for _, shape := range [][3]int{{0, 0, 0}, {1, 1, 1}, {6, 16, 4}, {13, 37, 5}, {7, 33, 300}} {
		m, n, k := shape[0], shape[1], shape[2]
		a, b, want := smallIntegers(1, m*k), smallIntegers(2, k*n), smallIntegers(3, m*n)
		for i := range want {
			for j := range k {
				want[i] += a[i/n*k+j] * b[j*n+i%n]
			}
		}
		lanetest.EachBackend(t, func(t *testing.T) {
			c := smallIntegers(3, m*n)
			matmul.AddProduct(c, a, b, m, n, k)
			assert.Equal(t, want, c, "shape %v", shape)
		})
	}
}
