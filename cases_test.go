package lanes_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/lanetest"
)

var (
	nan     = float32(math.NaN())
	inf     = float32(math.Inf(1))
	negZero = float32(math.Copysign(0, -1))
)

// repeats is enough copies of a short input to fill every stage of a vector loop.
const repeats = 67

func many[T any](values ...T) []T { return slices.Repeat(values, repeats) }

// expect compares what f stores with repeats of want.
func expect[T lanes.Number](t *testing.T, want []T, f func(dst []T)) {
	t.Helper()
	dst := make([]T, repeats*len(want))
	f(dst)
	lanetest.RequireSame(t, many(want...), dst)
}

func TestFloatCases(t *testing.T) {
	type fs = []float32
	lanetest.EachBackend(t, func(t *testing.T) {
		a, c := many[float32](4097), many[float32](-16785408)
		expect(t, fs{0}, func(dst fs) { lanes.Mul(dst, a, a); lanes.Add(dst, dst, c) })
		expect(t, fs{0}, func(dst fs) { lanes.AddScaled(dst, c, a, 4097) })
		expect(t, fs{1}, func(dst fs) { lanes.MulAdd(dst, a, a, c) })
		expect(t, fs{16785410}, func(dst fs) { lanes.MulAdd(dst, a, a, many[float32](0x1p-30)) })
		expect(t, fs{nan, nan, negZero, negZero}, func(dst fs) { lanes.Min(dst, many(nan, 1, 0, negZero), many(1, nan, negZero, 0)) })
		expect(t, fs{1, 3, 0, 8388609}, func(dst fs) { lanes.Round(dst, many[float32](0.5, 2.5, 0.49999997, 8388609)) })
		expect(t, fs{inf}, func(dst fs) { lanes.ScalarDiv(dst, 1, many[float32](0)) })
		expect(t, fs{3.8e-44, inf, nan}, func(dst fs) { lanes.Exp(dst, many(-100, 89, nan)) })
		expect(t, fs{-inf, nan}, func(dst fs) { lanes.Log(dst, many[float32](0, -1)) })
		expect(t, fs{-0.3499935}, func(dst fs) { lanes.Sin(dst, many[float32](1e6)) })
		expect(t, fs{1e-20}, func(dst fs) { lanes.Tanh(dst, many[float32](1e-20)) })
		expect(t, []int32{math.MaxInt32, math.MinInt32, 0, -1}, func(dst []int32) { lanes.Convert(dst, many(3e9, -3e9, nan, -1.9)) })
		expect(t, []uint32{0, 3000000000}, func(dst []uint32) { lanes.Convert(dst, many[float32](-1, 3e9)) })
		expect(t, []uint16{0x5c00, 0x7c00, 1, 0}, func(dst []uint16) { lanes.Float32ToFloat16(dst, many[float32](255.99, 65520, 0x1p-24, 0x1p-25)) })

		k := make(fs, 1024)
		lanes.Iota(k, 1)
		lanes.Div(k, k, k)
		assert.Equal(t, slices.Repeat(fs{1}, 1024), k)

		calm, rough := many[float32](0.000244500980, 0), many[float32](0.000244500980, 1e20)
		lanes.Cos(calm, calm)
		lanes.Cos(rough, rough)
		assert.Equal(t, calm[0], rough[0])

		x, same := make(fs, 24), make([]bool, 24)
		x[18] = nan
		lanes.Equal(same, x, x)
		assert.Equal(t, 23, lanes.Count(same))
		assert.Equal(t, float32(1), lanes.Sum(fs{1e8, 1, -1e8, 1}))
		assert.Equal(t, float32(-1), lanes.ReduceMax(fs{-3, -2, -1}))
		lanetest.RequireSame(t, fs{0, 0, negZero}, fs{lanes.Sum(fs{}), lanes.Dot(fs{}, nil), lanes.Sum(many(negZero))})
	})
}

func TestOrderOfASum(t *testing.T) {
	terms := slices.Repeat([]float32{1e8, 1, -1e8, 1}, 75)
	lanetest.EachBackend(t, func(t *testing.T) {
		for n := range len(terms) + 1 {
			require.Equal(t, sum(terms[:n]), lanes.Sum(terms[:n]), "%d terms", n)
		}
	})
}

