package loops

import "math"

//lanes:kernel RollingSum
func rollingSum(d, x []int32, window uint8) (sum int32) {
	w := int(window)
	for i, v := range x {
		sum += v
		if i >= w {
			sum -= x[i-w]
		}
		d[i] = sum
	}
	return sum
}

//lanes:kernel RunningBalance
func runningBalance(d, in, out []int32) (balance int32) {
	for i := range d {
		balance += in[i]
		balance -= out[i]
		d[i] = balance
	}
	return balance
}

//lanes:kernel MirrorInPlace
func mirrorInPlace(a []float32, k float32) {
	for i := range a {
		a[i] = a[len(a)-1-i] * k
	}
}

//lanes:kernel TotalBesideStore
func totalBesideStore(s, q, row, p []int32, r int32) {
	for j, v := range row {
		s[j] += r * v
		q[0] += v * p[j]
	}
}

//lanes:kernel PrefixBesideStore
func prefixBesideStore(a, t, b []int32) {
	for i := 1; i < len(a); i++ {
		a[i] = b[i] * b[i]
		t[i] = t[i-1] - a[i]
	}
}

//lanes:kernel ChainBesideStore
func chainBesideStore(a, t, b, c []float32) {
	for i := 1; i < len(a); i++ {
		a[i] = b[i] / c[i]
		t[i] = t[i-1] - a[i]
	}
}

//lanes:kernel SmoothedDirection
func smoothedDirection(d, x, y []float32) (level float32) {
	for i := range d {
		level = float32(level*0.5) + x[i]/float32(math.Sqrt(float64(float32(x[i]*x[i])+float32(y[i]*y[i]))))
		d[i] = level / y[i]
	}
	return level
}

//lanes:kernel SaturatingSum
func saturatingSum(x []uint8, limit uint16) (sum uint16) {
	for _, v := range x {
		sum = min(sum+uint16(v), limit)
	}
	return sum
}

//lanes:kernel SplitByParity
func splitByParity(left, right, x []int16) {
	for i, v := range x {
		if i%2 == 0 {
			left[i/2] = v
		} else {
			right[i/2] = v
		}
	}
}
