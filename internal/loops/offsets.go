package loops

//lanes:kernel OffsetsOfCounts
func offsetsOfCounts(offsets, counts []int32) (total int32) {
	for i := range counts {
		offsets[i] = total
		total += counts[i]
	}
	return total
}

//lanes:kernel RunningFloatTotal reorder
func runningFloatTotal(d, x []float32) (total float32) {
	for i, v := range x {
		total += v
		d[i] = total
	}
	return total
}

//lanes:kernel RollingFloatSum reorder
func rollingFloatSum(d, x []float64, window uint8) {
	sum, w := 0.0, int(window)
	for i, v := range x {
		sum += v
		if i >= w {
			sum -= x[i-w]
		}
		d[i] = sum
	}
}
