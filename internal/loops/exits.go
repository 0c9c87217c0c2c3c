package loops

// These loops leave early with the state that the iteration began with, so that
// their caller can run that iteration in another way and come back.

//lanes:kernel KeepWhileRoom
func keepWhileRoom(dst, x []float32, t float32, i, k, room int) (at, kept int, full bool) {
	for ; i < len(x); i++ {
		if x[i] > t {
			if k >= room {
				return i, k, true
			}
			dst[k] = x[i]
			k++
		}
	}
	return i, k, false
}

//lanes:kernel CopyWhileRoom
func copyWhileRoom(dst, x []int16, i, k, room int) (at, kept int, full bool) {
	for ; i < len(x); i++ {
		if k+2 > room {
			return i, k, true
		}
		dst[k], dst[k+1] = x[i], -x[i]
		k += 2
	}
	return i, k, false
}

//lanes:kernel KeepPairs
func keepPairs(dst, x []int32, k int) (at, kept int, full bool) {
	for i, v := range x {
		if v&3 == 0 {
			if k+2 > len(dst) {
				return i, k, true
			}
			dst[k], dst[k+1] = int32(i), v
			k += 2
		}
	}
	return len(x), k, false
}

//lanes:kernel KeepTriples
func keepTriples(dst, x []byte, k int) (at, kept int, full bool) {
	for i, c := range x {
		if c >= 0x80 {
			if len(dst)-k < 3 {
				return i, k, true
			}
			dst[k], dst[k+1], dst[k+2] = '%', c>>4, c&15
			k += 3
		}
	}
	return len(x), k, false
}

//lanes:kernel KeepTwice
func keepTwice(dst, x []uint16, k int) (at, kept int) {
	for i, v := range x {
		if v > 1000 {
			if k == len(dst) {
				return i, k
			}
			old := dst[k]
			dst[k] = v
			if k+1 == len(dst) {
				dst[k] = old
				return i, k
			}
			dst[k+1] = ^v
			k += 2
		}
	}
	return len(x), k
}

//lanes:kernel KeepUntilZero
func keepUntilZero(dst, x []int8, k int) (at, kept, reason int) {
	for i, v := range x {
		if v == 0 {
			return i, k, 2
		}
		if v > 0 {
			if k >= len(dst) {
				return i, k, 1
			}
			dst[k] = v
			k++
		}
	}
	return len(x), k, 0
}

//lanes:kernel UndoAtZero
func undoAtZero(d, x []int32, i int, sum int64) (int, int64) {
	for ; i < len(x); i++ {
		old, before := d[i], sum
		v := x[i]
		d[i] = v*3 + 1
		sum += int64(v)
		if v == 0 {
			d[i] = old
			return i, before
		}
	}
	return i, sum
}

//lanes:kernel UndoThroughPointer
func undoThroughPointer(d, x []uint8, i int, greatest uint8) (int, uint8) {
	for ; i < len(x); i++ {
		var p *uint8
		var old uint8
		done, before, v := false, greatest, x[i]
		if v > 100 {
			p, old, done = &d[i], d[i], true
			d[i] = v / 2
		}
		greatest = max(greatest, v)
		if v == 255 {
			if done {
				*p = old
			}
			return i, before
		}
	}
	return i, greatest
}

// A Buffer holds its slice behind a pointer, so a loop must load that again after each store.
type Buffer struct{ Data []float32 }

//lanes:kernel UndoInField
func undoInField(b *Buffer, x []float32, i int) (at, count int) {
	for ; i < len(x); i++ {
		p, v := &b.Data[i], x[i]
		old := *p
		*p = v + 1
		if v > 9.9 {
			*p = old
			return i, count
		}
		if v < 0 {
			count++
		}
	}
	return i, count
}

// In the loops below, the inner loop never ends if it starts from 0, and the outer one may
// exit or panic before it gets there. Only an offset of 0x80 lets it start from 0.

//lanes:kernel StepsOrPanic
func stepsOrPanic(steps []int32, x []uint8, offset uint8) {
	for i, v := range x {
		n := int32(0)
		for u := uint32(v) + uint32(offset^0x80); u != 1; n++ {
			u = collatz(u)
		}
		if n > 100 {
			panic("too many steps")
		}
		steps[i] = n
	}
}

//lanes:kernel StepsOrReturn
func stepsOrReturn(steps []int32, x []uint8, offset uint8) int {
	for i, v := range x {
		n := int32(0)
		for u := uint32(v) + uint32(offset^0x80); u != 1; n++ {
			u = collatz(u)
		}
		if n > 100 {
			return i
		}
		steps[i] = n
	}
	return -1
}

//lanes:kernel StepsAsIndex
func stepsAsIndex(out, table []int32, x []uint8, offset uint8) {
	for i, v := range x {
		n := int32(0)
		for u := uint32(v) + uint32(offset^0x80); u != 1; n++ {
			u = collatz(u)
		}
		out[i] = table[n]
	}
}

func collatz(u uint32) uint32 {
	if u%2 == 0 {
		return u / 2
	}
	return 3*u + 1
}
