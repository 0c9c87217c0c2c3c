package loops

import (
	"math"

	"github.com/lanes/lanes/scalar"
)

// mix adds two tracks of audio, the second at a gain in 256ths, and clips.
//
//lanes:kernel Mix
func mix(out, voice, music []int16, gain int32) {
	for i := range out {
		sample := int32(voice[i]) + int32(music[i])*gain/256
		if sample > math.MaxInt16 {
			sample = math.MaxInt16
		} else if sample < math.MinInt16 {
			sample = math.MinInt16
		}
		out[i] = int16(sample)
	}
}

// fir applies a finite impulse response filter.
//
//lanes:kernel FIR
func fir(out, signal, taps []float32) {
	for i := range out {
		var sum float32
		for k, tap := range taps {
			sum += tap * signal[i+k]
		}
		out[i] = sum
	}
}

// Pixel is a colour that is already multiplied by its alpha.
type Pixel struct{ R, G, B, A uint8 }

// over draws src over dst.
//
//lanes:kernel Over
func over(dst, src []Pixel) {
	for i, s := range src {
		d, rest := &dst[i], 255-uint32(s.A)
		d.R = s.R + uint8(uint32(d.R)*rest/255)
		d.G = s.G + uint8(uint32(d.G)*rest/255)
		d.B = s.B + uint8(uint32(d.B)*rest/255)
		d.A = s.A + uint8(uint32(d.A)*rest/255)
	}
}

func abs(x int) int {
	if x < 0 {
		return -x
	}
	return x
}

// sobel finds the edges in a grey picture.
//
//lanes:kernel Sobel
func sobel(edges, picture []uint8, width, height int) {
	for y := 1; y < height-1; y++ {
		up, row, down := picture[(y-1)*width:], picture[y*width:], picture[(y+1)*width:]
		for x := 1; x < width-1; x++ {
			gx := int(up[x+1]) + 2*int(row[x+1]) + int(down[x+1]) - int(up[x-1]) - 2*int(row[x-1]) - int(down[x-1])
			gy := int(down[x-1]) + 2*int(down[x]) + int(down[x+1]) - int(up[x-1]) - 2*int(up[x]) - int(up[x+1])
			edges[y*width+x] = uint8(min(abs(gx)+abs(gy), 255))
		}
	}
}

// motion is the offset along a strip of video at which a block of 16 by 16 fits best.
//
//lanes:kernel Motion
func motion(block *[16][16]uint8, strip []uint8, stride int) int {
	best, at := math.MaxInt, 0
	for offset := 0; offset+16 <= stride; offset++ {
		cost := 0
		for y := range 16 {
			for x := range 16 {
				cost += abs(int(block[y][x]) - int(strip[y*stride+offset+x]))
			}
		}
		if cost < best {
			best, at = cost, offset
		}
	}
	return at
}

