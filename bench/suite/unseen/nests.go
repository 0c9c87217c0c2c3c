package unseen

import "math"

// A Grey is a picture with one byte for each pixel.
type Grey struct {
	Pix           []uint8
	Width, Height int
}

// resize scales a picture by bilinear interpolation in fixed point.
//
//lanes:kernel Resize
func resize(dst, src *Grey) {
	stepX, stepY := (src.Width-1)<<16/dst.Width, (src.Height-1)<<16/dst.Height
	for y := 0; y < dst.Height; y++ {
		sy, fy := y*stepY>>16, y*stepY>>8&255
		for x := 0; x < dst.Width; x++ {
			sx, fx := x*stepX>>16, x*stepX>>8&255
			at := sy*src.Width + sx
			top := int(src.Pix[at])*(256-fx) + int(src.Pix[at+1])*fx
			bottom := int(src.Pix[at+src.Width])*(256-fx) + int(src.Pix[at+src.Width+1])*fx
			dst.Pix[y*dst.Width+x] = uint8((top*(256-fy) + bottom*fy) >> 16)
		}
	}
}

// convolve is a layer of 3 by 3 filters over square planes, followed by a rectifier.
//
//lanes:kernel Convolve reorder
func convolve(out, in, weights, biases []float32, channels, size int) {
	inner := size - 2
	for f, bias := range biases {
		for y := range inner {
			for x := range inner {
				sum := bias
				for c := range channels {
					for ky := range 3 {
						for kx := range 3 {
							sum += in[(c*size+y+ky)*size+x+kx] * weights[((f*channels+c)*3+ky)*3+kx]
						}
					}
				}
				out[(f*inner+y)*inner+x] = max(sum, 0)
			}
		}
	}
}

// decompose factors a diagonally dominant matrix into a lower and an upper triangle.
//
//lanes:kernel Decompose
func decompose(lu, a [][]float64) {
	n := len(a)
	for i := range a {
		copy(lu[i], a[i])
	}
	for k := 0; k < n; k++ {
		for i := k + 1; i < n; i++ {
			factor := lu[i][k] / lu[k][k]
			lu[i][k] = factor
			for j := k + 1; j < n; j++ {
				lu[i][j] -= factor * lu[k][j]
			}
		}
	}
}

// align is the score of the best local alignment of two sequences, by Smith and Waterman's method.
func align(table [][]int32, a, b []byte) int32 {
	const match, mismatch, gap = 2, -1, -2
	var best int32
	for i := 1; i <= len(a); i++ {
		for j := 1; j <= len(b); j++ {
			var score int32 = mismatch
			if a[i-1] == b[j-1] {
				score = match
			}
			table[i][j] = max(0, table[i-1][j-1]+score, table[i-1][j]+gap, table[i][j-1]+gap)
			best = max(best, table[i][j])
		}
	}
	return best
}

// A Block is 8 by 8 samples or coefficients.
type Block [8][8]float32

// dct applies the cosine transform of JPEG to blocks, along their rows and then their columns.
//
//lanes:kernel DCT reorder
func dct(out, in []Block, basis *Block) {
	for b := range in {
		var rows Block
		for y := 0; y < 8; y++ {
			for u := 0; u < 8; u++ {
				var sum float32
				for x := 0; x < 8; x++ {
					sum += in[b][y][x] * basis[u][x]
				}
				rows[y][u] = sum
			}
		}
		for v := 0; v < 8; v++ {
			for u := 0; u < 8; u++ {
				var sum float32
				for y := 0; y < 8; y++ {
					sum += rows[y][u] * basis[v][y]
				}
				out[b][v][u] = sum
			}
		}
	}
}

// A Corner is a corner of a triangle on the screen.
type Corner struct{ X, Y int32 }

// edge is positive on one side of the line from a to b, and negative on the other.
func edge(a, b Corner, x, y int32) int32 { return (b.X-a.X)*(y-a.Y) - (b.Y-a.Y)*(x-a.X) }

// rasterize fills a triangle with a colour.
//
//lanes:kernel Rasterize
func rasterize(frame []uint32, stride int, a, b, c Corner, colour uint32) {
	left, right := min(a.X, b.X, c.X), max(a.X, b.X, c.X)
	top, bottom := min(a.Y, b.Y, c.Y), max(a.Y, b.Y, c.Y)
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			if edge(a, b, x, y) >= 0 && edge(b, c, x, y) >= 0 && edge(c, a, x, y) >= 0 {
				frame[int(y)*stride+int(x)] = colour
			}
		}
	}
}

// viterbi finds the likeliest way into each state of a hidden Markov model at each time. All are logarithms.
//
//lanes:kernel Viterbi
func viterbi(scores [][]float64, from [][]int, transition, emission [][]float64) {
	copy(scores[0], emission[0])
	for t := 1; t < len(emission); t++ {
		for state := range transition {
			best, origin := math.Inf(-1), 0
			for previous, score := range scores[t-1] {
				if s := score + transition[previous][state]; s > best {
					best, origin = s, previous
				}
			}
			scores[t][state] = best + emission[t][state]
			from[t][state] = origin
		}
	}
}
