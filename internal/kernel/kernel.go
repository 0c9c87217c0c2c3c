// Package kernel holds the loops behind the slice functions that are more than
// one operation on each lane. No program links it: gen/internal/library compiles
// it into the root package.
//
// An exported function that the intrinsic table lists becomes the public function
// of its name, which checks that all slices have one length. Any other becomes an
// unchecked, unexported one, for the root's own code to call.
//
// A kernel trusts its caller: no index is out of range, and a slice that it
// writes is apart from each other slice, or has elements of the same size and
// starts no later. Only the lengths that it reads are passed, so any other slice
// must be as long as the one before it.
// Float sums take the fixed order, so these loops give other bits if the Go
// compiler builds them.
//
// A function may have these directives:
//   - //library:short copies its body into its wrapper, for fewer than 8
//     elements, where the fixed order is the plain one.
//   - //library:nonempty makes its wrapper panic on an empty slice.
//   - //library:screened makes its wrapper first try the root's function of the
//     same name followed by Screened.
//   - //library:overshoots lets a filter write past the elements that it keeps.
//   - //library:registers compiles it afresh for each target, with the size of a vector
//     register in its last parameter, registerBytes. That is 0 for the Go fallback.
package kernel

import "github.com/lanes/lanes/scalar"

// The constraint of a type parameter tells which types have kernels of their own.
type (
	// Number has a kernel for each type.
	Number = scalar.Number
	// Integer has a kernel for each type.
	Integer = scalar.Integer
	// Float has a kernel for each type.
	Float = scalar.Float
	// Small has a kernel for each type.
	Small interface {
		~int8 | ~uint8 | ~int16 | ~uint16
	}
	// Index has a kernel for each type that a gather may widen its indices from.
	Index interface {
		~uint8 | ~uint16 | ~int32 | ~uint32 | ~int64
	}
	// Key has a kernel for each signed type.
	Key = scalar.Signed
	// WideKey is Key, with no kernel for int8.
	WideKey = scalar.Signed
	// Wrapping is Number, where a signed type shares the kernel of the unsigned one.
	Wrapping = scalar.Number
	// Opaque is Number, where all the types of one size share a kernel.
	Opaque = scalar.Number
)

// isFloat folds to a constant.
func isFloat[T Number]() bool { return T(1)/2 != 0 }
