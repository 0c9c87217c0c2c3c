package nests

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A row's width is known only at run time, so an index such as i*n+j has no [facts.Form] in its
// counters. This file has sums whose factors may be any values that a nest does not change.

// mostTerms bounds a polynomial, and the factors of each of its terms.
const mostTerms = 12

// term is a constant times some values, which are in the order of their IDs.
type term struct {
	scale   int64
	factors []*ir.Value
}

// polynomial is a wrapping sum of terms. They are sorted and none is zero, so equal sums look alike.
type polynomial []term

func byID(a, b *ir.Value) int { return cmp.Compare(a.ID, b.ID) }

func constant(n int64) polynomial { return polynomial{}.plus(polynomial{{scale: n}}, 1) }

// plus is p + scale*q.
func (p polynomial) plus(q polynomial, scale int64) polynomial {
	sum := slices.Clone(p)
	for _, t := range q {
		i, found := slices.BinarySearchFunc(sum, t, func(a, b term) int { return slices.CompareFunc(a.factors, b.factors, byID) })
		if !found {
			sum = slices.Insert(sum, i, term{factors: t.factors})
		}
		sum[i].scale += scale * t.scale
	}
	return slices.DeleteFunc(sum, func(t term) bool { return t.scale == 0 })
}

func (p polynomial) times(q polynomial) (product polynomial) {
	for _, s := range p {
		for _, t := range q {
			factors := slices.Concat(s.factors, t.factors)
			slices.SortFunc(factors, byID)
			product = product.plus(polynomial{{t.scale, factors}}, s.scale)
		}
	}
	return product
}

func (p polynomial) equals(q polynomial) bool { return p.plus(q, -1).is(0) }

// number is the value of p, if that is a constant.
func (p polynomial) number() (int64, bool) {
	if len(p) == 0 {
		return 0, true
	}
	return p[0].scale, len(p) == 1 && len(p[0].factors) == 0
}

func (p polynomial) is(n int64) bool {
	value, known := p.number()
	return known && value == n
}

func (p polynomial) isLarge() bool {
	return len(p) > mostTerms || slices.ContainsFunc(p, func(t term) bool { return len(t.factors) > mostTerms })
}

// build takes each factor from known, which has the copies of those that lie within the nest.
func (p polynomial) build(b *ir.Builder, known func(*ir.Value) *ir.Value) *ir.Value {
	sum := b.Int64(0)
	for _, t := range slices.Backward(p) {
		product := b.Int64(1)
		for _, factor := range t.factors {
			product = b.Op(ir.Mul, product, b.Convert(ir.Int64, known(factor)))
		}
		sum = b.Op(ir.Add, sum, facts.Offset(b, []facts.Term{{Value: product, Scale: t.scale}}))
	}
	return sum
}

// affine is a base, plus a stride for each turn that each loop of a nest has made.
type affine struct {
	base    polynomial
	strides [mostLevels]polynomial
}

// turns holds how many turns each loop of a nest has made.
type turns [mostLevels]*ir.Value

// plus is a + scale*b.
func (a affine) plus(b affine, scale int64) affine {
	a.base = a.base.plus(b.base, scale)
	for i := range a.strides {
		a.strides[i] = a.strides[i].plus(b.strides[i], scale)
	}
	return a
}

func (a affine) shifted(n int64) affine { return a.plus(affine{base: constant(n)}, 1) }

func (a affine) times(p polynomial) affine {
	a.base = a.base.times(p)
	for i := range a.strides {
		a.strides[i] = a.strides[i].times(p)
	}
	return a
}

func (a affine) isInvariant() bool {
	return !slices.ContainsFunc(a.strides[:], func(p polynomial) bool { return !p.is(0) })
}

func (a affine) isLarge() bool {
	return a.base.isLarge() || slices.ContainsFunc(a.strides[:], polynomial.isLarge)
}

func (a affine) equals(b affine) bool {
	gap := a.plus(b, -1)
	return gap.isInvariant() && gap.base.is(0)
}

// levels is the loops that a moves with.
func (a affine) levels() (set levelSet) {
	for i, stride := range a.strides {
		if !stride.is(0) {
			set |= only(i)
		}
	}
	return set
}

// substitute is a with another sum in the place of the turns of a level.
func (a affine) substitute(level int, turn affine) affine {
	stride := a.strides[level]
	a.strides[level] = nil
	return a.plus(turn.times(stride), 1)
}

// turnOf is the turns of a level, times a constant.
func turnOf(level int, scale int64) (a affine) {
	a.strides[level] = constant(scale)
	return a
}

// levelSet has a bit for each loop of a nest.
type levelSet uint8

const allLevels levelSet = 1<<mostLevels - 1

func only(level int) levelSet {
	if level == none {
		return 0
	}
	return 1 << level
}

func (s levelSet) has(level int) bool { return s&only(level) != 0 }

// single is the one level in s, or none.
func (s levelSet) single() int {
	if bits.OnesCount8(uint8(s)) != 1 {
		return none
	}
	return bits.TrailingZeros8(uint8(s))
}
