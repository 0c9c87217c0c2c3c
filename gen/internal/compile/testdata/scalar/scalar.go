// Package scalar holds kernels that vector code would slow down.
package scalar

//lanes:kernel Sparse
func sparse(y []float64, starts, columns []int32, values, x []float64) {
	for row := range y {
		sum := 0.0
		for k := starts[row]; k < starts[row+1]; k++ {
			sum += values[k] * x[columns[k]]
		}
		y[row] = sum
	}
}
