package gelu_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/gelu"
)

func ExampleLayer() {
	out := make([]float32, 3)
	gelu.Layer(out, []float32{-2, -1, 0}, []float32{1, 1, 1})
	fmt.Printf("%.3f\n", out)
	// Output: [-0.159 0.000 0.841]
}
