package scalar

// The inverse hyperbolic functions are logarithms of sums and quotients whose
// rounding would be too coarse near the zero of each.

// Asinh returns the inverse hyperbolic sine of x, within 2 ULP.
func Asinh[T Float](x T) T {
	a := Abs(x)
	root := Sqrt(MulAdd(a, a, 1))
	y := lnOfSum(root, a, MulAdd(a, a, MulAdd(-root, root, 1))/(root+root))
	if a >= hugeArea {
		y = lnOfTwice(a)
	}
	return Copysign(y, x)
}

// Acosh returns the inverse hyperbolic cosine of x, within 2 ULP.
func Acosh[T Float](x T) T {
	square := MulAdd(x, x, -1)
	root := Sqrt(square)
	y := lnOfSum(x, root, MulAdd(-root, root, square)/MulAdd(root, 2, 0x1p-100)) // never 0/0
	if x >= hugeArea {
		y = lnOfTwice(x)
	}
	if x < 1 {
		y = notANumber[T]()
	}
	return y
}

// hugeArea is an argument from which the 1 under the root has long ceased to matter.
const hugeArea = 0x1p30

// lnOfTwice returns ln 2x, for an x that is not small.
func lnOfTwice[T Float](x T) T {
	m, k := split(x, sqrtHalf)
	return logSpecial(x, lnOf(m, k+1))
}

// lnOfSum returns ln(large + small + tiny), for a sum of at least 1.
func lnOfSum[T Float](large, small, tiny T) T {
	// The sum is (1 + f + fLo) * 2^k.
	sum := large + small
	m, k := split(sum, sqrtHalf)
	lost, down := (large-sum)+small+tiny, powerOfTwo(biasedRounder[T]()-k)
	f, fLo := productSum(lost, down, m-1)

	hi, lo := ln2Parts[T]()
	s := f / (2 + f)
	w := T(s * s)
	return MulAdd(k, hi, f+MulAdd(s, MulAdd(w, logPoly(w), MulAdd(fLo, -2, -f)), MulAdd(k, lo, fLo)))
}

// Atanh returns the inverse hyperbolic tangent of x, within 2 ULP.
func Atanh[T Float](x T) T {
	// From 1/2 up, 1-a is exact, and is m * 2^k. Then atanh a = (1-k)(ln 2)/2 + atanh s,
	// where s = (1+a - 2m) / (1+a + 2m) is small.
	a := Abs(x)
	s, halves := a, T(0)
	if a >= 0.5 {
		m, k := split(1-a, 0.625)
		s, halves = (MulAdd(m, -2, 1)+a)/(MulAdd(m, 2, 1)+a), MulAdd(k, -0.5, 0.5)
	}
	hi, lo := ln2Parts[T]()
	w := T(s * s)
	y := MulAdd(halves, hi, s+MulAdd(T(s*w), atanhPoly(w), T(halves*lo)))
	if a >= 1 {
		y = -logSpecial(1-a, 0)
	}
	return flipSign(y, x)
}
