package loops

//lanes:kernel ProductOfSlices reorder
func productOfSlices(c, a, b [][]float32) {
	for i := range c {
		for j := range c[i] {
			var sum float32
			for k := range b {
				sum += float32(a[i][k] * b[k][j])
			}
			c[i][j] = sum
		}
	}
}

//lanes:kernel UpdateLowerTriangle
func updateLowerTriangle(c, a, b []float32, n int) {
	for i := range n {
		for j := 0; j <= i; j++ {
			c[i*n+j] *= 0.5
			for k := range n {
				c[i*n+j] += float32(a[i*n+k] * b[j*n+k])
			}
		}
	}
}

//lanes:kernel PairDistances
func pairDistances(c, a, b []float64, n int) {
	for i := range n {
		for j := i + 1; j < n; j++ {
			var sum float64
			for k := range n {
				d := a[i*n+k] - b[j*n+k]
				sum += float64(d * d)
			}
			c[i*n+j] = sum
		}
	}
}

//lanes:kernel SubstituteForward
func substituteForward(x, lower, b []float64, n int) {
	for i := range n {
		sum := b[i]
		for j := range i {
			sum -= float64(lower[i*n+j] * x[j])
		}
		x[i] = sum
	}
}

//lanes:kernel AddTransposed
func addTransposed(c, a, b []float64, n int) {
	for i := range n {
		for j := range n {
			c[j*n+i] = a[i*n+j] + b[j*n+i]
		}
	}
}

//lanes:kernel BlockDifference
func blockDifference(a, b []uint8, stride int) (sum int) {
	for y := range 8 {
		for x := range 64 {
			p, q := a[y*stride+x], b[y*stride+x]
			sum += int(max(p, q) - min(p, q))
		}
	}
	return sum
}

//lanes:kernel FourierStages
func fourierStages(x, twiddles []complex64) {
	for size := 2; size <= len(x); size *= 2 {
		half, step := size/2, len(x)/size
		for start := 0; start+size <= len(x); start += size {
			for k := range half {
				u, t := x[start+k], twiddles[k*step]*x[start+k+half]
				x[start+k], x[start+k+half] = u+t, u-t
			}
		}
	}
}

//lanes:kernel FilterRows
func filterRows(c, a, b []float64, n int) {
	for i := range n {
		state := b[i]
		for j := range n {
			state = float64(state*0.75) + a[i*n+j]
			c[i*n+j] = state
		}
	}
}

//lanes:kernel Covariances
func covariances(c, a, b []float64, n int) {
	for i := range n {
		for j := i; j < n; j++ {
			var sum float64
			for k := range n {
				sum += float64(a[k*n+i] * b[k*n+j])
			}
			c[i*n+j] = sum
			c[j*n+i] = sum
		}
	}
}

//lanes:kernel ScaleAndAddProduct
func scaleAndAddProduct(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			c[i*n+j] *= 0.5
		}
		for k := range n {
			for j := range n {
				c[i*n+j] += float32(a[i*n+k] * b[k*n+j])
			}
		}
	}
}

//lanes:kernel CentreColumns
func centreColumns(c, a, b []float32, n int) {
	for j := range n {
		sum := b[j]
		for i := range n {
			sum += a[i*n+j]
		}
		mean := sum / float32(n)
		for i := range n {
			c[i*n+j] = a[i*n+j] - mean
		}
		c[j] = mean
	}
}

//lanes:kernel SweepColumns
func sweepColumns(c, a, b [][]float32) {
	for j := range c {
		for i := 1; i < len(c); i++ {
			c[i][j] += a[i][j] + c[i-1][j]
		}
		for i := len(c) - 2; i >= 0; i-- {
			c[i][j] -= b[i][j] + c[i+1][j]
		}
	}
}
