// Package parallel has loops that run on several cores.
package parallel

import (
	"fmt"
	"math"

	"github.com/lanes/lanes"
)

//lanes:kernel Scale parallel
func scale(dst, src []float32, by float32) {
	for i, x := range src {
		dst[i] = x * by
	}
}

//lanes:kernel Negate parallel
func negate[T ~int16 | ~float64](x []T) {
	for i := range x {
		x[i] = -x[i]
	}
}

//lanes:kernel Pairs parallel
func pairs(dst, src []int32, last int) {
	for i := 0; i+4 <= last; i += 4 {
		dst[i+3] += src[i] * src[i+1]
	}
	for i := 2; i <= last; i += 2 {
		dst[i/2] = src[i] - src[i-1]
	}
	for i := 2; i <= last; i += 2 {
		dst[i], dst[i+1] = src[i-1], src[i-2]
	}
}

//lanes:kernel Translate parallel
func translate(dst, src []byte, table []byte) {
	for i := range dst {
		dst[i] = table[src[i]]
	}
}

//lanes:kernel Mandelbrot parallel
func mandelbrot(counts []int32, width, height, limit int) {
	for y := range height {
		for x := range width {
			re, im := float32(x)*3/float32(width)-2, float32(y)*2/float32(height)-1
			var a, b float32
			n := 0
			for ; n < limit && float32(a*a)+float32(b*b) <= 4; n++ {
				a, b = float32(a*a)-float32(b*b)+re, float32(2*a*b)+im
			}
			counts[y*width+x] = int32(n)
		}
	}
}

//lanes:kernel Product parallel
func product(c, a, b []int32, n int) {
	for i := 0; i < n; i++ {
		row := c[i*n : (i+1)*n]
		for k, x := range a[i*n:][:n] {
			for j, y := range b[k*n:][:n] {
				row[j] += x * y
			}
		}
	}
}

//lanes:kernel Tiles parallel
func tiles(x []int32) {
	for start := 0; start < len(x); start += 1000 {
		for i := start; i < min(start+1000, len(x)); i++ {
			x[i] = x[i]*x[i] + int32(start)
		}
	}
}

//lanes:kernel Triangle parallel
func triangle(x []int32, n int) {
	for i := range n {
		for j := i; j < n; j++ {
			x[i*n+j] += x[i*n+j] * int32(i^j)
		}
	}
}

// relax has an outer loop that must run in order.
//
//lanes:kernel Relax parallel
func relax(x, y []int32, steps int) {
	for range steps {
		for i := 1; i < len(x)-1; i++ {
			y[i] = x[i-1] + x[i+1]
		}
		for i := range x {
			x[i] ^= y[i]
		}
	}
}

type body struct{ At, Speed, Mass int32 }

//lanes:kernel Attract parallel
func attract(bodies []body) {
	for i := range bodies {
		b := &bodies[i]
		var pull int32
		for j := range bodies {
			pull += (bodies[j].At - b.At) * bodies[j].Mass
		}
		b.Speed += pull
	}
}

type grid struct {
	cells        []int32
	rows, stride int
}

//lanes:kernel Smooth parallel
func (g *grid) smooth(from *grid, width int) {
	for y := 0; y < g.rows; y++ {
		for x := range width {
			v := from.cells[y*from.stride+x]
			if x > 0 {
				v += from.cells[y*from.stride+x-1]
			}
			g.cells[y*g.stride+x] = v
		}
	}
}

//lanes:kernel Rows parallel
func rows(dst, src, norms []float32, n int) {
	for i := range norms {
		out, in := dst[i*n:][:n], src[i*n:][:n]
		Scale(out, in, 3)
		lanes.Add(out, out, in)
		norms[i] = lanes.Sum(out)
	}
}

//lanes:kernel Summary parallel
func summary(x []int32) (sum int64, odd int, least, best, bits int32, at int, negative bool) {
	best, at = math.MinInt32, -1
	for i, v := range x {
		sum += int64(v)
		if v&1 != 0 {
			odd++
		}
		least = min(least, v)
		bits ^= v
		if v > best {
			best, at = v, i
		}
		if v < 0 {
			negative = true
		}
	}
	return
}

//lanes:kernel Find parallel
func find(x []int32, wanted int32) (int, error) {
	seen := 0
	for i, v := range x {
		if v == wanted {
			return i, fmt.Errorf("after %d even ones", seen)
		}
		seen += int(^v & 1)
	}
	return -1, nil
}

//lanes:kernel FindPair parallel
func findPair(x []int32, wanted int32) int {
	at := -1
	for i := 1; i < len(x); i++ {
		if x[i-1] == wanted && x[i] == wanted {
			at = i
			break
		}
	}
	return at
}

//lanes:kernel Look parallel
func look(table, indices []int32) (sum int32) {
	for _, index := range indices {
		sum += table[index]
	}
	return sum
}

//lanes:kernel Total reorder parallel
func total(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

//lanes:kernel BlockTotal reorder
func blockTotal(x []float32) float32 {
	var sum float32
	sum = -sum
	for _, v := range x {
		sum += v
	}
	return sum
}

//lanes:kernel ScaleRows parallel
func scaleRows(dst, src [][]float32) {
	for i, row := range src {
		Scale(dst[i], row, -1)
	}
}

//lanes:kernel Square parallel
func square(rows [][]int32) {
	for _, row := range rows {
		for j := range row {
			row[j] *= row[j] + 1
		}
	}
}

type matrix struct{ rows [][]int32 }

//lanes:kernel Add parallel
func (c *matrix) add(a, b [][]int32) {
	for i := range c.rows {
		for k := range b {
			for j := range c.rows[i] {
				c.rows[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}

//lanes:kernel Places parallel
func places(x []int32) (first, last int) {
	best := x[0]
	for i := range x {
		if x[i] > x[first] {
			first = i
		}
		if best <= x[i] {
			best, last = x[i], i
		}
	}
	return first, last
}
