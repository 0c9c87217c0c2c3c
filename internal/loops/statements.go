package loops

// In these loops a statement needs what a later one gives.

//lanes:kernel StoresBeforeUse
func storesBeforeUse(a, b, c []float32) {
	for i := 1; i < len(a)-1; i++ {
		a[i] = b[i-1] + c[i]
		b[i] = b[i+1] - c[i]
	}
}

//lanes:kernel MeanWithLast
func meanWithLast(d, x []float32, last float32) {
	for i := range d {
		d[i] = (x[i] + last) / 2
		last = x[i]
	}
}

//lanes:kernel TwoIndicesBehind
func twoIndicesBehind(d, x []int32) {
	last, before := len(x)-1, len(x)-2
	for i := range x {
		d[i] = x[i] + x[last] + x[before]
		last, before = i, last
	}
}

//lanes:kernel StoresInEitherArm
func storesInEitherArm(a, b, c []int32) {
	for i := range len(a) - 1 {
		if b[i] < 0 {
			c[i+1] = a[i] * 3
		} else {
			a[i] = c[i] + b[i]
		}
	}
}

//lanes:kernel OverwritesEarlierStore
func overwritesEarlierStore(a, b, c []int16) {
	for i := range len(b) - 1 {
		a[i+1] = b[i] + 1
		a[i] = b[i] + c[i]
	}
}

//lanes:kernel ShiftsUp
func shiftsUp(a, b []float32) {
	for i := len(a) - 2; i >= 0; i-- {
		a[i+1] = a[i] + b[i]
	}
}

//lanes:kernel RollingHashes
func rollingHashes(d []uint32, s []byte, m uint32) (h uint32) {
	for i, c := range s {
		h = h*m + uint32(c)
		d[i] = h
	}
	return h
}

//lanes:kernel FindByHash
func findByHash(s []byte, window uint8, h, power, wanted uint32) int {
	for i := int(window); i < len(s); i++ {
		h = h*16777619 + uint32(s[i]) - power*uint32(s[i-int(window)])
		if h == wanted {
			return i
		}
	}
	return -1
}
