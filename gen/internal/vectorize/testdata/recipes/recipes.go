// Package recipes holds loops for each kind of recurrence. The comment on a
// loop's first line is a part of its plan, or of the obstacle to one.
package recipes

//lanes:kernel Induction
func induction(d []int32, at, step int32) int32 {
	for i := range d { // induction at
		d[i] = at
		at += step
	}
	return at
}

//lanes:kernel Reduction
func reduction(x []uint8) (sum int, least uint8) {
	least = 255
	for _, v := range x { // reduction least, reduction sum
		sum, least = sum+int(v), min(least, v)
	}
	return sum, least
}

//lanes:kernel FloatSum
func floatSum(x []float32) (sum float32) {
	for _, v := range x { // sequential: sum is a float sum or product
		sum += v
	}
	return sum
}

//lanes:kernel Polynomial
func polynomial(x []uint8, h uint32) uint32 {
	for _, v := range x { // polynomial h
		h = h*31 + uint32(v)
	}
	return h
}

//lanes:kernel Choice
func choice(x []int16) (last int16) {
	for _, v := range x { // choice last
		if v&7 == 0 {
			last = v
		}
	}
	return last
}

//lanes:kernel Key
func key(x []int32) (best int32, at int) {
	for i, v := range x { // choice at, choice best
		if v >= best {
			best, at = v, i
		}
	}
	return best, at
}

//lanes:kernel Extreme
func extreme(x []float32) (best float32) {
	for _, v := range x { // extreme best
		if v > best {
			best = v
		}
	}
	return best
}

//lanes:kernel Cursor
func cursor(d, x []int32) (n int) {
	for _, v := range x { // cursor n, store compressed
		if v&1 == 0 {
			d[n] = v
			n++
		}
	}
	return n
}

//lanes:kernel CursorAgainstElements
func cursorAgainstElements(d, x []int32) (n int) {
	for _, v := range x { // sequential: each iteration needs the value of n
		if v&1 == 0 {
			if n < int(v&15) {
				break
			}
			d[n] = v
			n++
		}
	}
	return n
}

//lanes:kernel Delay
func delay(d, x []int16, previous int16) int16 {
	for i, v := range x { // delay previous
		d[i], previous = v-previous, v
	}
	return previous
}

//lanes:kernel Scan
func scan(d, x []int32) (total int32) {
	for i, v := range x { // scan total
		total += v
		d[i] = total
	}
	return total
}

//lanes:kernel Serial
func serial(d []uint32, state uint32) uint32 {
	for i := range d { // serial state
		state = state*1664525 + 1013904223
		d[i] ^= state >> 8
	}
	return state
}

//lanes:kernel Invariant
func invariant(x []int32) (first, second int32) {
	for _, v := range x { // invariant
		if v > first {
			first, second = v, first
		} else if v > second {
			second = v
		}
	}
	return first, second
}

//lanes:kernel Sequential
func sequential(x []uint8, h uint32) uint32 {
	for _, v := range x { // sequential: each iteration needs the value of h
		h = (h ^ uint32(v)) * 31
	}
	return h
}

//lanes:kernel Expand
func expand(d, s []int32, x []uint8) (n int) {
	for i, v := range x { // expand n
		if v&3 != 0 {
			d[i] = s[n]
			n++
		}
	}
	return n
}

//lanes:kernel ExpandPairs
func expandPairs(d, s []int16, x []uint8) (n int) {
	for i, v := range x { // expand n
		if v&1 != 0 {
			d[i] = s[n] - s[n+1]
			n += 2
		}
	}
	return n
}

//lanes:kernel KeyWithFlag
func keyWithFlag(x []int32, least int32) (_ int32, seen bool) {
	for _, v := range x { // choice seen
		if v <= least {
			least, seen = v, true
		}
	}
	return least, seen
}

//lanes:kernel MeasuredKey
func measuredKey(x, y []int16) (bestX, bestY int16) {
	for i, v := range x { // choice the best so far
		if w := y[i]; v*v+w*w > bestX*bestX+bestY*bestY {
			bestX, bestY = v, w
		}
	}
	return bestX, bestY
}

//lanes:kernel AnyPolynomial
func anyPolynomial(x []uint16, h, m uint64) uint64 {
	for _, v := range x { // polynomial h
		h = h*m + uint64(v)
	}
	return h
}
