package loops

//lanes:kernel Upper
func upper(s []byte) {
	for i, c := range s {
		if 'a' <= c && c <= 'z' {
			s[i] = c - 'a' + 'A'
		}
	}
}

//lanes:kernel Leaky
func leaky(dst, x []float32) {
	for i, v := range x {
		if v > 0 {
			dst[i] = v
		} else {
			dst[i] = 0.01 * v
		}
	}
}

//lanes:kernel Grade
func grade(dst []uint8, scores []int32) {
	for i, s := range scores {
		switch {
		case s < 0:
			continue
		case s >= 90:
			dst[i] = 'A'
		case s >= 70:
			dst[i] = 'B'
		default:
			dst[i] = 'F'
		}
	}
}

//lanes:kernel Above
func above(dst []bool, x []uint8, threshold int) {
	for i, v := range x {
		dst[i] = int(v) > threshold
	}
}

//lanes:kernel OptionalBias
func optionalBias(y, bias []float32) {
	for i := range y {
		if len(bias) > 0 {
			y[i] += bias[i]
		}
		y[i] *= 2
	}
}

//lanes:kernel Edges
func edges(dst, x []int32) {
	for i := range x {
		d := x[i]
		if i > 0 {
			d -= x[i-1]
		}
		dst[i] = d
	}
}

//lanes:kernel Find
func find(x []int32, want int32) int {
	for i, v := range x {
		if v == want {
			return i
		}
	}
	return -1
}

//lanes:kernel Mismatch
func mismatch(a, b []byte) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}

//lanes:kernel CopyUntilZero
func copyUntilZero(dst, src []uint16) (n int) {
	for ; src[n] != 0; n++ {
		dst[n] = src[n]
	}
	return n
}

//lanes:kernel Sorted
func sorted(x []float64) bool {
	for i := 1; i < len(x); i++ {
		if x[i] < x[i-1] {
			return false
		}
	}
	return true
}

//lanes:kernel Positives
func positives(dst, x []float32) int {
	n := 0
	for _, v := range x {
		if v > 0 {
			dst[n] = v
			n++
		}
	}
	return n
}

//lanes:kernel DropSpaces
func dropSpaces(s []byte) int {
	n := 0
	for _, c := range s {
		if c != ' ' {
			s[n] = c
			n++
		}
	}
	return n
}

//lanes:kernel MultiplesOfSeven
func multiplesOfSeven(places, x []uint32) (n int32) {
	for i, v := range x {
		if v%7 == 0 {
			places[n] = uint32(i)
			n++
		}
	}
	return n
}
