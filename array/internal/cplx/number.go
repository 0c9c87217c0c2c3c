package cplx

import (
	"math"
	"unsafe"

	"github.com/lanes/lanes/scalar"
)

type float interface{ float32 | float64 }

func isSingle[T float]() bool { return unsafe.Sizeof(T(0)) == 4 }

// byPrecision picks a constant by the type of the lanes.
func byPrecision[T float](single float32, double float64) T {
	if isSingle[T]() {
		return T(single)
	}
	return T(double)
}

func infinity[T float]() T { return T(math.Inf(1)) }

// A number is a complex number. Go's own are not allowed in a kernel.
type number[T float] struct{ re, im T }

func at[T float](s []T, i int) number[T] { return number[T]{s[2*i], s[2*i+1]} }

func (z number[T]) store(s []T, i int) { s[2*i], s[2*i+1] = z.re, z.im }

func (z number[T]) double() number[float64] { return number[float64]{float64(z.re), float64(z.im)} }

func (z number[T]) times(x T) number[T] { return number[T]{T(z.re * x), T(z.im * x)} }

func (z number[T]) isFinite() bool { return scalar.IsFinite(z.re) && scalar.IsFinite(z.im) }

// isInf reports whether either part is infinite, even if the other is NaN.
func (z number[T]) isInf() bool { return scalar.IsInf(z.re) || scalar.IsInf(z.im) }

// direction returns z with 1 for an infinite part and 0 for any other, keeping the signs.
func (z number[T]) direction() number[T] {
	unit := func(x T) T {
		if scalar.IsInf(x) {
			return scalar.Copysign(1, x)
		}
		return scalar.Copysign(0, x)
	}
	return number[T]{unit(z.re), unit(z.im)}
}

// twoSum returns a + b as a rounded sum and its error.
func twoSum[T float](a, b T) (sum, err T) {
	sum = a + b
	share := sum - a
	return sum, (a - (sum - share)) + (b - share)
}

// twoProduct returns a*b as a rounded product and its error.
func twoProduct[T float](a, b T) (product, err T) {
	product = T(a * b)
	return product, scalar.MulAdd(a, b, -product)
}

// sumOfProducts returns a*b + c*d within 2 ULP, however much cancels (Kahan's method).
func sumOfProducts(a, b, c, d float64) float64 {
	cd := float64(c * d)
	return scalar.MulAdd(a, b, cd) - scalar.MulAdd(-c, d, cd)
}
