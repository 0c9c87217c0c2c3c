// Standalone is written in Go 1.20. It has a kernel for each kind of thing that generated code borrows from Lanes.
package main

import (
	"fmt"
	"math"
	"runtime/debug"
	"strings"
)

func min(a, b int) int {
	if a < b {
		return a
	}
	return b
}

type pixel struct{ R, G, B, A uint8 }

var gamma = [4]uint8{0, 20, 100, 255}

//lanes:kernel Shade
func shade(dst []pixel, src []float32) {
	for i := range dst {
		dst[i].G = uint8(src[i]*255) + gamma[dst[i].R&3]
	}
}

//lanes:kernel Norm reorder
func norm(x []float32) (sum, peak float32) {
	for _, v := range x {
		sum += float32(math.Abs(float64(v)))
		peak = float32(math.Max(float64(peak), float64(v)))
	}
	return sum, peak
}

//lanes:kernel Decay approx
func decay(x []float64) {
	for i, v := range x {
		x[i] = math.Exp(-v) + math.Sin(v) + math.Pow(v, 0.5) + math.Tanh(v)
	}
}

//lanes:kernel Positive int16 float64
func positive[T ~int16 | ~float64](out, x []T) []T {
	for _, v := range x {
		if v > 0 {
			out = append(out, v)
		}
	}
	return out
}

//lanes:kernel Dot
func dot(a, b []int8) (sum int32) {
	for i := 0; i < min(len(a), len(b)); i++ {
		sum += int32(a[i]) * int32(b[i])
	}
	return sum
}

//lanes:kernel Divide
func divide(z []complex128, w complex128) {
	for i := range z {
		z[i] /= w
	}
}

func expect(got, want interface{}) {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		panic(fmt.Sprint(got, " is not ", want))
	}
}

func main() {
	const n = 100
	pixels, light, decayed, signs, small, z := make([]pixel, n), make([]float32, n), make([]float64, n), make([]int16, n), make([]int8, n), make([]complex128, n)
	for i := range pixels {
		pixels[i].R, light[i], signs[i], small[i], z[i] = 1, -2, int16(i%2), -3, 4+2i
	}
	Shade(pixels, light)
	expect(pixels[70], pixel{1, 20, 0, 0})
	expect(fmt.Sprint(Norm(light)), "200 0")
	Decay(decayed)
	expect(decayed[70], 1)
	expect(len(Positive(nil, signs)), n/2)
	expect(Dot(small, small), 9*n)
	Divide(z, 2i)
	expect(z[70], 1-2i)

	defer func() {
		expect(recover(), "runtime error: index out of range [50] with length 50")
		if strings.Contains(string(debug.Stack()), "Panic(") {
			fmt.Println("ok in assembly")
		} else {
			fmt.Println("ok in Go")
		}
	}()
	Shade(pixels, light[:50])
}
