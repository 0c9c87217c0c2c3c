package scalar

import "math"

// Sin returns the sine of x radians, within 2 ULP however large x is.
func Sin[T Float](x T) T {
	return sinInQuadrant(reduceHalfPi(x))
}

// Cos returns the cosine of x radians, within 2 ULP however large x is.
func Cos[T Float](x T) T {
	z, r, bias := reduceHalfPi(x)
	return sinInQuadrant(z+1, r, bias)
}

// SinCos returns Sin(x) and Cos(x), in little more than the time of one.
func SinCos[T Float](x T) (sin, cos T) {
	z, r, bias := reduceHalfPi(x)
	sin, cos = sinReduced(r, bias), cosReduced(r)
	if isOdd(z) {
		sin, cos = cos, sin
	}
	return flipSign(sin, bitAsSign(z, 1)), flipSign(cos, bitAsSign(z+1, 1))
}

// Tan returns the tangent of x radians, within 2 ULP however large x is.
func Tan[T Float](x T) T {
	// The tangent magnifies the error of r, so that is kept too: x = r - excess + nπ/2.
	hi, mid, _ := halfPiParts[T]()
	z := MulAdd(x, 2/math.Pi, rounder[T]())
	n := z - rounder[T]()
	rough := MulAdd(n, -hi, x)
	r := MulAdd(n, -mid, rough)
	excess := MulAdd(n, mid, r-rough)

	// For its size of x, r may be too near 0 for two parts of π/2, or too near π/4 to trust n.
	room := MulAdd(Abs(r), byPrecision[T](-0x1p19, -0x1p46), byPrecision[T](0x1p17*math.Pi, 0x1p44*math.Pi))
	if T(Abs(r)*room) < Abs(x) {
		z, r, excess = reduceFar(x)
	}
	w := T(r * r)
	t := r - MulAdd(-T(r*w), tanPoly(w), MulAdd(excess, w, excess))
	if isOdd(z) {
		t = -1 / t
	}
	return t
}

// SinPi returns the sine of π times x, within 2 ULP. At an integer it is 0, with the sign of x.
func SinPi[T Float](x T) T { return flipSign(sinPiInQuadrant(reduceHalves(x)), x) }

// CosPi returns the cosine of π times x, within 2 ULP. Halfway between integers it is +0.
func CosPi[T Float](x T) T {
	z, r := reduceHalves(x)
	return sinPiInQuadrant(z+1, r)
}

// reduceHalves returns z = n + rounder and r, where |x| = r + n/2 modulo 2 and |r| <= 1/4. Both are exact.
func reduceHalves[T Float](x T) (z, r T) {
	a := Abs(x)
	a = MulAdd(Trunc(T(a*0.5)), -2, a)
	z = MulAdd(a, 2, rounder[T]())
	return z, MulAdd(z-rounder[T](), -0.5, a)
}

// sinPiInQuadrant returns sin π(r + n/2), for z = n + rounder. Adding 0 makes any zero positive.
func sinPiInQuadrant[T Float](z, r T) T {
	var y T
	if w := T(r * r); isOdd(z) {
		y = MulAdd(w, cosPiPoly(w), 1)
	} else {
		y = MulAdd(r, 3, T(r*sinPiPoly(w)))
	}
	return flipSign(y, bitAsSign(z, 1)) + 0
}

// sinInQuadrant returns sin(r + nπ/2), for z = n + rounder.
func sinInQuadrant[T Float](z, r, bias T) T {
	var y T
	if isOdd(z) {
		y = cosReduced(r)
	} else {
		y = sinReduced(r, bias)
	}
	return flipSign(y, bitAsSign(z, 1))
}

// sinReduced returns sin(r - bias/6), for |r| <= π/4 and a tiny bias.
// Adding a bias of 0 is not idle: it makes sin -0 come out as -0.
func sinReduced[T Float](r, bias T) T {
	w := T(r * r)
	return MulAdd(MulAdd(r, w, bias), sinPoly(w), r)
}

// cosReduced returns cos r, for |r| <= π/4.
func cosReduced[T Float](r T) T {
	w := T(r * r)
	return MulAdd(w, cosPoly(w), 1)
}

// reduceHalfPi returns z = n + rounder and r, where x = r + nπ/2 modulo 2π and |r| <= π/4.
// Where the rounding error of r is known, it is returned as a bias for sinReduced.
func reduceHalfPi[T Float](x T) (z, r, bias T) {
	z, r = reduceNear(x)
	if isFar(x) {
		var excess T
		z, r, excess = reduceFar(x)
		bias = T(6 * excess)
	}
	return z, r, bias
}

// isFar reports whether x is too large for reduceNear.
func isFar[T Float](x T) bool { return Abs(x) > byPrecision[T](0x1p17, 0x1p32) }

// reduceNear is reduceHalfPi by the method of Cody and Waite.
func reduceNear[T Float](x T) (z, r T) {
	hi, mid, lo := halfPiParts[T]()
	z = MulAdd(x, 2/math.Pi, rounder[T]())
	n := z - rounder[T]()
	return z, MulAdd(n, -lo, MulAdd(n, -mid, MulAdd(n, -hi, x)))
}

// reduceFar is reduceHalfPi for |x| >= 1/2. It also returns the amount by which r is too large.
func reduceFar[T Float](x T) (z, r, excess T) {
	wide := float64(x)
	wideZ, hi := reduceNear(wide)
	var lo float64
	if !isSingle[T]() || isFar(wide) {
		wideZ, hi, lo = reduceHuge(wide)
	}
	r = T(hi)
	return T(math.Float64bits(wideZ)&3) + rounder[T](), r, T(float64(r) - hi - lo)
}

// reduceHuge is reduceHalfPi by the method of Payne and Hanek, with r = hi + lo.
func reduceHuge(x float64) (z, hi, lo float64) {
	// |x| is m * 2^(e-1075). Skip the bits of 2/π that give whole turns, and
	// multiply by the next 192. That leaves n in the top two bits of top.
	b := math.Float64bits(x)
	m, e := b&(1<<52-1)|1<<52, b>>52&0x7ff
	skip := e - (1075 + 2 - 128)
	w0, w1, w2 := twoOverPiBits(skip), twoOverPiBits(skip+64), twoOverPiBits(skip+128)
	carried := MulHigh(m, w2)
	low := m*w1 + carried
	top := m*w0 + MulHigh(m, w1)
	if low < carried {
		top++
	}
	n := float64((top + 1<<61) >> 62)

	// The other 126 bits are a signed fraction of π/2. Each third converts exactly.
	first := float64(float64(int64(top<<2)>>22) * 0x1p-42)
	second := float64(float64(int64(top<<44>>22|low>>42)) * 0x1p-84)
	third := float64(float64(int64(low&(1<<42-1))) * 0x1p-126)
	head := first + second
	tail := (first - head) + second + third

	piHi, piLo, _ := halfPiParts[float64]()
	p, pLo := exactProduct(head, piHi)
	pLo = MulAdd(tail, piHi, MulAdd(head, piLo, pLo))
	hi = p + pLo
	lo = (p - hi) + pLo
	if !IsFinite(x) {
		hi = notANumber[float64]()
	}
	return flipSign(n, x) + rounder[float64](), flipSign(hi, x), flipSign(lo, x)
}

// twoOverPiBits returns the 64 bits of twoOverPiWords that follow the first skip.
func twoOverPiBits(skip uint64) uint64 {
	i, shift := skip>>6, skip&63
	return twoOverPiWords[i&31]<<shift | twoOverPiWords[(i+1)&31]>>(64-shift)
}
