package grey_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/grey"
)

func ExampleFromRGBA() {
	rgba := []uint8{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255}
	luma := make([]uint8, 4)
	grey.FromRGBA(luma, rgba)
	fmt.Printf("%d\n", luma)
	// Output: [77 149 29 255]
}
