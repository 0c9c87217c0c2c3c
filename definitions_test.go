package lanes_test

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

// inOrder combines n terms as the package's documentation says. Sharers is 1, 2
// or 4: the number by which several sums in one loop divide the long blocks.
func inOrder[T lanes.Number](n, sharers int, identity T, op func(x, y T) T, term func(i int) T) T {
	k := 256 / max(int(unsafe.Sizeof(identity)), 4) / sharers
	long, short, rest := slices.Repeat([]T{identity}, k), slices.Repeat([]T{identity}, 8), identity
	for i := range n {
		switch {
		case i < n-n%k:
			long[i%k] = op(long[i%k], term(i))
		case i < n-n%8:
			short[i%8] = op(short[i%8], term(i))
		default:
			rest = op(rest, term(i))
		}
	}
	halve := func(sums []T, to int) []T {
		for ; len(sums) > to; sums = sums[:len(sums)/2] {
			tabulate(sums[:len(sums)/2], func(i int) T { return op(sums[i], sums[i+len(sums)/2]) })
		}
		return sums
	}
	return op(halve(append(halve(long, 8), short...), 1)[0], rest)
}

func sumOf[T lanes.Number](n, sharers int, term func(i int) T) T {
	if n == 0 {
		return 0
	}
	return inOrder(n, sharers, T(math.Copysign(0, -1)), func(x, y T) T { return x + y }, term)
}

func sum[T lanes.Number](a []T) T { return sumOf(len(a), 1, func(i int) T { return a[i] }) }

func dot[T lanes.Number](a, b []T) T {
	return sumOf(len(a), 1, func(i int) T { return T(a[i] * b[i]) })
}

func firstIndex[T lanes.Number](best func([]T) T) func([]T) int {
	return func(a []T) int {
		if len(a) == 0 {
			return -1
		}
		want := best(a)
		return slices.IndexFunc(a, func(x T) bool { return lanetest.Same(x, want) })
	}
}

func reductions[T lanes.Number](c catalog[T]) {
	for _, s := range []*subject{
		c.add("Sum", 0, lanes.Sum[T], sum[T]),
		c.add("Dot", 0, lanes.Dot[T], dot[T]),
		c.add("Product", 0, lanes.Product[T], func(a []T) T {
			return inOrder(len(a), 1, 1, func(x, y T) T { return x * y }, func(i int) T { return a[i] })
		}),
		c.add("ArgMin", 0, lanes.ArgMin[T], firstIndex(slices.Min[[]T])),
		c.add("ArgMax", 0, lanes.ArgMax[T], firstIndex(slices.Max[[]T])),
		c.add("PrefixSum", 1, lanes.PrefixSum[T], func(dst, a []T) {
			for i := range copy(dst, a) - 1 {
				dst[i+1] += dst[i]
			}
		}),
	} {
		s.combines = true
	}
	for _, s := range []*subject{
		c.add("ReduceMin", 0, lanes.ReduceMin[T], slices.Min[[]T]),
		c.add("ReduceMax", 0, lanes.ReduceMax[T], slices.Max[[]T]),
		c.add("MinMax", 0, lanes.MinMax[T], func(a []T) (T, T) { return slices.Min(a), slices.Max(a) }),
	} {
		s.combines, s.needsElements = true, true
	}
}

func combined[T any](a, b []T, op func(x, y T) T) []T {
	out := make([]T, len(a))
	tabulate(out, func(i int) T { return op(a[i], b[i]) })
	return out
}

func difference[T lanes.Float](a, b []T) []T { return combined(a, b, func(x, y T) T { return x - y }) }

// rescaled returns a times the power of two that keeps its squares in range, and that power.
func rescaled[T lanes.Float](a []T, squares T) ([]T, T) {
	scale := scalar.NormScale(squares)
	return combined(a, a, func(x, _ T) T { return x * scale }), scale
}

func norm[T lanes.Float](a []T) T {
	w, scale := rescaled(a, dot(a, a))
	return scalar.Sqrt(dot(w, w)) / scale
}

func normalize[T lanes.Float](dst, a []T) {
	w, _ := rescaled(a, dot(a, a))
	if n := scalar.Sqrt(dot(w, w)); n == 0 {
		copy(dst, a)
	} else {
		tabulate(dst, func(i int) T { return w[i] / n })
	}
}

func cosine[T lanes.Float](a, b []T) T {
	dot := func(a, b []T) T { return sumOf(len(a), 4, func(i int) T { return T(a[i] * b[i]) }) + 0 }
	a, _ = rescaled(a, dot(a, a))
	b, _ = rescaled(b, dot(b, b))
	aa, bb := float64(dot(a, a)), float64(dot(b, b))
	norms := math.Sqrt(aa * bb)
	if !scalar.IsNormal(aa * bb) {
		norms = math.Sqrt(aa) * math.Sqrt(bb)
	}
	return T(min(max(float64(dot(a, b))/norms, -1), 1))
}

