// Package demanded holds loops that the tests mark as the vectorize directive does.
package demanded

//lanes:kernel Stalls
func stalls(x []uint8) {
	for i := 3; i < len(x); i++ { // demanded
		x[i] += x[i-3]
	}
}

//lanes:kernel Outer
func outer(d, x []int32) {
	for i := range len(d) / 40 { // demanded
		sum := int32(0)
		for j := range 40 { // inner
			sum += x[40*i+j]
		}
		d[i] = sum
	}
}

//lanes:kernel Inner
func inner(d, x []int32) {
	for i := range len(d) - 4 { // outer
		sum := int32(0)
		for j := range 4 { // demanded
			sum += x[i+j]
		}
		d[i] = sum
	}
}

//lanes:kernel Dependent
func dependent(x []int32) {
	for i := 1; i < len(x); i++ { // demanded in vain
		x[i] += x[i-1] >> 3
	}
}
