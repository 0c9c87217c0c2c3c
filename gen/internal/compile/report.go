package compile

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

func reports(f *ir.Func, t target.Target, loops []vectorize.Outcome) (all []Report) {
	for _, l := range loops {
		r := Report{l.Pos, t.Traits().Name, l.Vectorized || l.HasVectors, l.Text, l.Gain, l.NeedsRetreat, l.WorthFrom}
		if l.Cause.IsValid() {
			how := terse.If(l.HasVectors, "one iteration at a time, on its own vector types", "stays sequential")
			r.Text = fmt.Sprintf("%s: %s (line %d)", how, l.Text, f.Fset.Position(l.Cause).Line)
		}
		if !slices.Contains(all, r) {
			all = append(all, r)
		}
	}
	return all
}
