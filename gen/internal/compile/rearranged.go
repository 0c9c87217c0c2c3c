package compile

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/nests"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

// inNewOrder leaves one outcome for each loop of a rearranged nest, which tells of the new order.
// The old order runs only for small, overlapping or panicking nests.
func inNewOrder(loops []vectorize.Outcome, change nests.Change) (kept []vectorize.Outcome) {
	for _, o := range loops {
		if !slices.Contains(change.Loops, o.Pos) {
			kept = append(kept, o)
			continue
		}
		if o.Gain > 0 && change.JammedRows > 0 {
			o.Text = fmt.Sprintf("for %d rows at once, %s", change.JammedRows, o.Text)
		}
		if o.Gain > 0 && change.Interchanged {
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
