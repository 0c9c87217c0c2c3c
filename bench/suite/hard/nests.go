package hard

import "math"

// The inner loops of these nests may take only a few turns.

//lanes:kernel Convolve
func convolve(out, a, k []float32) {
	for i := range a {
		for j := range k {
			out[i+j] += a[i] * k[j]
		}
	}
}

//lanes:kernel Stage
func stage(y, x, w []float32, m, s int) {
	for p := range m {
		for q := range s {
			a, b := x[q+s*p], x[q+s*(p+m)]
			y[q+s*2*p] = a + b
			y[q+s*(2*p+1)] = (a - b) * w[p]
		}
	}
}

//lanes:kernel Biquads
func biquads(out, x, gain, z1, z2 []float32) {
	for i, v := range x {
		for f, g := range gain {
			y := g*v + z1[f]
			z1[f] = 0.5*v - 0.3*y + z2[f]
			z2[f] = 0.2*v - 0.1*y
			out[i*len(gain)+f] = y
		}
	}
}

//lanes:kernel Resample reorder
func resample(out, x, taps []float32, n int) {
	for i := range out {
		at, phase := i*3/2, i*3%2
		var sum float32
		for j := range n {
			sum += x[at+j] * taps[phase*n+j]
		}
		out[i] = sum
	}
}

//lanes:kernel Mean
func mean(d, a, b []uint8, width, height int) {
	for y := range height {
		for x := range width {
			d[y*width+x] = uint8((uint16(a[y*width+x]) + uint16(b[y*width+x]) + 1) >> 1)
		}
	}
}

//lanes:kernel RowMax
func rowMax(d, m []int32, width int) {
	for y := range d {
		best := int32(math.MinInt32)
		for _, v := range m[y*width:][:width] {
			best = max(best, v)
		}
		d[y] = best
	}
}

// A Sphere has a centre and a radius.
type Sphere struct{ X, Y, Z, R float32 }

//lanes:kernel Trace
func trace(depth []float32, spheres []Sphere, width int) {
	for i := range depth {
		x, y := float32(i)/float32(width)-0.5, float32(i&63)/64-0.5
		length := float32(math.Sqrt(float64(x*x + y*y + 1)))
		dx, dy, dz := x/length, y/length, 1/length
		nearest, hit := float32(1e9), -1
		for j, s := range spheres {
			b := s.X*dx + s.Y*dy + s.Z*dz
			if d := b*b - (s.X*s.X + s.Y*s.Y + s.Z*s.Z) + s.R*s.R; d > 0 {
				if t := b - float32(math.Sqrt(float64(d))); t > 0 && t < nearest {
					nearest, hit = t, j
				}
			}
		}
		shade := float32(0)
		if hit >= 0 {
			shade = (dz*nearest - spheres[hit].Z) / spheres[hit].R
		}
		depth[i] = shade
	}
}

//lanes:kernel Product reorder
func product(c, a, b [][]float32) {
	for i := range c {
		for j := range c[i] {
			var s float32
			for k := range b {
				s += a[i][k] * b[k][j]
			}
			c[i][j] = s
		}
	}
}
