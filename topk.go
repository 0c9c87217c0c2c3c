package lanes

import (
	"unsafe"

	"github.com/lanes/lanes/support"
)

// TopK stores the indices of the len(indices) greatest elements of a, greatest
// first, and the lower index first on a tie. As in [Sort], +0 is greater than -0,
// and NaN is least. It panics if a has too few elements.
func TopK[T Number](indices []int, a []T) {
	if len(indices) > len(a) {
		panic(unequal("TopK", "indices a", len(indices), len(a)))
	}
	switch a := apart(indices, a); unsafe.Sizeof(a[0]) {
	case 1:
		topK[T](indices, bitsOf[int8](a))
	case 2:
		topK[T](indices, bitsOf[int16](a))
	case 4:
		topK[T](indices, bitsOf[int32](a))
	default:
		topK[T](indices, bitsOf[int64](a))
	}
}

// topK keeps the best indices so far in a heap, with the worst on top. Few elements
// beat that one, so nearly all the time goes on a vector search for the next that does.
func topK[T Number, K key](heap []int, a []K) {
	if len(heap) == 0 {
		return
	}
	for i := len(heap) - 1; i >= 0; i-- {
		sink[T](heap, a, i, i)
	}
	const lookahead = 8 // While the best come this close together, a call would only slow the search.
	c := codingOf[T, K]()
	bar := c.rank(a[heap[0]])
	for i, searchAt := len(heap), 0; i < len(a) && bar != greatestKey[K](); i++ {
		if i >= searchAt {
			next := []K{c.element(bar + 1)}
			skipped := findAtLeast(support.View[T](a[i:]), support.View[T](next)[0])
			if skipped < 0 {
				break
			}
			i += skipped
			searchAt = i + lookahead
		}
		if c.key(a[i]) > bar {
			sink[T](heap, a, 0, i)
			bar, searchAt = c.rank(a[heap[0]]), i+lookahead
		}
	}
	for last := len(heap) - 1; last > 0; last-- {
		worst := heap[0]
		sink[T](heap[:last], a, 0, heap[last])
		heap[last] = worst
	}
}

// rank is the key, but the same for all NaNs, which have the first 2*offset keys.
func (c coding[K]) rank(x K) K {
	if c.flip == 0 {
		return x + c.offset
	}
	return max(c.key(x), c.flip+2*c.offset)
}

// sink puts an index into a hole in the heap, or as far below as it belongs.
func sink[T Number, K key](heap []int, a []K, hole, index int) {
	c := codingOf[T, K]()
	rank := c.rank(a[index])
	for hole < len(heap)/2 {
		child := 2*hole + 1
		worst, lowest := heap[child], c.rank(a[heap[child]])
		if child+1 < len(heap) {
			if other, r := heap[child+1], c.rank(a[heap[child+1]]); r < lowest || r == lowest && other > worst {
				child, worst, lowest = child+1, other, r
			}
		}
		if rank < lowest || rank == lowest && index > worst {
			break
		}
		heap[hole], hole = worst, child
	}
	heap[hole] = index
}
