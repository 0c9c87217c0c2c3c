package corpus

import (
	"math"
	"math/bits"

	"example.com/user/shapes"

	"github.com/lanes/lanes/scalar"
)

type (
	celsius  float32
	flag     bool
	readings []celsius
	pixel    struct{ r, g, b, a uint8 }
	extent   struct{ lo, hi celsius }
)

//lanes:kernel Named
func named(r readings, hot []flag, limit celsius) (e extent, count uint, any flag) {
	e = extent{celsius(math.Inf(1)), celsius(math.Inf(-1))}
	for i, c := range r {
		hot[i] = c > limit
		e.lo, e.hi = min(e.lo, c), max(e.hi, c)
		if c > limit {
			count++
		}
	}
	return e, count, count > 0
}

//lanes:kernel Grey
func grey(dst []uint8, src []pixel, weights [3]uint16, _ int) {
	for i, p := range src {
		dst[i] = uint8((uint16(p.r)*weights[0] + uint16(p.g)*weights[1] + uint16(p.b)*weights[2]) >> 8)
	}
}

var (
	steps = [4]float32{0.1, -2, 1e-40, 3e38}
	// Calls is written by a kernel.
	Calls int
)

//lanes:kernel Tables
func tables(dst []byte, f []float32, text string) {
	Calls++
	for i := range len(text) {
		dst[i] = "0123456789abcdef"[text[i]&15]
	}
	for i := range f {
		f[i] *= steps[i&3]
	}
}

//lanes:kernel Constants
func constants(dst []int8, f []float64, pick int) int {
	for i := range dst {
		dst[i] ^= 5
	}
	var local [4]int8
	big, zero, past, wide := int8(100), int8(0), 4, 9
	local[pick&3] = big + big
	switch pick {
	case 1:
		dst[0] /= zero
	case 2:
		local[past] = 1
	case 1000: // Only built: Go 1.26 on arm64 reports this index as 0.
		dst[zero-1] = 1
	case 4:
		dst = dst[past:zero]
	case 5:
		dst[0] <<= wide
	case 6:
		f[0] /= float64(zero)
	case 7:
		f[0], f[1] = -float64(zero), math.NaN()
	case 8:
		return math.MaxInt
	}
	return int(local[1])
}

//lanes:kernel Functions
func functions(dst []uint64, f []float32, rest ...uint64) {
	for i, x := range rest {
		dst[i] = bits.RotateLeft64(x, 7) + uint64(bits.OnesCount64(x)) + scalar.AddSaturated(x, x) + uint64(math.Float32bits(f[i])>>23&0xff)
	}
	for i, x := range f {
		f[i] = scalar.Exp(float32(math.Sqrt(float64(x))))
	}
}

//lanes:kernel Hidden
func hidden(dst []int32, boxes []shapes.Box, scale *int32) {
	for i := range boxes {
		dst[i] = boxes[i].Area() * *scale
	}
	if len(boxes) > 0 {
		boxes[0].Grow(shapes.Margin)
	}
}

//lanes:kernel Rows
func rows(sums []int32, m [][]int32) {
	for i, row := range m {
		var sum int32
		for _, x := range row {
			sum += x
		}
		sums[i] = sum
	}
}
