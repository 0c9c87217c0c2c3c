package loops

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanes/lanes/internal/lanetest"
)

func TestTrianglesAndTransposesKeepOverlapsAndPanics(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		agreesWithSource(t, UpdateLowerTriangle, updateLowerTriangle)
		agreesWithSource(t, PairDistances, pairDistances)
		agreesWithSource(t, SubstituteForward, substituteForward)
		agreesWithSource(t, AddTransposed, addTransposed)
		agreesWithSource(t, FilterRows, filterRows)
		agreesWithSource(t, Covariances, covariances)
		agreesWithSource(t, CentreColumns, centreColumns)
		agreesWithSource(t, ScaleAndAddProduct, scaleAndAddProduct)
	})
}

// inSlices runs a product on the rows of its matrices, once alter has changed those of the result.
func inSlices(f func(c, a, b [][]float32), alter func(c, a [][]float32)) product[float32] {
	return func(c, a, b []float32, n int) {
		rows := func(m []float32) [][]float32 { return slices.Collect(slices.Chunk(m, n)) }
		result, left := rows(c), rows(a)
		alter(result, left)
		f(result, left, rows(b))
	}
}

// The source is the reference, since a sum down a column keeps its order under reorder.
func TestRowsOfASliceOfSlicesMayLieAnywhere(t *testing.T) {
	alterations := map[string]func(c, a [][]float32){
		"in order": func(_, _ [][]float32) {},
		"shuffled": func(c, _ [][]float32) {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(c), func(i, j int) { c[i], c[j] = c[j], c[i] })
		},
		"between an input's": func(c, a [][]float32) { c[1], a[2] = a[2], c[1] },
		"one twice":          func(c, _ [][]float32) { c[5] = c[0] },
		"one of an input":    func(c, a [][]float32) { c[1] = a[4] },
		"one short":          func(c, _ [][]float32) { c[3] = c[3][:2] },
		"an input's short":   func(_, a [][]float32) { a[3] = a[3][:2] },
	}
	lanetest.EachBackend(t, func(t *testing.T) {
		for name, alter := range alterations {
			t.Run(name, func(t *testing.T) {
				agreesWithSource(t, inSlices(ProductOfSlices, alter), inSlices(productOfSlices, alter))
				agreesWithSource(t, inSlices(SweepColumns, alter), inSlices(sweepColumns, alter))
			})
		}
	})
}
