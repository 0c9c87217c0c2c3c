package kernel

// A short slice is sorted in a table of registers by a fixed network of comparisons.
// The order runs down each column and then to the next, so most comparisons are
// between whole rows, and need no shuffle.

// SortShort sorts up to mostRows registers' worth.
func (r register[K, V, U, M]) SortShort(a []K) {
	switch n := r.Lanes(); {
	case len(a) > 8*n:
		r.sortInRows(a, 16)
	case len(a) > 4*n:
		r.sortInRows(a, 8)
	case len(a) > 2*n:
		r.sortInRows(a, 4)
	case len(a) >= n:
		r.sortInRows(a, 2)
	case n <= 4:
		insertionSort(a)
	default:
		part, _ := r.loadPart(a)
		padding := r.broadcast(greatestKey[K]())
		rows := [mostRows]V{padding.IfElse(r.iota().GreaterEqualScalar(K(len(a))), part), padding}
		r.sortTable(&rows, 2)
		rows[0].StorePart(a)
	}
}

// sortInRows sorts a slice that fills at least half of n registers.
func (r register[K, V, U, M]) sortInRows(a []K, n int) {
	// A row that would pass the end of a ends there instead, and so starts early by some lanes.
	place := func(row int) (start int, early K) {
		start = row * r.Lanes()
		if row < n/2 {
			return start, 0
		}
		last := min(start, len(a)-r.Lanes())
		return last, K(start - last)
	}
	var rows [mostRows]V
	unrolled(n, func(i int) {
		start, early := place(i)
		rows[i] = r.load(a[start:]).IfElse(r.iota().GreaterEqualScalar(early), r.broadcast(greatestKey[K]()))
	})
	r.sortTable(&rows, n)
	// Last row first, so that what a row stores in its early lanes is overwritten.
	unrolled(n, func(i int) {
		start, early := place(n - 1 - i)
		rows[n-1-i].Shuffle(r.iota().AddScalar(-early).ToBits()).Store(a[start:])
	})
}

// sortTable sorts the lanes of n rows. It sorts each column, and then merges ever wider runs of columns.
func (r register[K, V, U, M]) sortTable(rows *[mostRows]V, n int) {
	order := func(i, j int) { rows[i], rows[j] = rows[i].Min(rows[j]), rows[i].Max(rows[j]) }

	// Batcher's odd-even merge sort.
	doubling(n, func(run int) {
		halving(2*run, func(gap int) {
			unrolled(n-gap, func(i int) {
				if i&gap == gap%run && i/(2*run) == (i+gap)/(2*run) {
					order(i, i+gap)
				}
			})
		})
	})

	// His bitonic merge: compare one run with the reverse of the next, and then at ever smaller gaps.
	doubling(r.Lanes(), func(run int) {
		unrolled(n/2, func(i int) {
			top, bottom := &rows[i], &rows[n-1-i]
			r.orderMirrored(top, bottom, run)
			halving(run, func(gap int) { r.orderLanes(top, bottom, gap) })
		})
		halving(n, func(gap int) {
			unrolled(n, func(i int) {
				if i&gap == 0 {
					order(i, i+gap)
				}
			})
		})
	})
	r.byColumns(rows, n)
}

// pick has a[i^fromA] in each lane i that lacks the given bit, and b[i^fromB] in the others.
func (r register[K, V, U, M]) pick(bit int, a V, fromA int, b V, fromB int) V {
	i := r.iota()
	return a.Shuffle2(b, i.XorScalar(K(fromA)).IfElse(i.AndScalar(K(bit)).EqualScalar(0), i.XorScalar(K(fromB+r.Lanes()))).ToBits())
}

// swapLanes exchanges each lane of a that has the given bit with the lane of b that lacks it.
func (r register[K, V, U, M]) swapLanes(a, b V, bit int) (V, V) {
	return r.pick(bit, a, 0, b, bit), r.pick(bit, a, bit, b, 0)
}

// orderLanes orders the lanes that are gap apart in each of two rows. Taking two
// rows at once lets every lane of a Min or Max do useful work.
func (r register[K, V, U, M]) orderLanes(a, b *V, gap int) {
	x, y := r.swapLanes(*a, *b, gap)
	*a, *b = r.swapLanes(x.Min(y), x.Max(y), gap)
}

// orderMirrored orders each lane of two rows with the other row's lane that mirrors it within two runs.
func (r register[K, V, U, M]) orderMirrored(a, b *V, run int) {
	mirror := 2*run - 1
	x, y := r.pick(run, *a, 0, *b, run), r.pick(run, *b, mirror, *a, mirror^run)
	x, y = x.Min(y), x.Max(y)
	*a, *b = r.pick(run, x, 0, y, mirror^run), r.pick(run, x, run, y, mirror)
}
