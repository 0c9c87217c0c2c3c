package scalar_test

import (
	"fmt"

	"github.com/lanes/lanes/scalar"
)

// The math functions are accurate over the whole range, denormals included.
func ExampleExp() {
	fmt.Println(scalar.Exp(float32(2)), scalar.Exp(float32(-100)), scalar.Exp(float32(89)))
	// Output: 7.389056 3.8e-44 +Inf
}

func ExampleSinCos() {
	sin, cos := scalar.SinCos(1e22)
	fmt.Printf("%.12f %.12f\n", sin, cos)
	// Output: -0.852200849767 0.523214785395
}
