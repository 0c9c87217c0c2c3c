// Package untouched times stores to memory that has never been written, as that of a
// large make is. A masked access is slow there, which buffers that are reused cannot show.
package untouched

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

//lanes:kernel Mark
func mark(dst, x []float32, t float32) int {
	for i, v := range x {
		if v > t {
			dst[i] = v
		}
	}
	return 0
}

//lanes:kernel Filter
func filter(dst, x []float32, t float32) (n int) {
	for _, v := range x {
		if v > t {
			dst[n] = v
			n++
		}
	}
	return n
}

//lanes:kernel Scale
func scale(dst, x []float32, t float32) int {
	for i, v := range x {
		dst[i] = v * t
	}
	return 0
}
