package bitmap_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/bitmap"
)

func ExampleIntersect() {
	both := make([]uint64, 1)
	n := bitmap.Intersect(both, []uint64{0b1101}, []uint64{0b0111})
	fmt.Printf("%d bits: %04b\n", n, both[0])
	// Output: 2 bits: 0101
}
