package compile

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/nests"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

// inNewOrder leaves one outcome for each loop of a rearranged nest, which tells of the new order.
// The old order runs only for small, overlapping or panicking nests.
func inNewOrder(loops []vectorize.Outcome, change nests.Change) (kept []vectorize.Outcome) {
	for _, o := range loops {
		switch {
		case !slices.Contains(change.Loops, o.Pos):
			kept = append(kept, o)
			continue
		case change.Method != nests.Interchanged:
			o = scheduled(o.Pos, change)
		case o.Gain > 0:
			o.Text = "with the loops interchanged, " + o.Text
		}
		switch i := slices.IndexFunc(kept, func(k vectorize.Outcome) bool { return k.Pos == o.Pos }); {
		case i < 0:
			kept = append(kept, o)
		case o.Vectorized && !kept[i].Vectorized:
			kept[i] = o
		}
	}
	return kept
}

// scheduled is the outcome of a loop in a nest that package nests has made vector code of.
func scheduled(loop token.Pos, c nests.Change) vectorize.Outcome {
	if loop != c.InLanes {
		return vectorize.Outcome{Pos: loop, Vectorized: true, Text: "runs for all the lanes of another loop of its nest"}
	}
	// A tile is bound by its arithmetic. The other methods spend about as long again on moving lanes.
	how, gain, fails := "", float64(c.Width)/2, "the nest is small, a store overlaps an input"
	switch c.Method {
	case nests.Tiled:
		how, gain = fmt.Sprintf("for %d rows at once, whose results stay in registers", c.Height), float64(c.Width)
	case nests.Folded:
		how, fails = "whose sums are folded together", "the sums are very short or long, a store overlaps an input"
	case nests.Totalled:
		how, fails = "with partial totals that last from row to row", "the rows are very short or long"
	case nests.Grouped:
		how, fails = "from several runs of the loop if they are short", "its count is no power of two, iterations overlap"
	case nests.Columnar:
		how = "each on a column of its own"
	default:
		how = "with blocks transposed in registers where their elements are not adjacent"
	}
	return vectorize.Outcome{Pos: loop, Vectorized: true, Gain: gain, Text: fmt.Sprintf(
		"%d iterations at a time, %s, about %.2g times as fast; runs as a plain nest if %s, rows differ in length or an iteration may panic",
		c.Width, how, gain, fails)}
}
