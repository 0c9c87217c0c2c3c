// Package dependences holds loops that meet their own stores. The comment on a loop's first line gives
// the most iterations that may run together and the alias checks that it needs, or the obstacle.
package dependences

//lanes:kernel Apart
func apart(d, x []int32) {
	for i, v := range x { // 256 lanes, 1 checks
		d[i] = v
	}
}

//lanes:kernel InPlace
func inPlace(x []int32) {
	for i := range x { // 256 lanes, 0 checks
		x[i] *= 3
	}
}

//lanes:kernel ReadsAhead
func readsAhead(x []int32) {
	for i := range len(x) - 1 { // 256 lanes, 0 checks
		x[i] += x[i+1]
	}
}

//lanes:kernel ReadsBehind
func readsBehind(x []int32) {
	for i := 12; i < len(x); i++ { // 12 lanes, 0 checks
		x[i] += x[i-12]
	}
}

//lanes:kernel Descends
func descends(x []int32) {
	for i := len(x) - 41; i >= 0; i-- { // 40 lanes, 0 checks
		x[i] += x[i+40]
	}
}

//lanes:kernel Interleaves
func interleaves(x []int32) {
	for i := 1; i < len(x); i += 2 { // 256 lanes, 0 checks
		x[i] = x[i-1]
	}
}

//lanes:kernel AtAnOffset
func atAnOffset(x []int32, k uint8) {
	for i := range len(x) - int(k) { // 256 lanes, 1 checks
		x[i+int(k)] = x[i] + 1
	}
}

//lanes:kernel TwoStores
func twoStores(d, e, x []int32) {
	for i, v := range x { // 256 lanes, 3 checks
		d[i], e[i] = v, -v
	}
}

//lanes:kernel Indirect
func indirect(counts []int32, x []uint8) {
	for _, v := range x { // 256 lanes, 1 checks
		counts[v]++
	}
}

//lanes:kernel Ranks
func ranks(d, counts []int32, x []uint8) {
	for i, v := range x { // an iteration may read or overwrite what an earlier one has stored
		d[i] = counts[v]
		counts[v]++
	}
}

//lanes:kernel OnePlace
func onePlace(p *float32, x []float32) {
	for _, v := range x { // every iteration stores to the same place
		*p = *p/2 + v
	}
}

//lanes:kernel OutOfOrder
func outOfOrder(u, v, w []int32) {
	for i := 3; i < len(u); i++ { // 256 lanes, 4 checks
		u[i] = v[i-1]*3 + v[i-3]
		v[i] = w[i] + 7
	}
}
