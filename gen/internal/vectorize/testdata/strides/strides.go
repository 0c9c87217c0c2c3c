// Package strides holds loops that have a copy for strides of 1.
package strides

//lanes:kernel Stepped
func stepped(a, b []int32, from, step int) {
	for i := from; i < len(a); i += step {
		a[i] += b[i]
	}
}

//lanes:kernel Axpy
func axpy(y, x []int32, a int32, incX, incY int) {
	ix, iy := 0, 0
	for range len(x) / 2 {
		y[iy] += a * x[ix]
		ix, iy = ix+incX, iy+incY
	}
}

//lanes:kernel Scaled
func scaled(x []int16, inc int) {
	for i := range len(x) / 2 {
		x[i*inc] *= 3
	}
}
