package practice

import (
	_ "embed"
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/bench/internal/twin"
	"github.com/lanes/lanes/scalar"
)

//go:embed c/loops.c
var twins twin.File

// The inputs.
var (
	whole   trial.Domain
	signed  = trial.Domain{Lo: -1, Hi: 1}
	ascii   = trial.Domain{Lo: ' ', Hi: '~'}
	letters = trial.Domain{Lo: 'a', Hi: 'z'}
	small   = trial.Domain{Hi: 1000}
	few     = trial.Domain{Hi: 3}
	bit     = trial.Domain{Hi: 2}
	money   = trial.Domain{Hi: 1e7}
)

// Cases returns each loop as a kernel, as plain Go and as C.
func Cases() []trial.Case { return append(uniform(), varied()...) }

// uniform returns the cases of the loops that share one signature.
func uniform() []trial.Case {
	return []trial.Case{
		flat("Gate", Gate, gate, signed, 0),
		flat("MidSide", MidSide, midSide, whole, 0),
		flat("Crossings", Crossings, crossings, whole, 0),
		flat("MuLaw", MuLaw, muLaw, whole, 0),
		flat("Screen", Screen, screen, whole, 0),
		flat("Pack565", Pack565, pack565, whole, 0),
		flat("Median3", Median3, median3, whole, 0),
		flat("Rot13", Rot13, rot13, ascii, 0),
		flat("Digits", Digits, digits, ascii, trial.Recurrent),
		flat("Depth", Depth, depth, ascii, trial.Recurrent),
		flat("Protocol", Protocol, protocol, letters, 0),
		flat("Fletcher", Fletcher, fletcher, whole, trial.Recurrent),
		flat("Morton", Morton, morton, whole, 0),
		flat("Hamming", Hamming, hamming, whole, 0),
		flat("Weekday", Weekday, weekday, whole, 0),
		flat("Offsets", Offsets, offsets, small, trial.Recurrent),
		flat("Decode", Decode, decode, small, 0),
		flat("Distinct", Distinct, distinct, few, trial.Recurrent),
		flat("Tax", Tax, tax, money, 0),
		flat("Spread", Spread, spread, signed, 0),
		flat("Huber", Huber, huber, signed, 0),
		flat("Unit", Unit, unit, signed, 0),
		flat("Upwind", Upwind, upwind, signed, 0),
		flat("Euclid", Euclid, euclid, small, 0),
		nest("Pool", Pool, pool, signed, 0),
		nest("Life", Life, life, bit, 0),
		nest("Seam", Seam, seam, small, 0),
		nest("Paths", Paths, paths, small, 0),
		nest("Distances", Distances, distances, signed, 0),
		nest("Ranks", Ranks, ranks, signed, 0),
	}
}

type loop[Out, In scalar.Number] = func(out []Out, a, b []In, n int)

func flat[Out, In scalar.Number](name string, kernel, source loop[Out, In], d trial.Domain, traits trial.Traits) trial.Case {
	return twins.Case(name, twin.Length, traits, bind(kernel, source, d, twin.Length))
}

func nest[Out, In scalar.Number](name string, kernel, source loop[Out, In], d trial.Domain, traits trial.Traits) trial.Case {
	return twins.Case(name, twin.Side, traits, bind(kernel, source, d, twin.Side*twin.Side))
}

func bind[Out, In scalar.Number](kernel, source loop[Out, In], d trial.Domain, elements int) func(*trial.Operands) twin.Calls {
	return func(x *trial.Operands) twin.Calls {
		out, a, b := trial.Output[Out](x, "out", elements), trial.Input[In](x, "a", 3*elements, d), trial.Input[In](x, "b", elements, d)
		return twin.Call(kernel, source, func(f loop[Out, In]) { f(out, a, b, x.N) }, out, a, b, x.N)
	}
}

