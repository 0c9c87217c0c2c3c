package loops

import "math"

//lanes:kernel Autocorrelation
func autocorrelation(r, x []float32) {
	for lag := range r {
		var sum float32
		for i := lag; i < len(x); i++ {
			sum += float32(x[i] * x[i-lag])
		}
		r[lag] = sum
	}
}

//lanes:kernel GreatestOfAll
func greatestOfAll(x []float64) float64 {
	greatest := math.Inf(-1)
	for _, v := range x {
		greatest = math.Max(greatest, v)
	}
	return greatest
}
