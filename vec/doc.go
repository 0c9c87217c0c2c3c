// Package vec has fixed-width vectors of 2 to 64 lanes, named as in OpenCL.
//
// The number in a name is the lane count, not a size in bits: [Int8] is eight
// int32 values, and [Float16] is sixteen float32 values.
//
//	Char   int8     UChar   uint8
//	Short  int16    UShort  uint16
//	Int    int32    UInt    uint32
//	Long   int64    ULong   uint64
//	Float  float32  Double  float64
//
// Vectors are values with the memory of an array, and their zero value is all
// zeros. Methods give the same bits on every machine: integers wrap, and only
// MulAdd fuses. Comparisons return a mask, such as [Mask8]. [Half2] to [Half16]
// store binary16 floats. Misuse panics with an error that names the function
// and the values.
//
// In ordinary code the methods of small types inline as scalar arithmetic.
// Inside a function marked //lanes:kernel, vectors live in SIMD registers. A
// //lanes:types line generates any other width into your own package.
package vec

//lanes:types Char2 Char3 Char4 Char8 Char16 Char32 Char64
//lanes:types UChar2 UChar3 UChar4 UChar8 UChar16 UChar32 UChar64
//lanes:types Short2 Short3 Short4 Short8 Short16 Short32
//lanes:types UShort2 UShort3 UShort4 UShort8 UShort16 UShort32
//lanes:types Int2 Int3 Int4 Int8 Int16
//lanes:types UInt2 UInt3 UInt4 UInt8 UInt16
//lanes:types Long2 Long3 Long4 Long8 Long16
//lanes:types ULong2 ULong3 ULong4 ULong8 ULong16
//lanes:types Float2 Float3 Float4 Float8 Float16
//lanes:types Double2 Double3 Double4 Double8 Double16
