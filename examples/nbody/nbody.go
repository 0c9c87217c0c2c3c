// Package nbody simulates gravity. Each lane follows one body through the inner
// loop, so every sum keeps the order of the source.
package nbody

import "math"

//go:generate go tool gen

// Body is a point mass.
type Body struct {
	X, Y, Z, Mass float32
	VX, VY, VZ    float32
}

// softening keeps the pull between close bodies finite, and that of a body on itself zero.
const softening = 1e-4

// step advances the bodies by the time dt.
//
//lanes:kernel Step
func step(bodies []Body, dt float32) {
	for i := range bodies {
		b := &bodies[i]
		var ax, ay, az float32
		for j := range bodies {
			other := &bodies[j]
			dx, dy, dz := other.X-b.X, other.Y-b.Y, other.Z-b.Z
			squared := dx*dx + dy*dy + dz*dz + softening
			pull := other.Mass / (squared * float32(math.Sqrt(float64(squared))))
			ax, ay, az = ax+dx*pull, ay+dy*pull, az+dz*pull
		}
		b.VX, b.VY, b.VZ = b.VX+ax*dt, b.VY+ay*dt, b.VZ+az*dt
	}
	for i := range bodies {
		b := &bodies[i]
		b.X, b.Y, b.Z = b.X+b.VX*dt, b.Y+b.VY*dt, b.Z+b.VZ*dt
	}
}
