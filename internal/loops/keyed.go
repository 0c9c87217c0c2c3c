package loops

//lanes:kernel SubstituteFromBox
func substituteFromBox(d, s []byte, box *[256]byte) {
	for i, v := range s {
		d[i] = box[v]
	}
}

//lanes:kernel Classify
func classify(d, s, classes []byte) {
	for i, v := range s {
		d[i] = classes[v>>3]
	}
}

//lanes:kernel Dequantize32Levels
func dequantize32Levels(d []float32, s []byte, levels *[32]float32) {
	for i, v := range s {
		d[i] = levels[v&31]
	}
}

//lanes:kernel CountBytes
func countBytes(counts *[256]uint32, s []byte) {
	for _, v := range s {
		counts[v]++
	}
}

//lanes:kernel SumByQuarter
func sumByQuarter(sums *[4]int64, months []uint8, amounts []int32) {
	for i, v := range amounts {
		sums[months[i]%12/3] += int64(v)
	}
}

//lanes:kernel CountAboveByKey
func countAboveByKey(counts []int, keys []uint8, x []float32, least float32) {
	for i, v := range x {
		if v > least {
			counts[keys[i]&7]++
		}
	}
}

//lanes:kernel SumPositiveByKey
func sumPositiveByKey(sums []float64, keys []uint16, x []float64) {
	for i, v := range x {
		if v > 0 {
			sums[keys[i]&15] += v
		}
	}
}

//lanes:kernel MarkHashes
func markHashes(bitmap *[32]uint32, keys []uint32, least uint32) {
	for _, k := range keys {
		if k >= least {
			k *= 0x9e3779b1
			k ^= k >> 15
			k = k * 0x85ebca6b >> 22
			bitmap[k/32] |= 1 << (k % 32)
		}
	}
}
