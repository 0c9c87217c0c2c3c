// Package straight holds like operations within one iteration. The comment on a kernel's line is part of what is said of it on AVX2.
package straight

import "math/bits"

//lanes:kernel Rolled
func rolled(y, x []int32) (sum int32) { // with the 3 copies of its body rolled up
	for i := 0; i+3 <= len(x); i += 3 {
		y[i], y[i+1], y[i+2] = -x[i], -x[i+1], -x[i+2]
		sum += x[i] + x[i+1] + x[i+2]
	}
	return sum
}

//lanes:kernel DoubleSum
func doubleSum(x []uint16) (a, b uint32) { // taken as a weighted sum
	for _, v := range x {
		a += uint32(v)
		b += a
	}
	return a, b
}

//lanes:kernel PartialSums
func partialSums(x, y []float32) float32 { // into 4 lanes (8 operations, 4 carried variables)
	var a, b, c, d float32
	for i := 0; i+4 <= len(x); i += 4 {
		a += x[i] * y[i]
		b += x[i+1] * y[i+1]
		c += x[i+2] * y[i+2]
		d += x[i+3] * y[i+3]
	}
	return a + b + c + d
}

//lanes:kernel Product
func product(c, a, b *[4][4]float64) { // into 4 lanes (128 operations, 16 stores)
	for i := range 4 {
		for k := range 4 {
			for j := range 4 {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}

type quaternion struct{ w, x, y, z float32 }

//lanes:kernel TooShortForACall
func tooShortForACall(a, b quaternion) quaternion { // with the call of assembly
	return quaternion{
		a.w*b.w - a.x*b.x - a.y*b.y - a.z*b.z, a.w*b.x + a.x*b.w + a.y*b.z - a.z*b.y,
		a.w*b.y - a.x*b.z + a.y*b.w + a.z*b.x, a.w*b.z + a.x*b.y - a.y*b.x + a.z*b.w,
	}
}

//lanes:kernel IntegerChains
func integerChains(x []uint32, s [4]uint32) [4]uint32 { // side by side in scalar registers
	for ; len(x) >= 4; x = x[4:] {
		for j := range 4 {
			s[j] = bits.RotateLeft32(s[j]+x[j], 31) * 5
		}
	}
	return s
}

//lanes:kernel Channels
func channels(p []byte) { // into 4 lanes (8 operations, 4 stores, 4 carried variables)
	for i := 4; i+4 <= len(p); i += 4 {
		for c := range 4 {
			p[i+c] += p[i+c-4] / 2
		}
	}
}

type bank struct {
	filters []struct{ gain, state float32 }
}

//lanes:kernel Bank
func filter(b *bank, out, in []float32) { // if its inner loop has a count of 16, packs
	for i, x := range in {
		for j := range b.filters {
			f := &b.filters[j]
			f.state += f.gain * (x - f.state)
			out[i*len(b.filters)+j] = f.state
		}
	}
}
