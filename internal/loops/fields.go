package loops

type statistics struct {
	Count, Negatives     int
	Least, Greatest, Sum int32
}

//lanes:kernel Summarise
func summarise(s *statistics, x, weights []int32) {
	for i, v := range x {
		s.Count++
		s.Sum += v * weights[i]
		if v < s.Least {
			s.Least = v
		}
		s.Greatest = max(s.Greatest, v)
	}
}

//lanes:kernel CountNegatives
func countNegatives(s *statistics, x []int8) {
	for _, v := range x {
		if v < 0 {
			s.Negatives++
		}
	}
}

//lanes:kernel RisingLengths
func risingLengths(lengths, x []int32) {
	for i := range x {
		lengths[i] = 1
		for j := range i {
			if x[j] < x[i] && lengths[j] >= lengths[i] {
				lengths[i] = lengths[j] + 1
			}
		}
	}
}
