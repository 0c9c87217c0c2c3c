package hard

// The speed of these loops depends on the values that they meet.

//lanes:kernel Lowest
func lowest(x []float32, m float32) (float32, bool) {
	seen := false
	for _, v := range x {
		if v <= m {
			m, seen = v, true
		}
	}
	return m, seen
}

//lanes:kernel Strongest
func strongest(x []float32) (b int) {
	for i := range x {
		if x[i]*x[i] > x[b]*x[b] {
			b = i
		}
	}
	return b
}

//lanes:kernel Outgrows
func outgrows(x []float32) (b int) {
	for i := range x {
		if x[i] > x[b]+0.5 {
			b = i
		}
	}
	return b
}

//lanes:kernel TopTwo
func topTwo(x []int32) (first, second int32) {
	for _, v := range x {
		if v > first {
			first, second = v, first
		} else if v > second {
			second = v
		}
	}
	return first, second
}

//lanes:kernel NarrowArgMax
func narrowArgMax(x []float32) (at int32) {
	best := x[0]
	for i := int32(1); i < int32(len(x)); i++ {
		if x[i] > best {
			best, at = x[i], i
		}
	}
	return at
}

//lanes:kernel Expand
func expand(d, s []float32, mask []bool) (n int) {
	for i := range d {
		if mask[i] {
			d[i] = s[n]
			n++
		}
	}
	return n
}

//lanes:kernel CountDown
func countDown(d, x []int32) {
	for i, v := range x {
		turns := int32(0)
		for ; v > 1; v-- {
			turns += v
		}
		d[i] = turns
	}
}

//lanes:kernel Bins
func bins(d []uint8, x []float32) {
	for i, f := range x {
		d[i] = uint8(min(max(int(f)*3+1, 0), 255))
	}
}

//lanes:kernel Runes
func runes(s []byte) (n int) {
	for i := 0; i < len(s); {
		for i+8 <= len(s) && s[i]|s[i+1]|s[i+2]|s[i+3]|s[i+4]|s[i+5]|s[i+6]|s[i+7] < 0x80 {
			i, n = i+8, n+8
		}
		if i < len(s) {
			if s[i] >= 0xc0 {
				i++
			}
			i, n = i+1, n+1
		}
	}
	return n
}

//lanes:kernel Fields
func fields(ends []int32, s []byte) (n int) {
	for i := 0; i < len(s); i++ {
		for i < len(s) && s[i] != ',' {
			i++
		}
		ends[n] = int32(i)
		n++
	}
	return n
}

//lanes:kernel Clock
func clock(d []float64, t0 int) {
	for i := range d {
		d[i] = float64(t0+i) * 0.5
	}
}

//lanes:kernel Blocks
func blocks(d []uint8, off int) {
	for i := range d {
		d[i] ^= uint8((off + i) >> 3)
	}
}

//lanes:kernel KeepOrGrow
func keepOrGrow(dst, x []float32, i, k, room int) (at, kept int) {
	for ; i < len(x); i++ {
		if x[i] > 0 {
			if k >= room {
				break
			}
			dst[k] = x[i]
			k++
		}
	}
	return i, k
}

//lanes:kernel UpToZero
func upToZero(d, x []int32, i int, sum int64) (int, int64) {
	for ; i < len(x); i++ {
		old, before, v := d[i], sum, x[i]
		d[i] = v*3 + 1
		if sum += int64(v); v == 0 {
			d[i] = old
			return i, before
		}
	}
	return i, sum
}

//lanes:kernel UpToEscape
func upToEscape(d, s []byte, i int) int {
	for ; i < len(s); i++ {
		c := s[i]
		if c == 0 {
			break
		}
		d[i] = c | 0x20
	}
	return i
}
