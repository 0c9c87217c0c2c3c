package loops

import (
	_ "embed"
	"math"
	"unsafe"

	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/bench/internal/twin"
)

// C holds the same loops, under the names of their kernels.
//
//go:embed c/loops.c
var C string

type (
	operands = *trial.Operands
	entrants = []trial.Entrant
)

const (
	width = 640 // of a picture
	prose = "etaoinshrdlucmfwTHE,.    \n"
)

var (
	ordinary trial.Domain
	c        = clang.Source{Text: C}
)

func result(x operands) []int64 { return trial.Output[int64](x, "result", 1) }

func points(x operands, name string, n int) []Point {
	return trial.View[Point](trial.Input[float32](x, name, 2*n, ordinary))
}

// Cases returns each loop as a kernel, as plain Go and as C.
func Cases() []trial.Case {
	return []trial.Case{
		trial.Program("Mix", 4096, 0, func(x operands) entrants {
			voice, music := trial.Input[int16](x, "voice", x.N, ordinary), trial.Input[int16](x, "music", x.N, ordinary)
			out := trial.Output[int16](x, "out", x.N)
			return append(trial.Kernel(Mix, mix, func(f func(_, _, _ []int16, _ int32)) { f(out, voice, music, 77) }),
				c.Entrant("Mix", nil, out, voice, music, x.N, 77))
		}),
		trial.Program("FIR", 2048, 0, func(x operands) entrants {
			taps, signal := trial.Input[float32](x, "taps", 31, ordinary), trial.Input[float32](x, "signal", x.N+30, ordinary)
			out := trial.Output[float32](x, "out", x.N)
			return append(trial.Kernel(FIR, fir, func(f func(_, _, _ []float32)) { f(out, signal, taps) }),
				c.Entrant("FIR", nil, out, x.N, signal, taps, len(taps)))
		}),
		trial.Program("Over", 4096, 0, func(x operands) entrants {
			src := trial.View[Pixel](trial.Input[uint8](x, "src", 4*x.N, ordinary))
			dst := trial.View[Pixel](trial.Updated[uint8](x, "dst", 4*x.N, ordinary))
			return append(trial.Kernel(Over, over, func(f func(_, _ []Pixel)) { f(dst, src) }), c.Entrant("Over", nil, dst, src, x.N))
		}),
		trial.Program("Sobel", 24*width, 0, func(x operands) entrants {
			picture, edges := trial.Input[uint8](x, "picture", x.N, trial.Domain{Lo: 60, Hi: 160}), trial.Output[uint8](x, "edges", x.N)
			return append(trial.Kernel(Sobel, sobel, func(f func(_, _ []uint8, _, _ int)) { f(edges, picture, width, x.N/width) }),
				c.Entrant("Sobel", nil, edges, picture, width, x.N/width))
		}),
		trial.Program("Motion", 80, 0, func(x operands) entrants {
			block := &trial.View[[16][16]uint8](trial.Input[uint8](x, "block", 256, ordinary))[0]
			strip, at := trial.Input[uint8](x, "strip", 16*x.N, ordinary), result(x)
			return append(trial.Kernel(Motion, motion, func(f func(*[16][16]uint8, []uint8, int) int) { at[0] = int64(f(block, strip, x.N)) }),
				c.Entrant("Motion", at, block, strip, x.N))
		}),
		trial.Program("Lower", 4096, 0, func(x operands) entrants {
			text, dst := trial.Text(x, "text", x.N, prose), trial.Output[uint8](x, "dst", x.N)
			return append(trial.Kernel(Lower, lower, func(f func([]byte, string)) { f(dst, unsafe.String(&text[0], len(text))) }),
				c.Entrant("Lower", nil, dst, text, x.N))
		}),
		trial.Program("Words", 4096, 0, func(x operands) entrants {
			text, count := trial.Text(x, "text", x.N, prose), result(x)
			return append(trial.Kernel(Words, words, func(f func([]byte) int) { count[0] = int64(f(text)) }), c.Entrant("Words", count, text, x.N))
		}),
		trial.Program("Checksum", 1500, 0, func(x operands) entrants {
			packet, sum := trial.Input[uint8](x, "packet", x.N, ordinary), result(x)
			return append(trial.Kernel(Checksum, checksum, func(f func([]byte) uint16) { sum[0] = int64(f(packet)) }),
				c.Entrant("Checksum", sum, packet, x.N))
		}),
		trial.Program("Unmask", 4096, 0, func(x operands) entrants {
			key, payload := trial.Input[uint8](x, "key", 4, ordinary), trial.Updated[uint8](x, "payload", x.N, ordinary)
			return append(trial.Kernel(Unmask, unmask, func(f func([]byte, [4]byte)) { f(payload, [4]byte(key)) }),
				c.Entrant("Unmask", nil, payload, x.N, key))
		}),
		trial.Program("Deltas", 1024, 0, func(x operands) entrants {
			times, dst := trial.Input[int64](x, "times", x.N, trial.Domain{Hi: 1e12}), trial.Output[uint64](x, "dst", x.N)
			return append(trial.Kernel(Deltas, deltas, func(f func([]uint64, []int64)) { f(dst, times) }), c.Entrant("Deltas", nil, dst, times, x.N))
		}),
		trial.Program("Revenue", 4096, 0, func(x operands) entrants {
			cents, days := trial.Input[int64](x, "cents", x.N, trial.Domain{Hi: 1e6}), trial.Input[int32](x, "days", x.N, trial.Domain{Hi: 1000})
			discounts, quantities := trial.Input[uint8](x, "discounts", x.N, trial.Domain{Hi: 10}), trial.Input[uint8](x, "quantities", x.N, trial.Domain{Hi: 50})
			total := result(x)
			return append(trial.Kernel(Revenue, revenue, func(f func(_ []int64, _ []int32, _, _ []uint8, _, _ int32) int64) {
				total[0] = f(cents, days, discounts, quantities, 365, 730)
			}), c.Entrant("Revenue", total, cents, days, discounts, quantities, x.N, 365, 730))
		}),
		trial.Program("Buckets", 4096, 0, func(x operands) entrants {
			keys, dst := trial.Input[uint32](x, "keys", x.N, ordinary), trial.Output[uint32](x, "dst", x.N)
			return append(trial.Kernel(Buckets, buckets, func(f func(_, _ []uint32, _ uint32)) { f(dst, keys, 100003) }),
				c.Entrant("Buckets", nil, dst, keys, x.N, 100003))
		}),
		trial.Program("Quantize", 4096, 0, func(x operands) entrants {
			weights, dst := trial.Input[float32](x, "weights", x.N, ordinary), trial.Output[int8](x, "dst", x.N)
			peak := trial.Output[float32](x, "peak", 1)
			return append(trial.Kernel(Quantize, quantize, func(f func([]int8, []float32) float32) { peak[0] = f(dst, weights) }),
				c.Entrant("Quantize", nil, dst, weights, x.N, peak))
		}),
		trial.Program("Adam", 2048, 0, func(x operands) entrants {
			gradient, weights := trial.Input[float32](x, "gradient", x.N, ordinary), trial.Updated[float32](x, "weights", x.N, ordinary)
			mean, variance := trial.Updated[float32](x, "mean", x.N, ordinary), trial.Updated[float32](x, "variance", x.N, trial.Domain{Lo: 1, Hi: 9})
			return append(trial.Kernel(Adam, adam, func(f func(_, _, _, _ []float32, _ float32)) { f(weights, mean, variance, gradient, 0.01) }),
				c.Entrant("Adam", nil, weights, mean, variance, gradient, x.N, float32(0.01)))
		}),
		trial.Program("Assign", 2048, trial.Sensitive, func(x operands) entrants {
			all, centres, labels := points(x, "points", x.N), points(x, "centres", 12), trial.Output[int32](x, "labels", x.N)
			return append(trial.Kernel(Assign, assign, func(f func(_ []int32, _, _ []Point)) { f(labels, all, centres) }),
				c.Entrant("Assign", nil, labels, all, x.N, centres, len(centres)))
		}),
		trial.Program("Fence", 2048, 0, func(x operands) entrants {
			polygon := trial.View[Point](trial.Filled(x, "polygon", 2*20, star))
			all, inside := points(x, "points", x.N), trial.View[bool](trial.Output[uint8](x, "inside", x.N))
			return append(trial.Kernel(Fence, fence, func(f func(_ []bool, _, _ []Point)) { f(inside, all, polygon) }),
				c.Entrant("Fence", nil, inside, all, x.N, polygon, len(polygon)))
		}),
		trial.Program("Heat", 100*100, 0, func(x operands) entrants {
			plate, next := twin.Rows(trial.Input[float64](x, "plate", x.N, ordinary), 100), twin.Rows(trial.Output[float64](x, "next", x.N), 100)
			change := trial.Output[float64](x, "change", 1)
			return append(trial.Kernel(Heat, heat, func(f func(_, _ [][]float64, _ float64) float64) { change[0] = f(next, plate, 0.2) }),
				c.Entrant("Heat", nil, next, plate, len(plate), 0.2, change))
		}),
		trial.Program("Complement", 4096, 0, func(x operands) entrants {
			bases, dst := trial.Text(x, "bases", x.N, "ACGTACGTACGTACGTN"), trial.Output[uint8](x, "dst", x.N)
			return append(trial.Kernel(Complement, complement, func(f func(_, _ []byte)) { f(dst, bases) }), c.Entrant("Complement", nil, dst, bases, x.N))
		}),
		trial.Program("Knapsack", 2000, 0, func(x operands) entrants {
			weights, values := trial.Input[int32](x, "weights", 30, trial.Domain{Lo: 1, Hi: 300}), trial.Input[int32](x, "values", 30, trial.Domain{Lo: 1, Hi: 100})
			best := trial.Updated[int32](x, "best", x.N, trial.Domain{Hi: 1})
			return append(trial.Kernel(Knapsack, knapsack, func(f func(_, _, _ []int32)) { f(best, weights, values) }),
				c.Entrant("Knapsack", nil, best, x.N, weights, values, len(weights)))
		}),
		trial.Program("Drawdown", 4096, 0, func(x operands) entrants {
			prices, worst := trial.Input[float64](x, "prices", x.N, trial.Domain{Lo: 80, Hi: 120}), trial.Output[float64](x, "worst", 1)
			return append(trial.Kernel(Drawdown, drawdown, func(f func([]float64) float64) { worst[0] = f(prices) }),
				c.Entrant("Drawdown", nil, prices, x.N, worst))
		}),
	}
}

// star writes the corners of a polygon.
func star(coordinates []float32) {
	corners := trial.View[Point](coordinates)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		radius := 5 + 2*float64(i%2)
		corners[i] = Point{float32(radius * cos), float32(radius * sin)}
	}
}
