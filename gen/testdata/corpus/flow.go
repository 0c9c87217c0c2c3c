// Package corpus holds kernels of every shape that the fallback and the wrappers must handle.
package corpus

//lanes:kernel Saxpy
func saxpy(y, x []float32, a float32) {
	for i := range y {
		y[i] += a * x[i]
	}
}

//lanes:kernel Index
func index(s []byte, c byte) int {
	for i, x := range s {
		if x == c {
			return i
		}
	}
	return -1
}

//lanes:kernel Counted
func counted(dst []int32, n int) (sum int32, last int) {
	for i := range n {
		dst[i]++
		sum += dst[i]
		last = i
	}
	for i := range 4 {
		sum ^= dst[i]
	}
	return sum, last
}

//lanes:kernel Classify
func classify(dst, src []int16) (odd int) {
	for i, x := range src {
		switch {
		case x < 0 && x > -1000 || x == 7:
			continue
		case x&1 == 1:
			odd++
			fallthrough
		case x > 50:
			x /= 3
		default:
			x = -x
		}
		dst[i] = x
	}
	return odd
}

//lanes:kernel Nested
func nested(m []uint32, w, h int) (a, b, found uint32) {
	a, b = 1, 2
	for i := range m {
		m[i] *= 3
	}
rows:
	for y := 0; y < h; y++ {
		for x := 0; x < w; x++ {
			v := m[y*w+x]
			if v%7 == 0 {
				continue rows
			}
			if v%31 == 0 {
				found = v
				break rows
			}
			if v%5 == 0 {
				break
			}
			a, b = b, a
		}
		found++
	}
	return a, b, found
}

//lanes:kernel Filter
func filter(dst, src []int32, limit int32) int {
	n := 0
	for _, x := range src {
		if x < limit {
			dst[n] = x
			n++
		}
	}
	return n
}

//lanes:kernel Panics
func panics(dst, a, b []int32, lo, hi, by int) int {
	for i := range dst {
		dst[i] = a[i] / b[i] << by
	}
	if lo == 13 {
		panic("unlucky \"13\"\n")
	}
	_ = a[hi]
	return len(a[lo:hi]) + cap(b[1:lo:hi]) + int([2]int32(a)[1])
}

//lanes:kernel Total reorder
func total(x []float32) float32 {
	var sum float32
	for _, v := range x {
		sum += v
	}
	return sum
}

//lanes:kernel Moments reorder
func moments(x []float64, n int) (sum, squares, product float64) {
	product = 1
	for i := range n {
		sum += x[i]
		if x[i] > 1 {
			squares -= x[i] * x[i]
		}
		product *= x[i]
	}
	return sum, squares, product
}

//lanes:kernel Truncate
func truncate(dst []int32, src []float32) {
	for i, x := range src {
		dst[i] = int32(x)
	}
}
