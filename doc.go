// Package lanes applies SIMD operations to whole slices, with AVX-512, AVX2,
// NEON or plain Go, and gives the same bits on each.
//
// The functions are generic over the ten element types, int8 to float64, and
// over types defined from them. Those that store a result take dst first:
//
//	lanes.Add(dst, a, b)       // dst[i] = a[i] + b[i]
//	lanes.SubScalar(dst, a, s) // dst[i] = a[i] - s
//	lanes.ScalarSub(dst, s, a) // dst[i] = s - a[i]
//	total := lanes.Dot(a, b)
//
// # Lengths and overlap
//
// All slices of a call have one length, unless the function says otherwise.
// Misuse panics before anything is written, with a [runtime.Error] that names
// the function and the values. Nothing outside the slices is read or written.
//
// A destination may be one of the inputs. If they overlap in part, the result is
// as if every input had been read first, as with copy. Only that case allocates,
// and no argument escapes to the heap.
//
// # Arithmetic
//
// Integers behave as in Go: they wrap, and division by zero panics. Floats follow
// IEEE 754, and only [MulAdd] fuses. The sign and payload of a computed NaN are
// the one thing that may differ between machines.
//
// # The fixed order
//
// A float sum or product of n terms is taken in one order on every back end. Let
// K be 64 for float32 and 32 for float64.
//
//  1. Of the whole blocks of K terms, term i goes to partial sum i mod K.
//  2. Whole blocks of 8 of what is left go, likewise, to 8 other partial sums.
//  3. The last n mod 8 terms are added in turn.
//  4. The K sums are folded in halves, sum i with sum i + K/2 and so on, until 8
//     are left. The other 8 are added to them, and these are folded in halves to
//     one. The sum of step 3 is added last.
//
// So up to 7 terms are added as a plain loop adds them.
package lanes

// The kernels use vector types, so those come first. No step builds another's output.
//go:generate go run ./gen/internal/bundle/pack
//go:generate go run ./gen vec
//go:generate go run ./gen/internal/library
//go:generate go run ./gen/internal/arrays
