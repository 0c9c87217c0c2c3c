package kernel

import "github.com/lanes/lanes/scalar"

// sumSquares returns the sum of the squares of n terms.
func sumSquares[T Float](n int, term func(i int) T) T {
	var total T // No square is -0.
	for i := range n {
		x := term(i)
		total += T(x * x)
	}
	return total
}

// isOrdinary is a quick test that a sum of squares needs no scaling, and has a normal product with another such.
func isOrdinary[T Float](squares T) bool { return squares > 0x1p-80 && squares < 0x1p120 }

// scaledNorm returns a power of two, which is 1 unless the squares would overflow
// or underflow, and the Euclidean length of the n terms once multiplied by it.
func scaledNorm[T Float](n int, term func(i int) T) (scale, norm T) {
	squares := sumSquares(n, term)
	if scale = 1; !isOrdinary(squares) {
		if scale = scalar.NormScale(squares); scale != 1 {
			squares = sumSquares(n, func(i int) T { return T(term(i) * scale) })
		}
	}
	return scale, scalar.Sqrt(squares)
}

func norm[T Float](n int, term func(i int) T) T {
	scale, norm := scaledNorm(n, term)
	if scale == 1 {
		return norm
	}
	return norm / scale
}

// Norm returns the Euclidean length of a, without needless overflow or underflow.
func Norm[T Float](a []T) T { return norm(len(a), func(i int) T { return a[i] }) }

// Distance returns the [Norm] of a - b.
func Distance[T Float](a, b []T) T { return norm(len(a), func(i int) T { return a[i] - b[i] }) }

// SquaredDistance returns the [Sum] of the squares of a[i] - b[i].
func SquaredDistance[T Float](a, b []T) T {
	return sumSquares(len(a), func(i int) T { return a[i] - b[i] })
}

// Normalize stores in dst the vector a, scaled to a [Norm] of 1. If a is all
// zeros, it is copied. An infinite element gives NaN.
func Normalize[T Float](dst, a []T) {
	scale, norm := scaledNorm(len(dst), func(i int) T { return a[i] })
	if norm == 0 {
		norm = 1
	}
	for i := range dst {
		dst[i] = T(a[i]*scale) / norm
	}
}

// Cosine returns the cosine of the angle between a and b, from -1 to 1, without
// needless overflow or underflow. It is NaN if either is empty or all zeros.
func Cosine[T Float](a, b []T) T {
	ab, aa, bb := products(len(a), func(i int) (T, T) { return a[i], b[i] })
	// One root makes the cosine of a vector with itself exactly 1.
	cosine := func(norms float64) T { return T(scalar.Clamp(float64(ab)/norms, -1, 1)) }
	if !isOrdinary(aa) || !isOrdinary(bb) {
		if p, q := scalar.NormScale(aa), scalar.NormScale(bb); p != 1 || q != 1 {
			ab, aa, bb = products(len(a), func(i int) (T, T) { return T(a[i] * p), T(b[i] * q) })
		}
		if !scalar.IsNormal(float64(aa) * float64(bb)) {
			return cosine(scalar.Sqrt(float64(aa)) * scalar.Sqrt(float64(bb)))
		}
	}
	return cosine(scalar.Sqrt(float64(aa) * float64(bb)))
}

func products[T Float](n int, pair func(i int) (T, T)) (ab, aa, bb T) {
	for i := range n {
		x, y := pair(i)
		ab += T(x * y)
		aa += T(x * x)
		bb += T(y * y)
	}
	return ab, aa, bb
}
