package kernel

import "unsafe"

// The functions here order signed integers. The root turns the other types into such keys, and back.

func greatestKey[K Key]() K { return 1<<(8*unsafe.Sizeof(K(0))-1) - 1 }

// flipped has the bits of flip inverted if x is negative.
func flipped[K Key](x, flip K) K { return x ^ x>>(8*unsafe.Sizeof(x)-1)&flip }

// Recode adds before to each element, inverts the bits of flip if it is then negative, and adds after.
func Recode[K WideKey](a []K, before, flip, after K) {
	for i, x := range a {
		a[i] = flipped(x+before, flip) + after
	}
}

// Ascends reports whether the keys of a are in order.
func Ascends[K Key](a []K, flip, offset K) bool {
	for i := 1; i < len(a); i++ {
		if flipped(a[i], flip)+offset < flipped(a[i-1], flip)+offset {
			return false
		}
	}
	return true
}

// SortShort sorts up to 16 registers' worth, with 8 lanes to a register of 16-bit keys below AVX-512.
//
//library:registers
func SortShort[K WideKey](a []K, registerBytes int) {
	if registerBytes == 0 {
		insertionSort(a)
		return
	}
	inRegisters[K](registerBytes).SortShort(a)
}

func insertionSort[K Key](a []K) {
	for i := 1; i < len(a); i++ {
		x, j := a[i], i
		for ; j > 0 && a[j-1] > x; j-- {
			a[j] = a[j-1]
		}
		a[j] = x
	}
}

// Partition picks a pivot below greatest, which no element exceeds and some may be
// below. It moves the n elements that are at most the pivot to the front. The slice is too long for SortShort.
//
//library:registers
func Partition[K WideKey](a []K, greatest K, registerBytes int) (n int64, pivot K) {
	if registerBytes == 0 {
		pivot = min(ninther(len(a)-1, func(i int) K { return a[i] }, func(x, y K) (K, K) { return min(x, y), max(x, y) }), greatest-1)
		return int64(partitionInTurn(a, pivot)), pivot
	}
	r := inRegisters[K](registerBytes)
	pivot = min(r.Pivot(a), greatest-1)
	return int64(r.Partition(a, pivot)), pivot
}

// partitionInTurn is Lomuto's partition, without a branch.
func partitionInTurn[K Key](a []K, pivot K) (n int) {
	for i, x := range a {
		a[i], a[n] = a[n], x
		step := 0
		if x <= pivot {
			step = 1
		}
		n += step
	}
	return n
}

func median[T any](x, y, z T, order func(x, y T) (lo, hi T)) T {
	x, y = order(x, y)
	y, _ = order(y, z)
	_, y = order(x, y)
	return y
}

// ninther returns the median of three medians of three samples, from places between 0 and last.
func ninther[T any](last int, sample func(i int) T, order func(x, y T) (lo, hi T)) T {
	step := last >> 3
	three := func(i int) T { return median(sample(i), sample(i+3*step), sample(i+6*step), order) }
	return median(three(0), three(step), three(2*step), order)
}

// Pivot takes a ninther in each lane, and then medians across the lanes.
func (r register[K, V, U, M]) Pivot(a []K) K {
	order := func(x, y V) (V, V) { return x.Min(y), x.Max(y) }
	v := ninther(len(a)-r.Lanes(), func(i int) V { return r.load(a[i:]) }, order)
	across := func(by K) {
		v = median(v, v.Shuffle(r.iota().AddScalar(by).ToBits()), v.Shuffle(r.iota().AddScalar(2*by).ToBits()), order)
	}
	if r.Lanes() >= 4 {
		across(1)
	}
	if r.Lanes() >= 8 {
		across(3)
	}
	return v.Lane(0)
}

// Partition works inwards from both ends. It holds back two blocks, which leaves
// room to store a whole register at each end, of which only some lanes belong there.
func (r register[K, V, U, M]) Partition(a []K, pivot K) int {
	n := r.Lanes()
	front, back := 0, len(a) // what lies outside them is done
	put := func(v V, low M) {
		v = v.Compress(low).Or(v.Compress(low.Not()).Reverse())
		v.Store(a[front:])
		v.Store(a[back-n:])
		count := low.Count()
		front, back = front+count, back+count-n
	}
	loadBlock := func(i int) [4]V { return [4]V{r.load(a[i:]), r.load(a[i+n:]), r.load(a[i+2*n:]), r.load(a[i+3*n:])} }
	putBlock := func(block [4]V) { unrolled(4, func(i int) { put(block[i], block[i].LessEqualScalar(pivot)) }) }

	size := 4 * n
	from, to := size, len(a)-size // what lies between them is unread
	block, last := loadBlock(0), loadBlock(to)

	// What does not fill a block goes first. Lanes past the odd ones pass for low, and are then disowned.
	odd, v := len(a)&(n-1), r.load(a[from:])
	put(v, v.LessEqualScalar(pivot).Or(r.iota().GreaterEqualScalar(K(odd))))
	front -= n - odd
	for from += odd; (to-from)&(size-1) != 0; from += n {
		v := r.load(a[from:])
		put(v, v.LessEqualScalar(pivot))
	}

	// Each block is read a turn early, from the end that has less room, so that it need not wait for the counts.
	for from < to {
		fromFront := size & (int(int64(from-front-size-1) >> 63))
		at := to - size
		if fromFront != 0 {
			at = from
		}
		from, to = from+fromFront, to+fromFront-size
		next := loadBlock(at)
		putBlock(block)
		block = next
	}
	putBlock(block)
	putBlock(last)
	return front
}
