package practice

import (
	"math"
	"math/bits"
)

// gate silences quiet samples, and compresses loud ones.
//
//lanes:kernel Gate
func gate(out []float32, a, _ []float32, n int) {
	for i := range n {
		v := a[i]
		switch {
		case v > -0.05 && v < 0.05:
			v = 0
		case v > 0.6:
			v = 0.6 + (v-0.6)/4
		case v < -0.6:
			v = -0.6 + (v+0.6)/4
		}
		out[i] = v
	}
}

// midSide turns interleaved stereo into its sum and difference.
//
//lanes:kernel MidSide
func midSide(out []int16, a, _ []int16, n int) {
	for i := 0; i+1 < n; i += 2 {
		l, r := int32(a[i]), int32(a[i+1])
		out[i], out[i+1] = int16((l+r)>>1), int16((l-r)>>1)
	}
}

// crossings counts the changes of sign.
//
//lanes:kernel Crossings
func crossings(out []int64, a, _ []int16, n int) {
	var count int64
	for i := 1; i < n; i++ {
		if (a[i-1] < 0) != (a[i] < 0) {
			count++
		}
	}
	out[0] = count
}

// muLaw compands samples to eight bits.
//
//lanes:kernel MuLaw
func muLaw(out []uint8, a, _ []int16, n int) {
	for i, s := range a[:n] {
		v, sign := int32(s), uint8(0)
		if v < 0 {
			v, sign = -v, 0x80
		}
		v = min(v, 32635) + 132
		exponent := bits.Len32(uint32(v)) - 8
		out[i] = ^(sign | uint8(exponent<<4) | uint8(v>>(exponent+3)&15))
	}
}

// screen blends two pictures.
//
//lanes:kernel Screen
func screen(out []uint8, a, b []uint8, n int) {
	for i := range n {
		out[i] = uint8(255 - (255-int(a[i]))*(255-int(b[i]))/255)
	}
}

// pack565 packs pixels of three bytes into two.
//
//lanes:kernel Pack565
func pack565(out []uint16, a, _ []uint8, n int) {
	for i := range n {
		p := a[3*i : 3*i+3]
		out[i] = uint16(p[0]>>3)<<11 | uint16(p[1]>>2)<<5 | uint16(p[2]>>3)
	}
}

// median3 removes spikes.
//
//lanes:kernel Median3
func median3(out []uint8, a, _ []uint8, n int) {
	for i := 1; i < n; i++ {
		x, y, z := a[i-1], a[i], a[i+1]
		out[i] = max(min(x, y), min(max(x, y), z))
	}
}

// rot13 rotates the letters of a text.
//
//lanes:kernel Rot13
func rot13(out []uint8, a, _ []uint8, n int) {
	for i, c := range a[:n] {
		switch {
		case 'a' <= c && c <= 'z':
			c = 'a' + (c-'a'+13)%26
		case 'A' <= c && c <= 'Z':
			c = 'A' + (c-'A'+13)%26
		}
		out[i] = c
	}
}

// digits keeps the digits of a text.
//
//lanes:kernel Digits
func digits(out []uint8, a, _ []uint8, n int) {
	kept := 0
	for _, c := range a[:n] {
		if '0' <= c && c <= '9' {
			out[kept] = c - '0'
			kept++
		}
	}
}

