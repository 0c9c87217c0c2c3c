// Package saxpy is the smallest useful kernel: a plain loop, and one line above it.
package saxpy

//go:generate go tool gen

// saxpy adds a times x to y.
//
//lanes:kernel Saxpy
func saxpy(y, x []float32, a float32) {
	for i := range y {
		y[i] += a * x[i]
	}
}
