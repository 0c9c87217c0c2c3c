package nests

// Each element is summed in the order of k, so all of these give the same bits and none needs the word reorder.

// productIJK adds the product of a and b to c.
//
//lanes:kernel ProductIJK
func productIJK(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			for k := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// productIKJ adds the product of a and b to c.
//
//lanes:kernel ProductIKJ
func productIKJ(c, a, b []float32, n int) {
	for i := range n {
		for k := range n {
			for j := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// productJIK adds the product of a and b to c.
//
//lanes:kernel ProductJIK
func productJIK(c, a, b []float32, n int) {
	for j := range n {
		for i := range n {
			for k := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// productJKI adds the product of a and b to c.
//
//lanes:kernel ProductJKI
func productJKI(c, a, b []float32, n int) {
	for j := range n {
		for k := range n {
			for i := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// productKIJ adds the product of a and b to c.
//
//lanes:kernel ProductKIJ
func productKIJ(c, a, b []float32, n int) {
	for k := range n {
		for i := range n {
			for j := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// productKJI adds the product of a and b to c.
//
//lanes:kernel ProductKJI
func productKJI(c, a, b []float32, n int) {
	for k := range n {
		for j := range n {
			for i := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// productRowsIJK sets c to the product of a and b.
//
//lanes:kernel ProductRowsIJK
func productRowsIJK(c, a, b [][]float32) {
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

// productRowsIKJ adds the product of a and b to c.
//
//lanes:kernel ProductRowsIKJ
func productRowsIKJ(c, a, b [][]float32) {
	for i := range c {
		for k := range b {
			for j := range c[i] {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}
