package lanetest

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Edges returns the values of T at which operations tend to go wrong.
func Edges[T Number]() []T {
	magnitudes := integerEdges[T]
	if isFloat[T]() {
		magnitudes = floatEdges[T]
	}
	var edges []T
	for _, m := range magnitudes() {
		for _, x := range []T{m, -m} {
			if !slices.ContainsFunc(edges, func(e T) bool { return Same(e, x) }) {
				edges = append(edges, x)
			}
		}
	}
	return edges
}

// integerEdges surrounds the limits of T and of each narrower type, the limits
// of exact conversion to float, and the greatest shift count.
func integerEdges[T Number]() []T {
	size := T(bitSize[T]())
	edges := []T{0, 1, 2, 3, 10, size - 1, size, size + 1, FromBits[T](0x5555555555555555), FromBits[T](0x0123456789abcdef)}
	for _, bit := range []int{7, 8, 15, 16, 24, 31, 32, 53, 63} {
		if bit < bitSize[T]() {
			power := FromBits[T](1 << bit)
			edges = append(edges, power-1, power, power+1)
		}
	}
	return edges
}

// floatEdges has the ends of each class of float, ties of rounding, and the
// limits of conversion to each integer type.
func floatEdges[T Number]() []T {
	fractionBits := 52
	if bitSize[T]() == 32 {
		fractionBits = 23
	}
	below := func(x T) T { return FromBits[T](Bits(x) - 1) }
	above := func(x T) T { return FromBits[T](Bits(x) + 1) }
	inf, leastNormal := T(math.Inf(1)), FromBits[T](1<<fractionBits)
	allIntegers := T(math.Ldexp(1, fractionBits))
	edges := []T{
		0, above(0), below(leastNormal), leastNormal, below(inf), inf, T(math.NaN()),
		below(1), 1, above(1), 2, 3, below(T(1) / 2), below(allIntegers), above(allIntegers),
	}
	for _, x := range []float64{1e-30, 0.1, 0.5, 1.5, 2.5, math.Pi, 127.5, 255.5, 32767.5, 65535.5, 1e30} {
		edges = append(edges, T(x))
	}
	for _, bit := range []int{31, 32, 63, 64} {
		power := T(math.Ldexp(1, bit))
		edges = append(edges, below(power), power)
	}
	return edges
}

// EdgePairs returns every ordered pair of [Edges], as (a[i], b[i]).
func EdgePairs[T Number]() (a, b []T) {
	edges := Edges[T]()
	for _, x := range edges {
		a = append(a, slices.Repeat([]T{x}, len(edges))...)
	}
	return a, slices.Repeat(edges, len(edges))
}

// Random returns n values that depend only on seed: about a third each of
// [Edges], arbitrary bit patterns and numbers of everyday size. No NaN among
// them is a signalling one.
func Random[T Number](seed uint64, n int) []T {
	r, edges := rand.New(rand.NewPCG(seed, 0)), Edges[T]()
	values := make([]T, n)
	for i := range values {
		switch r.IntN(3) {
		case 0:
			values[i] = edges[r.IntN(len(edges))]
		case 1:
			values[i] = FromBits[T](r.Uint64())
		default:
			values[i] = ordinary[T](r)
		}
		if math.IsNaN(float64(values[i])) {
			values[i] = T(math.NaN())
		}
	}
	return values
}

// Ordinary returns n values between -100 and 100 that depend only on seed, for
// tests of sums, where one NaN or infinity would hide every other term.
// Unsigned types wrap the negative ones.
func Ordinary[T Number](seed uint64, n int) []T {
	r := rand.New(rand.NewPCG(seed, 0))
	values := make([]T, n)
	for i := range values {
		values[i] = ordinary[T](r)
	}
	return values
}

func ordinary[T Number](r *rand.Rand) T {
	x := (float64(r.Float64()) - 0.5) * 200 // The conversion stops a fused multiply.
	if isFloat[T]() {
		return T(x)
	}
	return T(int64(x))
}
