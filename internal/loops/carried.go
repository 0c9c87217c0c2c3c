package loops

import "github.com/lanes/lanes/scalar"

//lanes:kernel Summary
func summary(x []int32) (sum int64, negatives int, lo, hi, mixed int32) {
	for _, v := range x {
		sum += int64(v)
		if v < 0 {
			negatives++
		}
		lo = min(lo, v)
		if v > hi {
			hi = v
		}
		mixed ^= v
	}
	return
}

//lanes:kernel CountByte
func countByte(s []byte, c byte) (n int) {
	for _, v := range s {
		if v == c {
			n++
		}
	}
	return n
}

//lanes:kernel AbsoluteDifferences
func absoluteDifferences(a, b []uint8) (sum int) {
	for i := range a {
		d := int(a[i]) - int(b[i])
		if d < 0 {
			d = -d
		}
		sum += d
	}
	return sum
}

//lanes:kernel ByteDot
func byteDot(a, b []int8) (sum int32) {
	for i := range a {
		sum += int32(a[i]) * int32(b[i])
	}
	return sum
}

//lanes:kernel Dot reorder
func dot(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

//lanes:kernel Moments reorder
func moments(dst, x []float64) (sum, squares float64) {
	for i, v := range x {
		dst[i] = v * v
		sum += v
		squares += dst[i]
	}
	return sum, squares
}

//lanes:kernel Peak
func peak(x []float32) (best float32, at int) {
	at = -1
	for i, v := range x {
		if v > best {
			best, at = v, i
		}
	}
	return best, at
}

//lanes:kernel LastLeast
func lastLeast(x []int16) int {
	least, at := int16(32767), -1
	for i, v := range x {
		if v <= least {
			least, at = v, i
		}
	}
	return at
}

//lanes:kernel IndexOfLargest
func indexOfLargest(x []int32) int {
	best := 0
	for i := range x {
		if x[i] > x[best] {
			best = i
		}
	}
	return best
}

//lanes:kernel LastOdd
func lastOdd(x []uint32) (v uint32, found bool) {
	for _, e := range x {
		if e&1 != 0 {
			v, found = e, true
		}
	}
	return v, found
}

//lanes:kernel Deltas
func deltas(dst, x []int64) {
	var previous int64
	for i, v := range x {
		dst[i] = v - previous
		previous = v
	}
}

//lanes:kernel RunningTotal
func runningTotal(x []int32) {
	var total int32
	for i, v := range x {
		total += v
		x[i] = total
	}
}

//lanes:kernel AllPositive
func allPositive(x []int16) bool {
	ok := true
	for _, v := range x {
		if v <= 0 {
			ok = false
		}
	}
	return ok
}

//lanes:kernel Sawtooth
func sawtooth(dst []float32, phase, step float32) float32 {
	for i := range dst {
		dst[i] = (dst[i] + 2*phase - 1) / (1 + phase)
		if phase += step; phase >= 1 {
			phase--
		}
	}
	return phase
}

//lanes:kernel Dither
func dither(x []int32, a, b uint32) {
	for i := range x {
		a, b = b, a^b<<7^b>>9+uint32(i)
		x[i] = (x[i] + int32(b>>28)) / 7 % 100
	}
}

//lanes:kernel Relax
func relax(distances, through []int32) (changed bool, last int) {
	for i, d := range through {
		if d < distances[i] {
			distances[i], changed, last = d, true, i
		}
	}
	return changed, last
}

//lanes:kernel Cheapest
func cheapest(prices []float32, ids []uint32) (price float32, id uint32) {
	for i, p := range prices {
		if i == 0 || p < price {
			price, id = p, ids[i]
		}
	}
	return price, id
}

//lanes:kernel Accumulate
func accumulate(x []uint32) {
	for i := 1; i < len(x); i++ {
		x[i] += x[i-1]
	}
}

//lanes:kernel Trapezoids reorder
func trapezoids(y []float64) (area float64) {
	for i, v := range y {
		if i == 0 {
			v /= 2
		}
		area += v
	}
	return area
}

//lanes:kernel Loss reorder
func loss(errors []float32) (total float32) {
	for _, e := range errors {
		if e < 0.5 {
			total += e * e
		} else {
			total -= 0.25 - e
		}
	}
	return total
}

//lanes:kernel Bounds
func bounds(x []float32, lo, hi float32) (float32, float32) {
	for _, v := range x {
		if v < lo {
			lo = v
		}
		if v >= hi {
			hi = v
		}
	}
	return lo, hi
}

//lanes:kernel Words
func words(text []byte) (n int) {
	inWord := false
	for _, c := range text {
		space := c == ' ' || c == '\n'
		if !space && !inWord {
			n++
		}
		inWord = !space
	}
	return n
}

//lanes:kernel Drawdowns
func drawdowns(dst, prices []float32, peak float32) {
	for i, p := range prices {
		if p > peak {
			peak = p
		}
		dst[i] = peak - p
	}
}

//lanes:kernel Span
func span(x []int16, lo, hi int16) (int16, int16) {
	for _, v := range x {
		if v < lo {
			lo = v
		} else if v > hi {
			hi = v
		}
	}
	return lo, hi
}

//lanes:kernel Loudest
func loudest(x []float32) (peak float32) {
	for _, v := range x {
		peak = max(peak, scalar.Abs(v))
	}
	return peak
}

//lanes:kernel IndicesOfExtremes
func indicesOfExtremes(x []float64) (lo, hi int) {
	for i, v := range x {
		if v < x[lo] {
			lo = i
		}
		if v > x[hi] {
			hi = i
		}
	}
	return lo, hi
}

//lanes:kernel Correlate
func correlate(x, y []int16) (sum int64) {
	for i := range x {
		sum += int64(x[i]) * int64(y[i])
	}
	return sum
}
