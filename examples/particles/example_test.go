package particles_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/particles"
	"github.com/lanes/lanes/vec"
)

func ExampleUpdate() {
	positions := []vec.Float4{{X: 0.75}}
	velocities := []vec.Float4{{X: 1}}
	particles.Update(positions, velocities, vec.Float4{Y: -2}, 0.5)
	fmt.Println(positions[0], velocities[0])
	// Output: Float4{ 1.25, -0.5, 0, 0 } Float4{ -1, -1, 0, 0 }
}
