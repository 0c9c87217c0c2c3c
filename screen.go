package lanes

import (
	"runtime"
	"unsafe"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/support"
)

// On x86, long slices of floats have a faster way to their extremes, which gives
// up if it meets a NaN, and may at infinities and huge values. Each function here
// reports whether it has the answer.

// screenedBytes is the size from which that way is worth trying.
const screenedBytes = 1 << 10

func screens[T Number](a []T) bool {
	return uintptr(len(a)) >= screenedBytes/unsafe.Sizeof(a[0]) && usesX86()
}

func usesX86() bool { return runtime.GOARCH == "amd64" && backend.Active() != backend.Generic }

func reduceMinScreened[T Number](a []T) (lo T, ok bool) {
	if unsafe.Sizeof(lo) == 4 {
		lo = T(screenLeast32(support.View[float32](a)))
	} else {
		lo = T(screenLeast64(support.View[float64](a)))
	}
	return lo, !isNaN(lo)
}

func reduceMaxScreened[T Number](a []T) (hi T, ok bool) {
	if unsafe.Sizeof(hi) == 4 {
		hi = T(screenGreatest32(support.View[float32](a)))
	} else {
		hi = T(screenGreatest64(support.View[float64](a)))
	}
	return hi, !isNaN(hi)
}

func minMaxScreened[T Number](a []T) (lo, hi T, ok bool) {
	if unsafe.Sizeof(lo) == 4 {
		x, y := screenExtremes32(support.View[float32](a))
		return T(x), T(y), !isNaN(x)
	}
	x, y := screenExtremes64(support.View[float64](a))
	return T(x), T(y), !isNaN(x)
}

func argMinScreened[T Number](a []T) (int, bool) { return indexScreened(a, false) }

func argMaxScreened[T Number](a []T) (int, bool) { return indexScreened(a, true) }

// indexScreened reduces one block at a time, and searches only the one that last improved the result.
func indexScreened[T Number](a []T, wantsGreatest bool) (int, bool) {
	block := foldBytes / int(unsafe.Sizeof(a[0]))
	if len(a) < block/4 { // too short to repay the calls
		return 0, false
	}
	best, from := a[0], 0
	for start := 0; start < len(a); start += block {
		part, next := a[start:min(start+block, len(a))], best
		if wantsGreatest {
			next = max(next, ReduceMax(part))
		} else {
			next = min(next, ReduceMin(part))
		}
		if isNaN(next) {
			return 0, false
		}
		if next != best || next == 0 && 1/next != 1/best { // -0 and +0 differ in their reciprocals
			best, from = next, start
		}
	}
	if unsafe.Sizeof(best) == 4 {
		return from + find(support.View[float32](a[from:]), float32(best)), true
	}
	return from + find(support.View[float64](a[from:]), float64(best)), true
}

func isNaN[T Number](x T) bool { return x != x }
