package accuracy

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/exact"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

func named[T scalar.Float](t *testing.T, name string) Function[T] {
	for _, f := range Functions[T]() {
		if strings.EqualFold(f.Name, name) {
			return f
		}
	}
	require.FailNow(t, "no function named "+name)
	return Function[T]{}
}

// MPFR's results are correctly rounded, so the reference must put them within half a ULP.
func TestReferenceAgreesWithMPFR(t *testing.T) {
	for _, table := range lanetest.OpenCL(t, "math") {
		if table.Type == "float" {
			checkReference[float32](t, table)
		} else {
			checkReference[float64](t, table)
		}
	}
}

func checkReference[T scalar.Float](t *testing.T, table *lanetest.Table) {
	f := named[T](t, table.Op)
	x, y := lanetest.Column[T](table.Args[0]), lanetest.Column[T](table.Args[len(table.Args)-1])
	var worst Worst[T]
	for i, want := range lanetest.Column[T](table.Result) {
		if !testing.Short() || i%16 == 0 {
			worst.Add(f, want, x[i], y[i])
		}
	}
	assert.LessOrEqual(t, worst.ULP, 0.5, "%s: %s", table, worst.Arguments(f))
}

func TestError(t *testing.T) {
	inf, nan, negativeZero := float32(math.Inf(1)), float32(math.NaN()), float32(math.Copysign(0, -1))
	for _, c := range []struct {
		name   string
		x, got float32
		want   float64
	}{
		{"Cbrt", 27, 3, 0},
		{"Cbrt", 27, 3 + 0x3p-22, 3},
		{"Cbrt", 27, -3, math.Inf(1)},
		{"Cbrt", 27, nan, math.Inf(1)},
		{"Exp2", -148.5, 0x1p-149, math.Sqrt2 - 1},
		{"Exp2", 200, inf, 0},
		{"Exp2", 200, math.MaxFloat32, 1},
		{"Log", 1, 0x1p-149, math.Inf(1)},
		{"Log", -1, nan, 0},
		{"Sin", negativeZero, 0, math.Inf(1)},
		{"Sigmoid", 1, 0.75, (0.75 - 0.7310585786300049) * 0x1p24},
	} {
		got := named[float32](t, c.name).Error(c.got, c.x, 0)
		assert.True(t, got == c.want || math.Abs(got-c.want) < 1e-6, "%+v: got %v", c, got)
	}
}

// MPFR's tables lack these functions. Package math is within a few ULP on the same ground.
func TestReferenceAgreesWithPackageMath(t *testing.T) {
	for name, c := range map[string]struct {
		f      func(float64) float64
		lo, hi float64
	}{
		"Asinh": {math.Asinh, -30, 30}, "Acosh": {math.Acosh, 1.1, 30}, "Atanh": {math.Atanh, -0.9, 0.9}, "Erfc": {math.Erfc, -3, 26},
		"SinPi": {func(x float64) float64 { return math.Sin(math.Pi * x) }, -0.7, 0.7},
		"CosPi": {func(x float64) float64 { return math.Cos(math.Pi * x) }, 0.8, 1.2},
	} {
		f := named[float32](t, name)
		for i := range 50 {
			x := float32(c.lo + (c.hi-c.lo)*float64(i)/49)
			assert.LessOrEqual(t, f.Error(float32(c.f(float64(x))), x, 0), 0.5001, "%s(%v)", name, x)
			assert.InEpsilon(t, c.f(float64(x)), exact.Float64(f.exact(exact.New(float64(x)), nil)), 1e-14, "%s(%v)", name, x)
		}
	}
}
