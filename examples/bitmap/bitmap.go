// Package bitmap intersects sets that are held as bits.
package bitmap

import "math/bits"

//go:generate go tool gen

// intersect writes the bits that a and b share to dst, and returns their number.
//
//lanes:kernel Intersect
func intersect(dst, a, b []uint64) int {
	count := 0
	for i := range dst {
		dst[i] = a[i] & b[i]
		count += bits.OnesCount64(dst[i])
	}
	return count
}
