// Package sequential holds kernels that are refused. The comment on the line to blame is part of the reason.
package sequential

//lanes:kernel Sum
func sum(x []float32) (total float32) {
	for _, v := range x {
		total += v // add the word reorder
	}
	return total
}

//lanes:kernel Hash
func hash(s []byte) (h uint32) {
	for _, c := range s {
		h = h*31 ^ uint32(c) // needs the value of h from the one before
	}
	return h
}

//lanes:kernel Smear
func smear(x []int32) {
	for i := 1; i < len(x); i++ {
		x[i] += x[i-1] >> 3 // from the one before
	}
}

//lanes:kernel Transitions
func transitions(counts []int32, s []byte) {
	for _, c := range s {
		counts[c] = counts[c>>1] + 1 // may read or overwrite what an earlier one has stored
	}
}

//lanes:kernel Total
func total(out *float32, x []float32) {
	for _, v := range x {
		*out += v // keep the running value in a local variable, or remove
	}
}

//lanes:kernel Square
func square(x float64) float64 { // has no loop and no vector type
	return x * x
}

//lanes:kernel UntilNegative reorder
func untilNegative(x []float32) (total float32) {
	for _, v := range x {
		if v < 0 {
			break
		}
		total += v // reorder needs a loop with one exit
	}
	return total
}

//lanes:kernel Rows
func rows(x [][]float32) {
	for i := range x {
		x[i][0] = 1 // keep the values in one slice
	}
}
