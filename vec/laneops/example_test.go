package laneops_test

import (
	"fmt"

	"github.com/lanes/lanes/vec/laneops"
)

// A generated String method is one call.
func ExampleFormat() {
	fmt.Println(laneops.Format("Short5", []int16{1, 2, 3, 4, 5}))
	// Output: Short5{ 1, 2, 3, 4, 5 }
}
