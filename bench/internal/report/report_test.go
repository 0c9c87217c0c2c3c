package report

import (
	"encoding/xml"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/bench/internal/trial"
)

func row(op string, ours, peer float64) *trial.Row {
	return &trial.Row{Suite: "s", Case: trial.Case{Op: op}, Setting: trial.Setting{N: 7}, Times: []trial.Time{
		{Role: trial.Ours, Cost: ours}, {Role: trial.Peer, Name: "slow", Cost: 1000}, {Role: trial.Peer, Name: "fast", Cost: peer},
	}}
}

var rows = []*trial.Row{row("Won", 10, 80), row("Lost", 10, 5), {Suite: "s", Case: trial.Case{Op: "Alone"}, Times: []trial.Time{{Role: trial.Ours, Cost: 1}}}}

func overPeer(r *trial.Row) float64 { return r.Speedup(trial.Peer) }

func TestWorst(t *testing.T) {
	assert.Equal(t, "### t\n\n| row | ns | peer |\n|---|---|---|\n| Lost n=7 | 10.0 | 0.50 fast |\n| Won n=7 | 10.0 | 8.00 fast |\n| Alone n=0 | 1.00 | - |\n",
		Worst("t", "ns", rows, []trial.Role{trial.Peer}, 0)[0].Markdown())
	assert.Equal(t, "== t: the worst 1 of 2 against peer\nrow       ns    peer\nLost n=7  10.0  0.50 fast\n",
		Worst("t", "ns", rows, []trial.Role{trial.Peer}, 1)[0].Text())
}

func TestSummary(t *testing.T) {
	none, s := math.NaN(), []string{"s"}
	table := Summary("", []Target{
		{Name: "mean", Suites: s, Figure: overPeer, Mean: 1.9, Each: none},
		{Name: "each", Suites: s, Figure: overPeer, Mean: 1.9, Each: 0.95},
		{Name: "cost", Suites: s, Figure: overPeer, Mean: none, Each: 7, Cost: true},
		{Name: "half", Suites: s, Figure: overPeer, Mean: none, Each: 1.5, Share: 0.5},
		{Name: "most", Suites: s, Figure: overPeer, Mean: none, Each: 1.5, Share: 0.9},
		{Name: "no rows", Suites: []string{"other"}, Figure: overPeer},
	}, rows)
	assert.Equal(t, [][]string{
		{"mean", "mean ≥ 1.9", "yes", "mean 2.00", "- of 2", "0.50 Lost n=7"},
		{"each", "mean ≥ 1.9, each ≥ 0.95", "NO", "mean 2.00", "1 of 2", "0.50 Lost n=7"},
		{"cost", "each ≤ 7", "NO", "median 0.50", "1 of 2", "8.00 Won n=7"},
		{"half", "50% ≥ 1.5", "yes", "mean 2.00", "1 of 2", "0.50 Lost n=7"},
		{"most", "90% ≥ 1.5", "NO", "mean 2.00", "1 of 2", "0.50 Lost n=7"},
	}, table.Cells[1:])
}

func TestChart(t *testing.T) {
	svg, err := Chart("a <title>", []Target{{Name: "a & b", Suites: []string{"s"}, Figure: overPeer}}, rows)
	require.NoError(t, err)
	var chart struct {
		Texts []string `xml:"g>text"`
		Dots  []struct {
			X int `xml:"cx,attr"`
		} `xml:"g>g>circle"`
	}
	require.NoError(t, xml.Unmarshal(svg, &chart))
	assert.Equal(t, []string{"a & b", "2.00×"}, chart.Texts)
	require.Len(t, chart.Dots, 2)
	assert.Equal(t, 4*doubling, chart.Dots[1].X-chart.Dots[0].X)
}
