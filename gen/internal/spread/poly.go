package spread

import (
	"maps"
	"slices"
)

// A poly is a polynomial in atoms. Its arithmetic wraps, as that of int64 does. Each key
// is a product of atoms, with a rune for the number of each, in order. No coefficient is 0.
type poly map[string]int64

func constant(n int64) poly { return poly{}.plus(poly{"": 1}, n) }

// plus returns p + q*factor.
func (p poly) plus(q poly, factor int64) poly {
	sum := maps.Clone(p)
	for product, c := range q {
		if sum[product] += c * factor; sum[product] == 0 {
			delete(sum, product)
		}
	}
	return sum
}

func (p poly) minus(q poly) poly { return p.plus(q, -1) }

func (p poly) times(q poly) poly {
	total := poly{}
	for x, c := range p {
		for y, d := range q {
			atoms := []rune(x + y)
			slices.Sort(atoms)
			total = total.plus(poly{string(atoms): c}, d)
		}
	}
	return total
}

func (p poly) constant() (int64, bool) {
	return p[""], len(p) == 0 || len(p) == 1 && p[""] != 0
}

// isLarge reports whether p is past what addresses come to, and too costly to expand further.
func (p poly) isLarge() bool {
	return len(p) > 16 || slices.ContainsFunc(p.products(), func(product string) bool { return len([]rune(product)) > 4 })
}

func (p poly) products() []string { return slices.Sorted(maps.Keys(p)) }

// split separates the terms that have an atom which passes the test from the rest.
func (p poly) split(test func(atom rune) bool) (with, without poly) {
	with, without = poly{}, poly{}
	for product, c := range p {
		if slices.ContainsFunc([]rune(product), test) {
			with[product] = c
		} else {
			without[product] = c
		}
	}
	return with, without
}

// over divides each term by an atom that it has.
func (p poly) over(atom rune) poly {
	quotient := poly{}
	for product, c := range p {
		atoms := []rune(product)
		i := slices.Index(atoms, atom)
		quotient[string(slices.Delete(atoms, i, i+1))] = c
	}
	return quotient
}

// period is the greatest number that divides all the coefficients.
func (p poly) period() (period int64) {
	for _, c := range p {
		for rest := max(c, -c); rest > 0; {
			period, rest = rest, period%rest
		}
	}
	return period
}