// lower turns ASCII letters to lower case.
//
//lanes:kernel Lower
func lower(dst []byte, text string) {
	for i := 0; i < len(text); i++ {
		c := text[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst[i] = c
	}
}

// words counts the words of a text.
//
//lanes:kernel Words
func words(text []byte) int {
	count, inWord := 0, false
	for _, c := range text {
		space := c == ' ' || c == '\n' || c == '\t'
		if !space && !inWord {
			count++
		}
		inWord = !space
	}
	return count
}

// checksum is that of IP, TCP and UDP.
//
//lanes:kernel Checksum
func checksum(packet []byte) uint16 {
	var sum uint32
	for i := 0; i+1 < len(packet); i += 2 {
		sum += uint32(packet[i])<<8 | uint32(packet[i+1])
	}
	if len(packet)%2 == 1 {
		sum += uint32(packet[len(packet)-1]) << 8
	}
	for sum > 0xffff {
		sum = sum>>16 + sum&0xffff
	}
	return ^uint16(sum)
}

// unmask decodes the payload of a WebSocket frame.
//
//lanes:kernel Unmask
func unmask(payload []byte, key [4]byte) {
	for i := range payload {
		payload[i] ^= key[i%4]
	}
}

// deltas turns a series of timestamps into zigzag-coded differences.
//
//lanes:kernel Deltas
func deltas(dst []uint64, times []int64) {
	var previous int64
	for i, t := range times {
		d := t - previous
		dst[i] = uint64(d<<1 ^ d>>63)
		previous = t
	}
}

// revenue is a query over the columns of a table of orders.
//
//lanes:kernel Revenue
func revenue(cents []int64, days []int32, discounts, quantities []uint8, from, to int32) int64 {
	var total int64
	for i, day := range days {
		if day >= from && day < to && discounts[i] >= 2 && quantities[i] < 24 {
			total += cents[i] * int64(discounts[i])
		}
	}
	return total
}

// buckets gives each key its place in a hash table.
//
//lanes:kernel Buckets
func buckets(dst, keys []uint32, size uint32) {
	for i, h := range keys {
		h ^= h >> 16
		h *= 0x85ebca6b
		h ^= h >> 13
		h *= 0xc2b2ae35
		h ^= h >> 16
		dst[i] = h % size
	}
}

// quantize scales weights to fill the range of int8, and returns the greatest magnitude.
//
//lanes:kernel Quantize
func quantize(dst []int8, weights []float32) float32 {
	var peak float32
	for _, w := range weights {
		peak = max(peak, float32(math.Abs(float64(w))))
	}
	scale := 127 / peak
	for i, w := range weights {
		dst[i] = int8(math.Round(float64(w * scale)))
	}
	return peak
}

// adam is one step of the optimiser of that name.
//
//lanes:kernel Adam
func adam(weights, mean, variance, gradient []float32, rate float32) {
	for i, g := range gradient {
		mean[i] = 0.9*mean[i] + 0.1*g
		variance[i] = 0.999*variance[i] + 0.001*g*g
		weights[i] -= rate * mean[i] / (scalar.Sqrt(variance[i]) + 1e-8)
	}
}

// Point is a place in the plane.
type Point struct{ X, Y float32 }

// assign labels each point with its nearest centre, as a step of k-means does.
//
//lanes:kernel Assign
func assign(labels []int32, points, centres []Point) {
	for i, p := range points {
		best := float32(math.MaxFloat32)
		for k, c := range centres {
			if d := (p.X-c.X)*(p.X-c.X) + (p.Y-c.Y)*(p.Y-c.Y); d < best {
				best = d
				labels[i] = int32(k)
			}
		}
	}
}

// fence tells which points are inside a polygon.
//
//lanes:kernel Fence
func fence(inside []bool, points, polygon []Point) {
	for i, p := range points {
		in := false
		a := polygon[len(polygon)-1]
		for _, b := range polygon {
			if (a.Y > p.Y) != (b.Y > p.Y) && p.X < (b.X-a.X)*(p.Y-a.Y)/(b.Y-a.Y)+a.X {
				in = !in
			}
			a = b
		}
		inside[i] = in
	}
}

// heat is one step of diffusion on a plate. It returns the greatest change.
//
//lanes:kernel Heat
func heat(next, plate [][]float64, alpha float64) float64 {
	change := 0.0
	for y := 1; y < len(plate)-1; y++ {
		for x := 1; x < len(plate[y])-1; x++ {
			flow := alpha * (plate[y-1][x] + plate[y+1][x] + plate[y][x-1] + plate[y][x+1] - 4*plate[y][x])
			next[y][x] = plate[y][x] + flow
			if math.Abs(flow) > change {
				change = math.Abs(flow)
			}
		}
	}
	return change
}

// complement writes the opposite strand of some DNA.
//
//lanes:kernel Complement
func complement(dst, bases []byte) {
	for i, base := range bases {
		var other byte
		switch base {
		case 'A':
			other = 'T'
		case 'C':
			other = 'G'
		case 'G':
			other = 'C'
		case 'T':
			other = 'A'
		default:
			other = 'N'
		}
		dst[len(bases)-1-i] = other
	}
}

// knapsack finds the best value that fits in each capacity.
//
//lanes:kernel Knapsack
func knapsack(best, weights, values []int32) {
	for item, weight := range weights {
		for c := len(best) - 1; c >= int(weight); c-- {
			best[c] = max(best[c], best[c-int(weight)]+values[item])
		}
	}
}

// drawdown is the greatest fall of a price from an earlier peak, as a share of that peak.
//
//lanes:kernel Drawdown
func drawdown(prices []float64) float64 {
	peak, worst := prices[0], 0.0
	for _, price := range prices {
		peak = max(peak, price)
		worst = max(worst, (peak-price)/peak)
	}
	return worst
}
