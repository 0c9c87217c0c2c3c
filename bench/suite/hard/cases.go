package hard

import (
	"fmt"
	"math"

	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/scalar"
)

type (
	operands = *trial.Operands
	entrants = []trial.Entrant
)

// length is the number of elements in most rows.
const length = 4096

var ordinary trial.Domain

// Cases returns each loop as a kernel and as plain Go, on the data that suits it least.
func Cases() (cases []trial.Case) {
	add := func(name string, build func(operands) entrants) {
		cases = append(cases, trial.Program(name, length, 0, build))
	}
	for _, o := range orders {
		ordered(add, o)
	}
	for _, turns := range []int{1, 2, 3, 4, 8, 16, 64} {
		nests(add, turns)
	}
	unusual(add)
	strided(add)
	return cases
}

// An adder adds a row.
type adder func(name string, build func(operands) entrants)

// An order gives element i of n, from 0 to n.
type order struct {
	name    string
	element func(i, n int) int
}

var orders = []order{
	{"random", func(i, n int) int { return scramble(i) % n }},
	{"rising", func(i, _ int) int { return i }},
	{"falling", func(i, n int) int { return n - i }},
	{"constant", func(int, int) int { return 7 }},
}

// scramble is a hash of i that is not negative.
func scramble(i int) int {
	h := uint32(i+1) * 0x9e3779b1
	return int((h ^ h>>15) * 0x85ebca6b >> 8)
}

func series[T scalar.Number](x operands, name string, element func(i int) T) []T {
	return trial.Filled(x, name, x.N, func(s []T) {
		for i := range s {
			s[i] = element(i)
		}
	})
}

func floats(x operands, name string, n int) []float32 {
	return trial.Input[float32](x, name, n, ordinary)
}

func result(x operands) []int64 { return trial.Output[int64](x, "result", 2) }

// ordered adds the loops that keep the best element so far.
func ordered(add adder, o order) {
	values := func(x operands) []float32 {
		return series(x, "x", func(i int) float32 { return float32(o.element(i, x.N)) })
	}
	add("Lowest "+o.name, func(x operands) entrants {
		v, r := values(x), result(x)
		return trial.Kernel(Lowest, lowest, func(f func([]float32, float32) (float32, bool)) {
			if m, seen := f(v, 1e9); seen {
				r[0] = int64(m)
			}
		})
	})
	add("Strongest "+o.name, func(x operands) entrants {
		v, r := values(x), result(x)
		return trial.Kernel(Strongest, strongest, func(f func([]float32) int) { r[0] = int64(f(v)) })
	})
	add("Outgrows "+o.name, func(x operands) entrants {
		v, r := values(x), result(x)
		return trial.Kernel(Outgrows, outgrows, func(f func([]float32) int) { r[0] = int64(f(v)) })
	})
	add("NarrowArgMax "+o.name, func(x operands) entrants {
		v, r := values(x), result(x)
		return trial.Kernel(NarrowArgMax, narrowArgMax, func(f func([]float32) int32) { r[0] = int64(f(v)) })
	})
	add("TopTwo "+o.name, func(x operands) entrants {
		v, r := series(x, "x", func(i int) int32 { return int32(o.element(i, x.N)) }), trial.Output[int32](x, "top", 2)
		return trial.Kernel(TopTwo, topTwo, func(f func([]int32) (int32, int32)) { r[0], r[1] = f(v) })
	})
}

