package loops

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
)

// product is a kernel for square matrices, or its source.
type product[T any] func(c, a, b []T, n int)

// placement says where the three matrices lie in one buffer, and how many elements each lacks.
type placement struct{ starts, lacking [3]int }

func placements(size int) []placement {
	apart := [3]int{0, size, 2 * size}
	return []placement{
		{starts: apart},
		{starts: [3]int{2 * size, size, 0}},
		{starts: [3]int{0, size - 1, 2 * size}},
		{starts: [3]int{0, 2 * size, size - 1}},
		{starts: [3]int{size - 1, 0, 2 * size}},
		{starts: [3]int{size - 1, 2 * size, 0}},
		{starts: [3]int{0, 0, size}},
		{apart, [3]int{1, 0, 0}},
		{apart, [3]int{0, 1, 0}},
		{apart, [3]int{0, 0, 1}},
	}
}

func (f product[T]) on(buffer []T, p placement, n int) (panicked any) {
	defer func() { panicked = recover() }()
	matrix := func(i int) []T { return buffer[p.starts[i]:][:n*n-p.lacking[i]] }
	f(matrix(0), matrix(1), matrix(2), n)
	return nil
}

func agreesWithSource[T float32 | float64](t *testing.T, kernel, source product[T]) {
	for _, n := range []int{7, 8, 33, 70, 131} {
		start := make([]T, 3*n*n)
		for i := range start {
			start[i] = T(i%23-11) / 997
		}
		tried := placements(n * n)
		if testing.Short() && n > 64 { // The large products take minutes under an emulator.
			tried = tried[:1]
		}
		for _, p := range tried {
			want, got := slices.Clone(start), slices.Clone(start)
			wantPanic, gotPanic := source.on(want, p, n), kernel.on(got, p, n)
			if wantPanic == nil {
				require.Nil(t, gotPanic)
			} else {
				require.EqualError(t, gotPanic.(error), wantPanic.(error).Error())
			}
			require.True(t, slices.Equal(want, got), "n = %d, %+v", n, p)
		}
	}
}

func TestRearrangedProductsKeepOverlapsAndPanics(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		agreesWithSource(t, ProductByRows, productByRows)
		agreesWithSource(t, ProductByColumns, productByColumns)
		agreesWithSource(t,
			func(c, a, b []float32, n int) { ProductBySums(c, a, b, n, n, n) },
			func(c, a, b []float32, n int) { productBySums(c, a, b, n, n, n) })
	})
}
