package loops

//lanes:kernel IndexOfLargestProduct
func indexOfLargestProduct(x, weights []float32) (best int) {
	for i := range x {
		if x[i]*weights[i] > x[best]*weights[best] {
			best = i
		}
	}
	return best
}

//lanes:kernel ShortIndexOfLeast
func shortIndexOfLeast(x []int32) (best int32) {
	for i := range int32(len(x)) {
		if x[i] < x[best] {
			best = i
		}
	}
	return best
}

//lanes:kernel GreatestSquare
func greatestSquare(x []float32) (greatest float32) {
	for _, v := range x {
		greatest = max(greatest, v*v)
	}
	return greatest
}
