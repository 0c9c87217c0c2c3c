package loops

//lanes:kernel Convolve
func convolve(dst, x, taps []float32) {
	for i := range dst {
		var sum float32
		for k, t := range taps {
			sum += t * x[i+k]
		}
		dst[i] = sum
	}
}

//lanes:kernel Horner
func horner(dst, x []float64) {
	for i, v := range x {
		y := 0.0
		for _, c := range [...]float64{1, -2, 3, -4} {
			y = y*v + c
		}
		dst[i] = y
	}
}

//lanes:kernel DigitCounts
func digitCounts(dst []uint8, x []uint32) {
	for i, v := range x {
		n := 1
		for ; v >= 10; v /= 10 {
			n++
		}
		dst[i] = uint8(n)
	}
}

//lanes:kernel AddRows
func addRows(rows [][]float32, bias []float32) {
	for y := range rows {
		for x := range rows[y] {
			rows[y][x] += bias[x]
		}
	}
}

//lanes:kernel RowSums reorder
func rowSums(dst, matrix []float32, width int) {
	for y := range dst {
		var sum float32
		for x := range width {
			sum += matrix[y*width+x]
		}
		dst[y] = sum
	}
}

//lanes:kernel EscapeTimes
func escapeTimes(dst []int32, re []float32, im float32, limit int) {
	for i, c := range re {
		var x, y float32
		n := 0
		for ; n < limit && x*x+y*y <= 4; n++ {
			x, y = x*x-y*y+c, 2*x*y+im
		}
		dst[i] = int32(n)
	}
}

//lanes:kernel FilterSamples
func filterSamples(dst, x, taps []int16) {
	for i := range len(x) - len(taps) {
		var sum int32
		for k, t := range taps {
			sum += int32(t) * int32(x[i+k])
		}
		dst[i] = int16(sum >> 15)
	}
}

//lanes:kernel SumRows
func sumRows(dst []int32, rows [][]int32) {
	for i := range dst {
		var sum int32
		for r := range 3 {
			sum += rows[r][i]
		}
		dst[i] = sum
	}
}

//lanes:kernel Assign
func assign(labels []int32, points, centres []float32) {
	for i, p := range points {
		best := float32(1e30)
		for k, c := range centres {
			if d := (p - c) * (p - c); d < best {
				best, labels[i] = d, int32(k)
			}
		}
	}
}

//lanes:kernel RowTimesMatrix
func rowTimesMatrix(dst, row, matrix []float32) {
	for j := range dst {
		for k, a := range row {
			dst[j] += a * matrix[k*len(dst)+j]
		}
	}
}

//lanes:kernel ColumnSums
func columnSums(sums, table []int32) {
	for row := 0; len(sums) > 0 && row+len(sums) <= len(table); row += len(sums) {
		for i := range sums {
			sums[i] += table[row+i]
		}
	}
}

//lanes:kernel GainByChannel
func gainByChannel(dst, frames, gains []float32, n int) {
	for f := range n {
		for c, gain := range gains {
			dst[f*len(gains)+c] = frames[f*len(gains)+c] * gain
		}
	}
}
