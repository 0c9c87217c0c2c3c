package lanes_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/lanetest"
)

// matrices adds DotRows and Transpose, on shapes that follow from the length.
func matrices[T lanes.Number](c catalog[T]) {
	s := c.add("DotRows", 1, lanes.DotRows[T], func(dst, matrix, v []T) {
		tabulate(dst, func(i int) T { return dot(matrix[i*len(v):][:len(v)], v) })
	})
	s.combines, s.moves = true, true
	s.lengths = func(n int) []int {
		rows := 1 + (n+9)%11
		if n > 1000 {
			rows = 2
		}
		return []int{rows, rows * n, n}
	}

	squarest := func(n int) (rows int) {
		for rows = max(int(math.Sqrt(float64(n))), 1); n%rows != 0; {
			rows--
		}
		return rows
	}
	s = c.add("Transpose", 1, func(dst, src []T) { lanes.Transpose(dst, src, squarest(len(src)), len(src)/squarest(len(src))) },
		func(dst, src []T) { transpose(dst, src, squarest(len(src))) })
	s.moves = true
}

func transpose[T any](dst, src []T, rows int) {
	tabulate(dst, func(i int) T { return src[i%rows*(len(src)/rows)+i/rows] })
}

func TestTransposeOfEveryShape(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		checkShapes[uint8](t)
		checkShapes[int16](t)
		checkShapes[float32](t)
		checkShapes[uint64](t)
	})
}

func checkShapes[T lanes.Number](t *testing.T) {
	sides := []int{0, 1, 2, 3, 4, 7, 8, 15, 16, 17, 65, 130}
	values := lanetest.Ordinary[T](1, 130*130)
	in, out := lanetest.NewGuard[T](t, len(values)), lanetest.NewGuard[T](t, len(values))
	for _, rows := range sides {
		for _, columns := range sides {
			want := make([]T, rows*columns)
			got, src := out.AtEnd(want), in.AtEnd(values[:len(want)])
			transpose(want, src, rows)
			lanes.Transpose(got, src, rows, columns)
			lanetest.RequireSame(t, want, got, "%d by %d", rows, columns)
		}
	}
}

func TestMisshapenMatrices(t *testing.T) {
	six := make([]float32, 6)
	assert.PanicsWithError(t, "lanes.DotRows: len(matrix) = 6, but len(dst) = 2 and len(v) = 4", func() { lanes.DotRows(six[:2], six, six[:4]) })
	assert.PanicsWithError(t, "lanes.Transpose: len(src) = 6, but rows = -2 and columns = -3", func() { lanes.Transpose(six, six, -2, -3) })
	assert.Panics(t, func() { lanes.Transpose(six[:0], nil, math.MaxInt/2+1, 4) }, "a product that wraps")
	lanes.DotRows(nil, nil, six)
}
