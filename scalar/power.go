package scalar

import "math"

// Pow returns x^y, within 2 ULP. Its special cases are those of [math.Pow].
func Pow[T Float](x, y T) T {
	m, k := split(x, sqrtHalf)
	p, z := powParts(m, k, y)
	result := addExponent(p, z)
	if notPositiveNormal(x) || nearRangeLimit(z-rounder[T]()) {
		result = powSpecial(x, y)
	}
	return result
}

// powSpecial is Pow for any arguments.
func powSpecial[T Float](x, y T) T {
	a := Abs(x)
	m, k := splitAny(a)
	p, z := powParts(m, k, y)
	n := z - rounder[T]()
	if a == 0 || !IsFinite(a) {
		n = T(T((a-1)*y) * infinity[T]())
	}
	result := scaleFar(p, n)

	whole, half := Floor(y) == y, T(y*0.5)
	if whole && Floor(half) != half {
		result = flipSign(result, x)
	}
	switch {
	case y == 0 || x == 1 || a == 1 && IsInf(y):
		return 1
	case IsNaN(x) || x < 0 && IsFinite(x) && !whole:
		return notANumber[T]()
	}
	return result
}

// powParts returns (m * 2^k)^y as p * 2^n, where z = n + rounder.
func powParts[T Float](m, k, y T) (p, z T) {
	hi, lo := log2Extended(m, k)
	z = MulAdd(y, hi+lo, rounder[T]())
	r := MulAdd(y, lo, MulAdd(y, hi, -(z-rounder[T]())))
	head, tail := productSum(r, 0.6875, 1)
	return head + MulAdd(r, exp2RestPoly(r), tail), z
}

// log2Extended returns log2(m * 2^k) in two parts, with the dozen extra bits
// that multiplying it by y and raising 2 to the product can use up.
func log2Extended[T Float](m, k T) (hi, lo T) {
	// (3/2) ln m = 3s + s³ + s⁵P(s²) + (3/2) residual/(1+s), and the first two terms are kept exact.
	s, residual := logQuotient(m - 1)
	w, wLo := exactProduct(s, s)
	cube, cubeLo := exactProduct(s, w)
	head := MulAdd(s, 3, cube)
	tail := MulAdd(s, 3, -head) + cube + MulAdd(s, wLo, cubeLo)
	tail = MulAdd(residual/(1+s), 1.5, tail)
	tail = MulAdd(T(cube*w), powLogPoly(w), tail)

	factorHi, factorLo := twoThirdsLog2EParts[T]()
	hi, lo = productSum(head, factorHi, k)
	return hi, MulAdd(tail, factorHi, MulAdd(head, factorLo, lo))
}

// Cbrt returns the cube root of x, within 1 ULP. It is exact where the root is a float.
func Cbrt[T Float](x T) T {
	a := Abs(x)
	y := cbrtModerate(a)
	if outside(T(a*4), byPrecision[T](0x1p-90, 0x1p-900)) {
		in, out := T(0x1p-120), T(0x1p40)
		if a < 1 {
			in, out = byPrecision[T](0x1p120, 0x1p300), byPrecision[T](0x1p-40, 0x1p-100)
		}
		y = T(cbrtModerate(T(a*in)) * out)
		if a == 0 || !IsFinite(a) {
			y = a
		}
	}
	return flipSign(y, x)
}

// cbrtModerate returns the cube root of a positive a that is far from underflow and overflow.
func cbrtModerate[T Float](a T) T {
	// With a = m * 2^(3n+j), the guess is ∛m * 2^(j/3) * 2^n.
	// A parabola gives 2^(j/3) for j = -1, 0 and 1.
	const up = 1.2599210498948732 // ∛2
	m, k := split(a, sqrtHalf)
	z := MulAdd(k, 1.0/3, rounder[T]())
	j := MulAdd(z-rounder[T](), -3, k)
	step := MulAdd(j, MulAdd(j, (up+1/up)/2-1, (up-1/up)/2), 1)
	y := addExponent(T(cbrtPoly(m)*step), z)

	// One step of Halley's method triples the correct bits.
	miss := MulAdd(-T(y*y), y, a)
	return MulAdd(y, miss/MulAdd(miss, -2, T(3*a)), y)
}

// Rsqrt returns 1 / Sqrt(x), within 1 ULP. Rsqrt(-0) is -Inf.
func Rsqrt[T Float](x T) T {
	if isSingle[T]() {
		return rsqrtByDividing(x)
	}
	y := T(rsqrtNormal(float64(x)))
	if notPositiveNormal(x) {
		y = rsqrtByDividing(x)
	}
	return y
}

// rsqrtNormal is Rsqrt for a positive, normal x. It spares the divider, which is slow in float64.
func rsqrtNormal(x float64) float64 {
	// Halving and negating the bits, which are nearly a logarithm, is right within 3.5%.
	y := math.Float64frombits(0x5fe6eb50<<32 - math.Float64bits(x)>>1)
	y = overRoot(y, math.FMA(-float64(x*y), y, 1))
	root := float64(x * y)
	return overRoot(y, math.FMA(-math.FMA(x, y, -root), y, math.FMA(-root, y, 1)))
}

// overRoot returns y / √(1-e) for a small e, by the binomial series up to e³. With MulAdd, it would not inline.
func overRoot(y, e float64) float64 {
	return math.FMA(float64(y*e), math.FMA(math.FMA(5.0/16, e, 3.0/8), e, 0.5), y)
}

// rsqrtByDividing is Rsqrt for any x.
func rsqrtByDividing[T Float](x T) T {
	// Dividing first lets the root halve the division's error. Scaling keeps the quotient normal.
	in, out := T(0x1p64), T(0x1p-32)
	if x < 1 {
		in, out = 0x1p-64, 0x1p32
	}
	if x < 0 {
		out = notANumber[T]()
	}
	return flipSign(T(Sqrt(in/Abs(x))*out), x)
}

// Hypot returns Sqrt(x*x + y*y), within 1 ULP, with no needless overflow or underflow.
// It is +Inf if either argument is infinite, even if the other is NaN.
func Hypot[T Float](x, y T) T {
	small, large := ordered(Abs(x), Abs(y))
	squares := sumOfSquares(small, large)
	h := Sqrt(squares)
	if outside(squares, byPrecision[T](0x1p-90, 0x1p-900)) {
		c := byPrecision[T](0x1p-100, 0x1p-600)
		if large < 1 {
			c = byPrecision[T](0x1p100, 0x1p600)
		}
		h = Sqrt(sumOfSquares(T(small*c), T(large*c))) / c
		if IsInf(x) || IsInf(y) {
			h = infinity[T]()
		}
	}
	return h
}

// sumOfSquares returns small² + large², with hardly more error than one rounding.
func sumOfSquares[T Float](small, large T) T {
	square, squareLo := exactProduct(large, large)
	head, tail := productSum(small, small, square)
	return head + (tail + squareLo)
}

// ordered returns a and b, the lesser first. If either is NaN, it returns them as they are.
func ordered[T Float](a, b T) (small, large T) {
	if b < a {
		return b, a
	}
	return a, b
}
