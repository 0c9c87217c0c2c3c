// Package explained holds loops whose first line ends with a part of what gen says of them.
package explained

//lanes:kernel FarCounter
func farCounter(d []uint8) {
	for i := range d { // iterations at a time
		d[i] ^= uint8((3<<30 + i) >> 3)
	}
}

//lanes:kernel FarStart
func farStart(d []float32) {
	for i := 1 << 40; i < 1<<40+len(d); i++ { // iterations at a time
		d[i-1<<40] += float32(i)
	}
}

//lanes:kernel AlwaysPanics
func alwaysPanics(d *[100]int32, n int) {
	for i := 100; i < n; i++ { // always ends or panics
		d[i]++
	}
}

//lanes:kernel Strongest
func strongest(x []float32) (b int) {
	for i := range x { // where b changes or x[b] changes
		if x[i] > 2*x[b] {
			b = i
		}
	}
	return b
}

//lanes:kernel Hex
func hex(d, s []byte) {
	for i, c := range s { // table lookup in registers
		d[i] = "0123456789abcdef"[c&15]
	}
}

//lanes:kernel Palette
func palette(d []float32, s []uint16, t []float32) {
	for i, c := range s { // gather
		x := t[c]
		d[i] = x / (x*x + 1)
	}
}
