package lanes

import "unsafe"

// Sort and TopK compare keys: signed integers of the elements' size, in the same order.
type (
	key     interface{ ~int8 | wideKey }
	wideKey interface{ ~int16 | ~int32 | ~int64 }
)

// A coding turns the bits of an element into its key, one to one.
type coding[K key] struct {
	flip   K // the bits that are inverted if the top one is set
	offset K // is then added
}

// codingOf inlines, and folds to constants. The offset of a float wraps the positive
// NaNs around, so that they come first, before the negative ones.
func codingOf[T Number, K key]() coding[K] {
	size := unsafe.Sizeof(K(0))
	top := K(1) << (8*size - 1)
	switch {
	case T(1)/2 != 0:
		return coding[K]{^top, 1<<(23+size/8*29) - 1}
	case T(0)-1 > 0:
		return coding[K]{0, top}
	}
	return coding[K]{}
}

func greatestKey[K key]() K { return 1<<(8*unsafe.Sizeof(K(0))-1) - 1 }

func (c coding[K]) key(x K) K { return x ^ x>>(8*unsafe.Sizeof(x)-1)&c.flip + c.offset }

// element undoes key.
func (c coding[K]) element(key K) K {
	key -= c.offset
	return key ^ key>>(8*unsafe.Sizeof(key)-1)&c.flip
}

// bitsOf returns the memory of a as integers of the same size. It is support.View, without the test of a new length.
func bitsOf[K key, T Number](a []T) []K { return *(*[]K)(unsafe.Pointer(&a)) }
