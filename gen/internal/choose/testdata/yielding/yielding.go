package yielding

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

//lanes:kernel Fields
func fields(s []byte) (n int) {
	for i := 0; i < len(s); i++ {
		for i < len(s) && s[i] != ',' {
			i++
		}
		n++
	}
	return n
}

//lanes:kernel Double
func double(x []int32) {
	for i := range x {
		x[i] *= 2
	}
}

//lanes:kernel DoubleAsAsked
func doubleAsAsked(x []int32) {
	//lanes:vectorize
	for i := range x {
		x[i] *= 2
	}
}

//lanes:kernel DoubleFourths
func doubleFourths(x []int32, n int) {
	for i := range n / 4 {
		x[i] *= 2
	}
}

//lanes:kernel DoubleBoth
func doubleBoth(x, y []int32) {
	for i := range x {
		x[i] *= 2
	}
	for i := range y {
		y[i] *= 2
	}
}

//lanes:kernel DoubleRows
func doubleRows(rows [][]int32) {
	for _, row := range rows {
		for i := range row {
			row[i] *= 2
		}
	}
}

//lanes:kernel DoubleRest
func doubleRest(x []int32, from int) {
	for i := from; i < 1000; i++ {
		x[i] *= 2
	}
}
