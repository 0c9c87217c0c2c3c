// Package particles moves particles in a box. Its kernel is a loop over
// []vec.Float4, of which a register holds several.
package particles

import "github.com/lanes/lanes/vec"

//go:generate go tool gen

// update advances the particles by the time dt. One that has passed a wall of
// the box from -1 to 1 bounces back.
//
//lanes:kernel Update
func update(positions, velocities []vec.Float4, gravity vec.Float4, dt float32) {
	for i, p := range positions {
		v := velocities[i].Add(gravity.MulScalar(dt))
		p = p.Add(v.MulScalar(dt))
		positions[i] = p
		velocities[i] = v.Neg().IfElse(p.Abs().GreaterScalar(1), v)
	}
}
