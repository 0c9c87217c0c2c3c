// Package unbounded holds loops whose slice raw the tests turn into an unsafe pointer.
// The comment after a loop's first line says whether that loop is then vectorised.
package unbounded

//lanes:kernel Sum
func sum(raw, x []uint8, n int) (total int) {
	for i := range n { // vector
		total += int(raw[i])
	}
	return total
}

//lanes:kernel Fill
func fill(raw, x []uint8, n int) int {
	for i := range n { // vector
		raw[i] = x[i] + 1
	}
	return 0
}

//lanes:kernel FillSome
func fillSome(raw, x []uint8, n int) int {
	for i, v := range x { // vector
		if v != 0 {
			raw[i] = v
		}
	}
	return 0
}

//lanes:kernel EveryFourth
func everyFourth(raw, x []uint8, n int) (total int) {
	for i := range n { // vector
		total += int(raw[4*i])
	}
	return total
}

//lanes:kernel Length
func length(raw, x []uint8, n int) int {
	for i := range len(x) + 1 { // vector
		if raw[i] == 0 {
			return i
		}
	}
	return -1
}

//lanes:kernel UntilZero
func untilZero(raw, x []uint8, n int) (total int) {
	for i, v := range x { // vector
		if v == 0 {
			break
		}
		total += int(raw[i])
	}
	return total
}

//lanes:kernel UntilPanic
func untilPanic(raw, x []uint8, n int) (total int) {
	for i, v := range x { // vector
		total += int(raw[i] / v)
	}
	return total
}

//lanes:kernel Where
func where(raw, x []uint8, n int) (total int) {
	for i, v := range x { // vector
		if v != 0 {
			total += int(raw[i])
		}
	}
	return total
}

//lanes:kernel OddWhere
func oddWhere(raw, x []uint8, n int) (total int) {
	for i := range n + 1 { // vector
		total += int(raw[2*i])
		if x[i] != 0 {
			total += int(raw[2*i+1])
		}
	}
	return total
}

//lanes:kernel FarAfterExit
func farAfterExit(raw, x []uint8, n int) (total int) {
	for _, v := range x { // vector
		if v == 0 {
			break
		}
		total += int(v & raw[5000])
	}
	return total
}

//lanes:kernel Table
func table(raw, x []uint8, n int) (total int) {
	for _, v := range x { // vector
		if v != 0 {
			w := uint32(raw[int(v&15)-1+n])
			total += int(w*w/3*w/5*w/7*w/11) & 255
		}
	}
	return total
}

//lanes:kernel WhereUntil
func whereUntil(raw, x []uint8, n int) (total int) {
	for i, v := range x { // scalar
		if v == 0 {
			break
		}
		if v > 100 {
			total += int(raw[i])
		}
	}
	return total
}
