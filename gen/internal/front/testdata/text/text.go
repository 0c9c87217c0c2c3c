// Package text holds kernels whose portable and flat code are in text.golden.
package text

import (
	"math"

	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/vec"
)

//lanes:types Float6

// The float64 operations narrow, and Exp stays one operation.
//
//lanes:kernel Narrow
func narrow(x float32) float32 {
	return scalar.Exp(float32(math.Sqrt(math.Abs(float64(x)))))
}

// Only the first sum has float32 operands, so only it narrows.
//
//lanes:kernel TwoSums
func twoSums(x, y float32) (float32, float32) {
	sum := float64(x) + float64(y)
	return float32(sum), float32(sum + float64(y))
}

type body struct {
	mass, x, y float32
	trail      [100]float32
}

// Only the field that is used is loaded, and the array is in registers.
//
//lanes:kernel OneField
func oneField(bodies []body) float32 {
	b := bodies[1]
	pair := [2]float32{b.y, 2}
	return pair[0] * pair[1]
}

// A slice that moves on is its parameter and an offset.
//
//lanes:kernel Advance
func advance(x []int32) {
	for len(x) >= 2 {
		x[0] = 0
		x = x[2:]
	}
}

// A choice of slices needs an Anchor.
//
//lanes:kernel Either
func either(a, b []byte, second bool) byte {
	if second {
		a = b[1:]
	}
	return a[0]
}

var order = vec.UInt4{X: 3, W: 6}

// Constant indices make one Shuffle, with no checks.
//
//lanes:kernel Shuffles
func shuffles(v Float6) vec.Float4 {
	return v.Slide(v, 1).Lo.Shuffle(order).Swizzle(1, 0, 3, 3)
}

// A kernel may call one that is yet to be written.
//
//lanes:kernel Reuse
func reuse() float32 {
	sum, _ := TwoSums(1, 2)
	return sum
}

// On a 32-bit machine, math.MaxInt is another number.
//
//lanes:kernel Limit
func limit(n int) int { return math.MaxInt / n }
