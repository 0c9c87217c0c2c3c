package laneops_test

import (
	"fmt"

	"github.com/lanes/lanes/vec/laneops"
)

// A generated Lookup method makes this call for each lane.
func ExampleLookup() {
	digits := [16]uint8([]byte("0123456789abcdef"))
	fmt.Println(laneops.Lookup(&digits, 10), laneops.Lookup(&digits, 16))
	// Output: 97 0
}