// nests adds the loops whose inner loop takes so many turns.
func nests(add adder, turns int) {
	name := func(loop string) string { return fmt.Sprint(loop, " by ", turns) }
	add(name("Convolve"), func(x operands) entrants {
		out, a, k := trial.Updated[float32](x, "out", x.N+turns, ordinary), floats(x, "a", x.N), floats(x, "k", turns)
		return trial.Kernel(Convolve, convolve, func(f func(_, _, _ []float32)) { f(out, a, k) })
	})
	add(name("Stage"), func(x operands) entrants {
		y, from, w := trial.Output[float32](x, "y", x.N), floats(x, "x", x.N), floats(x, "w", x.N)
		return trial.Kernel(Stage, stage, func(f func(_, _, _ []float32, _, _ int)) { f(y, from, w, x.N/2/turns, turns) })
	})
	add(name("Biquads"), func(x operands) entrants {
		out, from, gain := trial.Output[float32](x, "out", x.N), floats(x, "x", x.N/turns), floats(x, "gain", turns)
		z1, z2 := trial.Updated[float32](x, "z1", turns, ordinary), trial.Updated[float32](x, "z2", turns, ordinary)
		return trial.Kernel(Biquads, biquads, func(f func(_, _, _, _, _ []float32)) { f(out, from, gain, z1, z2) })
	})
	add(name("Resample"), func(x operands) entrants {
		out, from, taps := trial.Output[float32](x, "out", x.N/2), floats(x, "x", x.N), floats(x, "taps", 2*turns)
		return trial.Kernel(Resample, resample, func(f func(_, _, _ []float32, _ int)) { f(out, from, taps, turns) })
	})
	add(name("Mean"), func(x operands) entrants {
		d, a, b := trial.Output[uint8](x, "d", x.N), trial.Input[uint8](x, "a", x.N, ordinary), trial.Input[uint8](x, "b", x.N, ordinary)
		return trial.Kernel(Mean, mean, func(f func(_, _, _ []uint8, _, _ int)) { f(d, a, b, turns, x.N/turns) })
	})
	add(name("RowMax"), func(x operands) entrants {
		d, m := trial.Output[int32](x, "d", x.N/turns), trial.Input[int32](x, "m", x.N, ordinary)
		return trial.Kernel(RowMax, rowMax, func(f func(_, _ []int32, _ int)) { f(d, m, turns) })
	})
	add(name("Trace"), func(x operands) entrants {
		depth := trial.Output[float32](x, "depth", x.N/4)
		spheres := trial.View[Sphere](trial.Filled(x, "spheres", 4*turns, func(s []float32) {
			for i := range turns {
				trial.View[Sphere](s)[i] = Sphere{float32(i%4) - 1.5, float32(i%3) - 1, float32(5 + i%5), 1}
			}
		}))
		return trial.Kernel(Trace, trace, func(f func([]float32, []Sphere, int)) { f(depth, spheres, x.N/4) })
	})
	add(name("Product"), func(x operands) entrants {
		square := func(cells []float32) (rows [][]float32) {
			for i := range turns {
				rows = append(rows, cells[i*turns:][:turns])
			}
			return rows
		}
		c, a, b := square(trial.Output[float32](x, "c", turns*turns)), square(floats(x, "a", turns*turns)), square(floats(x, "b", turns*turns))
		return trial.Kernel(Product, product, func(f func(_, _, _ [][]float32)) { f(c, a, b) })
	})
}

// oneIn is rare in about one place in n, and else usual.
func oneIn[T scalar.Number](x operands, name string, n int, rare, usual T) []T {
	return series(x, name, func(i int) T {
		if scramble(i)%n == 0 {
			return rare
		}
		return usual
	})
}

// unusual adds the loops that have a quick way for most values, on data with others.
func unusual(add adder) {
	for _, n := range []int{1, 2, 10, 64, 2000} {
		name := func(loop string) string { return fmt.Sprint(loop, " 1 in ", n) }
		add(name("Expand"), func(x operands) entrants {
			d, s, r := trial.Output[float32](x, "d", x.N), floats(x, "s", x.N), result(x)
			mask := trial.View[bool](oneIn[uint8](x, "mask", n, 0, 1))
			return trial.Kernel(Expand, expand, func(f func(_, _ []float32, _ []bool) int) { r[0] = int64(f(d, s, mask)) })
		})
		add(name("CountDown"), func(x operands) entrants {
			d, from := trial.Output[int32](x, "d", x.N), oneIn[int32](x, "x", n, 100, 1)
			return trial.Kernel(CountDown, countDown, func(f func(_, _ []int32)) { f(d, from) })
		})
		add(name("Bins"), func(x operands) entrants {
			d, from := trial.Output[uint8](x, "d", x.N), oneIn[float32](x, "x", n, math.MaxInt32*4, 20)
			return trial.Kernel(Bins, bins, func(f func([]uint8, []float32)) { f(d, from) })
		})
		add(name("Runes"), func(x operands) entrants {
			s, r := oneIn[uint8](x, "s", n, 0xc3, 'a'), result(x)
			return trial.Kernel(Runes, runes, func(f func([]byte) int) { r[0] = int64(f(s)) })
		})
		add(name("Fields"), func(x operands) entrants {
			ends, s := trial.Output[int32](x, "ends", x.N), oneIn[uint8](x, "s", n, ',', 'a')
			return trial.Kernel(Fields, fields, func(f func([]int32, []byte) int) { f(ends, s) })
		})
	}
	for _, start := range []int{0, 1 << 40} {
		add(fmt.Sprint("Clock from ", start), func(x operands) entrants {
			d := trial.Output[float64](x, "d", x.N)
			return trial.Kernel(Clock, clock, func(f func([]float64, int)) { f(d, start) })
		})
		add(fmt.Sprint("Blocks from ", start), func(x operands) entrants {
			d := trial.Updated[uint8](x, "d", x.N, ordinary)
			return trial.Kernel(Blocks, blocks, func(f func([]uint8, int)) { f(d, start) })
		})
	}
	add("KeepOrGrow", func(x operands) entrants {
		dst, from := trial.Output[float32](x, "dst", x.N), floats(x, "x", x.N)
		return trial.Kernel(KeepOrGrow, keepOrGrow, func(f func(_, _ []float32, _, _, _ int) (int, int)) {
			for i, k := 0, 0; i < len(from); {
				i, k = f(dst, from, i, k, k+1000)
			}
		})
	})
	add("UpToZero", func(x operands) entrants {
		d, from, r := trial.Output[int32](x, "d", x.N), oneIn[int32](x, "x", 2000, 0, 5), result(x)
		return trial.Kernel(UpToZero, upToZero, func(f func(_, _ []int32, _ int, _ int64) (int, int64)) {
			for i := 0; i < len(from); i++ {
				i, r[0] = f(d, from, i, r[0])
			}
		})
	})
	add("UpToEscape", func(x operands) entrants {
		d, s := trial.Output[uint8](x, "d", x.N), oneIn[uint8](x, "s", 2000, 0, 'A')
		return trial.Kernel(UpToEscape, upToEscape, func(f func(_, _ []byte, _ int) int) {
			for i := 0; i < len(s); i++ {
				i = f(d, s, i)
			}
		})
	})
}

