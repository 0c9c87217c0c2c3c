// Package array provides [Vector], a resizable vector of real or complex
// numbers, for numeric work on whole vectors.
//
// Each element-wise operation has four forms, and returns its receiver so that
// calls chain:
//
//	v.Floor()                                 // in place
//	v.Range(i, n).Floor()                     // in place, on n elements
//	v.FloorOf(src)                            // v takes the length and kind of src
//	v.Range(i, n).FloorOf(src.Range(j, n))    // range to range
//
// With two arguments they read v.Mul(w), v.MulOf(a, b), v.MulScalar(s) and
// v.MulScalarOf(a, s). The sources of a call have one length. They may overlap
// the receiver: the result is as if they had been read first.
//
// # Complex vectors
//
// Add, Sub, Mul, Div, Neg, Conj, Abs, Sqrt, Exp, Log, SumComplex, DotComplex,
// Norm, Distance and Normalize have their complex meaning, with the special
// cases of C99's Annex G. Floor, Ceil, Trunc, Round and RoundToEven act on both
// parts. A result is complex if any source is. Every other operation takes only
// real vectors.
//
// # Misuse
//
// Misuse panics before anything is written, with a [*RangeError],
// [*LengthError], [*SizeError], [*KindError] or [*OverlapError].
package array
