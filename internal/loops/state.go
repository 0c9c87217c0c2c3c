package loops

//lanes:kernel StaysPositive
func staysPositive(x []int32) bool {
	ok := true
	for i := range x {
		ok = ok && x[i] > 0
	}
	return ok
}

//lanes:kernel BestOpen
func bestOpen(x []float32, open []bool) int {
	best := -1
	for i := range x {
		if open[i] && (best < 0 || x[i] > x[best]) {
			best = i
		}
	}
	return best
}

//lanes:kernel LongestRun
func longestRun(s []byte) (longest int) {
	run := 0
	//lanes:vectorize
	for _, c := range s {
		if c > 40 {
			run++
		} else {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

//lanes:kernel Unquoted
func unquoted(s []byte) (n int) {
	quoted := false
	for _, c := range s {
		if c < 30 {
			quoted = !quoted
		} else if c > 200 && !quoted {
			n++
		}
	}
	return n
}

//lanes:kernel FillForward
func fillForward(dst, x []float32, valid []bool) {
	var last float32
	for i, ok := range valid {
		if ok {
			last = x[i]
		}
		dst[i] = last
	}
}

//lanes:kernel Polynomial
func polynomial(s []byte) (h uint32) {
	for _, c := range s {
		h = h<<5 + h + uint32(c)
	}
	return h
}

//lanes:kernel AddTo
func addTo(total *int32, x []int16) {
	for _, v := range x {
		*total += int32(v)
	}
}

//lanes:kernel Noise
func noise(dst []uint32, seed uint32) uint32 {
	for i := range dst {
		seed = seed*1664525 + 1013904223
		dst[i] = seed >> 8
	}
	return seed
}

//lanes:kernel Spread reorder
func spread(points [][3]float32) (sum float32) {
	for i := range points {
		var squared float32
		for _, x := range &points[i] {
			squared += x * x
		}
		sum += squared
	}
	return sum
}
