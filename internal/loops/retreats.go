package loops

// Go takes these loops over where their data does not suit vector code, and hands them back.

//lanes:kernel GreatestTwo
func greatestTwo(x []int32) (first, second int32) {
	for _, v := range x {
		if v > first {
			first, second = v, first
		} else if v > second {
			second = v
		}
	}
	return first, second
}

//lanes:kernel FieldEnds
func fieldEnds(ends []int32, s []byte) (n int) {
	for i := 0; i < len(s); i++ {
		for i < len(s) && s[i] != ',' {
			i++
		}
		ends[n] = int32(i)
		n++
	}
	return n
}
