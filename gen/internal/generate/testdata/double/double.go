package double

//lanes:kernel Double
func double(x []int32) {
	for i := range x {
		x[i] *= 2
	}
}
