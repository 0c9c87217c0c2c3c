// Package byhand holds three of the examples, written with simd/archsimd. It is
// empty unless it is built for amd64 by Go 1.27 or later, with GOEXPERIMENT=simd.
package byhand

import "github.com/lanes/lanes/backend"

// The forms of each kernel, by the back end whose instructions they use. They
// take only lengths that are a multiple of 128.
var (
	Saxpy       = map[backend.Backend]func(y, x []float32, a float32){}
	Mandelbrot  = map[backend.Backend]func(counts []int32, left, step, im float32, limit int){}
	NeedsEscape = map[backend.Backend]func(text []byte) int{}
)