// A long sum starts at an aligned address, which must not show in its result.
func TestLongSumsAtEveryOffset(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		testLongSums[float32](t)
		testLongSums[float64](t)
	})
}

func testLongSums[T lanes.Float](t *testing.T) {
	random, room := rand.New(rand.NewPCG(1, 2)), lanes.MakeAligned[T](1700, 64)
	for _, n := range []int{1600, 1607, 1663} {
		terms := make([]T, n)
		for i := range terms {
			terms[i] = T(math.Ldexp(random.NormFloat64(), random.IntN(12)))
		}
		var squares, cosine, variance T
		for offset := range 16 {
			a := room[offset:][:n]
			if copy(a, terms); offset == 0 {
				squares, cosine, variance = lanes.Dot(a, terms), lanes.Cosine(a[:n-1], terms[1:]), lanes.Variance(a)
			}
			require.Equal(t, []T{sum(terms), squares, cosine, variance},
				[]T{lanes.Sum(a), lanes.Dot(a, terms), lanes.Cosine(a[:n-1], terms[1:]), lanes.Variance(a)}, "%d terms at %d", n, offset)
		}
	}
}

func TestIntegerCases(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		expect(t, []int32{2, 4, 3}, func(dst []int32) { lanes.Div(dst, many[int32](6, 8, 9), many[int32](3, 2, 3)) })
		expect(t, []int64{math.MinInt64}, func(dst []int64) { lanes.DivScalar(dst, many[int64](math.MinInt64), -1) })
		expect(t, []uint32{0, 0}, func(dst []uint32) { lanes.ScalarShiftLeft(dst, 1, many[uint32](32, 256)) })
		expect(t, []int32{-1}, func(dst []int32) { lanes.ShiftRightScalar(dst, many[int32](-8), 33) })
		expect(t, []uint8{2}, func(dst []uint8) { lanes.ShiftLeftScalar(dst, many[uint8](0x81), 1) })
		expect(t, []uint64{1<<33 + 1}, func(dst []uint64) { lanes.MulScalar(dst, many[uint64](1<<32+1), 1<<32+1) })
		expect(t, []int64{1 << 40}, func(dst []int64) { lanes.MaxScalar(dst, many[int64](-1<<41), 1<<40) })

		mask := make([]bool, repeats)
		lanes.LessScalar(mask, many[uint32](4294967295), 3)
		assert.Equal(t, many(false), mask)
		lanes.GreaterScalar(mask, many[uint64](1<<63), 1)
		assert.Equal(t, many(true), mask)

		x := make([]int16, 33)
		lanes.Iota(x, 1)
		lanes.Add(x, x, x)
		for i, got := range x {
			assert.Equal(t, int16(2*i+2), got)
		}
	})
}

func TestWideSumsAreExact(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		low := slices.Repeat([]int8{-128}, 64)
		assert.Equal(t, int64(1048576), lanes.DotWide(low, low))
		checkWide[int8](t, -128, 127)
		checkWide[uint8](t, 255, 255)
		checkWide[int16](t, -32768, 32767)
		checkWide[uint16](t, 65535, 1)
	})
}

func checkWide[T int8 | uint8 | int16 | uint16](t *testing.T, x, y T) {
	const n = 140001
	a, b := slices.Repeat([]T{x}, n), slices.Repeat([]T{y}, n)
	assert.Equal(t, []int64{n * int64(x), n * int64(x) * int64(x), n * int64(x) * int64(y)},
		[]int64{lanes.SumWide(a), lanes.DotWide(a, a), lanes.DotWide(a, b)})
}

func TestOneElementDecidesAnExtreme(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		checkExtremes[float32](t)
		checkExtremes[float64](t)
	})
}

