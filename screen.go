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
const screenedBytes = 256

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

func isNaN[T Number](x T) bool { return x != x }
