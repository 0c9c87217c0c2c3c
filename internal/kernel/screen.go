package kernel

import (
	"math"
	"unsafe"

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

// A screener returns the extremes of a, which hold but for the sign of a zero unless the sum is NaN.
type screener[T Float] func(a []T) (lo, hi, sum T)

func screenLeast[T Float](a []T, screen screener[T]) T {
	lo, _, sum := screen(a)
	return settle(a, lo, sum, true)
}

func screenGreatest[T Float](a []T, screen screener[T]) T {
	_, hi, sum := screen(a)
	return settle(a, hi, sum, false)
}

func screenExtremes[T Float](a []T, screen screener[T]) (lo, hi T) {
	lo, hi, sum := screen(a)
	return settle(a, lo, sum, true), settle(a, hi, sum, false)
}

func screen32(a []float32) (lo, hi, sum float32) {
	return screenLines[vec.Mask16](a, func(i int) vec.Float16 { return vec.LoadFloat16(a[i:]) }, vec.BroadcastFloat16(1))
}

func screen64(a []float64) (lo, hi, sum float64) {
	return screenLines[vec.Mask8](a, func(i int) vec.Double8 { return vec.LoadDouble8(a[i:]) }, vec.BroadcastDouble8(1))
}

// line is a vector V of 64 bytes of T, whose mask is M.
type line[V, M any, T Float] interface {
	Less(V) M
	IfElse(M, V) V
	MulAdd(V, V) V
	Add(V) V
	ReduceMin() T
	ReduceMax() T
	Sum() T
}

// screenLines takes four lines at a time. The sums start at one, which keeps them from being subnormal.
func screenLines[M any, V line[V, M, T], T Float](a []T, load func(i int) V, ones V) (lo, hi, sum T) {
	lesser := func(x, y V) V { return x.IfElse(x.Less(y), y) }
	greater := func(x, y V) V { return x.IfElse(y.Less(x), y) }
	n := 64 / int(unsafe.Sizeof(lo))
	step := func(i int, p, q V) (los, his, _, _ V) {
		w, x, y, z := load(i), load(i+n), load(i+2*n), load(i+3*n)
		return lesser(lesser(w, x), lesser(y, z)), greater(greater(w, x), greater(y, z)), w.MulAdd(x, p), y.MulAdd(z, q)
	}

	last := len(a) - 4*n
	los, his, p, q := step(last, ones, ones)
	for i := 0; i < last; i += 4 * n {
		var least, greatest V
		least, greatest, p, q = step(i, p, q)
		los, his = lesser(los, least), greater(his, greatest)
	}
	return los.ReduceMin(), his.ReduceMax(), p.Add(q).Sum()
}

// settle makes an extreme NaN if the sum is, and gives a zero its sign. A minimum
// is -0 if any element has a sign, and a maximum if all have.
func settle[T Float](a []T, extreme, sum T, isMin bool) T {
	if isNaN(sum) {
		return sum
	}
	if extreme != 0 {
		return extreme
	}
	var signed bool
	if unsafe.Sizeof(sum) == 4 {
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