func checkExtremes[T lanes.Float](t *testing.T) {
	nan, inf, negZero := T(nan), T(inf), T(negZero)
	for _, c := range []struct{ rest, one, lo, hi T }{
		{1, nan, nan, nan}, {-1, -nan, nan, nan}, {-inf, nan, nan, nan}, {inf, -nan, nan, nan},
		{0, negZero, negZero, 0}, {negZero, 0, negZero, 0}, {2, -inf, -inf, 2}, {-2, -1, -2, -1},
		{0, inf, 0, inf}, {1e30, -1e30, -1e30, 1e30}, {3, negZero, negZero, 3}, {-3, 0, -3, 0}, {3, 0, 0, 3}, {-3, negZero, -3, negZero},
	} {
		for n, step := range map[int]int{5: 1, 299: 1, 5000: 499} {
			if testing.Short() {
				step += n / 5
			}
			for at := 1; at < n; at += step {
				a := slices.Repeat([]T{c.rest}, n)
				a[at] = c.one
				lo, hi := lanes.MinMax(a)
				lanetest.RequireSame(t, []T{c.lo, c.hi, c.lo, c.hi}, []T{lo, hi, lanes.ReduceMin(a), lanes.ReduceMax(a)}, "%v at %d of %d", c, at, n)
				first := func(x T) int { return slices.IndexFunc(a, func(y T) bool { return lanetest.Same(x, y) }) }
				require.Equal(t, [2]int{first(c.lo), first(c.hi)}, [2]int{lanes.ArgMin(a), lanes.ArgMax(a)}, "%v at %d of %d", c, at, n)
			}
		}
	}
}

func TestAccuracy(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		for _, scale := range []float32{1e-30, 1, 1e30} {
			checkGeometry(t, scale, 1e-6)
		}
		for _, scale := range []float64{1e-300, 1e-100, 1, 1e100, 1e300} {
			checkGeometry(t, scale, 1e-15)
		}
		checkVariance[float32](t, 1e7, 1e-4)
		checkVariance[float64](t, 1e15, 1e-13)

		p := []float32{1000, 1000 + math.Ln2, -inf, 1000}
		lanes.Softmax(p, p)
		assert.InDeltaSlice(t, []float32{0.25, 0.5, 0, 0.25}, p, 1e-4)
	})
}

func checkGeometry[T lanes.Float](t *testing.T, scale T, epsilon float64) {
	a, b := slices.Repeat([]T{3 * scale, 4 * scale}, 100), slices.Repeat([]T{4 * scale, 3 * scale}, 100)
	assert.InEpsilon(t, 50*float64(scale), lanes.Norm(a), epsilon)
	assert.InEpsilon(t, 10*math.Sqrt2*float64(scale), lanes.Distance(a, b), epsilon)
	assert.InEpsilon(t, 0.96, lanes.Cosine(a, b), epsilon)
	assert.InEpsilon(t, 1, lanes.Cosine(a, a), epsilon)
	lanes.Normalize(a, a)
	assert.InEpsilonSlice(t, slices.Repeat([]T{0.06, 0.08}, 100), a, epsilon)
}

func checkVariance[T lanes.Float](t *testing.T, offset T, epsilon float64) {
	a := lanetest.Ordinary[T](1, 8*slices.Max(lengths()))
	lanes.AddScalar(a, a, offset)
	exact := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(256) }
	n, total, squares := exact(float64(len(a))), exact(0), exact(0)
	for _, x := range a {
		term := exact(float64(x))
		total.Add(total, term)
		squares.Add(squares, term.Mul(term, term))
	}
	mean := total.Quo(total, n)
	want, _ := squares.Sub(squares.Quo(squares, n), mean.Mul(mean, mean)).Float64()
	assert.InEpsilon(t, want, lanes.Variance(a), epsilon)
}

