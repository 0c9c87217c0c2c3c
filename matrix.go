package lanes

import (
	"math/bits"
	"strconv"
	"unsafe"
)

// DotRows stores in each dst[i] the [Dot] of v with row i of a row-major matrix,
// bit for bit. The matrix has len(dst) * len(v) elements.
func DotRows[T Number](dst, matrix, v []T) {
	if !isProduct(len(matrix), len(dst), len(v)) {
		panic(&misuse{"DotRows", length("matrix", len(matrix)) + ", but " + length("dst", len(dst)) + " and " + length("v", len(v))})
	}
	if len(v) == 0 {
		clear(dst)
	}
	rowDots(dst, apart(dst, matrix), apart(dst, v))
}

// Transpose stores in dst the transpose of src, which is row-major with the given
// numbers of rows and columns. Both slices have rows * columns elements.
func Transpose[T Number](dst, src []T, rows, columns int) {
	if len(src) != len(dst) {
		panic(unequal("Transpose", "dst src", len(dst), len(src)))
	}
	if !isProduct(len(src), rows, columns) {
		panic(&misuse{"Transpose", length("src", len(src)) + ", but rows = " + strconv.Itoa(rows) + " and columns = " + strconv.Itoa(columns)})
	}
	switch size := unsafe.Sizeof(dst[0]); {
	case rows == 1 || columns == 1:
		copy(dst, src)
	case size == 1:
		transposeAs[int8](dst, src, rows, columns)
	case size == 2:
		transposeAs[int16](dst, src, rows, columns)
	case size == 4:
		transposeAs[int32](dst, src, rows, columns)
	default:
		transposeAs[int64](dst, src, rows, columns)
	}
}

func transposeAs[K key, T Number](dst, src []T, rows, columns int) {
	copyTransposed(bitsOf[K](dst), bitsOf[K](apart(dst, src)), int64(rows), int64(columns))
}

// isProduct reports whether n is a * b, with no negative factor and no overflow.
func isProduct(n, a, b int) bool {
	hi, lo := bits.Mul(uint(a), uint(b))
	return a|b >= 0 && hi == 0 && lo == uint(n)
}
