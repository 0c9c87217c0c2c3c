package lanes_test

import (
	"fmt"

	"github.com/lanes/lanes"
)

func Example() {
	prices, counts := []float32{2.5, 4, 10}, []float32{4, 1, 2}
	lanes.MulScalar(prices, prices, 0.5)
	fmt.Println(prices, lanes.Dot(prices, counts))
	// Output: [1.25 2 5] 17
}

func ExampleScalarSub() {
	pixels := []uint8{0, 100, 255}
	lanes.ScalarSub(pixels, 255, pixels)
	fmt.Printf("%d\n", pixels)
	// Output: [255 155 0]
}

func ExampleCompress() {
	readings := []int32{7, -2, 0, 12, -5}
	keep := make([]bool, len(readings))
	lanes.GreaterScalar(keep, readings, 0)
	fmt.Println(readings[:lanes.Compress(readings, readings, keep)])
	// Output: [7 12]
}

func ExampleConvert() {
	bytes := make([]uint8, 3)
	lanes.Convert(bytes, []float64{-4, 99.9, 1e9})
	fmt.Printf("%d\n", bytes)
	// Output: [0 99 255]
}

func ExampleGather() {
	dst := make([]float32, 4)
	lanes.Gather(dst, []float32{0.5, 1.5, 2.5}, []int{2, 0, 0, 1})
	fmt.Println(dst)
	// Output: [2.5 0.5 0.5 1.5]
}

func ExamplePackBits() {
	bitmap := make([]uint8, 2)
	lanes.PackBits(bitmap, []bool{0: true, 2: true, 8: true})
	fmt.Printf("%08b\n", bitmap)
	// Output: [00000101 00000001]
}

func ExampleSoftmax() {
	scores := []float64{1000, 1001, 1002}
	lanes.Softmax(scores, scores)
	fmt.Printf("%.3f %d\n", scores, lanes.ArgMax(scores))
	// Output: [0.090 0.245 0.665] 2
}
