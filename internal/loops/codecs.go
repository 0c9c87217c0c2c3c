package loops

//lanes:kernel SmoothEachChannel
func smoothEachChannel(d, x []float64, layout uint8, k float64) {
	channels := int(layout%8) + 1
	for c := range channels {
		var y float64
		for j := c; j < len(x); j += channels {
			y += float64((x[j] - y) * k)
			d[j] = y
		}
	}
}

//lanes:kernel AddEitherWay
func addEitherWay(d, s []int32, backwards bool) {
	first, end, step := 0, len(d), 1
	if backwards {
		first, end, step = len(d)-1, -1, -1
	}
	for i := first; i != end; i += step {
		d[i] += s[i]
	}
}

//lanes:kernel ClipBySign
func clipBySign(d []byte, s []int32) {
	for i, v := range s {
		if v&^0xff != 0 {
			v = ^v >> 31
		}
		d[i] = byte(v)
	}
}

//lanes:kernel SplitIntoSextets
func splitIntoSextets(d, s []byte) {
	for i := range len(s) / 3 {
		v := uint(s[3*i])<<16 | uint(s[3*i+1])<<8 | uint(s[3*i+2])
		d[4*i], d[4*i+1], d[4*i+2], d[4*i+3] = byte(v>>18), byte(v>>12&63), byte(v>>6&63), byte(v&63)
	}
}
