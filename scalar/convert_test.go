package scalar_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

func checkSaturate[D, S scalar.Integer](t *testing.T) {
	t.Helper()
	values := append(lanetest.Edges[S](), lanetest.Random[S](1, 100)...)
	for i := range 256 {
		values = append(values, S(i))
	}
	for _, a := range values {
		x := exact[S]{}.of(a)
		got, want := [2]D{scalar.Saturate[D](a), scalar.Convert[D](a)}, [2]D{exact[D]{}.clamp(x), exact[D]{}.wrap(x)}
		if got != want {
			t.Fatalf("Saturate and Convert of %T(%v) to %T give %v, want %v", a, a, got[0], got, want)
		}
	}
}

func checkTruncate[D scalar.Integer, S scalar.Float](t *testing.T) {
	t.Helper()
	values := append(lanetest.Edges[S](), lanetest.Random[S](1, 100)...)
	for _, exp := range []int{7, 8, 15, 16, 31, 32, 63, 64} {
		for _, near := range []float64{1, 1 - 0x1p-53, 1 - 0x1p-24, 1 + 0x1p-23, 1 - math.Ldexp(1, -exp), 1 + math.Ldexp(1, -exp)} {
			values = append(values, S(math.Ldexp(near, exp)), S(math.Ldexp(-near, exp)))
		}
	}
	for _, a := range values {
		var want D
		if x := max(-1e30, min(float64(a), 1e30)); !math.IsNaN(x) {
			whole, _ := big.NewFloat(x).Int(nil)
			want = exact[D]{}.clamp(whole)
		}
		if got := scalar.Convert[D](a); got != want {
			t.Fatalf("Convert[%T](%T(%v)) = %v, want %v", got, a, a, got, want)
		}
	}
}

func checkConversionsTo[D scalar.Integer](t *testing.T) {
	for _, check := range []func(*testing.T){
		checkSaturate[D, int8], checkSaturate[D, uint8], checkSaturate[D, int16], checkSaturate[D, uint16],
		checkSaturate[D, int32], checkSaturate[D, uint32], checkSaturate[D, int64], checkSaturate[D, uint64],
		checkTruncate[D, float32], checkTruncate[D, float64],
	} {
		check(t)
	}
}

func TestConversionsToIntegers(t *testing.T) {
	t.Run("int8", checkConversionsTo[int8])
	t.Run("uint8", checkConversionsTo[uint8])
	t.Run("int16", checkConversionsTo[int16])
	t.Run("uint16", checkConversionsTo[uint16])
	t.Run("int32", checkConversionsTo[int32])
	t.Run("uint32", checkConversionsTo[uint32])
	t.Run("int64", checkConversionsTo[int64])
	t.Run("uint64", checkConversionsTo[uint64])
}

func TestConvertToFloatRoundsOnce(t *testing.T) {
	require.Equal(t, float32(0x1p63+0x1p40), scalar.Convert[float32](uint64(1<<63+1<<39+1)))
	require.Equal(t, float32(math.Inf(-1)), scalar.Convert[float32](-1e300))
}

// checkShortFloat tries every value of a 16-bit format, and both sides of every midpoint.
func checkShortFloat(t *testing.T, fractionBits, bias int, widen func(uint16) float32, narrow func(float32) uint16) {
	t.Helper()
	value := func(h uint16) float64 {
		exp, fraction := int(h>>fractionBits), int(h&(1<<fractionBits-1))
		return math.Ldexp(float64(fraction+min(exp, 1)<<fractionBits), max(exp, 1)-bias-fractionBits)
	}
	inf := uint16(2*bias+1) << fractionBits
	for h := range inf {
		x, mid := float32(value(h)), float32((value(h)+value(h+1))/2)
		below, above := math.Nextafter32(mid, 0), math.Nextafter32(mid, math.MaxFloat32)
		got := [5]uint16{narrow(x), narrow(-x), narrow(below), narrow(mid), narrow(above)}
		if want := [5]uint16{h, h | 0x8000, h, h + h&1, h + 1}; got != want {
			t.Fatalf("around %#x: got %#x, want %#x", h, got, want)
		}
		if !lanetest.Same(widen(h), x) || !lanetest.Same(widen(h|0x8000), -x) {
			t.Fatalf("%#x widens to %v, want %v", h, widen(h), x)
		}
	}
	require.Equal(t, float32(math.Inf(1)), widen(inf))
	require.Equal(t, inf, narrow(math.MaxFloat32))
	require.Equal(t, inf|0x8000, narrow(float32(math.Inf(-1))))

	quiet := uint16(1) << (fractionBits - 1)
	for h := inf + 1; h < 0x8000; h++ {
		require.Equal(t, h|quiet, narrow(widen(h)))
	}
	require.Equal(t, inf|quiet, narrow(math.Float32frombits(0x7f800001)), "a NaN whose payload is dropped")
	require.Equal(t, uint16(0xffff), narrow(math.Float32frombits(0xffffffff)))
}

func TestFloat16(t *testing.T) {
	checkShortFloat(t, 10, 15, scalar.Float16ToFloat32, scalar.Float32ToFloat16)
}

func TestBFloat16(t *testing.T) {
	checkShortFloat(t, 7, 127, scalar.BFloat16ToFloat32, scalar.Float32ToBFloat16)
}
