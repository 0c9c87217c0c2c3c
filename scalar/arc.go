package scalar

import "math"

// Each inverse function is a whole number of right angles plus a small angle.

// Asin returns the arcsine of x in radians, within 2 ULP.
func Asin[T Float](x T) T {
	a := Abs(x)
	rightAngles, u, w := T(0), a, T(a*a)
	if a > 0.5 {
		w = MulAdd(a, -0.5, 0.5)
		rightAngles, u = 1, T(-2*Sqrt(w))
	}
	return flipSign(addArcsine(rightAngles, u, w), x)
}

// Acos returns the arccosine of x in radians, within 2 ULP.
func Acos[T Float](x T) T {
	a := Abs(x)
	rightAngles, u, w := T(1), -x, T(a*a)
	if a > 0.5 {
		sign := flipSign(1, x)
		w = MulAdd(a, -0.5, 0.5)
		rightAngles, u = 1-sign, T((sign+sign)*Sqrt(w))
	}
	return addArcsine(rightAngles, u, w)
}

// addArcsine returns rightAngles * π/2 + c asin t, where u = c*t and w = t² <= 1/4.
func addArcsine[T Float](rightAngles, u, w T) T {
	hi, lo, _ := halfPiParts[T]()
	return MulAdd(rightAngles, hi, u+MulAdd(T(u*w), asinPoly(w), T(rightAngles*lo)))
}

// Atan returns the arctangent of x in radians, within 2 ULP.
func Atan[T Float](x T) T {
	rightAngles, t := T(0), Abs(x)
	if t > 1 {
		rightAngles, t = 1, -1/t
	}
	return flipSign(addRightAngles(rightAngles, atanReduced(t)), x)
}

// Atan2 returns the angle of the point (x, y) in radians, within 2 ULP.
// Its special cases are those of [math.Atan2].
func Atan2[T Float](y, x T) T {
	rise, run := Abs(y), Abs(x)
	rightAngles := 1 - flipSign(1, x)
	if rise > run {
		rightAngles, rise, run = 1, -run, rise
	}
	angle := atanReduced(rise / run)
	if rise == run { // the quotient may be Inf/Inf
		angle = math.Pi / 4
	}
	if rise == 0 && run == 0 {
		angle = 0
	}
	return flipSign(addRightAngles(rightAngles, flipSign(angle, x)), y)
}

// atanReduced returns atan t, for |t| <= 1.
func atanReduced[T Float](t T) T {
	w := T(t * t)
	return MulAdd(T(t*w), atanPoly(w), t)
}

// addRightAngles returns n * π/2 + angle.
func addRightAngles[T Float](n, angle T) T {
	hi, lo, _ := halfPiParts[T]()
	return MulAdd(n, hi, MulAdd(n, lo, angle))
}
