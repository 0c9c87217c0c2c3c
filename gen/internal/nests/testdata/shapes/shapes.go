// Package shapes holds nests whose names start with what becomes of them.
package shapes

//lanes:kernel TiledRows
func tiledRows(c, a, b []float32, n int) {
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

//lanes:kernel TiledArrays
func tiledArrays(c, a, b *[64][64]float32) {
	for k := range 64 {
		for j := range 64 {
			for i := range 64 {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}

//lanes:kernel TiledSums
func tiledSums(c, a, b []int32, n int) {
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

// Matrix keeps its size beside its elements, so a store might change it.
type Matrix struct {
	rows, columns int
	data          []float64
}

//lanes:kernel TiledThroughPointers
func tiledThroughPointers(c, a, b *Matrix) {
	for i := 0; i < a.rows; i++ {
		for j := 0; j < b.columns; j++ {
			c.data[i*c.columns+j] = 0
			for k := 0; k < a.columns; k++ {
				c.data[i*c.columns+j] += a.data[i*a.columns+k] * b.data[k*b.columns+j]
			}
		}
	}
}

//lanes:kernel TiledUnderReorder reorder
func tiledUnderReorder(c, a, b [][]float32) {
	for i, row := range a {
		for j := range b[0] {
			var sum float32
			for k, x := range row {
				sum += x * b[k][j]
			}
			c[i][j] = sum
		}
	}
}

//lanes:kernel TiledTriangle
func tiledTriangle(c, a [][]float64, n, m int) {
	for i := range n {
		for k := range m {
			for j := i; j < n; j++ {
				c[i][j] += a[i][k] * a[j][k]
			}
		}
	}
}

//lanes:kernel InStripsByRows
func inStripsByRows(y []float64, a [][]float64, x []float64) {
	for i, row := range a {
		for j, v := range row {
			y[i] += v * x[j]
		}
	}
}

//lanes:kernel InStripsSolving
func inStripsSolving(x, lower []float32, n int) {
	for i := range n {
		for j := range i {
			x[i] -= lower[i*n+j] * x[j]
		}
		x[i] /= lower[i*n+i]
	}
}

//lanes:kernel TransposedBackwards
func transposedBackwards(dst, src []uint8, width, height int) {
	for y := range height {
		for x := range width {
			dst[x*height+height-1-y] = src[y*width+x]
		}
	}
}

//lanes:kernel FoldedRows reorder
func foldedRows(sums, m []float64, n int) {
	for i := range sums {
		var sum float64
		for _, v := range m[i*n : (i+1)*n] {
			sum += v
		}
		sums[i] = sum
	}
}

//lanes:kernel TotalledBlock
func totalledBlock(image []uint8, stride, n int) (sum, squares int) {
	for y := range n {
		for _, v := range image[y*stride:][:n] {
			sum += int(v)
			squares += int(v) * int(v)
		}
	}
	return sum, squares
}

//lanes:kernel KeptLaterColumns
func keptLaterColumns(x, m []float32, n int) {
	for i := range n {
		for j := 0; j <= i; j++ {
			x[i] -= m[i*n+j] * x[j]
		}
	}
}

//lanes:kernel KeptShortestPaths
func keptShortestPaths(d [][]int32, n int) {
	for k := range n {
		for i := range n {
			for j := range n {
				d[i][j] = min(d[i][j], d[i][k]+d[k][j])
			}
		}
	}
}

//lanes:kernel GroupedButterflies
func groupedButterflies(x, twiddles []complex128, size int) {
	half, step := size/2, len(x)/size
	for start := 0; start < len(x); start += size {
		for k := range half {
			u, t := x[start+k], twiddles[k*step]*x[start+k+half]
			x[start+k], x[start+k+half] = u+t, u-t
		}
	}
}

//lanes:kernel GroupedStages
func groupedStages(x []int16) {
	for h := 1; h < len(x); h *= 2 {
		for i := 0; i < len(x); i += 2 * h {
			for j := i; j < i+h; j++ {
				x[j], x[j+h] = x[j]+x[j+h], x[j]-x[j+h]
			}
		}
	}
}

//lanes:kernel TiledInPhases
func tiledInPhases(c, a, b [][]float64, beta float64, n int) {
	for i := range n {
		for j := range n {
			c[i][j] *= beta
		}
		for k := range n {
			for j := range n {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}

//lanes:kernel TiledAndMirrored
func tiledAndMirrored(c, a []float32, n, m int) {
	for i := range n {
		for j := i + 1; j < n; j++ {
			var sum float32
			for k := range m {
				sum += a[k*n+i] * a[k*n+j]
			}
			c[i*n+j], c[j*n+i] = sum, sum
		}
	}
}

//lanes:kernel ScannedRows
func scannedRows(dst, src [][]float32, n int, decay float32) {
	for i := range dst {
		dst[i][0] = src[i][0]
		for j := 1; j < n; j++ {
			dst[i][j] = src[i][j] + decay*dst[i][j-1]
		}
	}
}

//lanes:kernel KeptIntegerTotals
func keptIntegerTotals(dst, src []int32, rows, n int) {
	for i := range rows {
		var total int32
		for j := range n {
			total += src[i*n+j]
			dst[i*n+j] = total
		}
	}
}

//lanes:kernel ColumnarCentring
func columnarCentring(m [][]float32, means []float32) {
	for j := range means {
		var sum float32
		for i := range m {
			sum += m[i][j]
		}
		means[j] = sum / float32(len(m))
		for i := range m {
			m[i][j] -= means[j]
		}
	}
}

//lanes:kernel ColumnarSweepsUpAndDown
func columnarSweepsUpAndDown(x, c []float64, rows, n int) {
	for j := range n {
		for i := 1; i < rows; i++ {
			x[i*n+j] -= c[i*n+j] * x[(i-1)*n+j]
		}
		for i := rows - 2; i >= 0; i-- {
			x[i*n+j] -= c[i*n+j] * x[(i+1)*n+j]
		}
	}
}

//lanes:kernel KeptNeighbouringColumns
func keptNeighbouringColumns(m [][]float32, last []float32) {
	for j := 1; j < len(last); j++ {
		last[j] += last[j-1]
		for i := range m {
			m[i][j] *= last[j]
		}
	}
}
