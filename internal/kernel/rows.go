package kernel

import (
	"unsafe"

	"github.com/lanes/lanes/vec"
)

// longRow is the most bytes in a row for which four stay in the first cache over several passes.
const longRow = 2 << 10

// RowDots stores in each element of dst the Dot of v with that row of the matrix. It does nothing if the rows are empty.
//
//library:registers
func RowDots[T Wrapping](dst, matrix, v []T, registerBytes int) {
	if len(matrix) == 0 {
		return
	}
	if size := int(unsafe.Sizeof(v[0])); registerBytes > 0 && size >= 4 && len(dst) >= 4 && len(v) <= longRow/size {
		dotterOf(v[0]).(interface{ RowDots(dst, matrix, v []T) }).RowDots(dst, matrix, v)
		return
	}
	for i := range dst {
		dst[i] = Dot(v, matrix[i*len(v):])
	}
}

type terms[T, V any] interface {
	Add(V) V
	Mul(V) V
	MulScalar(T) V
	InterleaveLo(V) V
	InterleaveHi(V) V
	Store([]T)
	Len() int
}

// A dotter holds the functions that take sums from a line L of 64 bytes, by way of eight lanes E, to four lanes F.
type dotter[T Number, L terms[T, L], E terms[T, E], F terms[T, F]] struct {
	loadLine  func([]T) L
	loadEight func([]T) E
	loadFour  func([]T) F
	eightOf   func(T) E
	newFour   func(w, x, y, z T) F
	toEight   func(L) E
	toFour    func(E) F
}

func dotterOf(element any) any {
	switch element.(type) {
	case float32:
		return dotter[float32, vec.Float16, vec.Float8, vec.Float4]{
			vec.LoadFloat16, vec.LoadFloat8, vec.LoadFloat4, vec.BroadcastFloat8, vec.NewFloat4,
			func(x vec.Float16) vec.Float8 { return x.Lo.Add(x.Hi) }, func(x vec.Float8) vec.Float4 { return x.Lo.Add(x.Hi) },
		}
	case uint32:
		return dotter[uint32, vec.UInt16, vec.UInt8, vec.UInt4]{
			vec.LoadUInt16, vec.LoadUInt8, vec.LoadUInt4, vec.BroadcastUInt8, vec.NewUInt4,
			func(x vec.UInt16) vec.UInt8 { return x.Lo.Add(x.Hi) }, func(x vec.UInt8) vec.UInt4 { return x.Lo.Add(x.Hi) },
		}
	case float64:
		return dotter[float64, vec.Double8, vec.Double8, vec.Double4]{
			vec.LoadDouble8, vec.LoadDouble8, vec.LoadDouble4, vec.BroadcastDouble8, vec.NewDouble4,
			func(x vec.Double8) vec.Double8 { return x }, func(x vec.Double8) vec.Double4 { return x.Lo.Add(x.Hi) },
		}
	}
	return dotter[uint64, vec.ULong8, vec.ULong8, vec.ULong4]{
		vec.LoadULong8, vec.LoadULong8, vec.LoadULong4, vec.BroadcastULong8, vec.NewULong4,
		func(x vec.ULong8) vec.ULong8 { return x }, func(x vec.ULong8) vec.ULong4 { return x.Lo.Add(x.Hi) },
	}
}

func four[V any](f func(i int) V) [4]V { return [4]V{f(0), f(1), f(2), f(3)} }

func addFours[T any, V terms[T, V]](a, b [4]V) [4]V {
	return four(func(i int) V { return a[i].Add(b[i]) })
}

// RowDots spells out the fixed order for four rows at once. They share the loads of v, and the shuffles that end a sum.
func (d dotter[T, L, E, F]) RowDots(dst, matrix, v []T) {
	n, line := len(v), (*new(L)).Len()
	long, short := n&^(4*line-1), n&^7 // where the two kinds of block end
	for next := 0; next < len(dst); next += 4 {
		first := min(next, len(dst)-4)
		rows := four(func(i int) []T { return matrix[(first+i)*n:] })
		none := four(func(int) E { return d.eightOf(noTerms[T]()) })

		sums := none
		for j := long; j != short; j += 8 {
			sums = addFours[T](sums, productsAt(d.loadEight, rows, v, j))
		}
		if long > 0 {
			// A long block has four lines, whose sums take a pass each to spare registers.
			lines := func(j int) [4]L {
				sums := productsAt(d.loadLine, rows, v, j)
				for end := j + long; j+4*line != end; j += 4 * line {
					sums = addFours[T](sums, productsAt(d.loadLine, rows, v, j+4*line))
				}
				return sums
			}
			folded := addFours[T](addFours[T](lines(0), lines(2*line)), addFours[T](lines(line), lines(3*line)))
			sums = addFours[T](four(func(i int) E { return d.toEight(folded[i]) }), sums)
		}

		halve := func(x, y F) F { return x.InterleaveLo(y).Add(x.InterleaveHi(y)) }
		totals := halve(halve(d.toFour(sums[0]), d.toFour(sums[2])), halve(d.toFour(sums[1]), d.toFour(sums[3])))
		if short < n {
			totals = totals.Add(d.inTurn(rows, v, short))
		}
		totals.Store(dst[first:])
	}
}

// inTurn adds up each row's products from column j on, of which there are one to seven.
func (d dotter[T, L, E, F]) inTurn(rows [4][]T, v []T, j int) F {
	total := d.toFour(d.eightOf(noTerms[T]()))
	if j+4 <= len(v) {
		p := productsAt(d.loadFour, rows, v, j)
		w, x, y, z := p[0].InterleaveLo(p[2]), p[1].InterleaveLo(p[3]), p[0].InterleaveHi(p[2]), p[1].InterleaveHi(p[3])
		total, j = w.InterleaveLo(x).Add(w.InterleaveHi(x)).Add(y.InterleaveLo(z)).Add(y.InterleaveHi(z)), j+4
	}
	for ; j != len(v); j++ {
		total = total.Add(d.newFour(rows[0][j], rows[1][j], rows[2][j], rows[3][j]).MulScalar(v[j]))
	}
	return total
}

func productsAt[T any, V terms[T, V]](load func([]T) V, rows [4][]T, v []T, j int) [4]V {
	factor := load(v[j:])
	return four(func(i int) V { return load(rows[i][j:]).Mul(factor) })
}
