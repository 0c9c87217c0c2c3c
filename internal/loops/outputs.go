package loops

//lanes:kernel MarkAbove
func markAbove(bitmap []uint64, x []int32, bound int32) {
	for i, v := range x {
		if v > bound {
			bitmap[i/64] |= 1 << (i % 64)
		}
	}
}

//lanes:kernel MarkHighestFirst
func markHighestFirst(bitmap []byte, x []bool, from int) {
	for i, v := range x {
		if at := from + i; v {
			bitmap[at>>3] |= 0x80 >> (at & 7)
		}
	}
}

var bitAt = [8]byte{1, 2, 4, 8, 16, 32, 64, 128}

//lanes:kernel MarkValid
func markValid(bitmap []byte, x []float64, from uint) (missing int) {
	for i, v := range x {
		if at := from + uint(i); v >= 0 {
			bitmap[at/8] |= bitAt[at%8]
		} else {
			bitmap[at/8] &^= bitAt[at%8]
			missing++
		}
	}
	return missing
}

//lanes:kernel Slug
func slug(d, s []byte) (n int) {
	for _, c := range s {
		switch {
		case 'a' <= c && c <= 'z':
			d[n] = c
			n++
		case 'A' <= c && c <= 'Z':
			d[n] = c + 'a' - 'A'
			n++
		case c == ' ':
			d[n] = '-'
			n++
		}
	}
	return n
}

//lanes:kernel EscapedLength
func escapedLength(s []byte) (n int) {
	for _, c := range s {
		switch c {
		case '<', '>':
			n += 4
		case '&':
			n += 5
		case '"', '\'':
			n += 6
		default:
			n++
		}
	}
	return n
}
