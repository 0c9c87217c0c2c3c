package scalar_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/accuracy"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

// eachMathFunction runs a subtest for each math function in each precision.
func eachMathFunction(t *testing.T, single func(*testing.T, accuracy.Function[float32]), double func(*testing.T, accuracy.Function[float64])) {
	for _, f := range accuracy.Functions[float32]() {
		t.Run(f.Name+"_float32", func(t *testing.T) { single(t, f) })
	}
	for _, f := range accuracy.Functions[float64]() {
		t.Run(f.Name+"_float64", func(t *testing.T) { double(t, f) })
	}
}

// evaluate returns the results of the scalar function, once it has seen the
// slice function give the same bits on every back end.
func evaluate[T scalar.Float](t *testing.T, f accuracy.Function[T], x, y []T) []T {
	results := make([]T, len(x))
	for i := range results {
		results[i] = f.Scalar(x[i], y[i])
	}
	lanetest.EachBackend(t, func(t *testing.T) {
		got := make([]T, len(x))
		f.Slice(got, x, y)
		lanetest.RequireSame(t, results, got, f.Name)
	})
	return results
}

func TestMathAgainstMPFR(t *testing.T) {
	tables := lanetest.OpenCL(t, "math")
	rows := checkMPFR[float32](t, tables, "float") + checkMPFR[float64](t, tables, "double")
	assert.Equal(t, 11500, rows)
}

func checkMPFR[T scalar.Float](t *testing.T, tables []*lanetest.Table, typeName string) (rows int) {
	for _, f := range accuracy.Functions[T]() {
		for _, table := range tables {
			if table.Type != typeName || !strings.EqualFold(table.Op, f.Name) {
				continue
			}
			x, y := lanetest.Column[T](table.Args[0]), lanetest.Column[T](table.Args[len(table.Args)-1])
			got := evaluate(t, f, x, y)
			for i, want := range lanetest.Column[T](table.Result) {
				steps := math.Abs(float64(int64(lanetest.Bits(got[i]) - lanetest.Bits(want))))
				near := want != 0 && scalar.IsFinite(want) && scalar.IsFinite(got[i]) && steps <= f.Bound()
				assert.True(t, near || lanetest.Same(want, got[i]), "%s(%v, %v) = %v, want %v", table, x[i], y[i], got[i], want)
				rows++
			}
		}
	}
	return rows
}

func TestMathErrorBounds(t *testing.T) {
	eachMathFunction(t, checkErrorBound[float32], checkErrorBound[float64])
}

func checkErrorBound[T scalar.Float](t *testing.T, f accuracy.Function[T]) {
	x, y := f.Arguments(1, 20)
	if !testing.Short() {
		x, y = f.Arguments(1, 4000)
		edgeX, edgeY := edgeArguments(f)
		x, y = append(x, edgeX...), append(y, edgeY...)
	}
	var worst accuracy.Worst[T]
	for i, got := range evaluate(t, f, x, y) {
		worst.Add(f, got, x[i], y[i])
	}
	assert.LessOrEqual(t, worst.ULP, f.Bound(), worst.Arguments(f))
}

// edgeArguments returns the special values, and the neighbours of each point
// where a function changes method, overflows or is hard to reduce.
func edgeArguments[T scalar.Float](f accuracy.Function[T]) (x, y []T) {
	if f.Binary {
		return lanetest.EdgePairs[T]()
	}
	x = lanetest.Edges[T]()
	for _, point := range []float64{
		0.25, math.Ln2 / 2, 0.5, 0.7, 1 / math.Sqrt2, math.Pi / 4, 1, math.Sqrt2, math.Pi / 2, math.Pi, 4, 6, 16, 20, 36, 40, 86, 707,
		125.5 * math.Ln2, 128 * math.Ln2, 129 * math.Ln2, 150 * math.Ln2, 125.5, 128, 150, 128 * math.Ln2 / math.Ln10,
		1021.5 * math.Ln2, 1024 * math.Ln2, 1025 * math.Ln2, 1075 * math.Ln2, 1021.5, 1024, 1075, 1024 * math.Ln2 / math.Ln10,
		0x1p-902, 0x1p-126, 0x1p-92, 0x1p17, 0x1p30, 0x1p32, 0x1p125, 0x1p126, 0x1p1021, 0x1p1022,
		10, 10.5, 27, 27.5, 0x1p22, 0x1p23, 0x1p51, 0x1p52,
		16367173 * 0x1p72, 6381956970095103 * 0x1p797, // the floats nearest to a multiple of π/2
	} {
		for step := range uint64(5) {
			near := lanetest.FromBits[T](lanetest.Bits(T(point)) + step - 2)
			x = append(x, near, -near)
		}
	}
	return x, x
}

// The digest must be the same on every back end and architecture, and at every GOAMD64 level.
func TestMathDigest(t *testing.T) {
	// Released bits never change, so later functions have a digest of their own.
	for _, c := range []struct {
		from, to int
		want     string
	}{{0, 24, "bf7b45ff82cf462eda0cb709660d8b05"}, {24, 30, "af3ba31f7ff978ef1ae9bcd699b2e0d8"}} {
		single, double := accuracy.Functions[float32]()[c.from:c.to], accuracy.Functions[float64]()[c.from:c.to]
		assert.Equal(t, c.want, mathDigest(t, single)+mathDigest(t, double))
	}
	assert.Len(t, accuracy.Functions[float32](), 30, "every function is in a digest")
}

func mathDigest[T scalar.Float](t *testing.T, functions []accuracy.Function[T]) string {
	var data []byte
	for _, f := range functions {
		x, y := f.Arguments(2, 1000)
		for _, result := range evaluate(t, f, x, y) {
			bits := lanetest.Bits(result)
			if scalar.IsNaN(result) {
				bits = math.MaxUint64
			}
			data = binary.LittleEndian.AppendUint64(data, bits)
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

func TestSinCosIsSinAndCos(t *testing.T) {
	checkSinCos[float32](t)
	checkSinCos[float64](t)
}

func checkSinCos[T scalar.Float](t *testing.T) {
	x := append(lanetest.Random[T](3, 1000), lanetest.Ordinary[T](4, 1000)...)
	wantSin, wantCos, sin, cos := make([]T, len(x)), make([]T, len(x)), make([]T, len(x)), make([]T, len(x))
	for i := range x {
		wantSin[i], wantCos[i] = scalar.Sin(x[i]), scalar.Cos(x[i])
		sin[i], cos[i] = scalar.SinCos(x[i])
	}
	lanetest.RequireSame(t, wantSin, sin)
	lanetest.RequireSame(t, wantCos, cos)
	lanetest.EachBackend(t, func(t *testing.T) {
		sin, cos := make([]T, len(x)), make([]T, len(x))
		lanes.SinCos(sin, cos, x)
		lanetest.RequireSame(t, wantSin, sin)
		lanetest.RequireSame(t, wantCos, cos)
	})
}

// A lane that takes a rare branch must not change its neighbours.
func TestMathLanesAreIndependent(t *testing.T) {
	eachMathFunction(t, checkIndependence[float32], checkIndependence[float64])
}

func checkIndependence[T scalar.Float](t *testing.T, f accuracy.Function[T]) {
	var x []T
	for _, neighbour := range []float64{0, 1e20, -1, 1e-44, math.Inf(1), math.NaN()} {
		block := slices.Repeat([]T{0.000244500980}, 64)
		block[len(x)/64*5] = T(neighbour)
		x = append(x, block...)
	}
	evaluate(t, f, x, x)
}
