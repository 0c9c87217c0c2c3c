package opt_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/lanetest"
)

// dividing is a loop that divides two vectors by d in each iteration.
func dividing(k ir.Kind, d float64) *ir.Func {
	t := k.Vector(2)
	f := &ir.Func{Name: "test", Params: []ir.Parameter{{Name: "p", Type: ir.Ptr.Scalar()}}}
	b := ir.At(f.NewBlock())
	p, offset := b.Typed(ir.Param, ir.Ptr.Scalar()), b.NewVar(b.Int64(0))
	b.Repeat(func() *ir.Value {
		for range 2 {
			at := b.Op(ir.AddPtr, p, b.Get(offset))
			b.Op(ir.Store, at, b.Op(ir.Div, b.Typed(ir.Load, t, at), b.Float(t, d)))
			b.Set(offset, b.OpInt(ir.Add, b.Get(offset), int64(t.Size())))
		}
		return b.OpInt(ir.Less, b.Get(offset), int64(k.Size()*dividends))
	})
	b.Return()
	f.Clean()
	return f
}

// dividends is how many numbers that loop divides.
const dividends = 1024

// nearMidpoints returns the whole numbers of the given precision whose quotients by the odd d are hardest to round.
func nearMidpoints(d int64, precision int) (hard []float64) {
	for _, scale := range []int{precision, precision + 1} {
		// a/d is miss/d away from an odd multiple of 2^-scale when a*2^scale is miss, modulo d.
		inverse := new(big.Int).ModInverse(new(big.Int).Lsh(big.NewInt(1), uint(scale)), big.NewInt(d))
		for miss := int64(-7); miss <= 7; miss += 2 {
			a := new(big.Int).Mul(inverse, big.NewInt(miss))
			for a := a.Mod(a, big.NewInt(d)).Int64(); a < 1<<precision; a += d {
				hard = append(hard, float64(a))
			}
		}
	}
	return hard
}

func TestDivisionByMultiplyingIsExact(t *testing.T) {
	t.Run("float32", func(t *testing.T) { testQuotients[float32](t, ir.Float32, 24, 128) })
	t.Run("float64", func(t *testing.T) { testQuotients[float64](t, ir.Float64, 53, 1024) })
}

func testQuotients[T float32 | float64](t *testing.T, k ir.Kind, precision, maxExponent int) {
	random := rand.New(rand.NewPCG(1, 2))
	scaled := func(x float64, reach int) T {
		return T(math.Ldexp(x*float64(1-2*random.IntN(2)), random.IntN(2*reach)-reach-precision))
	}
	check := func(d T, hard []float64) {
		// A vector holds one number twice, so that no neighbour sends it to the divider.
		var input []T
		for _, a := range append(lanetest.Random[T](random.Uint64(), dividends/8), 0, T(math.Copysign(0, -1)), T(math.Inf(1))) {
			input = append(input, a, a, a, a)
		}
		for i := 0; len(input) < dividends; i++ {
			a := scaled(hard[i%len(hard)], maxExponent>>(i%2))
			input = append(input, a, a, a, a)
		}
		for i, got := range run(t, optimised(dividing(k, float64(d))), input) {
			if want := input[i] / d; !lanetest.Same(got, want) {
				require.Failf(t, "wrong quotient", "%x / %x is %x, not %x", input[i], d, want, got)
			}
		}
	}
	require.Contains(t, kindsOf(optimised(dividing(k, 3)), ir.MulAdd), k)
	for i := range int64(60) {
		// The error of the reciprocal is greatest where the divisor's bits are nearly all ones.
		d := 1<<precision - 1 - 2*[]int64{i / 2, random.Int64N(1 << (precision - 2))}[i%2]
		check(scaled(float64(d), maxExponent>>(i%3)), nearMidpoints(d, precision))
	}
	for _, d := range []float64{0, math.Inf(-1), math.NaN(), 3, -3} {
		check(T(d), []float64{1 << 20, 1<<24 - 1})
	}
}
