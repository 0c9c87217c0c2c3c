package mandelbrot_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/mandelbrot"
)

// On the real line, the set reaches from -2 to 0.25.
func ExampleRow() {
	counts := make([]int32, 9)
	mandelbrot.Row(counts, -2.5, 0.5, 0, 100)
	fmt.Println(counts)
	// Output: [1 100 100 100 100 100 5 3 2]
}

func ExampleDraw() {
	picture := mandelbrot.Draw(32, 24)
	fmt.Println(picture.GrayAt(20, 12).Y, picture.GrayAt(0, 0).Y)
	// Output: 0 48
}
