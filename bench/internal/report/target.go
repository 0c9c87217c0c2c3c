package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lanes/lanes/bench/internal/trial"
)

// A Target is a goal for one figure over some of the rows.
type Target struct {
	Name   string
	Suites []string
	Where  func(*trial.Row) bool    // nil for every row
	Figure func(*trial.Row) float64 // NaN leaves the row out

	// Mean bounds the geometric mean, and Each every row. NaN sets no bound.
	Mean, Each float64
	// Share, if it is set, is the part of the rows that Each must hold for.
	Share float64
	// Cost is set if less is better. Such a figure is summed up by its median, as it may be negative.
	Cost bool
}

// An outcome is the rows that a target covers, worst first, and their figures.
type outcome struct {
	rows    []*trial.Row
	figures []float64
}

func (t Target) measure(rows []*trial.Row) outcome {
	type entry struct {
		row    *trial.Row
		figure float64
	}
	var entries []entry
	for _, r := range rows {
		if slices.Contains(t.Suites, r.Suite) && (t.Where == nil || t.Where(r)) {
			if f := t.Figure(r); !math.IsNaN(f) {
				entries = append(entries, entry{r, f})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return t.compare(a.figure, b.figure) })
	var o outcome
	for _, e := range entries {
		o.rows, o.figures = append(o.rows, e.row), append(o.figures, e.figure)
	}
	return o
}

// compare is negative if a is worse than b, and 0 if either is NaN.
func (t Target) compare(a, b float64) int {
	if t.Cost {
		a, b = b, a
	}
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return 0
}

func geometricMean(figures []float64) float64 {
	sum := 0.0
	for _, f := range figures {
		sum += math.Log(f)
	}
	return math.Exp(sum / float64(len(figures)))
}

// Summary sets each target that has rows beside what was measured.
func Summary(title string, targets []Target, rows []*trial.Row) Table {
	table := Table{title, [][]string{{"figure", "target", "met", "measured", "rows that miss", "worst row"}}}
	for _, t := range targets {
		o := t.measure(rows)
		if len(o.rows) == 0 {
			continue
		}
		relation, typical, measured := "≥", geometricMean(o.figures), "mean "
		if t.Cost {
			relation, typical, measured = "≤", o.figures[len(o.figures)/2], "median "
		}
		misses := 0
		for _, f := range o.figures {
			if t.compare(f, t.Each) < 0 {
				misses++
			}
		}
		goal, missed := "", fmt.Sprintf("- of %d", len(o.rows))
		if !math.IsNaN(t.Mean) {
			goal = fmt.Sprintf("mean %s %g", relation, t.Mean)
		}
		if !math.IsNaN(t.Each) {
			if goal != "" {
				goal += ", "
			}
			which := "each"
			if t.Share > 0 {
				which = fmt.Sprintf("%.0f%%", 100*t.Share)
			}
			goal += fmt.Sprintf("%s %s %g", which, relation, t.Each)
			missed = fmt.Sprintf("%d of %d", misses, len(o.rows))
		}
		met, share := "yes", float64(len(o.rows)-misses)/float64(len(o.rows))
		switch {
		case goal == "":
			goal, met = "-", "-"
		case share < cmp.Or(t.Share, 1) || t.compare(typical, t.Mean) < 0:
			met = "NO"
		}
		table.Cells = append(table.Cells, []string{
			t.Name, goal, met, measured + figure(typical), missed, figure(o.figures[0]) + " " + o.rows[0].String(),
		})
	}
	return table
}
