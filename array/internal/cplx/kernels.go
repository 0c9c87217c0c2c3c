package cplx

import "math"

//lanes:kernel applyFloat32
func apply32(f Function, dst, a []float32) { apply(f, dst, a) }

//lanes:kernel applyFloat64
func apply64(f Function, dst, a []float64) { apply(f, dst, a) }

//lanes:kernel mulFloat32
func mul32(dst, a, b []float32) { eachPair(dst, a, b, mul) }

//lanes:kernel mulFloat64
func mul64(dst, a, b []float64) { eachPair(dst, a, b, mul) }

//lanes:kernel divFloat32
func div32(dst, a, b []float32) { eachPair(dst, a, b, divSingle) }

//lanes:kernel divFloat64
func div64(dst, a, b []float64) { eachPair(dst, a, b, divDouble) }

//lanes:kernel sumFloat32 reorder
func sum32(a []float32) (re, im float64) { return sum(a) }

//lanes:kernel sumFloat64 reorder
func sum64(a []float64) (re, im float64) { return sum(a) }

//lanes:kernel dotRealFloat32 reorder
func dotReal32(x, b []float32) (re, im float64) { return dotReal(x, b) }

//lanes:kernel dotRealFloat64 reorder
func dotReal64(x, b []float64) (re, im float64) { return dotReal(x, b) }

func apply[T float](f Function, dst, a []T) {
	switch f {
	case Conj:
		negateOdd(dst, a)
	case Abs:
		each(dst, a, abs)
	case Sqrt:
		each(dst, a, sqrt)
	case Exp:
		each(dst, a, exp)
	case Log:
		each(dst, a, log)
	}
}

// negateOdd conjugates without parting real and imaginary parts.
func negateOdd[T float](dst, a []T) {
	for i := range dst {
		if isSingle[T]() {
			dst[i] = T(math.Float32frombits(math.Float32bits(float32(a[i])) ^ uint32(i)<<31))
		} else {
			dst[i] = T(math.Float64frombits(math.Float64bits(float64(a[i])) ^ uint64(i)<<63))
		}
	}
}

func each[T float](dst, a []T, f func(z number[T]) number[T]) {
	for i := range len(dst) / 2 {
		f(at(a, i)).store(dst, i)
	}
}

func eachPair[T float](dst, a, b []T, f func(z, w number[T]) number[T]) {
	for i := range len(dst) / 2 {
		f(at(a, i), at(b, i)).store(dst, i)
	}
}

func sum[T float](a []T) (re, im float64) {
	return total(len(a)/2, func(i int) number[float64] { return at(a, i).double() })
}

func dotReal[T float](x, b []T) (re, im float64) {
	return total(len(x), func(i int) number[float64] { return at(b, i).double().times(float64(x[i])) })
}

// total returns the sum of n terms, or 0 if there are none.
func total(n int, term func(i int) number[float64]) (re, im float64) {
	if n == 0 {
		return 0, 0
	}
	re, im = -re, -im // Adding to -0 changes no term.
	for i := range n {
		z := term(i)
		re += z.re
		im += z.im
	}
	return re, im
}
