package saxpy_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/saxpy"
)

func ExampleSaxpy() {
	y := []float32{1, 2, 3, 4, 5}
	saxpy.Saxpy(y, []float32{10, 20, 30, 40, 50}, 0.5)
	fmt.Println(y)
	// Output: [6 12 18 24 30]
}
