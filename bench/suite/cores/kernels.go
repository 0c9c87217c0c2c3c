package cores

import (
	"math"

	"github.com/lanes/lanes/scalar"
)

//lanes:kernel Mandelbrot
//lanes:kernel MandelbrotParallel parallel
func mandelbrot(counts []int32, side, limit int) {
	step := 3 / float32(side)
	for y := range side {
		for x := range side {
			re, im := float32(x)*step-2.2, float32(y)*step-1.2
			var a, b float32
			n := 0
			for ; n < limit && a*a+b*b <= 4; n++ {
				a, b = a*a-b*b+re, 2*a*b+im
			}
			counts[y*side+x] = int32(n)
		}
	}
}

type body struct{ x, y, z, mass, ax, ay, az float32 }

//lanes:kernel Attract
//lanes:kernel AttractParallel parallel
func attract(bodies []body) {
	for i := range bodies {
		b := &bodies[i]
		var ax, ay, az float32
		for j := range bodies {
			other := &bodies[j]
			dx, dy, dz := other.x-b.x, other.y-b.y, other.z-b.z
			squared := dx*dx + dy*dy + dz*dz + 1e-4
			pull := other.mass / (squared * scalar.Sqrt(squared))
			ax, ay, az = ax+dx*pull, ay+dy*pull, az+dz*pull
		}
		b.ax, b.ay, b.az = ax, ay, az
	}
}

func normal(x float32) float32 { return 0.5 + 0.5*scalar.Erf(x*(1/math.Sqrt2)) }

//lanes:kernel Price
//lanes:kernel PriceParallel parallel
func price(calls, spots, strikes, years []float32, rate, volatility float32) {
	for i, spot := range spots {
		strike, t := strikes[i], years[i]
		spread := volatility * scalar.Sqrt(t)
		d1 := (scalar.Log(spot/strike) + (rate+0.5*volatility*volatility)*t) / spread
		calls[i] = spot*normal(d1) - strike*scalar.Exp(-rate*t)*normal(d1-spread)
	}
}

//lanes:kernel Multiply
//lanes:kernel MultiplyParallel parallel
func multiply(c, a, b []float32, n int) {
	for i := range n {
		row := c[i*n:][:n]
		clear(row)
		for k, x := range a[i*n:][:n] {
			for j, y := range b[k*n:][:n] {
				row[j] += x * y
			}
		}
	}
}

//lanes:kernel Add
//lanes:kernel AddParallel parallel
func add(dst, a, b []int32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

//lanes:kernel Sum
//lanes:kernel SumParallel parallel
func sum(x []int32) (total int32) {
	for _, v := range x {
		total += v
	}
	return total
}