// strided adds the loops with an awkward way through memory.
func strided(add adder) {
	type step = func([]Particle, float32, float32)
	particles := func(kernel, source step) func(operands) entrants {
		return func(x operands) entrants {
			ps := trial.View[Particle](trial.Updated[float32](x, "ps", x.N/6*6, ordinary))
			return trial.Kernel(kernel, source, func(f step) { f(ps, 0.1, 0.01) })
		}
	}
	add("Fall", particles(Fall, fall))
	add("FallCopied", particles(FallCopied, fallCopied))
	add("Unfilter", func(x operands) entrants {
		row := trial.Updated[uint8](x, "row", x.N, ordinary)
		return trial.Kernel(Unfilter, unfilter, func(f func([]byte)) { f(row) })
	})
	type update = func(_, _ []float32)
	updates := func(kernel, source update) func(operands) entrants {
		return func(x operands) entrants {
			a, b := trial.Updated[float32](x, "a", x.N, ordinary), floats(x, "b", 2*x.N)
			return trial.Kernel(kernel, source, func(f update) { f(a, b) })
		}
	}
	add("Echo", updates(Echo, echo))
	add("LongEcho", updates(LongEcho, longEcho))
	add("OddFromEven", updates(OddFromEven, oddFromEven))
	add("EverySecond", updates(EverySecond, everySecond))
	add("TwoCursors", func(x operands) entrants {
		a, b, c := trial.Output[float32](x, "a", x.N), floats(x, "b", 2*x.N), floats(x, "c", 2*x.N)
		return trial.Kernel(TwoCursors, twoCursors, func(f func(_, _, _ []float32)) { f(a, b, c) })
	})
	for _, stride := range []int{1, 2, 7} {
		add(fmt.Sprint("Axpy by ", stride), func(x operands) entrants {
			y, from := trial.Updated[float32](x, "y", x.N, ordinary), floats(x, "x", x.N)
			return trial.Kernel(Axpy, axpy, func(f func(_, _ []float32, _ float32, _, _, _ int)) { f(y, from, 0.5, x.N/stride, stride, stride) })
		})
		add(fmt.Sprint("Stepped by ", stride), func(x operands) entrants {
			a, b := trial.Updated[float32](x, "a", x.N, ordinary), floats(x, "b", x.N)
			return trial.Kernel(Stepped, stepped, func(f func(_, _ []float32, _ int)) { f(a, b, stride) })
		})
	}
	add("ShiftShort", func(x operands) entrants {
		v := trial.Updated[float32](x, "x", x.N, ordinary)
		return trial.Kernel(ShiftShort, shiftShort, func(f func([]float32, uint16)) { f(v, length-1) })
	})
	add("Hash", func(x operands) entrants {
		s, h := trial.Input[uint8](x, "s", x.N, ordinary), trial.Output[uint32](x, "h", 1)
		return trial.Kernel(Hash, hash, func(f func([]byte, uint32) uint32) { h[0] = f(s, 1000003) })
	})
	for _, n := range []int{125, length} {
		add(fmt.Sprint("MaskByHand of ", n), func(x operands) entrants {
			b := trial.Updated[uint8](x, "b", n, ordinary)
			return trial.Kernel(MaskByHand, maskByHand, func(f func([]byte, uint64)) { f(b, 0x0123456789abcdef) })
		})
	}
}
