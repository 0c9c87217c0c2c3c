package scalar

// Each inverse function is a whole number of right angles plus a small angle.

// Asin returns the arcsine of x in radians, within 2 ULP.
func Asin[T Float](x T) T {
	// Past 1/2, asin a = π/2 - 2 asin √((1-a)/2).
	a := Abs(x)
	rightAngles, u, w := T(0), a, T(a*a)
	if a > 0.5 {
		w = MulAdd(a, -0.5, 0.5)
		rightAngles, u = 1, T(-2*Sqrt(w))
	}
	return flipSign(angle(rightAngles, u, w, asinPoly(w)), x)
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
	return angle(rightAngles, u, w, asinPoly(w))
}

// Atan returns the arctangent of x in radians, within 2 ULP.
func Atan[T Float](x T) T {
	rightAngles, t := T(0), Abs(x)
	if t > 1 {
		rightAngles, t = 1, -1/t
	}
	w := T(t * t)
	return flipSign(angle(rightAngles, t, w, atanPoly(w)), x)
}

// Atan2 returns the angle of the point (x, y) in radians, within 2 ULP.
// Its special cases are those of [math.Atan2].
func Atan2[T Float](y, x T) T {
	rise, run := Abs(y), Abs(x)
	rightAngles := 1 - flipSign(1, x)
	if rise > run {
		rightAngles, rise, run = 1, -run, rise
	}
	t := rise / run
	if rise == run { // 0/0 counts as 0, and Inf/Inf as 1
		t = 1
		if run == 0 {
			t = 0
		}
	}
	w := T(t * t)
	return flipSign(angle(rightAngles, flipSign(t, x), w, atanPoly(w)), y)
}

// angle returns rightAngles*π/2 + u + u*w*p, adding the smallest parts first.
func angle[T Float](rightAngles, u, w, p T) T {
	hi, lo, _ := halfPiParts[T]()
	return MulAdd(rightAngles, hi, u+MulAdd(T(u*w), p, T(rightAngles*lo)))
}
