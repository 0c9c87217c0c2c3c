package support

import (
	"math"
	"runtime"
	"unsafe"
)

// These functions pin down what Go leaves to the machine, in the copy of a kernel's source.

// Number is any integer or float type.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64
}

// Convert is D(x), except that a float saturates at the limits of an integer type, and NaN gives 0.
func Convert[D, S Number](x S) (converted D) {
	inline(func() {
		least, greatest := D(0), D(0)-1
		if greatest < 0 {
			greatest = D(uint64(1)<<(8*unsafe.Sizeof(least)-1) - 1)
			least = -greatest - 1
		}
		// On amd64, a float that does not fit a signed integer of 32 or 64 bits becomes the least of them.
		showsOverflow := runtime.GOARCH == "amd64" && least < 0 && unsafe.Sizeof(least) >= 4
		switch {
		case D(1)/2 != 0 || S(1)/2 == 0, showsOverflow && D(x) != least, x >= S(least) && x < S(greatest):
			converted = D(x)
		case x > 0:
			converted = greatest
		case x < 0:
			converted = least
		}
	})
	return converted
}

// inline calls f. Go charges little for the call of a parameter, so it inlines
// the caller and then the literal, in which the tests of the types fold away.
func inline(f func()) { f() }

// Round keeps Go from fusing the product x into a sum.
func Round[T Number](x T) T { return T(x) }

// Scale is *p *= x, rounded.
func Scale[T Number](p *T, x T) { *p = T(*p * x) }

// Shrink is *p /= x, rounded. Go turns some divisions into products.
func Shrink[T Number](p *T, x T) { *p = T(*p / x) }

// Complex is any complex type.
type Complex interface{ ~complex64 | ~complex128 }

// Product is z * w. As in Go, it is taken in float64; here no part of it is fused.
func Product[T Complex](z, w T) T {
	a, b := complex128(z), complex128(w)
	return T(complex(
		float64(real(a)*real(b))-float64(imag(a)*imag(b)),
		float64(real(a)*imag(b))+float64(imag(a)*real(b))))
}

// Quotient is z / w, as Go computes it where it fuses nothing. That is by Smith's
// method, with the infinities and zeros that annex G of the C standard asks for.
func Quotient[T Complex](z, w T) T {
	a, b, c, d := real(complex128(z)), imag(complex128(z)), real(complex128(w)), imag(complex128(w))
	var re, im, divisor float64
	if math.Abs(c) >= math.Abs(d) {
		slope := d / c
		re, im, divisor = a+float64(b*slope), b-float64(a*slope), c+float64(slope*d)
	} else {
		slope := c / d
		re, im, divisor = float64(a*slope)+b, float64(b*slope)-a, d+float64(slope*c)
	}
	if re, im = re/divisor, im/divisor; re == re || im == im {
		return T(complex(re, im))
	}
	infinity := math.Inf(1)
	switch {
	case c == 0 && d == 0 && (a == a || b == b):
		infinity = math.Copysign(infinity, c)
		re, im = infinity*a, infinity*b
	case isInfinite(a, b) && isFinite(c, d):
		a, b = direction(a), direction(b)
		re, im = infinity*(float64(a*c)+float64(b*d)), infinity*(float64(b*c)-float64(a*d))
	case isInfinite(c, d) && isFinite(a, b):
		c, d = direction(c), direction(d)
		re, im = 0*(float64(a*c)+float64(b*d)), 0*(float64(b*c)-float64(a*d))
	}
	return T(complex(re, im))
}

func isInfinite(re, im float64) bool {
	return math.Abs(re) > math.MaxFloat64 || math.Abs(im) > math.MaxFloat64
}

func isFinite(re, im float64) bool {
	return math.Abs(re) <= math.MaxFloat64 && math.Abs(im) <= math.MaxFloat64
}

// direction is 1 for an infinity and otherwise 0, with the sign of x.
func direction(x float64) float64 {
	if math.Abs(x) > math.MaxFloat64 {
		return math.Copysign(1, x)
	}
	return math.Copysign(0, x)
}

// ScaleComplex is *p *= z, by way of [Product].
func ScaleComplex[T Complex](p *T, z T) { *p = Product(*p, z) }

// ShrinkComplex is *p /= z, by way of [Quotient].
func ShrinkComplex[T Complex](p *T, z T) { *p = Quotient(*p, z) }
