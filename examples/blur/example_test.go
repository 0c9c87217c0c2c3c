package blur_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/blur"
)

func ExampleBox() {
	const width, height = 7, 3
	src, dst := make([]uint8, width*height), make([]uint8, width*height)
	src[width+3] = 90
	blur.Box(dst, src, width, height)
	fmt.Printf("%d\n", dst[width:2*width])
	// Output: [0 0 10 10 10 0 0]
}
