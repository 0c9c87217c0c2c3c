package kernel

// CopyReversed stores a in dst, last element first. They are apart.
func CopyReversed[T Opaque](dst, a []T) {
	for i := range dst {
		dst[i] = a[len(dst)-1-i]
	}
}

// SwapReversed exchanges the reverses of a and b, which are apart.
func SwapReversed[T Opaque](a, b []T) {
	for i := range a {
		j := len(a) - 1 - i
		a[i], b[j] = b[j], a[i]
	}
}

// Zip stores a[i] and b[i] in each dst[i]. It is apart from them.
func Zip[T Opaque](dst [][2]T, a, b []T) {
	for i := range dst {
		dst[i] = [2]T{a[i], b[i]}
	}
}

// Unzip undoes Zip. All three slices are apart.
func Unzip[T Opaque](even, odd []T, a [][2]T) {
	for i := range even {
		even[i], odd[i] = a[i][0], a[i][1]
	}
}

// Filter stores in dst, which has room for them, the elements of a where mask
// is set, and returns their number.
func Filter[T Opaque](dst, a []T, mask []bool) int {
	if len(dst) == 0 {
		return 0
	}
	n := 0
	for i, x := range a {
		if mask[i] {
			dst[n] = x
			n++
		}
	}
	return n
}

// FilterLoosely is Filter, but may spoil the next 8 elements of dst, which has room for that.
//
//library:overshoots
func FilterLoosely[T Opaque](dst, a []T, mask []bool) int { return Filter(dst, a, mask) }

// Pick stores table[indices[i]] in each dst[i]. It is apart from the table.
func Pick[T Opaque, I Index](dst []T, indices []I, table []T) {
	if len(table) == 0 {
		return
	}
	for i := range dst {
		dst[i] = table[indices[i]]
	}
}
