package parallel

import "math"

// A Bound holds all the values that an integer takes in a loop. In each iteration they
// lie between two lines, whose height depends on how many iterations came before.
type Bound struct {
	low, high line
	last      int64 // the number of the last iteration, or 0 if the lines are level
}

// A line is base + slope*turn. One that is not known sets no limit.
type line struct {
	base, slope int64
	known       bool
}

// limit keeps arithmetic on lines from wrapping.
const limit = 1 << 60

func level(n int64) line { return line{base: n, known: -limit < n && n < limit} }

func (l line) at(turn int64) int64 { return l.base + l.slope*turn }

// scaled returns l*factor + m, if that is within the limit for all turns.
func (l line) scaled(factor int64, m line, last int64) line {
	size := func(l line) float64 { return math.Abs(float64(l.base)) + math.Abs(float64(l.slope))*float64(last+1) }
	return line{l.base*factor + m.base, l.slope*factor + m.slope, l.known && m.known && size(l)*math.Abs(float64(factor))+size(m) < limit}
}

// Unknown is the bound of an integer that may have any value.
func Unknown() Bound { return Bound{} }

// Exactly is the bound of an integer that never changes.
func Exactly(n int64) Bound { return Between(n, n) }

// Between is the bound of an integer from low to high.
func Between(low, high int64) Bound { return Bound{low: level(low), high: level(high)} }

// Turn is the bound of the iteration's own number, in a loop of so many turns.
func Turn(turns int) Bound {
	rising := line{slope: 1, known: int64(turns) < limit}
	return Bound{rising, rising, int64(turns - 1)}
}

func (b Bound) isKnown() bool { return b.low.known && b.high.known }

func (b Bound) isExact() bool { return b.isKnown() && b.low == b.high && b.low.slope == 0 }

// Least is the least value in any iteration.
func (b Bound) Least() int64 {
	if !b.low.known {
		return math.MinInt64
	}
	return min(b.low.base, b.low.at(b.last))
}

// Greatest is the greatest value in any iteration.
func (b Bound) Greatest() int64 {
	if !b.high.known {
		return math.MaxInt64
	}
	return max(b.high.base, b.high.at(b.last))
}

// Given is b, if the others are known. A result that may have wrapped has no bound on either side.
func (b Bound) Given(others ...Bound) Bound {
	for _, other := range others {
		if !other.isKnown() {
			return Unknown()
		}
	}
	return b
}

// Plus bounds a sum.
func (b Bound) Plus(c Bound) Bound {
	last := max(b.last, c.last)
	sum := Bound{b.low.scaled(1, c.low, last), b.high.scaled(1, c.high, last), last}
	return sum.Given(sum)
}

// Minus bounds a difference.
func (b Bound) Minus(c Bound) Bound { return b.Plus(c.Scale(-1)) }

// Scale bounds a product with a constant.
func (b Bound) Scale(n int64) Bound {
	if n < 0 {
		b.low, b.high = b.high, b.low
	}
	product := Bound{b.low.scaled(n, level(0), b.last), b.high.scaled(n, level(0), b.last), b.last}
	return product.Given(product)
}

// Times bounds a product.
func (b Bound) Times(c Bound) Bound {
	switch {
	case b.isExact():
		return c.Scale(b.low.base)
	case c.isExact():
		return b.Scale(c.low.base)
	}
	return b.Scale(c.Least()).Or(b.Scale(c.Greatest())).Given(c)
}

// Over bounds a quotient.
func (b Bound) Over(c Bound) Bound {
	if b.Least() < 0 || c.Least() <= 0 {
		return Unknown()
	}
	return Between(b.Least()/c.Greatest(), b.Greatest()/c.Least()).Given(b, c)
}

// Modulo bounds a remainder.
func (b Bound) Modulo(c Bound) Bound {
	switch {
	case b.Least() < 0 || c.Least() <= 0:
		return Unknown()
	case b.isExact() && c.isExact():
		return Exactly(b.low.base % c.low.base)
	}
	return Between(0, c.Greatest()-1)
}

// Or bounds an integer that has one bound or the other.
func (b Bound) Or(c Bound) Bound {
	either := Between(min(b.Least(), c.Least()), max(b.Greatest(), c.Greatest()))
	either.last = max(b.last, c.last)
	if b.low.known && c.low.known && b.low.slope == c.low.slope {
		either.low = line{min(b.low.base, c.low.base), b.low.slope, true}
	}
	if b.high.known && c.high.known && b.high.slope == c.high.slope {
		either.high = line{max(b.high.base, c.high.base), b.high.slope, true}
	}
	return either
}

// Min bounds the lesser of two integers. Either upper line would do, and one that slopes keeps iterations apart.
func (b Bound) Min(c Bound) Bound {
	lesser := b.Or(c)
	bSlopes, cSlopes := b.high.known && b.high.slope != 0, c.high.known && c.high.slope != 0
	if lesser.high = c.high; bSlopes && !cSlopes || bSlopes == cSlopes && b.Greatest() <= c.Greatest() {
		lesser.high = b.high
	}
	return lesser
}

// Max bounds the greater of two integers.
func (b Bound) Max(c Bound) Bound { return b.mirrored().Min(c.mirrored()).mirrored() }

func (b Bound) mirrored() Bound {
	return Bound{line{-b.high.base, -b.high.slope, b.high.known}, line{-b.low.base, -b.low.slope, b.low.known}, b.last}
}

// Within is b, or the whole range if b might lie outside it and so have wrapped.
func (b Bound) Within(low, high int64) Bound {
	if b.Least() < low || b.Greatest() > high {
		return Between(low, high)
	}
	return b
}

// Counts bounds the number of earlier iterations of an inner loop, which goes on while b - stride*that is not negative.
func (b Bound) Counts(stride Bound) Bound {
	if stride.Least() <= 0 {
		return Unknown()
	}
	counts := Between(0, max(b.Greatest()/stride.Least(), 0))
	return counts.Given(b, counts)
}
