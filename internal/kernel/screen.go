package kernel

import (
	"math"
	"unsafe"

	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/vec"
)

// The functions here find extremes by comparison alone, which is one x86
// instruction where Go's min and max are three or more. That misses NaNs, so
// they also add up products of two elements, at half an instruction each. If the
// sum is NaN, so are their results, and the caller must find the true ones. They
// need at least 256 bytes.

// ScreenLeast32 returns the minimum of a, or NaN.
func ScreenLeast32(a []float32) float32 { return screenLeast(a, screen32) }

// ScreenLeast64 returns the minimum of a, or NaN.
func ScreenLeast64(a []float64) float64 { return screenLeast(a, screen64) }

// ScreenGreatest32 returns the maximum of a, or NaN.
func ScreenGreatest32(a []float32) float32 { return screenGreatest(a, screen32) }

// ScreenGreatest64 returns the maximum of a, or NaN.
func ScreenGreatest64(a []float64) float64 { return screenGreatest(a, screen64) }

// ScreenExtremes32 returns the minimum and the maximum of a, or NaN.
func ScreenExtremes32(a []float32) (lo, hi float32) { return screenExtremes(a, screen32) }

// ScreenExtremes64 returns the minimum and the maximum of a, or NaN.
func ScreenExtremes64(a []float64) (lo, hi float64) { return screenExtremes(a, screen64) }

// A screener returns the extremes of a. They hold if ok, but for the sign of a zero.
type screener[T Float] func(a []T) (lo, hi T, ok bool)

func screenLeast[T Float](a []T, screen screener[T]) T {
	lo, _, ok := screen(a)
	return settle(a, lo, ok, true)
}

func screenGreatest[T Float](a []T, screen screener[T]) T {
	_, hi, ok := screen(a)
	return settle(a, hi, ok, false)
}

func screenExtremes[T Float](a []T, screen screener[T]) (lo, hi T) {
	lo, hi, ok := screen(a)
	return settle(a, lo, ok, true), settle(a, hi, ok, false)
}

func screen32(a []float32) (lo, hi float32, ok bool) {
	los, his, sums := screenLines[vec.Mask16](a, func(i int) vec.Float16 { return vec.LoadFloat16(a[i:]) }, vec.BroadcastFloat16(1))
	lo8, hi8 := extremes[vec.Mask8](los.Lo, los.Hi, his.Lo, his.Hi)
	lo4, hi4 := extremes[vec.Mask4](lo8.Lo, lo8.Hi, hi8.Lo, hi8.Hi)
	lo2, hi2 := extremes[vec.Mask2](lo4.XY(), lo4.ZW(), hi4.XY(), hi4.ZW())
	lo2, hi2 = extremes[vec.Mask2](lo2, lo2.Reverse(), hi2, hi2.Reverse())
	return lo2.X, hi2.X, !sums.Lo.Add(sums.Hi).IsNaN().Any()
}

func screen64(a []float64) (lo, hi float64, ok bool) {
	los, his, sums := screenLines[vec.Mask8](a, func(i int) vec.Double8 { return vec.LoadDouble8(a[i:]) }, vec.BroadcastDouble8(1))
	lo4, hi4 := extremes[vec.Mask4](los.Lo, los.Hi, his.Lo, his.Hi)
	lo2, hi2 := extremes[vec.Mask2](lo4.XY(), lo4.ZW(), hi4.XY(), hi4.ZW())
	lo2, hi2 = extremes[vec.Mask2](lo2, lo2.Reverse(), hi2, hi2.Reverse())
	return lo2.X, hi2.X, !sums.Lo.Add(sums.Hi).IsNaN().Any()
}

// floats is a vector V of floats, whose mask is M.
type floats[V, M any] interface {
	Less(V) M
	IfElse(M, V) V
	MulAdd(V, V) V
	Add(V) V
}

// extremes returns the lesser of w and x, and the greater of y and z.
func extremes[M any, V floats[V, M]](w, x, y, z V) (lo, hi V) {
	return w.IfElse(w.Less(x), x), y.IfElse(z.Less(y), z)
}

// screenLines takes four vectors of 64 bytes at a time. The sums start at one, which keeps them from being subnormal.
func screenLines[M any, V floats[V, M], T Float](a []T, load func(i int) V, ones V) (los, his, sums V) {
	n := 64 / int(unsafe.Sizeof(a[0]))
	step := func(i int, p, q V) (lo, hi, _, _ V) {
		w, x, y, z := load(i), load(i+n), load(i+2*n), load(i+3*n)
		lo1, hi1 := extremes[M](w, x, w, x)
		lo2, hi2 := extremes[M](y, z, y, z)
		lo, hi = extremes[M](lo1, lo2, hi1, hi2)
		return lo, hi, w.MulAdd(x, p), y.MulAdd(z, q)
	}

	last := len(a) - 4*n
	los, his, p, q := step(last, ones, ones)
	for i := 0; i < last; i += 4 * n {
		var lo, hi V
		lo, hi, p, q = step(i, p, q)
		los, his = extremes[M](los, lo, his, hi)
	}
	return los, his, p.Add(q)
}

// settle makes an extreme NaN unless it is ok, and gives a zero its sign. A minimum
// is -0 if any element has a sign, and a maximum if all have.
func settle[T Float](a []T, extreme T, ok, isMin bool) T {
	if ok && scalar.Abs(extreme) > 0 {
		return extreme
	}
	if !ok {
		return T(math.NaN())
	}
	var signed bool
	if unsafe.Sizeof(extreme) == 4 {
		signed = hasSign(a, isMin, func(x T) int32 { return int32(math.Float32bits(float32(x))) })
	} else {
		signed = hasSign(a, isMin, func(x T) int64 { return int64(math.Float64bits(float64(x))) })
	}
	if signed {
		return noTerms[T]()
	}
	return 0
}

// hasSign reports whether any element has its sign bit set, or else whether all have.
func hasSign[T Float, B int32 | int64](a []T, anyElement bool, bits func(T) B) bool {
	some, all := B(0), B(-1)
	for _, x := range a {
		some, all = some|bits(x), all&bits(x)
	}
	if anyElement {
		return some < 0
	}
	return all < 0
}
