package hash_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/hash"
)

// Flipping any one bit of the input gives a hash that has not been seen.
func ExampleSum() {
	words := make([]uint64, 37)
	seen := map[uint64]bool{hash.Sum(words, 1): true}
	for bit := range 64 * len(words) {
		words[bit/64] ^= 1 << (bit % 64)
		seen[hash.Sum(words, 1)] = true
		words[bit/64] ^= 1 << (bit % 64)
	}
	fmt.Println(len(seen) == 1+64*len(words))
	// Output: true
}
