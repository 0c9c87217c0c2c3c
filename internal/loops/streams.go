package loops

//lanes:kernel PackIntoWords
func packIntoWords(d, s []uint32, bits uint8) {
	w := int(bits%32) + 1
	for i, x := range s {
		v, p := x&(1<<w-1), i*w
		d[p/32] |= v << (p % 32)
		if p%32+w > 32 {
			d[p/32+1] |= v >> (32 - p%32)
		}
	}
}

//lanes:kernel PackUnmasked
func packUnmasked(d []uint64, s []uint8, bits uint8) {
	pos, w := uint(0), uint(bits%40)
	for _, v := range s {
		k, o := pos>>6, pos&63
		d[k] |= uint64(v) << o
		if o+w > 64 {
			d[k+1] = uint64(v) >> (64 - o)
		}
		pos += w
	}
}

//lanes:kernel PackThroughAccumulator
func packThroughAccumulator(d []byte, s []uint16, bits uint8) (j int, acc uint64) {
	n, w := 0, int(bits%12)
	for _, v := range s {
		acc |= uint64(v&(1<<w-1)) << n
		for n += w; n >= 8; n -= 8 {
			d[j] = byte(acc)
			j++
			acc >>= 8
		}
	}
	return j, acc
}

//lanes:kernel KeepFromTheEnd
func keepFromTheEnd(d, s []int32) int {
	n := len(d) - 1
	for _, v := range s {
		if v > 0 {
			d[n] = v
			n--
		}
	}
	return n
}

//lanes:kernel PopWhereSet
func popWhereSet(d, stack []float32, set []bool) int {
	n := len(stack)
	for i, pops := range set {
		if pops {
			n--
			d[i] = stack[n]
		}
	}
	return n
}

//lanes:kernel PartitionToBothEnds
func partitionToBothEnds(d, s []int32, pivot int32) int {
	lo, hi := 0, len(d)
	for _, v := range s {
		if v < pivot {
			d[lo] = v
			lo++
		} else {
			hi--
			d[hi] = v
		}
	}
	return lo
}