func TestMisuse(t *testing.T) {
	x, mask := make([]int32, 32), slices.Repeat([]bool{true}, 32)
	y := make([]float32, 8)
	for want, f := range map[string]func(){
		"Add: len(dst) = 8, but len(b) = 7":                        func() { lanes.Add(x[:8], x[:8], x[:7]) },
		"Dot: len(a) = 32, but len(b) = 8":                         func() { lanes.Dot(x, x[:8]) },
		"MaxOf: len(dst) = 32, but len(rest[1]) = 0":               func() { lanes.MaxOf(x, x, x, nil) },
		"ReduceMin: a is empty":                                    func() { lanes.ReduceMin(x[:0]) },
		"ReduceMax: a is empty":                                    func() { lanes.ReduceMax(y[:0]) },
		"MinMax: a is empty":                                       func() { lanes.MinMax[uint8](nil) },
		"DivScalar: integer divide by zero: s is 0 for element 0":  func() { lanes.DivScalar(x, x, 0) },
		"SinCos: sin and cos overlap":                              func() { lanes.SinCos(y[:4], y[3:7], y[4:]) },
		"Deinterleave: even and odd overlap":                       func() { lanes.Deinterleave(x[:2], x[:2], x[4:8]) },
		"Interleave: len(dst) = 5, which is not twice len(a) = 2":  func() { lanes.Interleave(x[:5], x[:2], x[:2]) },
		"Compress: len(dst) = 31, but mask has 32 elements set":    func() { lanes.Compress(x[:31], x, mask) },
		"Gather: indices[1] = 8, but len(table) = 8":               func() { lanes.Gather(y[:2], y, []int{7, 8}) },
		"Gather: indices[0] = -100, but len(table) = 200":          func() { lanes.Gather(y[:1], make([]float32, 200), []int8{-100}) },
		"Gather: indices[0] = 4294967295, but len(table) = 0":      func() { lanes.Gather(y[:1], nil, []uint32{math.MaxUint32}) },
		"PackBits: len(dst) = 3, but len(mask) = 32 takes 4 bytes": func() { lanes.PackBits(make([]uint8, 3), mask) },
		"MakeAligned: alignment = 48, which is not a power of two": func() { lanes.MakeAligned[int8](1, 48) },
		"MakeAligned: n = -1 is out of range":                      func() { lanes.MakeAligned[int8](-1, 64) },
	} {
		assert.EqualError(t, panicOf(t, f), "lanes."+want)
	}
	assert.NotPanics(t, func() { lanes.DivScalar(x[:0], nil, 0) })
}

func TestDivisionStopsAtTheZero(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		checkZeroDivisor(t, lanes.Div[uint8], 3)
		checkZeroDivisor(t, lanes.Rem[int16], 1)
		checkZeroDivisor(t, lanes.Div[int32], 3)
		checkZeroDivisor(t, lanes.Rem[uint64], 1)
	})
}

func checkZeroDivisor[T lanes.Integer](t *testing.T, divide func(dst, a, b []T), result T) {
	const n = 203
	for at := 0; at < n; at += 1 + at/8 {
		a, b := slices.Repeat([]T{7}, n), slices.Repeat([]T{2}, n)
		b[at], b[n-1] = 0, 0
		require.Regexp(t, `integer divide by zero: b is 0 for element `+strconv.Itoa(at)+`$`, panicOf(t, func() { divide(a, a, b) }).Error())
		require.Equal(t, append(slices.Repeat([]T{result}, at), slices.Repeat([]T{7}, n-at)...), a)
	}
}

func TestMinOfTakesAnyNumber(t *testing.T) {
	a, dst := []int8{3, 1}, make([]int8, 2)
	lanes.MinOf(dst, a)
	assert.Equal(t, a, dst)
	lanes.MinOf(dst, []int8{9, 9}, []int8{8, 0}, []int8{7, 7}, dst, dst)
	assert.Equal(t, []int8{3, 0}, dst)
}

func TestMaxOfIntoEachOfItsInputs(t *testing.T) {
	const n = 5000
	random := rand.New(rand.NewPCG(3, 4))
	for count := 1; count <= 6; count++ {
		for into := range count {
			for _, shift := range []int{-3, 0, 3} {
				room, want, inputs := make([]uint32, n+6), make([]uint32, n), make([][]uint32, count)
				for k := range inputs {
					if inputs[k] = make([]uint32, n); k == into {
						inputs[k] = room[3:][:n]
					}
					for i := range want {
						inputs[k][i] = random.Uint32()
						want[i] = max(want[i], inputs[k][i])
					}
				}
				dst := room[3+shift:][:n]
				lanes.MaxOf(dst, inputs[0], inputs[1:]...)
				require.True(t, slices.Equal(want, dst), "into %d of %d, shifted by %d", into, count, shift)
			}
		}
	}
}

func TestCompressLeavesTheRestAlone(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		checkCompress[uint8](t)
		checkCompress[int16](t)
		checkCompress[float32](t)
		checkCompress[int64](t)
	})
}

