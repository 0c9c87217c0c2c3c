package main

import (
	"math"
	"math/big"
	"slices"

	"github.com/lanes/lanes/internal/exact"
)

// A sample asks for p(x) to be near y. The error that counts is weight * (p(x) - y).
type sample struct{ x, y, weight *big.Float }

func signedErrors(samples []sample, p []*big.Float) []float64 {
	errs := make([]float64, len(samples))
	for i, s := range samples {
		errs[i] = exact.Float64(exact.Mul(s.weight, exact.Sub(exact.Horner(p, s.x), s.y)))
	}
	return errs
}

func largest(errs []float64) float64 { return max(slices.Max(errs), -slices.Min(errs)) }

// chebyshevGrid returns n points in (lo, hi), in order, that crowd toward the
// ends as the extremes of a good fit's error do.
func chebyshevGrid(lo, hi float64, n int) []*big.Float {
	grid := make([]*big.Float, n)
	for i := range grid {
		sin := exact.Sin(exact.Div(exact.Mul(exact.HalfPi, exact.New(float64(2*i+1))), exact.New(float64(2*n))))
		grid[i] = exact.Add(exact.New(lo), exact.Mul(exact.New(hi-lo), exact.Mul(sin, sin)))
	}
	return grid
}

// fitRounded returns a polynomial whose coefficients have the given number of
// bits, and its largest error. It rounds them one at a time, lowest first, and
// fits the rest again to make up for each rounding.
func fitRounded(samples []sample, terms int, bits uint) (p []*big.Float, worst float64) {
	rest := slices.Clone(samples)
	for n := terms; n > 0; n-- {
		c := new(big.Float).SetPrec(bits).Set(remez(rest, n)[0])
		p = append(p, c)
		for i, s := range rest {
			rest[i] = sample{s.x, exact.Div(exact.Sub(s.y, c), s.x), exact.Mul(s.weight, exact.Abs(s.x))}
		}
	}
	return p, largest(signedErrors(samples, p))
}

// remez returns the polynomial with the least maximum error on the samples,
// by the exchange algorithm.
func remez(samples []sample, terms int) []*big.Float {
	reference := make([]int, terms+1)
	for i := range reference {
		reference[i] = (2*i + 1) * len(samples) / (2 * len(reference))
	}
	const closeEnough = 1.001
	for range 100 {
		p := level(samples, reference)
		errs := signedErrors(samples, p)
		height := math.Inf(1)
		for _, at := range reference {
			height = min(height, math.Abs(errs[at]))
		}
		if largest(errs) < height*closeEnough {
			return p
		}
		reference = peaks(errs, height, len(reference))
	}
	panic("minimax: the exchange does not settle")
}

// level returns the polynomial whose errors at the reference samples are equal
// in size and alternate in sign.
func level(samples []sample, reference []int) []*big.Float {
	terms := len(reference) - 1
	var rows [][]*big.Float
	for i, at := range reference {
		s := samples[at]
		row := []*big.Float{s.weight}
		for len(row) < terms {
			row = append(row, exact.Mul(row[len(row)-1], s.x))
		}
		sign := exact.New(float64(1 - i%2*2))
		rows = append(rows, append(row, sign, exact.Mul(s.weight, s.y)))
	}
	return solve(rows)[:terms]
}

// solve solves the linear equations in rows, each of which ends with its right
// side, by Gauss-Jordan elimination with the largest pivot.
func solve(rows [][]*big.Float) []*big.Float {
	n := len(rows)
	for i := range rows {
		slices.SortStableFunc(rows[i:], func(a, b []*big.Float) int { return exact.Abs(b[i]).Cmp(exact.Abs(a[i])) })
		pivot := rows[i]
		for j, row := range rows {
			if j == i {
				continue
			}
			factor := exact.Div(row[i], pivot[i])
			for k := i; k <= n; k++ {
				row[k] = exact.Sub(row[k], exact.Mul(factor, pivot[k]))
			}
		}
	}
	solution := make([]*big.Float, n)
	for i, row := range rows {
		solution[i] = exact.Div(row[n], row[i])
	}
	return solution
}

// peaks returns n places where errs peaks, with alternating signs and at least
// the given height. The highest peak is one of them.
func peaks(errs []float64, height float64, n int) []int {
	higher := func(i, j int) bool { return math.Abs(errs[i]) > math.Abs(errs[j]) }
	var at []int
	for i, e := range errs {
		switch last := len(at) - 1; {
		case math.Abs(e) < height:
		case last < 0 || math.Signbit(e) != math.Signbit(errs[at[last]]):
			at = append(at, i)
		case higher(i, at[last]):
			at[last] = i
		}
	}
	for len(at) > n {
		if last := len(at) - 1; higher(at[0], at[last]) {
			at = at[:last]
		} else {
			at = at[1:]
		}
	}
	if len(at) < n {
		panic("minimax: the error does not alternate")
	}
	return at
}
