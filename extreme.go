package lanes

import (
	"unsafe"

	"github.com/lanes/lanes/support"
)

// shortSearch is the length up to which Go finds an extreme sooner than two calls of assembly do.
const shortSearch = 16

// ArgMin returns the first index of the [ReduceMin] of a, or -1 if a is empty.
// So the first NaN wins, and -0 is less than +0.
func ArgMin[T Number](a []T) int { return argExtreme(a, false) }

// ArgMax returns the first index of the [ReduceMax] of a, or -1 if a is empty.
// So the first NaN wins, and +0 is greater than -0.
func ArgMax[T Number](a []T) int { return argExtreme(a, true) }

// argExtreme inlines, as the generated functions do, and the tests of greatest then fold away.
func argExtreme[T Number](a []T, greatest bool) int {
	return func() int {
		if len(a) == 0 || len(a) > shortSearch {
			return argByBlocks(a, greatest)
		}
		best, at, sum := a[0], 0, a[0]
		for i := 1; i < len(a); i++ {
			x := a[i]
			if sum += x; greatest && x > best || !greatest && x < best {
				best, at = x, i
			}
		}
		// Comparisons miss a NaN, which the sum does not, and the sign of a zero.
		if T(1)/2 != 0 && (sum != sum || best == 0) {
			return argByBlocks(a, greatest)
		}
		return at
	}()
}

// argByBlocks reduces one block at a time, which is faster than keeping an index
// for each lane, and then searches only the block that last improved the result.
func argByBlocks[T Number](a []T, greatest bool) int {
	if len(a) == 0 {
		return -1
	}
	block := foldBytes / int(unsafe.Sizeof(a[0]))
	best, from := a[0], a
	for rest := a; ; rest = rest[block:] {
		var next T
		if part := rest[:min(block, len(rest))]; greatest {
			next = ReduceMax(part)
		} else {
			next = ReduceMin(part)
		}
		switch {
		case next != next && unsafe.Sizeof(next) == 4:
			return len(a) - len(rest) + findNaN(support.View[float32](rest))
		case next != next:
			return len(a) - len(rest) + findNaN(support.View[float64](rest))
		case len(rest) == len(a), improves(next, best, greatest):
			best, from = next, rest
		}
		if len(rest) <= block {
			break
		}
	}
	start, bits := len(a)-len(from), unsafe.Pointer(&best)
	switch unsafe.Sizeof(best) {
	case 1:
		return start + findBits(bitsOf[int8](from), *(*int8)(bits))
	case 2:
		return start + findBits(bitsOf[int16](from), *(*int16)(bits))
	case 4:
		return start + findBits(bitsOf[int32](from), *(*int32)(bits))
	}
	return start + findBits(bitsOf[int64](from), *(*int64)(bits))
}

// improves reports whether next is beyond best. Neither is NaN.
func improves[T Number](next, best T, greatest bool) bool {
	if T(1)/2 != 0 && next == 0 && best == 0 {
		next, best = 1/next, 1/best // -0 and +0 differ in their reciprocals.
	}
	return next != best && (next > best) == greatest
}
