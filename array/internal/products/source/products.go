// Package products holds the source of the package in the folder above. No program links it.
//
// The kernels multiply with real and imaginary parts left in place, which takes
// half the instructions of parting them. They round as the schoolbook formula
// does: MulAdd only applies a sign.
package products

import "github.com/lanes/lanes/vec"

// Singles stores products of a and b in dst, and returns how many floats of dst
// are then right. That leaves out a last part of a vector, and any product that
// is not finite. If dst is a or b, inPlace must be set, and the rest is untouched.
//
//lanes:kernel Float32
func Singles(dst, a, b []float32, inPlace bool) int {
	product := func(a, b []float32) vec.Float16 {
		z, w := vec.LoadFloat16(a), vec.LoadFloat16(b)
		re := w.Shuffle(vec.NewUInt16(0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14))
		im := w.Shuffle(vec.NewUInt16(1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15))
		swapped := z.Shuffle(vec.NewUInt16(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14))
		signs := vec.NewFloat16(-1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1)
		return swapped.Mul(im).MulAdd(signs, z.Mul(re))
	}
	finite := func(p, q vec.Float16) bool { return p.Lo.Add(p.Hi).Add(q.Lo.Add(q.Hi)).IsFinite().All() }
	return multiply(dst, a, b, inPlace, product, finite)
}

// Doubles is Singles for float64.
//
//lanes:kernel Float64
func Doubles(dst, a, b []float64, inPlace bool) int {
	product := func(a, b []float64) vec.Double8 {
		z, w := vec.LoadDouble8(a), vec.LoadDouble8(b)
		re := w.Shuffle(vec.NewULong8(0, 0, 2, 2, 4, 4, 6, 6))
		im := w.Shuffle(vec.NewULong8(1, 1, 3, 3, 5, 5, 7, 7))
		swapped := z.Shuffle(vec.NewULong8(1, 0, 3, 2, 5, 4, 7, 6))
		return swapped.Mul(im).MulAdd(vec.NewDouble8(-1, 1, -1, 1, -1, 1, -1, 1), z.Mul(re))
	}
	finite := func(p, q vec.Double8) bool { return p.Lo.Add(p.Hi).Add(q.Lo.Add(q.Hi)).IsFinite().All() }
	return multiply(dst, a, b, inPlace, product, finite)
}

// DotSingles returns the sum of the products of the conjugate of a with b, taken in float64.
// It covers the first n floats, which leaves out fewer than 16.
//
//lanes:kernel DotFloat32
func DotSingles(a, b []float32) (re, im float64, n int) {
	return dot(a, b, func(s []float32) vec.Double16 { return vec.LoadFloat16(s).ConvertToFloat64() })
}

// DotDoubles is DotSingles for float64.
//
//lanes:kernel DotFloat64
func DotDoubles(a, b []float64) (re, im float64, n int) { return dot(a, b, vec.LoadDouble16) }

func dot[T float32 | float64](a, b []T, load func([]T) vec.Double16) (re, im float64, n int) {
	swap := vec.NewULong16(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14)
	signs := vec.NewDouble16(1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1)
	straight := vec.Double16{}.Neg() // Adding to -0 changes no term.
	crossed := straight
	b = b[:len(a)]
	for ; n+16 <= len(a); n += 16 {
		z, w := load(a[n:n+16]), load(b[n:n+16])
		straight = straight.Add(z.Mul(w))
		crossed = z.Mul(w.Shuffle(swap)).MulAdd(signs, crossed)
	}
	return total(straight), total(crossed), n
}

// total adds the halves of v again and again. Neighbours meet last, so that v times itself comes out real.
func total(v vec.Double16) float64 {
	eight := v.Lo.Add(v.Hi)
	four := eight.Lo.Add(eight.Hi)
	return (four.X + four.Z) + (four.Y + four.W)
}

type vector[V any, T float32 | float64] interface {
	Len() int
	Add(V) V
	Store([]T)
}

// multiply tests sums of products, which are finite only if each product is. In
// place it must test before each store. Otherwise once, at the end, is enough.
func multiply[V vector[V, T], T float32 | float64](dst, a, b []T, inPlace bool, product func(a, b []T) V, finite func(p, q V) bool) int {
	var even, odd V
	i, n, width := 0, len(dst), even.Len()
	a, b = a[:n], b[:n]
	pairs := func(accept func(p, q V) bool) {
		for ; i+2*width <= n; i += 2 * width {
			end := i + 2*width
			dst, a, b := dst[i:end], a[i:end], b[i:end]
			p, q := product(a, b), product(a[width:], b[width:])
			if !accept(p, q) {
				return
			}
			p.Store(dst)
			q.Store(dst[width:])
		}
	}
	if inPlace {
		pairs(finite)
	} else {
		pairs(func(p, q V) bool {
			even, odd = even.Add(p), odd.Add(q)
			return true
		})
		if !finite(even, odd) {
			return 0
		}
	}
	if i+width <= n {
		if p := product(a[i:], b[i:]); finite(p, p) {
			p.Store(dst[i:])
			i += width
		}
	}
	return i
}
