package nbody_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/nbody"
)

// A mass of 4 at a distance of 2 pulls with an acceleration of 1.
func ExampleStep() {
	bodies := []nbody.Body{{Mass: 4}, {X: 2, Mass: 8}}
	nbody.Step(bodies, 0.5)
	for _, b := range bodies {
		fmt.Printf("at %.2f, moving %.2f\n", b.X, b.VX)
	}
	// Output:
	// at 0.50, moving 1.00
	// at 1.75, moving -0.50
}
