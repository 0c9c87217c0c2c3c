// Package mandelbrot draws the Mandelbrot set. Its kernel has an inner loop
// that each lane leaves at its own time.
package mandelbrot

import (
	"image"
	"image/color"
)

//go:generate go tool gen

// row counts the steps, up to limit, in which each of the points left + i*step + im*√-1 escapes.
//
//lanes:kernel Row
func row(counts []int32, left, step, im float32, limit int) {
	for i := range counts {
		re := left + float32(i)*step
		var x, y float32
		n := 0
		for ; n < limit && x*x+y*y <= 4; n++ {
			x, y = x*x-y*y+re, 2*x*y+im
		}
		counts[i] = int32(n)
	}
}

// Draw pictures the whole set, which is black.
func Draw(width, height int) *image.Gray {
	const limit = 255
	picture := image.NewGray(image.Rect(0, 0, width, height))
	counts, step := make([]int32, width), 3.2/float32(width)
	for y := range height {
		Row(counts, -2.2, step, float32(y-height/2)*step, limit)
		for x, n := range counts {
			if n < limit {
				picture.SetGray(x, y, color.Gray{Y: uint8(min(40+8*n, 255))})
			}
		}
	}
	return picture
}
