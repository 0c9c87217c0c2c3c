package anygo

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/scalar"
)

// The generated tests compare these kernels with their source. These tests hold what those cannot reach.

func ramp[T number](n int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(i % 100)
	}
	return x
}

func TestSpecialPathsAtEveryDensity(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, gap := range []int{1, 2, 3, 50, 97, 300, 2000, 1 << 20} {
		x, text := make([]uint16, 30_000), make([]byte, 30_000)
		for i := range x {
			x[i], text[i] = 8+uint16(random.IntN(60_000)), 'a'
			// The first half is dense, so vector code must back off and then resume.
			if random.IntN(gap) == 0 || i < 3000 && i%2 == 0 {
				x[i], text[i] = 7, '"'
			}
		}
		y, counts, wantCounts := slices.Clone(x), ramp[int32](len(x)), ramp[int32](len(x))
		asUnsigned := func(s []int32) []uint32 { return unsafe.Slice((*uint32)(unsafe.Pointer(&s[0])), len(s)) }
		rare, total := Census(x, asUnsigned(counts))
		wantRare, wantTotal := census(y, asUnsigned(wantCounts))
		require.Equal(t, wantTotal, total)
		require.True(t, slices.Equal(y, x) && slices.Equal(wantCounts, counts) && fmt.Sprint(wantRare) == fmt.Sprint(rare))
		require.Equal(t, escape(string(text)), Escape(string(text)))
	}
}

func TestAppendWritesNothingPastTheNewLength(t *testing.T) {
	for n := range 300 {
		room := slices.Repeat([]int32{-1}, 400)
		kept := Keep(room[:3], ramp[int32](n), 40)
		require.Equal(t, keep([]int32{-1, -1, -1}, ramp[int32](n), 40), kept)
		require.Equal(t, slices.Repeat([]int32{-1}, 400-len(kept)), room[len(kept):])
	}
}

func TestAllocatesOnlyWhereTheSourceDoes(t *testing.T) {
	m := &mixer{pcm: make([]int32, 100)}
	require.Zero(t, testing.AllocsPerRun(10, func() {
		var x [100]int32
		var pcm [100]int16
		var text [100]byte
		var z [100]complex64
		_, _ = m.Mix("voice", pcm[:])
		_ = Keep(x[:0], x[:], -1)
		_ = Digits(text[:], text[:])
		_ = Total(x[:])
		Axpy(x[:], x[:], 2)
		Rotate(z[:], 1i)
	}))
}

func TestErrorsKeepTheirIdentity(t *testing.T) {
	src := slices.Repeat([]byte{1}, 5000)
	src[4000] = 3
	err := Digits(make([]byte, len(src)), src)
	require.True(t, errors.Is(err, errShort))
	require.ErrorContains(t, err, "at 4000")
}

func TestDefinedTypes(t *testing.T) {
	waits := ramp[time.Duration](1000)
	require.Equal(t, 49_500*time.Nanosecond, Total(timings(waits)))
	Axpy(waits, waits, 2)
	require.Equal(t, time.Duration(3*99), waits[999])
	require.Equal(t, 990, Above(waits, 0))
	require.Equal(t, 2, Above([]string{"a", "b", "c"}, "a"))

	type other int32
	plain, defined := make([]int32, 100), make([]other, 100)
	ByType(plain)
	ByType(defined)
	require.Equal(t, []any{int32(1), other(-1)}, []any{plain[70], defined[70]})
}

func TestConversionsSaturateInEveryInstance(t *testing.T) {
	x := slices.Repeat([]float64{-1, 300, math.NaN(), 7.9}, 50)
	want := slices.Repeat([]uint8{0, 255, 0, 7}, 50)
	require.Equal(t, want, Cast[uint8](x))
	require.Equal(t, want, Cast[uint8](Cast[float32](x)))
}

func TestComplexQuotientsAreGos(t *testing.T) {
	parts := []float64{0, math.Copysign(0, -1), 1, -2, 0.5, math.Inf(1), math.Inf(-1), math.NaN()}
	var z, w []complex128
	for i := range 4096 {
		z, w = append(z, complex(parts[i&7], parts[i>>3&7])), append(w, complex(parts[i>>6&7], parts[i>>9]))
	}
	// Powers of two multiply exactly, so fusing changes nothing here.
	want := slices.Clone(z)
	Quotients(z, w)
	for i := range want {
		require.Equal(t, fmt.Sprint(want[i]/w[i]), fmt.Sprint(z[i]), "%v / %v", want[i], w[i])
	}
}

func TestUnsafePointers(t *testing.T) {
	for _, n := range []int{0, 1, 15, 64, 333} {
		dst, src := ramp[int32](n+1), ramp[int32](n+1)
		RawAdd(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), n)
		for i := range n {
			require.Equal(t, 2*src[i], dst[i])
		}
		require.Equal(t, src[n], dst[n])
		x := ramp[float32](n + 1)
		require.Equal(t, rawTotal(&x[0], n), RawTotal(&x[0], n))
		text := ramp[uint8](n + 1)
		require.Equal(t, words(text), Words(text))
		require.Equal(t, spaces(&text[0], n), Spaces(&text[0], n))
		got, want := make([]uint32, n+1), make([]uint32, n+1)
		Exponents(got, x)
		exponents(want, x)
		require.Equal(t, want, got)
	}
	require.PanicsWithError(t, "runtime error: unsafe.String: len out of range", func() { Spaces(new(byte), -1) })
	require.PanicsWithError(t, "runtime error: unsafe.String: ptr is nil and len is not zero", func() { Spaces(nil, 1) })
}

func TestApproxIsPackageScalar(t *testing.T) {
	x, y := ramp[float32](200), ramp[float64](200)
	logarithm, err := Softplus(x, y)
	require.NoError(t, err)
	require.Equal(t, scalar.Log(200.0), logarithm)
	for i, v := range ramp[float64](200) {
		sin, cos := scalar.SinCos(v)
		require.Equal(t, scalar.Exp(-float32(v)), x[i])
		require.Equal(t, scalar.Exp(-sin*sin)+scalar.Pow(cos, 2), y[i])
	}
}

func TestGoroutines(t *testing.T) {
	x := make([]float32, 5500)
	Spread(x)
	require.Equal(t, slices.Repeat([]float32{1}, len(x)), x)
}

func TestATraceNamesTheSourceLine(t *testing.T) {
	for want, call := range map[string]func(){
		"statements.go:60": func() { _, _ = Validate(make([]byte, 500), make([]byte, 600)) },
		"generics.go:15":   func() { Axpy(make([]float32, 600), make([]float32, 500), 1) },
		"statements.go:74": func() { Census(make([]uint16, 600), make([]uint32, 500)) },
		"numbers.go:29":    func() { Power(make([]float32, 500), make([]complex64, 600)) },
	} {
		func() {
			defer func() {
				_, trace, _ := strings.Cut(string(debug.Stack()), "\npanic(")
				require.NotNil(t, recover())
				require.Contains(t, strings.Split(trace, "\n")[3], want)
			}()
			call()
		}()
	}
}

func TestAKernelKeepsItsOwnOrder(t *testing.T) {
	x := append([]float32{1 << 24}, slices.Repeat([]float32{1}, 1023)...)
	const inTurn, inBlocks = 1 << 24, 1<<24 + 1008 // The first partial sum loses its 15 ones.
	require.EqualValues(t, inBlocks, Total(x))
	marks := make([]int32, 100)
	require.EqualValues(t, inBlocks, CallsReordered(marks, x))
	sums := make([]float32, 100)
	CallsPlain(sums, x)
	require.EqualValues(t, inTurn, sums[70])
}
