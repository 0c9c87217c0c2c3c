package loops

import "github.com/lanes/lanes/scalar"

//lanes:kernel Upsample
func upsample(dst, src []int16) {
	for i := range dst {
		dst[i] = src[i/2]
	}
}

//lanes:kernel ReadRing
func readRing(dst, ring []float32, start uint8) {
	for i := range dst {
		dst[i] = ring[(int(start)+i)%len(ring)]
	}
}

//lanes:kernel Causal
func causal(y, x []int32, taps uint8) {
	for i := range y {
		var sum int32
		for k := range int(taps) {
			if i-k >= 0 {
				sum ^= x[i-k] * x[i-k]
			}
		}
		y[i] = sum
	}
}

//lanes:kernel Substitute
func substitute(s, table []byte) {
	for i, c := range s {
		s[i] = table[c&31]
	}
}

//lanes:kernel Steps
func steps(dst, table []float32, at []uint8) {
	for i := range at {
		j := int(at[i])
		dst[i] = table[j+1] - table[j]
	}
}

type order struct {
	ID    int64
	Price float32
	Side  byte
}

//lanes:kernel Cheap
func cheap(dst, src []order, limit float32) (n int) {
	for _, o := range src {
		if o.Price < limit {
			dst[n] = o
			n++
		}
	}
	return n
}

//lanes:kernel Greens
func greens(dst, pix []byte) {
	for i := 0; i < len(pix); i += 4 {
		dst[i/4] = pix[i+1]
	}
}

//lanes:kernel Shorten
func shorten(row, via []int32, k int) {
	for j := range row {
		row[j] = min(row[j], row[k]+via[j])
	}
}

//lanes:kernel Diagonal
func diagonal(dst, src []float32, n, width int) {
	for i := range n {
		dst[i*width] = scalar.Rsqrt(src[i*(width+1)])
	}
}

//lanes:kernel Bitmap
func bitmap(words []uint64, x []int32, least int32) {
	for w := range words {
		var word uint64
		for j := range 64 {
			if x[64*w+j] >= least {
				word |= 1 << j
			}
		}
		words[w] = word
	}
}

//lanes:kernel MultiplyRows
func multiplyRows(c, a, b [][]float32) {
	for i := range c {
		for j := range c[i] {
			var sum float32
			for k := range b {
				sum += a[i][k] * b[k][j]
			}
			c[i][j] = sum
		}
	}
}

//lanes:kernel ShiftShort
func shiftShort(x []int32, n uint16) {
	for c := uint16(0); c < n; c++ {
		x[c] = x[c+1]
	}
}

//lanes:kernel SumColumns reorder
func sumColumns(sums []float32, rows [][]float32) {
	for j := range sums {
		var sum float32
		for _, row := range rows {
			sum += row[j]
		}
		sums[j] = sum
	}
}
