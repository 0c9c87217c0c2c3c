package corpus

import (
	"math"
	"slices"
	"testing"
)

// The generated tests hold these kernels to their fallback. These hold that to the rules.

func TestNothingFuses(t *testing.T) {
	y := []float32{-16785408}
	if Saxpy(y, []float32{4097}, 4097); y[0] != 0 {
		t.Error(y)
	}
}

func TestConversionsSaturate(t *testing.T) {
	got := make([]int32, 4)
	Truncate(got, []float32{3e9, -3e9, float32(math.NaN()), -1.9})
	if !slices.Equal(got, []int32{math.MaxInt32, math.MinInt32, 0, -1}) {
		t.Error(got)
	}
}

func TestSumsTakeTheFixedOrder(t *testing.T) {
	x := make([]float32, 130)
	x[0], x[1], x[64], x[129] = 1e8, 1, -1e8, 2
	if got := Total(x); got != 3 {
		t.Error(got)
	}
	if sum, squares, product := Moments(slices.Repeat([]float64{2, 0.5}, 21), 41); sum != 52 || squares != -84 || product != 2 {
		t.Error(sum, squares, product)
	}
}

func TestNothingEscapes(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		var x [100]float32
		var r [9]celsius
		var hot [9]flag
		Saxpy(x[:], x[:], Total(x[:]))
		Named(r[:], hot[:], 0)
	})
	if allocations != 0 {
		t.Error(allocations)
	}
}
