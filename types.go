package lanes

import (
	"unsafe"

	"github.com/lanes/lanes/scalar"
)

type (
	// Number is the set of all element types.
	Number = scalar.Number
	// Integer is the set of the integer element types, int8 to uint64.
	Integer = scalar.Integer
	// Float is the set of the floating-point element types.
	Float = scalar.Float
)

// A kind has one bit for each element type: its size, moved up for a signed or float type.
type kind uint

const (
	isUint8, isInt8              kind = 1, 1 << 4
	isUint16, isInt16            kind = 2, 2 << 4
	isUint32, isInt32, isFloat32 kind = 4, 4 << 4, 4 << 8
	isUint64, isInt64, isFloat64 kind = 8, 8 << 4, 8 << 8
)

// kindOf folds to a constant, so the compiler drops the code for other types.
func kindOf[T Number | ~int]() kind {
	k := kind(unsafe.Sizeof(T(0)))
	if T(1)/2 != 0 {
		return k << 8
	}
	if T(0)-1 < 0 {
		return k << 4
	}
	return k
}

// The lengths from which entering assembly beats a loop of light Go.
const (
	shortMap  = 4 // if it stores each result
	shortFold = 8 // if it combines them; up to here the fixed order of a sum is the plain one
)

// noTerms is where a sum starts. On floats it is -0, which changes no term.
func noTerms[T Number]() T {
	var zero T
	return -zero
}

func isFloat[T Number]() bool { return T(1)/2 != 0 }

func base[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }
