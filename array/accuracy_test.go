package array_test

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/array"
	"github.com/lanes/lanes/internal/exact"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

var samples = flag.Int("samples", 1200, "how many random arguments TestAccuracy gives each operation")

// whole has the precision to add and multiply any float64 values without rounding.
func whole() *big.Float { return new(big.Float).SetPrec(4400) }

func products(a, b, c, d *big.Float) *big.Float {
	return whole().Add(whole().Mul(a, b), whole().Mul(c, d))
}

// A reference computes an operation on a+bi and c+di in high precision.
type reference struct {
	maxULP float64
	f      func(a, b, c, d *big.Float) (re, im *big.Float)
}

var references = map[string]reference{
	"Mul": {2, func(a, b, c, d *big.Float) (re, im *big.Float) {
		return products(a, c, exact.Neg(b), d), products(a, d, b, c)
	}},
	"Div": {5, func(a, b, c, d *big.Float) (re, im *big.Float) {
		squares := products(c, c, d, d)
		return exact.Div(products(a, c, b, d), squares), exact.Div(products(b, c, exact.Neg(a), d), squares)
	}},
	"Abs": {1, func(a, b, _, _ *big.Float) (re, im *big.Float) { return exact.Hypot(a, b), exact.New(0) }},
	"Sqrt": {3, func(a, b, _, _ *big.Float) (re, im *big.Float) {
		re = exact.Sqrt(exact.Scale(exact.Add(exact.Abs(a), exact.Hypot(a, b)), -1))
		im = exact.Div(exact.Abs(b), exact.Scale(re, 1))
		if a.Sign() < 0 {
			re, im = im, re
		}
		if b.Signbit() {
			im = exact.Neg(im)
		}
		return re, im
	}},
	"Exp": {5, func(a, b, _, _ *big.Float) (re, im *big.Float) {
		e := exact.Exp(exact.New(scalar.Clamp(exact.Float64(a), -2000, 2000)))
		return exact.Mul(e, exact.Cos(b)), exact.Mul(e, exact.Sin(b))
	}},
	"Log": {3, func(a, b, _, _ *big.Float) (re, im *big.Float) {
		squares := products(a, a, b, b)
		if excess := whole().Sub(squares, exact.New(1)); excess.MantExp(nil) < 0 || excess.Sign() == 0 {
			re = exact.Log1p(exact.Add(excess, exact.New(0)))
		} else {
			re = exact.Log(exact.Add(squares, exact.New(0)))
		}
		return exact.Scale(re, -1), exact.Atan2(b, a)
	}},
}

// limits tells that the floats of type T have so many bits, and are multiples of 2^tiniest below 2^limit.
func limits[T array.Float]() (bits, tiniest, limit int) {
	if unsafe.Sizeof(T(0)) == 4 {
		return 24, -149, 128
	}
	return 53, -1074, 1024
}

// errorInULP measures got against want, in units in the last place of magnitude.
// What overflows counts as one step past the largest float.
func errorInULP[T array.Float](got T, want, magnitude *big.Float) float64 {
	if scalar.IsNaN(got) {
		return inf
	}
	bits, tiniest, limit := limits[T]()
	clamp := func(x *big.Float) *big.Float {
		if x.IsInf() || x.MantExp(nil) > limit {
			return exact.Scale(exact.New(float64(x.Sign())), limit)
		}
		return x
	}
	ulp := tiniest
	if magnitude.Sign() != 0 {
		ulp = max(magnitude.MantExp(nil)-bits, tiniest)
	}
	return math.Abs(exact.Float64(exact.Scale(exact.Sub(clamp(exact.New(float64(got))), clamp(want)), -ulp)))
}

// hardArguments returns pairs of numbers with no part that is zero or infinite.
func hardArguments[T array.Float](n int) (a, b *array.Vector[T]) {
	_, tiniest, limit := limits[T]()
	random := rand.New(rand.NewPCG(1, 2))
	near := func(exponent, spread int) T {
		x := math.Ldexp(1+random.Float64(), min(max(exponent+random.IntN(2*spread+1)-spread, tiniest), limit-1))
		return scalar.Copysign(min(T(x), largest[T]()), T(random.NormFloat64()))
	}
	anywhere := func() T { return near(tiniest+random.IntN(limit-tiniest), 0) }
	kinds := []func() [4]T{
		func() [4]T { return [4]T{near(0, 4), near(0, 4), near(0, 4), near(0, 4)} },
		func() [4]T { return [4]T{anywhere(), anywhere(), anywhere(), anywhere()} },
		func() [4]T { // at the ends of the range, or of that of squares
			ends := []int{limit, tiniest + 8, limit / 2, tiniest / 2, 0}
			e, f := ends[random.IntN(len(ends))], ends[random.IntN(len(ends))]
			return [4]T{near(e, 2), near(e, 2), near(f, 2), near(f, 2)}
		},
		func() [4]T { // on the unit circle, where Log cancels, and nearly parallel, where Div does
			sin, cos := scalar.SinCos(near(-4, 6))
			scale := near(0, 20)
			return [4]T{cos, sin, cos * scale, sin * scale}
		},
		func() [4]T { // where e^x overflows or underflows, but perhaps not its product with a sine
			return [4]T{T(math.Ln2 * float64(limit) * (3.3*random.Float64() - 1.2)), anywhere(), 1, anywhere()}
		},
	}
	var first, second []T
	for i := range n {
		x := kinds[i%len(kinds)]()
		first, second = append(first, x[:2]...), append(second, x[2:]...)
	}
	return complexOf(first...), complexOf(second...)
}

func TestAccuracy(t *testing.T) { inBothPrecisions(t, testAccuracy[float32], testAccuracy[float64]) }

func testAccuracy[T array.Float](t *testing.T) {
	n := *samples
	if testing.Short() {
		n = 20
	}
	a, b := hardArguments[T](n)
	for name, r := range references {
		f := complexOperations[T]()[name]
		got, worst := f(new(array.Vector[T]), a, b), 0.0
		lanetest.EachBackend(t, func(t *testing.T) { requireSame(t, got, f(new(array.Vector[T]), a, b), name) })
		for i := range n {
			z, w := element(a, i), element(b, i)
			re, im := r.f(exact.New(real(z)), exact.New(imag(z)), exact.New(real(w)), exact.New(imag(w)))
			for part, want := range []*big.Float{re, im} {
				magnitude := want
				if name == "Mul" { // Its terms are rounded, and may cancel.
					terms := [2][2]float64{{real(w), imag(w)}, {imag(w), real(w)}}[part]
					abs := func(x float64) *big.Float { return exact.New(math.Abs(x)) }
					magnitude = products(abs(real(z)), abs(terms[0]), abs(imag(z)), abs(terms[1]))
				}
				e := errorInULP(got.Values()[2*i+part], want, magnitude)
				require.LessOrEqual(t, e, r.maxULP, "part %d of %s(%v, %v) = %v", part, name, z, w, element(got, i))
				worst = max(worst, e)
			}
		}
		t.Logf("%s: %.2f ULP", name, worst)
	}
}

func TestExactAtExtremes(t *testing.T) {
	for _, c := range [][3]complex128{ // a, b and a/b
		{0x1p1023 + 0x1p-1023i, 0x1p677 + 0x1p-677i, 0x1p346 - 0x1p-1008i},
		{0x1p1023 + 0x1p1023i, 1 + 1i, 0x1p1023},
		{0x1p-1074 + 0x1p-1074i, 0x1p-1074 - 0x1p-1074i, 1i},
		{6, 3, 2},
	} {
		require.Equal(t, c[2:], array.ViewComplex128(array.OfComplex128(c[0]).Div(array.OfComplex128(c[1]))))
	}
	z := array.OfComplex64(1e30+1e30i, 0x1.1p64+0x1p63i)
	require.Equal(t, []float32{0, float32(inf), 0x1.c2p127, float32(inf)}, z.Mul(z).Values())
}
