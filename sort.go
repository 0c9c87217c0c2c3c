package lanes

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/support"
)

// Sort puts a in ascending order, as [slices.Sort] does, with NaNs first and -0
// before +0. It keeps the bits of every element, works in place without
// allocating, and takes O(n log n) time at worst.
func Sort[T Number](a []T) {
	switch size := unsafe.Sizeof(a[0]); {
	case len(a) < 2:
	case len(a) <= 3 && !isFloat[T](): // Any call would take longer than this.
		c := codingOf[T, int64]()
		x, y, z := sortThree(c.key(int64(a[0])), c.key(int64(a[1])), c.key(int64(a[len(a)-1])))
		a[1], a[0], a[len(a)-1] = T(c.element(y)), T(c.element(x)), T(c.element(z))
	case len(a) <= 3 && size == 4:
		sortThreeFloats[T](bitsOf[int32](a))
	case len(a) <= 3:
		sortThreeFloats[T](bitsOf[int64](a))
	case size == 1:
		if raw := bitsOf[int8](a); !sortEasily[T](raw) {
			sortBytes(raw, codingOf[T, int8]())
		}
	case size == 2:
		if raw := bitsOf[int16](a); !sortEasily[T](raw) {
			sortWide(raw, codingOf[T, int16]())
		}
	case size == 4:
		if raw := bitsOf[int32](a); !sortEasily[T](raw) {
			sortWide(raw, codingOf[T, int32]())
		}
	default:
		if raw := bitsOf[int64](a); !sortEasily[T](raw) {
			sortWide(raw, codingOf[T, int64]())
		}
	}
}

// sortThree also serves for two keys, if the last is given twice and the middle result is dropped.
func sortThree(x, y, z int64) (_, _, _ int64) {
	lo, hi := min(x, y), max(x, y)
	return min(lo, z), max(lo, min(hi, z)), max(hi, z)
}

func sortThreeFloats[T Number, K key](a []K) {
	c := codingOf[T, K]()
	x, y, z := sortThree(int64(c.key(a[0])), int64(c.key(a[1])), int64(c.key(a[len(a)-1])))
	a[1], a[0], a[len(a)-1] = c.element(K(y)), c.element(K(x)), c.element(K(z))
}

// The lengths up to which Go is quicker than a call of assembly.
const (
	shortSort = 8  // to sort
	shortScan = 32 // to find that a slice is in order
)

// sortEasily sorts the bits of elements of type T if they are few, in order or in reverse order. It reports whether it has.
func sortEasily[T Number, K key](a []K) bool {
	c := codingOf[T, K]()
	last := c.key(a[0])
	var falling K // Inverted keys rise where the keys fall.
	if last > c.key(a[len(a)-1]) {
		falling = -1
	}
	last ^= falling
	scanned, whole := a[1:], len(a) <= shortScan || backend.Active() == backend.Generic
	if !whole {
		scanned = a[1:shortSort] // That rules out nearly every other slice.
	}
	for _, x := range scanned {
		if x = c.key(x) ^ falling; x < last {
			return len(a) <= shortSort && sortFew[T](a)
		}
		last = x
	}
	switch {
	case falling == 0:
	case whole:
		slices.Reverse(a)
	default:
		Reverse(a, a)
	}
	return whole || ascends(a, c.flip, c.offset)
}

// sortFew sorts four to eight elements by Batcher's network, which has no branch to mispredict. It returns true.
func sortFew[T Number, K key](a []K) bool {
	c := codingOf[T, K]()
	get := func(i int) int64 {
		if i < len(a) {
			return int64(c.key(a[i]))
		}
		return math.MaxInt64
	}
	put := func(i int, key int64) {
		if i < len(a) {
			a[i] = c.element(K(key))
		}
	}
	k0, k1, k2, k3 := sortFour(get(0), get(1), get(2), get(3))
	if len(a) > 4 {
		k4, k5, k6, k7 := sortFour(get(4), get(5), get(6), get(7))
		k0, k2, k4, k6 = mergePairs(k0, k2, k4, k6)
		k1, k3, k5, k7 = mergePairs(k1, k3, k5, k7)
		k1, k2 = ordered(k1, k2)
		k3, k4 = ordered(k3, k4)
		k5, k6 = ordered(k5, k6)
		put(4, k4)
		put(5, k5)
		put(6, k6)
		put(7, k7)
	}
	put(0, k0)
	put(1, k1)
	put(2, k2)
	put(3, k3)
	return true
}

func ordered(x, y int64) (lo, hi int64) { return min(x, y), max(x, y) }

func sortFour(w, x, y, z int64) (_, _, _, _ int64) {
	return mergePairs(min(w, x), max(w, x), min(y, z), max(y, z))
}

// mergePairs sorts four keys, given that w <= x and y <= z.
func mergePairs(w, x, y, z int64) (_, _, _, _ int64) {
	lo, hi := max(w, y), min(x, z)
	return min(w, y), min(lo, hi), max(lo, hi), max(x, z)
}

func sortWide[K wideKey](a []K, c coding[K]) {
	if c != (coding[K]{}) {
		recode(a, 0, c.flip, c.offset)
	}
	sortKeys(a)
	if c != (coding[K]{}) {
		recode(a, -c.offset, c.flip, 0)
	}
}

func sortKeys[K wideKey](a []K) {
	quicksort(a, ^greatestKey[K](), greatestKey[K](), 2*bits.Len(uint(len(a))))
}

// quicksort sorts keys that lie from least to greatest. Those bounds close in on a key that
// is repeated. Once it has split a to the given depth, it leaves the rest to a sort with no bad case.
func quicksort[K wideKey](a []K, least, greatest K, depth int) {
	for short := longestShort(unsafe.Sizeof(least)); least != greatest; depth-- {
		switch {
		case len(a) <= short:
			sortShort(a)
			return
		case depth == 0:
			slices.Sort(a)
			return
		}
		n, pivot := partition(a, greatest)
		quicksort(a[:n], least, pivot, depth-1)
		a, least = a[n:], pivot+1
	}
}

// longestShort is the most keys of a size that sortShort takes.
func longestShort(size uintptr) int {
	const registers = 16
	switch b := backend.Active(); {
	case b == backend.Generic:
		return registers
	case b == backend.AVX512:
		return registers * 64 / int(size)
	case b == backend.AVX2 && size > 2:
		return registers * 32 / int(size)
	}
	return registers * 16 / int(size)
}

// sortBytes counts each value, unless there are so few bytes that most of the time would go on the counters.
func sortBytes(a []int8, c coding[int8]) {
	switch {
	case len(a) <= 64:
		sortWidened(a, c, make([]int16, 64))
	case len(a) <= 1024 && backend.Active() != backend.Generic:
		sortWidened(a, c, make([]int16, 1024))
	default:
		var counts [256]int
		for _, x := range a {
			counts[uint8(x)]++
		}
		for i := range counts {
			x := c.element(int8(i - 128))
			n := counts[uint8(x)]
			Fill(a[:n], x)
			a = a[n:]
		}
	}
}

func sortWidened(a []int8, c coding[int8], room []int16) {
	wide := room[:len(a)]
	if c.offset == 0 {
		Convert(wide, a)
	} else {
		Convert(wide, support.View[uint8](a))
	}
	sortKeys(wide)
	Convert(a, wide)
}
