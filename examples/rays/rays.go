// Package rays tests a ray against boxes, eight at a time, with the vector types.
package rays

import "github.com/lanes/lanes/vec"

//go:generate go tool gen

// Boxes is eight boxes whose sides follow the axes.
type Boxes struct {
	MinX, MinY, MinZ vec.Float8
	MaxX, MaxY, MaxZ vec.Float8
}

// Ray is a half line. Inverse is 1 over each component of its direction.
type Ray struct{ Origin, Inverse vec.Float3 }

// earlier and later are plain comparisons, which cost less than Min and Max with their rules for NaN.
func earlier(a, b vec.Float8) vec.Float8 { return a.IfElse(a.Less(b), b) }
func later(a, b vec.Float8) vec.Float8   { return a.IfElse(a.Greater(b), b) }

// slab is when a ray enters and leaves the space between two planes.
func slab(lo, hi vec.Float8, origin, inverse float32) (enter, leave vec.Float8) {
	a, b := lo.SubScalar(origin).MulScalar(inverse), hi.SubScalar(origin).MulScalar(inverse)
	return earlier(a, b), later(a, b)
}

// intersect finds how far along the ray it meets each box, or -1 if it does not.
//
//lanes:kernel Intersect
func intersect(distances []vec.Float8, boxes []Boxes, ray Ray) {
	for i := range boxes {
		b := &boxes[i]
		enterX, leaveX := slab(b.MinX, b.MaxX, ray.Origin.X, ray.Inverse.X)
		enterY, leaveY := slab(b.MinY, b.MaxY, ray.Origin.Y, ray.Inverse.Y)
		enterZ, leaveZ := slab(b.MinZ, b.MaxZ, ray.Origin.Z, ray.Inverse.Z)
		enter := later(later(enterX, enterY), later(enterZ, vec.Float8{}))
		leave := earlier(earlier(leaveX, leaveY), leaveZ)
		distances[i] = enter.IfElse(enter.LessEqual(leave), vec.BroadcastFloat8(-1))
	}
}
