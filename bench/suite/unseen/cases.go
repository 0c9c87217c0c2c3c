package unseen

import (
	_ "embed"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/bench/internal/twin"
)

//go:embed c/loops.c
var twins twin.File

// Cases returns each loop as a kernel, as plain Go and as C.
func Cases() []trial.Case {
	return []trial.Case{
		twins.Case("Crossfade", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			out, from, to := trial.Output[float32](x, "out", x.N), twin.Sound[float32](x, "from", x.N, 1), twin.Sound[float32](x, "to", x.N, 1)
			return twin.Call(Crossfade, crossfade, func(f func(_, _, _ []float32)) { f(out, from, to) }, out, from, to, x.N)
		}),
		twins.Case("Limiter", twin.Length, trial.Recurrent, func(x *trial.Operands) twin.Calls {
			out, in := trial.Output[float64](x, "out", x.N), twin.Sound[float64](x, "in", x.N, 1)
			return twin.Call(Limiter, limiter, func(f func(_, _ []float64, _, _ float64)) { f(out, in, 0.7, 0.998) }, out, in, x.N, 0.7, 0.998)
		}),
		twins.Case("Resample", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			const ratio = 44100.0 / 48000
			out, in := trial.Output[float32](x, "out", x.N), twin.Sound[float32](x, "in", x.N, 1)
			return twin.Call(Resample, resample, func(f func(_, _ []float32, _ float64)) { f(out, in, ratio) }, out, in, x.N, ratio)
		}),
		twins.Case("VideoRow", 1920, 0, func(x *trial.Operands) twin.Calls {
			chroma := trial.Domain{Lo: 104, Hi: 152}
			rgba, luma := trial.Output[uint8](x, "rgba", 4*x.N), twin.Picture(x, "luma", x.N, 1, 1)
			cb, cr := trial.Input[uint8](x, "cb", x.N/2, chroma), trial.Input[uint8](x, "cr", x.N/2, chroma)
			return twin.Call(VideoRow, videoRow, func(f func(_, _, _, _ []uint8)) { f(rgba, luma, cb, cr) }, rgba, luma, cb, cr, x.N)
		}),
		twins.Case("ChromaKey", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			picture, backdrop := trial.View[color.RGBA](twin.Picture(x, "picture", x.N, 1, 4)), trial.View[color.RGBA](twin.Picture(x, "backdrop", x.N, 1, 4))
			out, key := trial.View[color.RGBA](trial.Output[uint8](x, "out", 4*x.N)), picture[0]
			return twin.Call(ChromaKey, chromaKey, func(f func(_, _, _ []color.RGBA, _ color.RGBA, _ int32)) { f(out, picture, backdrop, key, 90) },
				out, picture, backdrop, x.N, &key, 90)
		}),
		twins.Case("Histogram", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			counts, values := trial.View[int](trial.Output[int64](x, "counts", 50)), twin.Normal[float64](x, "values", x.N, 170, 10)
			return twin.Call(Histogram, histogram, func(f func([]int, []float64, float64, float64)) { f(counts, values, 140, 200) },
				counts, len(counts), values, x.N, 140.0, 200.0)
		}),
		twins.Case("Hexadecimal", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			dst, src := trial.Output[uint8](x, "dst", 2*x.N), trial.Input[uint8](x, "src", x.N, trial.Domain{})
			return twin.Call(Hexadecimal, hexadecimal, func(f func(_, _ []byte)) { f(dst, src) }, dst, src, x.N)
		}),
		twins.Case("NeedsEscape", 999, 0, func(x *trial.Operands) twin.Calls {
			s := string(trial.Text(x, "s", x.N-9, "etaoinshrdlucmfwTHE,.    ")) + ` "quoted"`
			needs := &trial.View[bool](trial.Output[uint8](x, "needs", 1))[0]
			return twin.Call(NeedsEscape, needsEscape, func(f func(string) bool) { *needs = f(s) }, s, x.N, needs)
		}),
		twins.Case("UTF8Length", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			french := []rune("eeeeaaassiittnnrruulodcmpv      ,.éè’")
			units := twin.Drawn(x, "units", x.N, func(r *rand.Rand, _ int) uint16 { return uint16(french[r.IntN(len(french))]) })
			n := twin.Result[int64](x)
			return twin.Call(UTF8Length, utf8Length, func(f func([]uint16) int) { *n = int64(f(units)) }, units, x.N, n)
		}),
		twins.Case("Between", twin.Length, trial.Recurrent, func(x *trial.Operands) twin.Calls {
			selection, column := trial.Output[uint32](x, "selection", x.N), trial.Input[int64](x, "column", x.N, trial.Domain{Hi: 10000})
			n := twin.Result[int64](x)
			return twin.Call(Between, between, func(f func([]uint32, []int64, int64, int64) int) { *n = int64(f(selection, column, 2000, 4000)) },
				selection, column, x.N, 2000, 4000, n)
		}),
		twins.Case("ZoneMap", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			values, zone := trial.Input[int32](x, "values", x.N, trial.Domain{Hi: 1e6}), trial.Output[int32](x, "zone", 2)
			valid := twin.Drawn(x, "valid", (x.N+7)/8, func(r *rand.Rand, _ int) byte { return ^byte(1 << r.IntN(16)) })
			return twin.Call(ZoneMap, zoneMap, func(f func([]int32, []byte) (_, _ int32)) { zone[0], zone[1] = f(values, valid) }, values, valid, x.N, zone)
		}),
		twins.Case("PresentValue", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			amounts, years := trial.Input[float64](x, "amounts", x.N, trial.Domain{Lo: 100, Hi: 1e5}), trial.Input[float64](x, "years", x.N, trial.Domain{Hi: 30})
			rates, value := trial.Input[float64](x, "rates", x.N, trial.Domain{Lo: 0.01, Hi: 0.06}), twin.Result[float64](x)
			return twin.Call(PresentValue, presentValue, func(f func(_, _, _ []float64) float64) { *value = f(amounts, years, rates) }, amounts, years, rates, x.N, value)
		}),
		twins.Case("AveragePrice", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			trades := twin.Drawn(x, "trades", x.N, func(r *rand.Rand, i int) Trade {
				return Trade{int64(i), 100 + r.NormFloat64(), 1 + r.Int32N(500), r.Uint32N(5)}
			})
			price := twin.Result[float64](x)
			return twin.Call(AveragePrice, averagePrice, func(f func([]Trade, uint32) float64) { *price = f(trades, 3) }, trades, x.N, 3, price)
		}),
		twins.Case("Sparks", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			const dt = float32(1.0 / 60)
			trial.Filled(x, "particles", 6*x.N, func(s []float32) {
				copy(s, twin.Normal[float32](x, "start", len(s), 0, 3))
				particles := trial.View[Particle](s)
				for i, p := range particles {
					particles[i].Position.Y = max(p.Position.Y, -p.Position.Y)
				}
			})
			particles := trial.View[Particle](trial.Output[float32](x, "particles", 6*x.N))
			return twin.Call(Sparks, sparks, func(f func([]Particle, float32)) { f(particles, dt) }, particles, x.N, dt)
		}),
		twins.Case("LennardJones", 863, 0, func(x *trial.Operands) twin.Calls {
			const box, cutoff = 10.2, 2.5
			inBox := trial.Domain{Hi: box}
			xs, ys, zs := trial.Input[float64](x, "xs", x.N, inBox), trial.Input[float64](x, "ys", x.N, inBox), trial.Input[float64](x, "zs", x.N, inBox)
			p, energy := [3]float64{1, 4, 8}, twin.Result[float64](x)
			return twin.Call(LennardJones, lennardJones, func(f func(_, _, _ []float64, _ [3]float64, _, _ float64) float64) {
				*energy = f(xs, ys, zs, p, box, cutoff)
			},
				xs, ys, zs, x.N, &p, box, cutoff, energy)
		}),
		twins.Case("DewPoint", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			dew, temperature := trial.Output[float32](x, "dew", x.N), twin.Normal[float32](x, "temperature", x.N, 14, 8)
			humidity := trial.Input[float32](x, "humidity", x.N, trial.Domain{Lo: 20, Hi: 100})
			return twin.Call(DewPoint, dewPoint, func(f func(_, _, _ []float32)) { f(dew, temperature, humidity) }, dew, temperature, humidity, x.N)
		}),
		twins.Case("Cull", twin.Length, trial.Sensitive, func(x *trial.Operands) twin.Calls {
			spheres := twin.Drawn(x, "spheres", x.N, func(r *rand.Rand, _ int) Sphere {
				return Sphere{200*r.Float32() - 100, 40*r.Float32() - 20, 200*r.Float32() - 100, 0.5 + 3*r.Float32()}
			})
			frustum := &[6]Plane{{0.6, 0, 0.8, 0}, {-0.6, 0, 0.8, 0}, {0, 0.8, 0.6, 0}, {0, -0.8, 0.6, 0}, {0, 0, 1, -0.1}, {0, 0, -1, 90}}
			visible := trial.View[bool](trial.Output[uint8](x, "visible", x.N))
			return twin.Call(Cull, cull, func(f func([]bool, []Sphere, *[6]Plane)) { f(visible, spheres, frustum) }, visible, spheres, x.N, frustum)
		}),
		twins.Case("Raycast", 999, 0, func(x *trial.Operands) twin.Calls {
			const fromX, fromY, dx, dy float32 = 310, 420, 0.8, 0.6
			walls := twin.Drawn(x, "walls", x.N, func(r *rand.Rand, _ int) Wall {
				left, top := 1000*r.Float32(), 1000*r.Float32()
				return Wall{left, top, left + 2 + 20*r.Float32(), top + 2 + 20*r.Float32()}
			})
			hit := twin.Result[int64](x)
			return twin.Call(Raycast, raycast, func(f func(_ []Wall, _, _, _, _ float32) int) { *hit = int64(f(walls, fromX, fromY, dx, dy)) },
				walls, x.N, fromX, fromY, dx, dy, hit)
		}),
		twins.Case("Neuron", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			activations, weights := twin.Normal[uint8](x, "activations", x.N, 120, 20), twin.Normal[int8](x, "weights", x.N, 0, 20)
			sum := twin.Result[int32](x)
			return twin.Call(Neuron, neuron, func(f func([]uint8, []int8, uint8, int32) int32) { *sum = f(activations, weights, 120, 500) },
				activations, weights, x.N, 120, 500, sum)
		}),
		twins.Case("LayerNorm", 768, 0, func(x *trial.Operands) twin.Calls {
			out, in := trial.Output[float32](x, "out", x.N), twin.Normal[float32](x, "in", x.N, 0.3, 2)
			gamma, beta := twin.Normal[float32](x, "gamma", x.N, 1, 0.1), twin.Normal[float32](x, "beta", x.N, 0, 0.1)
			return twin.Call(LayerNorm, layerNorm, func(f func(_, _, _, _ []float32)) { f(out, in, gamma, beta) }, out, in, gamma, beta, x.N)
		}),
		twins.Case("BFloat16", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			dst, src := trial.Output[uint16](x, "dst", x.N), twin.Normal[float32](x, "src", x.N, 0, 0.02)
			return twin.Call(BFloat16, bfloat16, func(f func([]uint16, []float32)) { f(dst, src) }, dst, src, x.N)
		}),
		twins.Case("BM25", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			const idf, meanLength float32 = 2.1, 400
			postings := twin.Drawn(x, "postings", x.N, func(r *rand.Rand, i int) Posting {
				return Posting{uint32(8*i + r.IntN(8)), 1 + uint32(2*r.ExpFloat64())}
			})
			scores, lengths := trial.Output[float32](x, "scores", x.N), trial.Input[uint16](x, "lengths", 8*x.N, trial.Domain{Lo: 20, Hi: 780})
			return twin.Call(BM25, bm25, func(f func([]float32, []Posting, []uint16, float32, float32)) {
				f(scores, postings, lengths, idf, meanLength)
			},
				scores, postings, x.N, lengths, idf, meanLength)
		}),
		twins.Case("Regression", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			xs, line := twin.Normal[float64](x, "xs", x.N, 10, 4), trial.Output[float64](x, "line", 2)
			ys := twin.Drawn(x, "ys", x.N, func(r *rand.Rand, i int) float64 {
				if r.IntN(50) == 0 {
					return math.NaN()
				}
				return 3*xs[i] + 5 + r.NormFloat64()
			})
			return twin.Call(Regression, regression, func(f func(_, _ []float64) (_, _ float64)) { line[0], line[1] = f(xs, ys) }, xs, ys, x.N, line)
		}),
		twins.Case("Firewall", 999, 0, func(x *trial.Operands) twin.Calls {
			rules := twin.Drawn(x, "rules", x.N, func(r *rand.Rand, _ int) Rule {
				mask, port := ^uint32(0)<<r.IntN(17), uint16(r.IntN(9000))
				return Rule{r.Uint32() & mask, mask, port, port + uint16(r.IntN(100))}
			})
			late, rule := rules[x.N*9/10], twin.Result[int64](x)
			return twin.Call(Firewall, firewall, func(f func([]Rule, uint32, uint16) int) { *rule = int64(f(rules, late.Network, late.LastPort)) },
				rules, x.N, late.Network, late.LastPort, rule)
		}),
		twins.Case("MatchLength", 258, 0, func(x *trial.Operands) twin.Calls {
			const earlier, at = 117, 2905
			window := twin.Random(x, "window", 4096, func(r *rand.Rand, window []byte) {
				for i := range window {
					window[i] = byte(' ' + r.IntN(95))
				}
				copy(window[at:at+x.N], window[earlier:])
			})
			n := twin.Result[int64](x)
			return twin.Call(MatchLength, matchLength, func(f func([]byte, int, int) int) { *n = int64(f(window, earlier, at)) }, window, len(window), earlier, at, n)
		}),
		twins.Case("Paeth", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			out, rows := trial.Output[uint8](x, "out", x.N), twin.Rows(twin.Picture(x, "rows", x.N/3, 2, 3), x.N)
			return twin.Call(Paeth, paeth, func(f func(_, _, _ []uint8, _ int)) { f(out, rows[1], rows[0], 3) }, out, rows[1], rows[0], x.N, 3)
		}),
		twins.Case("VarintSize", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			values := twin.Drawn(x, "values", x.N, func(r *rand.Rand, _ int) uint64 { return r.Uint64N(2 << r.IntN(40)) })
			size := twin.Result[int64](x)
			return twin.Call(VarintSize, varintSize, func(f func([]uint64) int) { *size = int64(f(values)) }, values, x.N, size)
		}),
		twins.Case("ExpectedErrors", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			qualities, expected := twin.Normal[uint8](x, "qualities", x.N, '!'+28, 5), twin.Result[float64](x)
			return twin.Call(ExpectedErrors, expectedErrors, func(f func([]byte) float64) { *expected = f(qualities) }, qualities, x.N, &errorRates, expected)
		}),
		twins.Case("Kmers", twin.Length, trial.Recurrent, func(x *trial.Operands) twin.Calls {
			codes, bases := trial.Output[uint64](x, "codes", x.N), trial.Text(x, "bases", x.N, "ACGT")
			return twin.Call(Kmers, kmers, func(f func([]uint64, []byte, uint)) { f(codes, bases, 21) }, codes, bases, x.N, 21)
		}),
		twins.Case("Shoelace", 999, 0, func(x *trial.Operands) twin.Calls {
			ring := twin.Drawn(x, "ring", x.N, func(r *rand.Rand, i int) [2]float64 {
				sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(x.N))
				radius := 100 + r.NormFloat64()
				return [2]float64{radius * cos, radius * sin}
			})
			area := twin.Result[float64](x)
			return twin.Call(Shoelace, shoelace, func(f func([][2]float64) float64) { *area = f(ring) }, ring, x.N, area)
		}),
		twins.Case("Resize", twin.Side, 0, func(x *trial.Operands) twin.Calls {
			dst, src := &Grey{trial.Output[uint8](x, "dst", x.N*x.N), x.N, x.N}, &Grey{twin.Picture(x, "src", 160, 120, 1), 160, 120}
			return twin.Call(Resize, resize, func(f func(_, _ *Grey)) { f(dst, src) }, dst.Pix, dst.Width, dst.Height, src.Pix, src.Width, src.Height)
		}),
		twins.Case("Convolve", 30, 0, func(x *trial.Operands) twin.Calls {
			const filters, channels = 8, 8
			out, in := trial.Output[float32](x, "out", filters*(x.N-2)*(x.N-2)), twin.Normal[float32](x, "in", channels*x.N*x.N, 0, 1)
			weights, biases := twin.Normal[float32](x, "weights", filters*channels*9, 0, 0.15), twin.Normal[float32](x, "biases", filters, 0, 0.1)
			return twin.Call(Convolve, convolve, func(f func(_, _, _, _ []float32, _, _ int)) { f(out, in, weights, biases, channels, x.N) },
				out, in, weights, biases, filters, channels, x.N)
		}),
		twins.Case("Decompose", twin.Side, 0, func(x *trial.Operands) twin.Calls {
			a := twin.Rows(twin.Drawn(x, "a", x.N*x.N, func(r *rand.Rand, i int) float64 {
				if i/x.N == i%x.N {
					return float64(x.N)
				}
				return 2*r.Float64() - 1
			}), x.N)
			lu := twin.Rows(trial.Output[float64](x, "lu", x.N*x.N), x.N)
			return twin.Call(Decompose, decompose, func(f func(_, _ [][]float64)) { f(lu, a) }, lu, a, x.N)
		}),
		twins.Case("Align", 150, trial.Recurrent, func(x *trial.Operands) twin.Calls {
			a, b := trial.Text(x, "a", x.N, "ACGT"), trial.Text(x, "b", x.N, "ACGT")
			table, best := twin.Rows(trial.Output[int32](x, "table", (x.N+1)*(x.N+1)), x.N+1), twin.Result[int32](x)
			return twin.Call(Align, align, func(f func(_ [][]int32, _, _ []byte) int32) { *best = f(table, a, b) }, table, a, x.N, b, x.N, best)
		}),
		twins.Case("DCT", 60, 0, func(x *trial.Operands) twin.Calls {
			basis := &trial.View[Block](twin.Drawn(x, "basis", 64, func(_ *rand.Rand, i int) float32 {
				if i < 8 {
					return math.Sqrt2 / 4
				}
				return float32(math.Cos(float64(i/8*(i%8*2+1))*math.Pi/16) / 2)
			}))[0]
			picture := twin.Picture(x, "picture", 8, 8*x.N, 1)
			in := trial.View[Block](twin.Drawn(x, "in", 64*x.N, func(_ *rand.Rand, i int) float32 { return float32(picture[i]) - 128 }))
			out := trial.View[Block](trial.Output[float32](x, "out", 64*x.N))
			return twin.Call(DCT, dct, func(f func(_, _ []Block, _ *Block)) { f(out, in, basis) }, out, in, x.N, basis)
		}),
		twins.Case("Rasterize", twin.Side, 0, func(x *trial.Operands) twin.Calls {
			const colour = 0x3080c0
			frame, corners := trial.Output[uint32](x, "frame", x.N*x.N), []Corner{{21, 4}, {97, 38}, {5, 93}}
			return twin.Call(Rasterize, rasterize, func(f func(_ []uint32, _ int, _, _, _ Corner, _ uint32)) {
				f(frame, x.N, corners[0], corners[1], corners[2], colour)
			},
				frame, x.N, corners, colour)
		}),
		twins.Case("Viterbi", 45, 0, func(x *trial.Operands) twin.Calls {
			const times = 25
			logarithms := trial.Domain{Lo: -12, Hi: -1}
			transition := twin.Rows(trial.Input[float64](x, "transition", x.N*x.N, logarithms), x.N)
			emission := twin.Rows(trial.Input[float64](x, "emission", times*x.N, logarithms), x.N)
			scores, from := twin.Rows(trial.Output[float64](x, "scores", times*x.N), x.N), twin.Rows(trial.View[int](trial.Output[int64](x, "from", times*x.N)), x.N)
			return twin.Call(Viterbi, viterbi, func(f func(_ [][]float64, _ [][]int, _, _ [][]float64)) { f(scores, from, transition, emission) },
				scores, from, transition, x.N, emission, times)
		}),
	}
}
