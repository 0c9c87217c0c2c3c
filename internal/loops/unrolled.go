package loops

import "encoding/binary"

//lanes:kernel MaskWords
func maskWords(b []byte, key uint64) {
	for len(b) >= 32 {
		binary.LittleEndian.PutUint64(b, binary.LittleEndian.Uint64(b)^key)
		binary.LittleEndian.PutUint64(b[8:], binary.LittleEndian.Uint64(b[8:])^key)
		binary.LittleEndian.PutUint64(b[16:], binary.LittleEndian.Uint64(b[16:])^key)
		binary.LittleEndian.PutUint64(b[24:], binary.LittleEndian.Uint64(b[24:])^key)
		b = b[32:]
	}
}

//lanes:kernel AddScaledByFours
func addScaledByFours(y, x []float32) {
	for i := 0; i < len(y); i += 4 {
		y[i] += 0.5 * x[i]
		y[i+1] += 0.5 * x[i+1]
		y[i+2] += 0.5 * x[i+2]
		y[i+3] += 0.5 * x[i+3]
	}
}

//lanes:kernel HalveLoadsFirst
func halveLoadsFirst(y, x []float32) {
	for i := 0; i < len(y); i += 4 {
		a, b, c, d := x[i], x[i+1], x[i+2], x[i+3]
		y[i] = a / 2
		y[i+1] = b / 2
		y[i+2] = c / 2
		y[i+3] = d / 2
	}
}

//lanes:kernel FletcherByTwos
func fletcherByTwos(p []byte) (total, totals uint32) {
	for ; len(p) >= 2; p = p[2:] {
		total += uint32(p[0])
		totals += total
		total += uint32(p[1])
		totals += total
	}
	return total, totals
}

//lanes:kernel Resonators
func resonators(out, in []float32, bank *[16]struct{ gain, feedback, last, beforeLast float32 }) {
	for i, x := range in {
		for j := range bank {
			r := &bank[j]
			y := r.gain*x + r.feedback*r.last - r.beforeLast
			r.beforeLast, r.last = r.last, y
			out[16*i+j] = y
		}
	}
}

//lanes:kernel ComposeTransforms
func composeTransforms(c, a, b [][16]float32) {
	for n := range c {
		for i := range 4 {
			for j := range 4 {
				c[n][4*i+j] = a[n][4*i]*b[n][j] + a[n][4*i+1]*b[n][4+j] + a[n][4*i+2]*b[n][8+j] + a[n][4*i+3]*b[n][12+j]
			}
		}
	}
}
