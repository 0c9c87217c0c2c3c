// Package shapes holds nests whose names start with what becomes of them.
package shapes

//lanes:kernel InterchangedAndJammedRows
func interchangedAndJammedRows(c, a, b []float32, n int) {
	for i := 0; i < n; i++ {
		row := c[i*n : (i+1)*n]
		for k := 0; k < n; k++ {
			factor := a[i*n+k]
			for j, v := range b[k*n : (k+1)*n] {
				row[j] += factor * v
			}
		}
	}
}

//lanes:kernel InterchangedAndJammedArrays
func interchangedAndJammedArrays(c, a, b *[64][64]float32) {
	for k := range 64 {
		for j := range 64 {
			for i := range 64 {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}

//lanes:kernel JammedSums
func jammedSums(c, a, b []int32, n int) {
	for i := range n {
		for j := range n {
			sum := c[i*n+j]
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum >> 3
		}
	}
}

//lanes:kernel InterchangedColumns
func interchangedColumns(m []float32, n int) {
	for c := range n {
		for r := 1; r < n; r++ {
			m[r*n+c] += m[(r-1)*n+c]
		}
	}
}

//lanes:kernel InterchangedWithinTriangle
func interchangedWithinTriangle(c, a, b []float32, n int) {
	for i := range n {
		for k := range i {
			for j := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

//lanes:kernel KeptDiagonalDependence
func keptDiagonalDependence(m []float32, n int) {
	for c := range n {
		for r := 1; r < n; r++ {
			m[r*n+c] += m[(r-1)*n+c+1]
		}
	}
}

//lanes:kernel KeptStaleElement
func keptStaleElement(c, a, b []float32, n int) {
	for j := range n {
		first := c[j]
		for k := range n {
			c[j] = first + a[k]*b[k*n+j]
		}
	}
}

//lanes:kernel KeptSharedElements
func keptSharedElements(dst, x, taps []float32) {
	for i := range x {
		for j := range taps {
			dst[i+j] += x[i] * taps[j]
		}
	}
}

//lanes:kernel KeptLookup
func keptLookup(dst, table []float32, keys []int, n int) {
	for k := range n {
		for j := range n {
			dst[j] += table[keys[k]+j]
		}
	}
}

//lanes:kernel KeptGoodOrder
func keptGoodOrder(m, bias []float32, n int) {
	for r := range n {
		for c := range n {
			m[r*n+c] += bias[c]
		}
	}
}
