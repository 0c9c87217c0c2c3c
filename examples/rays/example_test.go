package rays_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/rays"
	"github.com/lanes/lanes/vec"
)

// Eight unit cubes stand in a row, and the ray climbs out of it in the fourth.
func ExampleIntersect() {
	left := vec.NewFloat8(0, 1, 2, 3, 4, 5, 6, 7)
	one := vec.BroadcastFloat8(1)
	row := []rays.Boxes{{MinX: left, MaxX: left.AddScalar(1), MaxY: one, MaxZ: one}}
	ray := rays.Ray{Origin: vec.NewFloat3(-0.5, 0, 0), Inverse: vec.NewFloat3(1, 4, 4)}
	distances := make([]vec.Float8, 1)
	rays.Intersect(distances, row, ray)
	fmt.Println(distances[0])
	// Output: Float8{ 0.5, 1.5, 2.5, 3.5, -1, -1, -1, -1 }
}
