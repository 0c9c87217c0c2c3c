package kernel

import (
	"math"
	"unsafe"

	"github.com/lanes/lanes/scalar"
)

// IfElse stores in dst the elements of a where mask is set, and those of b elsewhere.
//
//library:short
func IfElse[T Opaque](dst, a []T, mask []bool, b []T) {
	for i := range dst {
		x, y := a[i], b[i]
		if mask[i] {
			y = x
		}
		dst[i] = y
	}
}

// AddScaled stores in dst, for each element, a + b*s. The product is rounded
// before it is added.
//
//library:short
func AddScaled[T Wrapping](dst, a, b []T, s T) {
	for i := range dst {
		dst[i] = a[i] + T(b[i]*s)
	}
}

// Fill stores s in every element of dst.
//
//library:short
func Fill[T Wrapping](dst []T, s T) {
	for i := range dst {
		dst[i] = s
	}
}

// Iota stores start + T(i) in each dst[i].
func Iota[T Wrapping](dst []T, start T) {
	// Not every target converts 64-bit integers.
	if isFloat[T]() && unsafe.Sizeof(start) == 8 {
		const unit = 1 << 52 // from which the bits of a float64 count in ones
		for i := range dst {
			dst[i] = start + T(math.Float64frombits(math.Float64bits(unit)+uint64(i))-unit)
		}
		return
	}
	if isFloat[T]() && len(dst) <= math.MaxInt32 {
		for i := range dst {
			dst[i] = start + T(int32(i))
		}
		return
	}
	for i := range dst {
		dst[i] = start + T(i)
	}
}

// Convert stores in dst each element of src as a D. Between integers it wraps,
// and to a float it rounds to nearest. From a float to an integer it truncates
// and saturates, and NaN gives 0.
func Convert[D, S Number](dst []D, src []S) {
	for i := range dst {
		dst[i] = scalar.Convert[D](src[i])
	}
}

// Saturate stores in dst each element of src, clamped to the range of D.
func Saturate[D, S Integer](dst []D, src []S) {
	for i := range dst {
		dst[i] = scalar.Saturate[D](src[i])
	}
}

// Float32ToFloat16 stores in dst the bits of the IEEE binary16 value nearest to
// each element of src, with ties to even.
func Float32ToFloat16[D ~uint16, S ~float32](dst []D, src []S) {
	for i := range dst {
		dst[i] = D(scalar.Float32ToFloat16(float32(src[i])))
	}
}

// Float16ToFloat32 stores in dst the value of each IEEE binary16 in src.
func Float16ToFloat32[D ~float32, S ~uint16](dst []D, src []S) {
	for i := range dst {
		dst[i] = D(scalar.Float16ToFloat32(uint16(src[i])))
	}
}

// Float32ToBFloat16 stores in dst the bits of the bfloat16 value nearest to each
// element of src, with ties to even.
func Float32ToBFloat16[D ~uint16, S ~float32](dst []D, src []S) {
	for i := range dst {
		dst[i] = D(scalar.Float32ToBFloat16(float32(src[i])))
	}
}

// BFloat16ToFloat32 stores in dst the value of each bfloat16 in src.
func BFloat16ToFloat32[D ~float32, S ~uint16](dst []D, src []S) {
	for i := range dst {
		dst[i] = D(scalar.BFloat16ToFloat32(uint16(src[i])))
	}
}