// varied returns the cases of the loops that have signatures of their own.
func varied() []trial.Case {
	return []trial.Case{
		twins.Case("PCM24", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			var encoded []byte
			for _, v := range twin.Sound[int32](x, "sound", x.N, 1<<22) {
				encoded = append(encoded, byte(v), byte(v>>8), byte(v>>16))
			}
			samples, data := trial.Output[float32](x, "samples", x.N), trial.Filled(x, "data", 3*x.N, func(s []byte) { copy(s, encoded) })
			return twin.Call(PCM24, pcm24, func(f func([]float32, []byte)) { f(samples, data) }, samples, data, x.N)
		}),
		twins.Case("Pointwise", 256, 0, func(x *trial.Operands) twin.Calls {
			residues := trial.Domain{Hi: 3329}
			a, b := (*[256]int16)(trial.Input[int16](x, "a", x.N, residues)), (*[256]int16)(trial.Input[int16](x, "b", x.N, residues))
			product := (*[256]int16)(trial.Output[int16](x, "product", x.N))
			return twin.Call(Pointwise, pointwise, func(f func(_, _, _ *[256]int16)) { f(product, a, b) }, product, a, b)
		}),
		twins.Case("Bloom", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			maybe, keys := trial.View[bool](trial.Output[uint8](x, "maybe", x.N)), trial.Input[uint64](x, "keys", x.N, trial.Domain{Hi: 1e9})
			filter := trial.Input[uint64](x, "filter", 1024, trial.Domain{})
			return twin.Call(Bloom, bloom, func(f func(_ []bool, _, _ []uint64)) { f(maybe, keys, filter) }, maybe, keys, x.N, filter, len(filter))
		}),
		twins.Case("TrueRange", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			ranges := trial.Output[float64](x, "ranges", x.N)
			candles := twin.Random(x, "candles", x.N, func(r *rand.Rand, candles []Candle) {
				price := 500.0
				for i := range candles {
					open := price + r.NormFloat64()/2
					price = open + r.NormFloat64()
					candles[i] = Candle{open, max(open, price) + r.Float64(), min(open, price) - r.Float64(), price}
				}
			})
			return twin.Call(TrueRange, trueRange, func(f func([]float64, []Candle)) { f(ranges, candles) }, ranges, candles, x.N)
		}),
		twins.Case("FScore", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			scores, score := trial.Input[float32](x, "scores", x.N, trial.Domain{Hi: 1}), twin.Result[float64](x)
			labels := twin.Drawn(x, "labels", x.N, func(r *rand.Rand, i int) bool { return r.Float32() < scores[i] })
			return twin.Call(FScore, fScore, func(f func([]float32, []bool, float32) float64) { *score = f(scores, labels, 0.5) }, scores, labels, x.N, float32(0.5), score)
		}),
		twins.Case("Counters", twin.Length, 0, func(x *trial.Operands) twin.Calls {
			rates, before := trial.Output[float64](x, "rates", x.N), trial.Input[uint32](x, "before", x.N, trial.Domain{})
			report := twin.Random(x, "report", 4*x.N, func(r *rand.Rand, report []byte) {
				for i, count := range before {
					binary.BigEndian.PutUint32(report[4*i:], count+r.Uint32N(1e7))
				}
			})
			return twin.Call(Counters, counters, func(f func([]float64, []byte, []uint32, float64)) { f(rates, report, before, 30) }, rates, report, before, x.N, 30.0)
		}),
		twins.Case("AmericanPut", 201, 0, func(x *trial.Operands) twin.Calls {
			const strike, up, p, discount = 105.0, 1.0143, 0.5053, 0.99975
			expiry := twin.Drawn(x, "expiry", x.N, func(_ *rand.Rand, j int) float64 { return 100 * math.Pow(up, float64(2*j-x.N+1)) })
			values, prices, price := trial.Output[float64](x, "values", x.N), trial.Output[float64](x, "prices", x.N), twin.Result[float64](x)
			return twin.Call(AmericanPut, americanPut, func(f func(_, _, _ []float64, _, _, _, _ float64) float64) {
				*price = f(values, prices, expiry, strike, up, p, discount)
			},
				values, prices, expiry, x.N, strike, up, p, discount, price)
		}),
		twins.Case("PageRank", 999, 0, func(x *trial.Operands) twin.Calls {
			starts := twin.Random(x, "starts", x.N+1, func(r *rand.Rand, starts []int32) {
				starts[0] = 0
				for page := range x.N {
					starts[page+1] = starts[page] + int32(24*r.ExpFloat64())
				}
			})
			sources := trial.Input[int32](x, "sources", int(starts[x.N]), trial.Domain{Hi: float64(x.N)})
			next, shares := trial.Output[float64](x, "next", x.N), trial.Input[float64](x, "shares", x.N, trial.Domain{Hi: 1e-4})
			return twin.Call(PageRank, pageRank, func(f func(_, _ []float64, _, _ []int32, _ float64)) { f(next, shares, starts, sources, 0.85) },
				next, x.N, shares, starts, sources, 0.85)
		}),
	}
}
