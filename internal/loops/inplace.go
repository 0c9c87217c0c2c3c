package loops

//lanes:kernel Rectify
func rectify(x []int8) {
	for i, v := range x {
		if v < 0 {
			x[i] = 0
		}
	}
}
