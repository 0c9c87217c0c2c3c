// Package report turns timed rows into tables, a summary of the targets, and a chart.
package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/lanes/lanes/bench/internal/trial"
)

// A Table is a heading and rows of cells, of which the first names the columns.
type Table struct {
	Title string
	Cells [][]string
}

// Text aligns the table for a terminal.
func (t Table) Text() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range t.Cells {
		_, _ = fmt.Fprintln(w, strings.Join(row, "\t")) // a Builder never fails
	}
	_ = w.Flush()
	return "== " + t.Title + "\n" + text.String()
}

// Markdown formats the table for the documentation.
func (t Table) Markdown() string {
	text := "### " + t.Title + "\n\n"
	for i, row := range t.Cells {
		text += "| " + strings.Join(row, " | ") + " |\n"
		if i == 0 {
			text += strings.Repeat("|---", len(row)) + "|\n"
		}
	}
	return text
}

// Worst lists the rows of one suite, worst first. If there are more than top,
// it makes a table of the worst against each of the roles.
func Worst(title, unit string, rows []*trial.Row, against []trial.Role, top int) []Table {
	if top == 0 || len(rows) <= top {
		return []Table{list(title, unit, sorted(rows, against...))}
	}
	var tables []Table
	for _, role := range against {
		having := slices.DeleteFunc(sorted(rows, role), func(r *trial.Row) bool { return math.IsNaN(r.Speedup(role)) })
		if role == trial.Limit {
			having = slices.DeleteFunc(having, func(r *trial.Row) bool { return !r.Is(trial.Bound) })
		}
		if n := min(top, len(having)); n > 0 {
			tables = append(tables, list(fmt.Sprintf("%s: the worst %d of %d against %s", title, n, len(having), role), unit, having[:n]))
		}
	}
	return tables
}

// sorted orders rows by the first of the roles that they have, and then by the ratio to it.
func sorted(rows []*trial.Row, roles ...trial.Role) []*trial.Row {
	key := func(r *trial.Row) (int, float64) {
		for i, role := range roles {
			if ratio := r.Speedup(role); !math.IsNaN(ratio) {
				return i, ratio
			}
		}
		return len(roles), 0
	}
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *trial.Row) int {
		roleA, ratioA := key(a)
		roleB, ratioB := key(b)
		return cmp.Or(cmp.Compare(roleA, roleB), cmp.Compare(ratioA, ratioB))
	})
}

func list(title, unit string, rows []*trial.Row) Table {
	roles := slices.DeleteFunc(slices.Clone(trial.Rivals), func(role trial.Role) bool {
		return !slices.ContainsFunc(rows, func(r *trial.Row) bool { return !math.IsNaN(r.Speedup(role)) })
	})
	head := []string{"row", unit}
	for _, role := range roles {
		head = append(head, string(role))
	}
	t := Table{title, [][]string{head}}
	for _, r := range rows {
		cells := []string{r.String(), figure(r.Best(trial.Ours).Cost)}
		for _, role := range roles {
			cells = append(cells, ratio(r, role))
		}
		t.Cells = append(t.Cells, cells)
	}
	return t
}

func ratio(r *trial.Row, role trial.Role) string {
	speedup := r.Speedup(role)
	text := figure(speedup)
	switch {
	case math.IsNaN(speedup):
		return "-"
	case role == trial.Limit:
		text = fmt.Sprintf("%.0f%%", 100*speedup)
	}
	return strings.TrimSpace(text + " " + r.Best(role).Name)
}

// figure gives about three digits, and no exponent.
func figure(x float64) string {
	switch magnitude := math.Abs(x); {
	case magnitude >= 100:
		return fmt.Sprintf("%.0f", x)
	case magnitude >= 10:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.2f", x)
}

// Rejections lists the entrants that failed their check, once for each case.
func Rejections(rows []*trial.Row) Table {
	t := Table{"not timed, because the result differs from the plain loop's", [][]string{{"entrant", "first row", "difference"}}}
	seen := map[string]bool{}
	for _, r := range rows {
		for _, rejected := range r.Rejected {
			name := cmp.Or(rejected.Name, string(rejected.Role))
			if key := name + r.Op + r.Type; !seen[key] {
				seen[key] = true
				reason, _, _ := strings.Cut(rejected.Reason, "\n")
				t.Cells = append(t.Cells, []string{name, r.Suite + ": " + r.String(), reason})
			}
		}
	}
	return t
}
