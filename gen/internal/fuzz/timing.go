package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
)

// promised is the least speed-up that a kernel should have over its source, on any input.
const promised = 0.9

// A timing is how many times as fast as its source a program is, on one back end.
type timing struct {
	program
	backend     string
	least, mean float64 // over its inputs
	input       string  // on which it was least
}

// parseTiming reads the rest of a line that starts with [trial.Timed].
func parseTiming(p program, line string) (timing, error) {
	t := timing{program: p}
	_, err := fmt.Sscan(line, &t.backend, &t.least, &t.mean)
	_, t.input, _ = strings.Cut(line, " input ")
	return t, err
}

// writeLosers writes a summary for each back end, and then each program that breaks the promise, the worst first.
func writeLosers(out io.Writer, timings []timing) error {
	var text strings.Builder
	slices.SortStableFunc(timings, func(a, b timing) int { return cmp.Compare(a.least, b.least) })
	byBackend := map[string][]timing{}
	for _, t := range timings {
		byBackend[t.backend] = append(byBackend[t.backend], t)
	}
	for _, backend := range slices.Sorted(maps.Keys(byBackend)) {
		all, logs := byBackend[backend], 0.0
		for _, t := range all {
			logs += math.Log(t.mean)
		}
		under := func(bound float64) int {
			n, _ := slices.BinarySearchFunc(all, bound, func(t timing, bound float64) int { return cmp.Compare(t.least, bound) })
			return n
		}
		fmt.Fprintf(&text, "%s: %d programs, with a mean of %.2f times their source. On their worst input, %d are under %v and %d under 0.5.\n",
			backend, len(all), math.Exp(logs/float64(len(all))), under(promised), promised, under(0.5))
	}
	listed := map[string]bool{}
	for _, t := range timings {
		if t.least < promised && !listed[t.title] {
			listed[t.title] = true
			_, source, _ := strings.Cut(t.text, "//lanes:")
			fmt.Fprintf(&text, "-- %s --\n// %.2f on %s, with a mean of %.2f; input %s\n//\n//lanes:%s", t.title, t.least, t.backend, t.mean, t.input, source)
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}
