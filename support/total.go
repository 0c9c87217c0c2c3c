package support

const (
	longBlock  = 64 // the most terms in a block of the first stage
	shortBlock = 8  // the terms in a block of the second
)

// A Total holds the partial results of a float sum or product that is taken in
// the fixed order of the assembly back ends.
type Total[T float32 | float64] struct {
	long              [longBlock]T
	short             [shortBlock]T
	rest              T
	longEnd, shortEnd int // the first term past each stage
	mask              int // the terms in a long block, less one
	product           bool
}

// Start begins a sum, or a product, of start and n terms. A long block has the
// given number of terms: a power of two from 8 to 64.
func (t *Total[T]) Start(start T, n, block int, product bool) {
	n = max(n, 0)
	t.rest, t.product, t.mask = start, product, block-1
	t.longEnd, t.shortEnd = n&^t.mask, n&^(shortBlock-1)
	identity := -Var(T(0))
	if product {
		identity = 1
	}
	for i := range t.short {
		t.short[i] = identity
	}
	for i := range min(block, t.longEnd) {
		t.long[i] = identity
	}
}

// At returns the partial result that term i goes into.
func (t *Total[T]) At(i int) *T {
	switch {
	case i < t.longEnd:
		return &t.long[i&t.mask&(longBlock-1)]
	case i < t.shortEnd:
		return &t.short[i&(shortBlock-1)]
	}
	return &t.rest
}

// End returns the total, with x as the partial result at i. It leaves t as it is.
func (t *Total[T]) End(i int, x T) T {
	if t.shortEnd == 0 {
		return x
	}
	u := *t
	*u.At(i) = x
	if u.longEnd > 0 {
		u.halve(u.long[:u.mask+1], shortBlock)
		for j := range u.short {
			u.short[j] = u.combine(u.long[j], u.short[j])
		}
	}
	u.halve(u.short[:], 1)
	return u.combine(u.short[0], u.rest)
}

func (t *Total[T]) combine(a, b T) T {
	if t.product {
		return a * b
	}
	return a + b
}

// halve combines the second half of s into the first until n elements are left.
func (t *Total[T]) halve(s []T, n int) {
	for half := len(s) / 2; half >= n; half /= 2 {
		for i, x := range s[half : 2*half] {
			s[i] = t.combine(s[i], x)
		}
	}
}
