package loops

//lanes:kernel Rectify
func rectify(x []int8) {
	for i, v := range x {
		if v < 0 {
			x[i] = 0
		}
	}
}

//lanes:kernel Leapfrog
func leapfrog(u, v, w []float32, k float32) {
	for i := 1; i < len(u); i++ {
		u[i] = v[i-1] * k
		v[i] = w[i] + k
	}
}
