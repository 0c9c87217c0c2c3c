package nearest_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/nearest"
)

func ExampleFloat32s() {
	embeddings := [][768]float32{{1, 0}, {0, 1}, {-1, -1}}
	fmt.Println(nearest.Float32s(embeddings, &[768]float32{0.2, 0.9}))
	// Output: 1
}
