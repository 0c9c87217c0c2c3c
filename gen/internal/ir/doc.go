// Package ir is the compiler's typed SSA form. A [Func] passes through three
// dialects of it.
//
// Portable code comes from the front end, and can be written back as Go for
// any architecture. It reaches memory through values of kind [Ref], which are
// Go slices, strings and pointers, and int and uint are kinds of their own.
// Its operations panic where Go's do.
//
// Flat code is for 64-bit targets. Memory is a [Ptr] plus a byte offset, a
// slice is three values, and nothing panics but a [Check]. The optimiser and
// the vectoriser work on it, with vectors of any number of lanes.
//
// Legal code is flat code that one target can select instructions for, as
// package target describes.
//
// Values keep no list of their users. A pass either rebuilds a function with
// [Func.Rewrite], or calls [Value.Replace] and then [Func.Clean].
package ir
