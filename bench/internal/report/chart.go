package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"math"
	"slices"
	"text/template"

	"github.com/lanes/lanes/bench/internal/trial"
)

//go:embed chart.svg.tmpl
var chartText string

var chartTemplate = template.Must(template.New("chart").Parse(chartText))

// The axis is logarithmic, and runs from 2 to the least power to 2 to the greatest.
const (
	leastPower, greatestPower = -3, 8
	axisLeft, doubling        = 300, 48
	firstLine, lineHeight     = 64, 32
)

func position(ratio float64) int {
	return axisLeft + int(math.Round(doubling*(min(max(math.Log2(ratio), leastPower), greatestPower)-leastPower)))
}

type chartLine struct {
	Name, Mean string
	X, Y       int
	Dots       []chartDot
}

type chartDot struct {
	X, Y int
	Lost bool
}

// Chart draws, as SVG, a dot for each row of each line, and the line's geometric mean.
func Chart(title string, lines []Target, rows []*trial.Row) ([]byte, error) {
	chart := struct {
		Title          string
		Lines          []chartLine
		Ticks          map[float64]int
		Bottom, Height int
	}{Title: title, Ticks: map[float64]int{}, Bottom: firstLine - lineHeight/2}
	for power := leastPower; power <= greatestPower; power++ {
		chart.Ticks[math.Ldexp(1, power)] = position(math.Ldexp(1, power))
	}
	for _, t := range lines {
		figures := t.measure(rows).figures
		if len(figures) == 0 {
			continue
		}
		mean := geometricMean(figures)
		line := chartLine{Name: t.Name, Mean: figure(mean), X: position(mean), Y: chart.Bottom + lineHeight/2}
		for i, f := range figures {
			line.Dots = append(line.Dots, chartDot{position(f), i*7%15 - 7, f < 0.95}) // spread so that few hide others
		}
		line.Dots = slices.Compact(slices.SortedFunc(slices.Values(line.Dots), func(a, b chartDot) int { return cmp.Or(a.X-b.X, a.Y-b.Y) }))
		chart.Lines, chart.Bottom = append(chart.Lines, line), chart.Bottom+lineHeight
	}
	chart.Height = chart.Bottom + 52
	var svg bytes.Buffer
	err := chartTemplate.Execute(&svg, chart)
	return svg.Bytes(), err
}
