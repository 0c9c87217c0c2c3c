package twin

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/scalar"
)

// Random returns an input that fill writes, from random numbers that depend only on the name.
// Inputs are compared byte for byte, so T must have no pointers and no padding.
func Random[T any](x *trial.Operands, name string, n int, fill func(*rand.Rand, []T)) []T {
	size := int(reflect.TypeFor[T]().Size())
	return trial.View[T](trial.Filled(x, name, n*size, func(s []byte) { fill(trial.Seeded(name), trial.View[T](s)) }))
}

// Drawn is [Random] for elements that are drawn one by one.
func Drawn[T any](x *trial.Operands, name string, n int, draw func(r *rand.Rand, i int) T) []T {
	return Random(x, name, n, func(r *rand.Rand, s []T) {
		for i := range s {
			s[i] = draw(r, i)
		}
	})
}

// Normal returns values from a normal distribution.
func Normal[T scalar.Number](x *trial.Operands, name string, n int, mean, deviation float64) []T {
	return Drawn(x, name, n, func(r *rand.Rand, _ int) T { return T(mean + deviation*r.NormFloat64()) })
}

// Sound returns two tones and some noise, which stay within the peak.
func Sound[T scalar.Number](x *trial.Operands, name string, n int, peak float64) []T {
	return Random(x, name, n, func(r *rand.Rand, s []T) {
		low, high := 0.02+0.02*r.Float64(), 0.1+0.2*r.Float64()
		for i := range s {
			t := float64(i)
			s[i] = T(peak * (0.6*math.Sin(low*t) + 0.3*math.Sin(high*t) + 0.2*(r.Float64()-0.5)))
		}
	})
}

// Picture returns smooth shades with some grain. The channels of a pixel lie side by side.
func Picture(x *trial.Operands, name string, width, height, channels int) []uint8 {
	return Drawn(x, name, width*height*channels, func(r *rand.Rand, i int) uint8 {
		channel, column, row := float64(i%channels), float64(i/channels%width), float64(i/channels/width)
		return uint8(120 + 60*math.Sin(column/(40+9*channel)) + 40*math.Cos(row/25+column/170) + 12*r.Float64())
	})
}

// Rows cuts a flat matrix into its rows.
func Rows[T any](cells []T, width int) [][]T { return slices.Collect(slices.Chunk(cells, width)) }