// checkCompress tries masks that keep ever fewer elements of their last part.
func checkCompress[T lanes.Number](t *testing.T) {
	const n, dense = 1100, 700
	a := lanetest.Ordinary[T](1, n)
	for _, gap := range []int{1, 7, 9, 11, 30, 50, n} {
		mask, want := make([]bool, n), []T{}
		for i, x := range a {
			if mask[i] = i < dense && i%3 == 0 || i%gap == 0; mask[i] {
				want = append(want, x)
			}
		}
		kept, exact, inPlace := len(want), lanetest.NewGuard[T](t, len(want)).AtEnd(make([]T, len(want))), slices.Clone(a)
		require.Equal(t, kept, lanes.Compress(exact, a, mask))
		require.Equal(t, want, exact)
		require.Equal(t, kept, lanes.Compress(inPlace, inPlace, mask))
		require.Equal(t, append(want, a[kept:]...), inPlace)
	}
}

func TestCompressNeedsRoomOnlyForWhatItKeeps(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		dst := lanetest.NewGuard[float32](t, repeats).AtEnd(many[float32](0))
		assert.Equal(t, repeats, lanes.Compress(dst, many[float32](1, 2, 3, 4), many(false, true, false, false)))
		assert.Equal(t, many[float32](2), dst)
	})
}

// Past a few megabytes, stores bypass the caches.
func TestHugeSlices(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 64 MB")
	}
	const n = 8<<20 + 3
	a, room := make([]int32, n), make([]int32, n+2)
	lanetest.EachBackend(t, func(t *testing.T) {
		clear(room)
		lanes.Iota(a, 0)
		lanes.Add(room[1:n+1], a, a)
		lanes.AddScalar(room[1:n+1], room[1:n+1], 1)
		for i, x := range room[1 : n+1] {
			if x != int32(2*i+1) {
				t.Fatalf("element %d is %d", i, x)
			}
		}
		assert.Zero(t, room[0]|room[n+1])
	})
}

type (
	celsius float32
	pixel   uint8
)

func TestNamedTypes(t *testing.T) {
	temperatures, pixels := []celsius{-1.5, 20.25, 300}, make([]pixel, 3)
	lanes.MulScalar(temperatures, temperatures, 2)
	lanes.Convert(pixels, temperatures)
	assert.Equal(t, []pixel{0, 40, 255}, pixels)
	assert.Equal(t, celsius(637.5), lanes.Sum(temperatures))
	assert.Equal(t, int64(295), lanes.SumWide(pixels))
}

func TestArgumentsStayOnTheStack(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		assert.Zero(t, testing.AllocsPerRun(2, func() {
			var (
				x, y, z [16]float32
				wide    [32]float32
				at      [16]int32
				mask    [16]bool
				bits    [2]uint8
			)
			lanes.Add(x[:], y[:], z[:])
			lanes.ScalarDiv(x[:], lanes.Sum(y[:]), z[:])
			lanes.SinCos(x[:], y[:], z[:])
			lanes.Less(mask[:], x[:], y[:])
			lanes.Convert(at[:], z[:])
			lanes.Gather(x[:], wide[:], at[:])
			lanes.MinOf(x[:], y[:], z[:], x[:])
			lanes.MinMax(x[:])
			lanes.Reverse(x[:], x[:])
			lanes.Interleave(wide[:], x[:], y[:])
			lanes.Deinterleave(x[:], y[:], wide[:])
			lanes.Compress(x[:lanes.Count(mask[:])], x[:], mask[:])
			lanes.PackBits(bits[:], mask[:])
			lanes.UnpackBits(mask[:], bits[:])
			lanes.Hamming(at[:], at[:])
		}))
	})
}

func TestMakeAligned(t *testing.T) {
	for alignment := 1; alignment <= 1<<16; alignment *= 2 {
		for _, n := range []int{0, 1, 100} {
			checkAligned(t, lanes.MakeAligned[uint8](n, alignment), n, alignment)
			checkAligned(t, lanes.MakeAligned[celsius](n, alignment), n, alignment)
			checkAligned(t, lanes.MakeAligned[int64](n, alignment), n, alignment)
		}
	}
}

func checkAligned[T lanes.Number](t *testing.T, s []T, n, alignment int) {
	assert.Equal(t, make([]T, n), s)
	assert.Equal(t, n, cap(s))
	assert.Zero(t, uintptr(unsafe.Pointer(unsafe.SliceData(s)))%uintptr(alignment))
}