func variance[T lanes.Float](a []T) T {
	if len(a) == 0 {
		return T(math.NaN())
	}
	n := T(len(a))
	about := func(mean T) (residue, squares, excess T) {
		residue = sumOf(len(a), 2, func(i int) T { return a[i] - mean })
		squares = sumOf(len(a), 2, func(i int) T { return T((a[i] - mean) * (a[i] - mean)) })
		return residue, squares, T(residue / n * residue)
	}
	quarter := func(i int) T { return a[len(a)/4*i] - a[0] }
	guess := a[0] + T((quarter(1)+quarter(2)+quarter(3))/4)
	residue, squares, excess := about(guess)
	if guessWillDo := excess <= squares-excess; !guessWillDo || math.IsInf(float64(squares), 0) {
		_, squares, excess = about(guess + residue/n)
	}
	return max(squares-excess, 0) / n
}

func softmax[T lanes.Float](dst, a []T) {
	if len(a) > 0 {
		top := slices.Max(a)
		tabulate(dst, func(i int) T { return scalar.Exp(a[i] - top) })
		scale := 1 / sum(dst)
		tabulate(dst, func(i int) T { return dst[i] * scale })
	}
}

// statistics pins down the bits. TestAccuracy compares the values with exact ones.
func statistics[T lanes.Float](c catalog[T]) {
	for _, s := range []*subject{
		c.add("Norm", 0, lanes.Norm[T], norm[T]),
		c.add("Distance", 0, lanes.Distance[T], func(a, b []T) T { return norm(difference(a, b)) }),
		c.add("SquaredDistance", 0, lanes.SquaredDistance[T], func(a, b []T) T { return dot(difference(a, b), difference(a, b)) }),
		c.add("Normalize", 1, lanes.Normalize[T], normalize[T]),
		c.add("Cosine", 0, lanes.Cosine[T], cosine[T]),
		c.add("Mean", 0, lanes.Mean[T], func(a []T) T { return sum(a) / T(len(a)) }),
		c.add("Variance", 0, lanes.Variance[T], variance[T]),
		c.add("Softmax", 1, lanes.Softmax[T], softmax[T]),
	} {
		s.combines = true
	}
}

func smallIntegers[T int8 | uint8 | int16 | uint16](all *[]*subject) {
	c := catalog[T]{all}
	c.add("SumWide", 0, lanes.SumWide[T], func(a []T) (total int64) {
		for _, x := range a {
			total += int64(x)
		}
		return total
	})
	c.add("DotWide", 0, lanes.DotWide[T], func(a, b []T) (total int64) {
		for i := range a {
			total += int64(a[i]) * int64(b[i])
		}
		return total
	})
}

func hamming[T lanes.Integer](a, b []T) (n int) {
	for i := range a {
		n += bits.OnesCount64(lanetest.Bits(a[i] ^ b[i]))
	}
	return n
}

func movements[T lanes.Number](c catalog[T]) {
	c.add("Reverse", 1, lanes.Reverse[T], func(dst, a []T) {
		copy(dst, a)
		slices.Reverse(dst)
	})
	s := c.add("Interleave", 1, lanes.Interleave[T], func(dst, a, b []T) {
		tabulate(dst, func(i int) T { return [2][]T{a, b}[i%2][i/2] })
	})
	s.lengths, s.moves = func(n int) []int { return []int{2 * n, n, n} }, true
	s = c.add("Deinterleave", 2, lanes.Deinterleave[T], func(even, odd, a []T) {
		for i := range even {
			even[i], odd[i] = a[2*i], a[2*i+1]
		}
	})
	s.lengths, s.moves = func(n int) []int { return []int{n, n, 2 * n} }, true
	c.add("Compress", 1, lanes.Compress[T], func(dst, a []T, mask []bool) int {
		dst = dst[:0]
		for i, set := range mask {
			if set {
				dst = append(dst, a[i])
			}
		}
		return len(dst)
	}).anyLength = []int{0}
	for _, add := range []func(catalog[T]){
		gather[T, int8], gather[T, uint8], gather[T, int16], gather[T, uint16],
		gather[T, int32], gather[T, uint32], gather[T, int64], gather[T, uint64],
	} {
		add(c)
	}
}

func gather[T lanes.Number, I lanes.Integer](c catalog[T]) {
	s := c.add("Gather", 1, lanes.Gather[T, I], func(dst, table []T, at []I) {
		tabulate(dst, func(i int) T { return table[at[i]] })
	}, reflect.TypeFor[I]())
	s.lengths = func(n int) []int { return []int{n, tableLength, n} }
	s.special, s.anyLength, s.moves = map[int]flavour{2: indices}, []int{1}, true
}

func masks(all *[]*subject) {
	c := catalog[uint8]{all}
	c.add("Count", 0, lanes.Count, func(mask []bool) int {
		return len(slices.DeleteFunc(mask, func(set bool) bool { return !set }))
	})
	c.add("PackBits", 1, lanes.PackBits, func(dst []uint8, mask []bool) {
		clear(dst)
		for i, set := range mask {
			if set {
				dst[i/8] |= 1 << (i % 8)
			}
		}
	}).lengths = func(n int) []int { return []int{(n + 7) / 8, n} }
	c.add("UnpackBits", 1, lanes.UnpackBits, func(dst []bool, bits []uint8) {
		tabulate(dst, func(i int) bool { return bits[i/8]>>(i%8)&1 != 0 })
	}).lengths = func(n int) []int { return []int{n, (n + 7) / 8} }
}
