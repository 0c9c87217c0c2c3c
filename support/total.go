package support

const (
	longBlock  = 64 // the most terms in a block of the first stage
	shortBlock = 8  // the terms in a block of the second
)

// A Total takes a float sum or product in the fixed order of the assembly back
// ends, without knowing the number of terms ahead. Its user counts the terms of
// the current block, so that the count can stay in a register.
type Total[T float32 | float64] struct {
	terms, partial [longBlock]T
	block          int
	product, full  bool
}

// Start begins a sum, or a product, whose blocks have the given number of
// terms: a power of two from 8 to 64.
func (t *Total[T]) Start(block int, product bool) { t.block, t.product, t.full = block, product, false }

// Put sets term i of the current block.
func (t *Total[T]) Put(i int, x T) { t.terms[i&(longBlock-1)] = x }

// Flush ends a block all of whose terms are set.
func (t *Total[T]) Flush() {
	if t.full {
		t.merge(t.partial[:t.block], t.terms[:])
	} else {
		t.partial, t.full = t.terms, true
	}
}

// End returns the total of start, the flushed blocks and the n terms since.
func (t *Total[T]) End(start T, n int) T {
	whole := n &^ (shortBlock - 1)
	for _, x := range t.terms[whole:n] {
		start = t.combine(start, x)
	}
	if whole == 0 && !t.full {
		return start
	}
	scratch := *t
	return t.combine(scratch.fold(whole), start)
}

// fold returns the total of the flushed blocks and the whole short blocks since, and uses t up.
func (t *Total[T]) fold(whole int) T {
	if whole == t.block {
		t.Flush()
		whole = 0
	}
	short := t.terms[:shortBlock]
	for i := shortBlock; i < whole; i += shortBlock {
		t.merge(short, t.terms[i:])
	}
	if t.full {
		long := t.halve(t.partial[:t.block], shortBlock)
		if whole > 0 {
			t.merge(long, short)
		}
		short = long
	}
	return t.halve(short, 1)[0]
}

func (t *Total[T]) combine(a, b T) T {
	if t.product {
		return a * b
	}
	return a + b
}

// merge combines each element of dst with that of src.
func (t *Total[T]) merge(dst, src []T) {
	for i, x := range src[:len(dst)] {
		dst[i] = t.combine(dst[i], x)
	}
}

// halve merges the two halves of s until n elements are left.
func (t *Total[T]) halve(s []T, n int) []T {
	for len(s) > n {
		half := len(s) / 2
		t.merge(s[:half], s[half:])
		s = s[:half]
	}
	return s
}
