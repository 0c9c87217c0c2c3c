package loops

//lanes:kernel ProductByRows
func productByRows(c, a, b []float32, n int) {
	for i := range n {
		for k := range n {
			for j := range n {
				c[i*n+j] += float32(a[i*n+k] * b[k*n+j])
			}
		}
	}
}

//lanes:kernel ProductByColumns
func productByColumns(c, a, b []float64, n int) {
	for j := range n {
		for k := range n {
			for i := range n {
				c[i*n+j] += float64(a[i*n+k] * b[k*n+j])
			}
		}
	}
}

//lanes:kernel ProductBySums
func productBySums(c, a, b []float32, rows, columns, terms int) {
	for i := range rows {
		for j := range columns {
			var sum float32
			for k := range terms {
				sum += float32(a[i*terms+k] * b[k*columns+j])
			}
			c[i*columns+j] = sum
		}
	}
}

//lanes:kernel ConvolveByTaps
func convolveByTaps(dst, x, taps []int32) {
	for k, t := range taps {
		for i := range dst {
			dst[i] += t * x[i+k]
		}
	}
}

//lanes:kernel TotalsDownColumns
func totalsDownColumns(m []uint32, n int) {
	for c := range n {
		for r := 1; r < n; r++ {
			m[r*n+c] += m[(r-1)*n+c]
		}
	}
}
