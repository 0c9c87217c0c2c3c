package scalar

// Each logarithm writes x as m * 2^k with m near 1, and uses
// ln m = 2 atanh s, where s = (m-1)/(m+1).

// Log returns the natural logarithm of x, within 1 ULP.
func Log[T Float](x T) T {
	y := lnOf(split(x, sqrtHalf))
	if notPositiveNormal(x) {
		y = logSpecial(x, lnOf(splitAny(x)))
	}
	return y
}

// Log2 returns the binary logarithm of x, within 1 ULP. It is exact at powers of 2.
func Log2[T Float](x T) T {
	y := log2Of(split(x, sqrtHalf))
	if notPositiveNormal(x) {
		y = logSpecial(x, log2Of(splitAny(x)))
	}
	return y
}

// Log10 returns the decimal logarithm of x, within 1 ULP.
func Log10[T Float](x T) T {
	y := log10Of(split(x, sqrtHalf))
	if notPositiveNormal(x) {
		y = logSpecial(x, log10Of(splitAny(x)))
	}
	return y
}

// Log1p returns the natural logarithm of 1 + x, within 1 ULP even when x is near 0.
func Log1p[T Float](x T) T {
	// With m in [3/4, 3/2), f = (1+x)/2^k - 1 is exact until x is too large for the 1 to matter.
	u := 1 + T(x)
	_, k := split(u, 0.75)
	down := powerOfTwo(biasedRounder[T]() - k)
	s, residual := logQuotient(MulAdd(x, down, down-1))
	hi, lo := ln2Parts[T]()
	w := T(s * s)
	y := MulAdd(k, hi, s+s+MulAdd(s, MulAdd(w, log1pPoly(w), -residual), MulAdd(k, lo, residual)))
	if notPositiveNormal(T(u * 8)) { // or else down might not be normal
		y = logSpecial(u, lnOf(split(u, sqrtHalf)))
	}
	return Copysign(y, x)
}

// lnOf returns ln(m * 2^k).
func lnOf[T Float](m, k T) T {
	// With f = m-1, 2s is f - sf, so the error of s reaches only a small term.
	hi, lo := ln2Parts[T]()
	f := m - 1
	s := f / (m + 1)
	w := T(s * s)
	return MulAdd(k, hi, f+MulAdd(s, MulAdd(w, logPoly(w), -f), T(k*lo)))
}

// log2Of returns log2(m * 2^k).
func log2Of[T Float](m, k T) T {
	hi, lo := log2EParts[T]()
	s, rest := logParts(m)
	return k + MulAdd(s, T(2*hi), MulAdd(rest, hi, T(s*T(2*lo))))
}

// log10Of returns log10(m * 2^k).
func log10Of[T Float](m, k T) T {
	hi, lo := log10EParts[T]()
	stepHi, stepLo := log10Of2Parts[T]()
	s, rest := logParts(m)
	return MulAdd(k, stepHi, MulAdd(s, T(2*hi), MulAdd(rest, hi, MulAdd(s, T(2*lo), T(k*stepLo)))))
}

// logParts returns ln m as 2s + rest, for m in [1/√2, √2].
func logParts[T Float](m T) (s, rest T) {
	// This is logQuotient, without the call that plain Go would wait for.
	f := m - 1
	s = f / (m + 1)
	w := T(s * s)
	p := logPoly(w)
	residual := MulAdd(-s, f, f-(s+s))
	return s, MulAdd(s, MulAdd(w, p, -residual), residual)
}

// logQuotient returns s = f/(2+f) and the residual f - s(2+f) that rounding leaves.
// Then ln(1+f) = 2 atanh s + residual/(1+s).
func logQuotient[T Float](f T) (s, residual T) {
	s = f / (2 + f)
	return s, MulAdd(-s, f, f-(s+s))
}

// logSpecial returns y if x is positive and finite, and otherwise the logarithm of x.
func logSpecial[T Float](x, y T) T {
	switch {
	case x == 0:
		return -infinity[T]()
	case x < 0:
		return notANumber[T]()
	case x < infinity[T]():
		return y
	}
	return x
}
