package kernel

import (
	"unsafe"

	"github.com/lanes/lanes/vec"
)

// A vector is a vector type V of signed integers K. Its unsigned twin is U, and its mask M.
type vector[K Key, V, U any, M mask[M]] interface {
	Len() int
	Lane(int) K
	Store([]K)
	StorePart([]K) int
	ToBits() U
	Min(V) V
	Max(V) V
	Or(V) V
	AddScalar(K) V
	AndScalar(K) V
	XorScalar(K) V
	EqualScalar(K) M
	GreaterEqualScalar(K) M
	LessEqualScalar(K) M
	IfElse(M, V) V
	Shuffle(U) V
	Shuffle2(V, U) V
	InterleaveLo(V) V
	InterleaveHi(V) V
	Reverse() V
	Compress(M) V
	PrefixSum() V
}

type mask[M any] interface {
	Or(M) M
	Not() M
	Count() int
}

// A register holds the functions of a vector type that are not its methods.
type register[K Key, V vector[K, V, U, M], U any, M mask[M]] struct {
	load      func([]K) V
	loadPart  func([]K) (V, int)
	broadcast func(K) V
}

// An arranger moves elements about, a register at a time.
type arranger[K Key] interface {
	Lanes() int
	SortShort(a []K)
	Pivot(a []K) K
	Partition(a []K, pivot K) int
	Transpose(dst, src []K, rows, columns int)
}

// inRegisters returns the arranger for registers of 16, 32 or 64 bytes. Those for bytes have 16.
func inRegisters[K Key](bytes int) arranger[K] {
	return registerOf(unsafe.Sizeof(K(0)), bytes).(arranger[K])
}

func registerOf(size uintptr, bytes int) any {
	switch {
	case size == 1:
		return register[int8, vec.Char16, vec.UChar16, vec.Mask16]{vec.LoadChar16, vec.LoadChar16Part, vec.BroadcastChar16}
	case size == 2 && bytes == 64:
		return register[int16, vec.Short32, vec.UShort32, vec.Mask32]{vec.LoadShort32, vec.LoadShort32Part, vec.BroadcastShort32}
	case size == 2: // One table of shuffles partitions no more lanes.
		return register[int16, vec.Short8, vec.UShort8, vec.Mask8]{vec.LoadShort8, vec.LoadShort8Part, vec.BroadcastShort8}
	case size == 4 && bytes == 64:
		return register[int32, vec.Int16, vec.UInt16, vec.Mask16]{vec.LoadInt16, vec.LoadInt16Part, vec.BroadcastInt16}
	case size == 4 && bytes == 32:
		return register[int32, vec.Int8, vec.UInt8, vec.Mask8]{vec.LoadInt8, vec.LoadInt8Part, vec.BroadcastInt8}
	case size == 4:
		return register[int32, vec.Int4, vec.UInt4, vec.Mask4]{vec.LoadInt4, vec.LoadInt4Part, vec.BroadcastInt4}
	case bytes == 64:
		return register[int64, vec.Long8, vec.ULong8, vec.Mask8]{vec.LoadLong8, vec.LoadLong8Part, vec.BroadcastLong8}
	case bytes == 32:
		return register[int64, vec.Long4, vec.ULong4, vec.Mask4]{vec.LoadLong4, vec.LoadLong4Part, vec.BroadcastLong4}
	}
	return register[int64, vec.Long2, vec.ULong2, vec.Mask2]{vec.LoadLong2, vec.LoadLong2Part, vec.BroadcastLong2}
}

func (register[K, V, U, M]) Lanes() int { return (*new(V)).Len() }

// iota has i in lane i.
func (r register[K, V, U, M]) iota() V { return r.broadcast(1).PrefixSum().AddScalar(-1) }

// mostRows is the number of registers that a table of rows has.
const mostRows = 16

// unrolled calls f with each number below n, which is at most mostRows. Unlike a loop's
// counter, each is a constant, so an array that f indexes stays in registers.
func unrolled(n int, f func(i int)) {
	below := func(n, i int) {
		if i < n {
			f(i)
		}
	}
	four := func(n, i int) { below(n, i); below(n, i+1); below(n, i+2); below(n, i+3) }
	four(n, 0)
	four(n, 4)
	four(n, 8)
	four(n, 12)
}

// doubling calls f with each power of two below limit, which is at most 32, least first.
func doubling(limit int, f func(power int)) {
	unrolled(5, func(i int) {
		if 1<<i < limit {
			f(1 << i)
		}
	})
}

// halving is doubling, greatest first. The limit is a power of two.
func halving(limit int, f func(power int)) { doubling(limit, func(power int) { f(limit / 2 / power) }) }

// byColumns rearranges n rows so that their lanes, read row by row, are what they were column by column.
func (register[K, V, U, M]) byColumns(rows *[mostRows]V, n int) {
	doubling(n, func(int) {
		old := *rows
		unrolled(n/2, func(i int) {
			rows[2*i], rows[2*i+1] = old[i].InterleaveLo(old[i+n/2]), old[i].InterleaveHi(old[i+n/2])
		})
	})
}