// depth finds how deeply brackets nest.
//
//lanes:kernel Depth
func depth(out []int64, a, _ []uint8, n int) {
	depth, deepest := 0, 0
	for _, c := range a[:n] {
		switch c {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		deepest = max(deepest, depth)
	}
	out[0] = int64(deepest)
}

// protocol finds the first "://".
//
//lanes:kernel Protocol
func protocol(out []int64, a, _ []uint8, n int) {
	out[0] = -1
	for i := range n {
		if a[i] == ':' && a[i+1] == '/' && a[i+2] == '/' {
			out[0] = int64(i)
			return
		}
	}
}

// fletcher is a checksum of two running sums.
//
//lanes:kernel Fletcher
func fletcher(out []uint32, a, _ []uint8, n int) {
	var low, high uint32
	for _, c := range a[:n] {
		low += uint32(c)
		high += low
	}
	out[0] = high%65535<<16 | low%65535
}

// morton interleaves the bits of two coordinates.
//
//lanes:kernel Morton
func morton(out []uint32, a, b []uint16, n int) {
	spread := func(v uint32) uint32 {
		v = (v | v<<8) & 0x00ff00ff
		v = (v | v<<4) & 0x0f0f0f0f
		v = (v | v<<2) & 0x33333333
		return (v | v<<1) & 0x55555555
	}
	for i := range n {
		out[i] = spread(uint32(a[i])) | spread(uint32(b[i]))<<1
	}
}

// hamming counts the bits in which two codes differ.
//
//lanes:kernel Hamming
func hamming(out []int64, a, b []uint64, n int) {
	total := 0
	for i := range n {
		total += bits.OnesCount64(a[i] ^ b[i])
	}
	out[0] = int64(total)
}

// weekday finds the day and the hour of each time.
//
//lanes:kernel Weekday
func weekday(out []uint8, a, _ []uint32, n int) {
	for i, t := range a[:n] {
		out[i] = uint8((t/86400+4)%7*24 + t%86400/3600)
	}
}

// offsets turns lengths into the places where they start.
//
//lanes:kernel Offsets
func offsets(out []int64, a, _ []int32, n int) {
	var at int64
	for i, length := range a[:n] {
		out[i] = at
		at += int64(length)
	}
}

// decode looks codes up in a dictionary.
//
//lanes:kernel Decode
func decode(out []int32, a, b []int32, n int) {
	for i, code := range a[:n] {
		out[i] = b[code]
	}
}

// distinct drops the values that repeat the one before.
//
//lanes:kernel Distinct
func distinct(out []int32, a, _ []int32, n int) {
	kept := 0
	for i := 1; i < n; i++ {
		if a[i] != a[i-1] {
			out[kept] = a[i]
			kept++
		}
	}
}

// tax applies three bands of rates to amounts in cents.
//
//lanes:kernel Tax
func tax(out []int64, a, _ []int64, n int) {
	for i, income := range a[:n] {
		var due int64
		if income > 5_000_000 {
			due += (income - 5_000_000) * 40 / 100
			income = 5_000_000
		}
		if income > 1_200_000 {
			due += (income - 1_200_000) * 20 / 100
		}
		out[i] = due
	}
}

// spread finds where two prices are furthest apart.
//
//lanes:kernel Spread
func spread(out []int64, a, b []float64, n int) {
	widest, at := 0.0, -1
	for i := range n {
		if d := math.Abs(a[i] - b[i]); d > widest {
			widest, at = d, i
		}
	}
	out[0] = int64(at)
}

// huber sums a loss that is gentle on outliers.
//
//lanes:kernel Huber reorder
func huber(out []float32, a, b []float32, n int) {
	var loss float32
	for i := range n {
		if d := max(a[i]-b[i], b[i]-a[i]); d < 0.5 {
			loss += 0.5 * d * d
		} else {
			loss += 0.5 * (d - 0.25)
		}
	}
	out[0] = loss
}

// unit scales vectors of three floats to length one.
//
//lanes:kernel Unit
func unit(out []float32, a, _ []float32, n int) {
	for i := 0; i+3 <= n; i += 3 {
		x, y, z := a[i], a[i+1], a[i+2]
		scale := 1 / float32(math.Sqrt(float64(x*x+y*y+z*z)))
		out[i], out[i+1], out[i+2] = x*scale, y*scale, z*scale
	}
}

// upwind advects a field by one step.
//
//lanes:kernel Upwind
func upwind(out []float64, a, b []float64, n int) {
	for i := 1; i < n; i++ {
		if b[i] > 0 {
			out[i] = a[i] - b[i]*(a[i]-a[i-1])
		} else {
			out[i] = a[i] - b[i]*(a[i+1]-a[i])
		}
	}
}

// euclid finds greatest common divisors.
//
//lanes:kernel Euclid
func euclid(out []int32, a, b []int32, n int) {
	for i := range n {
		x, y := a[i], b[i]
		for y != 0 {
			x, y = y, x%y
		}
		out[i] = x
	}
}

// pool halves a picture, keeping the greatest of each four.
//
//lanes:kernel Pool
func pool(out []float32, a, _ []float32, n int) {
	for y := range n / 2 {
		for x := range n / 2 {
			best := a[2*y*n+2*x]
			for _, v := range [...]float32{a[2*y*n+2*x+1], a[(2*y+1)*n+2*x], a[(2*y+1)*n+2*x+1]} {
				if v > best {
					best = v
				}
			}
			out[y*(n/2)+x] = best
		}
	}
}

// life takes a step of Conway's game.
//
//lanes:kernel Life
func life(out []uint8, a, _ []uint8, n int) {
	for y := 1; y < n-1; y++ {
		for x := 1; x < n-1; x++ {
			i := y*n + x
			around := a[i-n-1] + a[i-n] + a[i-n+1] + a[i-1] + a[i+1] + a[i+n-1] + a[i+n] + a[i+n+1]
			if around == 3 || around == 2 && a[i] == 1 {
				out[i] = 1
			} else {
				out[i] = 0
			}
		}
	}
}

// seam finds the cheapest path down to each pixel.
//
//lanes:kernel Seam
func seam(out []int32, a, _ []int32, n int) {
	copy(out[:n], a)
	for y := 1; y < n; y++ {
		up, row := out[(y-1)*n:y*n], out[y*n:(y+1)*n]
		for x := range row {
			row[x] = a[y*n+x] + min(up[max(x-1, 0)], up[x], up[min(x+1, n-1)])
		}
	}
}

// paths finds the shortest routes between all places.
//
//lanes:kernel Paths
func paths(out []int32, a, _ []int32, n int) {
	copy(out[:n*n], a)
	for k := range n {
		for i := range n {
			via := out[i*n+k]
			for j := range n {
				out[i*n+j] = min(out[i*n+j], via+out[k*n+j])
			}
		}
	}
}

// distances finds the squared distance between each two rows.
//
//lanes:kernel Distances reorder
func distances(out []float32, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range n {
				d := a[i*n+k] - b[j*n+k]
				sum += d * d
			}
			out[i*n+j] = sum
		}
	}
}

// ranks counts the values that are less than each.
//
//lanes:kernel Ranks
func ranks(out []int32, a, _ []float32, n int) {
	for i, v := range a[:4*n] {
		var rank int32
		for _, other := range a[:4*n] {
			if other < v {
				rank++
			}
		}
		out[i] = rank
	}
}
