package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/report"
	"github.com/lanes/lanes/bench/internal/trial"
)

func filter(rows []*trial.Row, keep func(*trial.Row) bool) []*trial.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r *trial.Row) bool { return !keep(r) })
}

// print writes the worst rows of each suite, and then the targets.
func (o *options) print(out io.Writer, rows []*trial.Row) error {
	var tables, summaries []report.Table
	for _, b := range []backend.Backend{backend.AVX512, backend.AVX2, backend.NEON, backend.Generic} {
		rows := filter(rows, func(r *trial.Row) bool { return r.Backend == b })
		for _, s := range suites(o.seed) {
			unit := "ns"
			if s.estimate != nil {
				unit = "cycles"
			}
			rows := filter(rows, func(r *trial.Row) bool { return r.Suite == s.name })
			tables = append(tables, report.Worst(fmt.Sprintf("%s on %s", s.name, b), unit, rows, s.against, o.top)...)
		}
		summaries = append(summaries, report.Summary(fmt.Sprint("targets on ", b), targets(b), rows))
	}
	parts := []string{o.preface()}
	for _, t := range slices.Concat(tables, []report.Table{report.Rejections(rows)}, summaries) {
		switch {
		case len(t.Cells) == 1:
		case o.markdown:
			parts = append(parts, t.Markdown())
		default:
			parts = append(parts, t.Text())
		}
	}
	if _, err := io.WriteString(out, strings.Join(parts, "\n")); err != nil || o.chart == "" {
		return err
	}
	b := slices.Max(o.backends)
	title := fmt.Sprintf("How many times as fast Lanes is, with %s on %s", b, cpuid.CPU.BrandName)
	chart, err := report.Chart(title, charted, filter(rows, func(r *trial.Row) bool { return r.Backend == b }))
	if err != nil {
		return err
	}
	return os.WriteFile(o.chart, chart, 0o644)
}

func (o *options) preface() string {
	var peers []string
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if slices.ContainsFunc([]string{"/simd", "/vek", "/gonum", "/mathgl", "/crypto"}, func(end string) bool { return strings.HasSuffix(module.Path, end) }) {
				peers = append(peers, module.Path+" "+module.Version)
			}
		}
	}
	return fmt.Sprintf("%s (family %d, model %d), %s %s/%s, %s, seed %d.\nPeers: %s.\n"+
		"A ratio is their time over ours, so above 1 we are faster. Means are geometric.\n",
		cpuid.CPU.BrandName, cpuid.CPU.Family, cpuid.CPU.Model, runtime.Version(), runtime.GOOS, runtime.GOARCH,
		cmp.Or(clang.Version(), "no clang (so no C, SLEEF or limits)"), o.seed, strings.Join(peers, ", "))
}
