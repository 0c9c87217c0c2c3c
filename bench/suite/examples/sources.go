package examples

import (
	"math/bits"
	_ "unsafe" // for go:linkname

	"github.com/lanes/lanes/examples/nbody"
	"github.com/lanes/lanes/examples/nearest"
	"github.com/lanes/lanes/examples/rays"
	"github.com/lanes/lanes/vec"
)

// The examples do not export their kernels' sources. Linking to them keeps this
// package from timing a stale copy, and trial.Kernel checks the signatures.

//go:linkname saxpySource github.com/lanes/lanes/examples/saxpy.saxpy
func saxpySource(y, x []float32, a float32)

//go:linkname mandelbrotSource github.com/lanes/lanes/examples/mandelbrot.row
func mandelbrotSource(counts []int32, left, step, im float32, limit int)

//go:linkname nbodySource github.com/lanes/lanes/examples/nbody.step
func nbodySource(bodies []nbody.Body, dt float32)

//go:linkname raysSource github.com/lanes/lanes/examples/rays.intersect
func raysSource(distances []vec.Float8, boxes []rays.Boxes, ray rays.Ray)

//go:linkname particlesSource github.com/lanes/lanes/examples/particles.update
func particlesSource(positions, velocities []vec.Float4, gravity vec.Float4, dt float32)

//go:linkname hashSource github.com/lanes/lanes/examples/hash.sum
func hashSource(words []uint64, seed uint64) uint64

//go:linkname greySource github.com/lanes/lanes/examples/grey.fromRGBA
func greySource(grey, rgba []uint8)

//go:linkname blurSource github.com/lanes/lanes/examples/blur.box
func blurSource(dst, src []uint8, width, height int)

//go:linkname filterSource github.com/lanes/lanes/examples/filter.between
func filterSource(rows, column []int32, lo, hi int32) int

//go:linkname searchSource github.com/lanes/lanes/examples/search.needsEscape
func searchSource(text []byte) int

//go:linkname float32sSource github.com/lanes/lanes/examples/nearest.float32s
func float32sSource(embeddings [][nearest.Dimensions]float32, query *[nearest.Dimensions]float32) int

//go:linkname int8sSource github.com/lanes/lanes/examples/nearest.int8s
func int8sSource(embeddings [][nearest.Dimensions]int8, query *[nearest.Dimensions]int8) int

// Outside a kernel the vector types can be slower than scalar code, which would
// flatter the kernels. So those examples also meet these, and the faster counts.

func raysScalar(distances [][8]float32, boxes [][2][3][8]float32, ray *[2][3]float32) {
	for i := range boxes {
		for lane := range 8 {
			enter, leave := float32(0), float32(1e38)
			for axis := range 3 {
				a := (boxes[i][0][axis][lane] - ray[0][axis]) * ray[1][axis]
				b := (boxes[i][1][axis][lane] - ray[0][axis]) * ray[1][axis]
				if a > b {
					a, b = b, a
				}
				if a > enter {
					enter = a
				}
				if b < leave {
					leave = b
				}
			}
			if enter > leave {
				enter = -1
			}
			distances[i][lane] = enter
		}
	}
}

func particlesScalar(positions, velocities []float32, gravity *[4]float32, dt float32) {
	velocities = velocities[:len(positions)]
	for i, p := range positions {
		v := velocities[i] + gravity[i&3]*dt
		if p += v * dt; p > 1 || p < -1 {
			v = -v
		}
		positions[i], velocities[i] = p, v
	}
}

// hashScalar takes a multiple of 16 words.
func hashScalar(words []uint64, seed uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	mix := func(state, word uint64) uint64 {
		x := state ^ word
		return (x + bits.RotateLeft64(x, 23)) ^ x>>31
	}
	key := func(lane int) uint64 { return uint64(2*lane+1) * golden }
	var states [16]uint64
	for lane := range 8 {
		states[lane], states[8+lane] = key(lane)^seed, ^(key(lane) ^ seed)
	}
	for i, word := range words {
		states[i&15] = mix(states[i&15], word)
	}
	var h uint64
	for lane := range 8 {
		h += mix(states[lane]*key(lane), states[8+lane]) * key(lane)
	}
	h ^= uint64(len(words))
	return (h ^ h>>32) * golden
}
