//go:build !slices

package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/internal/ondemand"
	"github.com/lanes/lanes/intrinsic"
)

func TestMain(m *testing.M) { os.Exit(ondemand.Test(m)) }

func TestEveryOperationHasRows(t *testing.T) {
	have := map[[3]string]bool{}
	for _, s := range suites(1) {
		for _, c := range s.cases() {
			from, _, _ := strings.Cut(c.Type, ":")
			have[[3]string{s.name, c.Op, from}], have[[3]string{s.name, c.Op}] = true, true
			if s.name == "sort" || s.name == "operations" { // These functions have no row among the others.
				have[[3]string{"slices", c.Op, from}] = true
			}
		}
	}
	want := func(suite, op, elem string) {
		assert.True(t, have[[3]string{suite, op, elem}], "%s lacks %s %s", suite, op, elem)
	}
	for _, r := range intrinsic.All() {
		if r.LaneWise() {
			want("kernels", r.Name, "")
		}
		for _, e := range r.Types.Elems() {
			if r.Packages.Has(intrinsic.InVec) {
				want("methods", r.Name, e.String())
			}
			for _, v := range r.Variants() {
				if r.Packages.Has(intrinsic.InLanes) {
					want("slices", v.Name, e.String())
				}
				if r.Packages.Has(intrinsic.InArray) && e.IsFloat() {
					want("array", v.Name, e.String())
				}
			}
		}
	}
}

// This takes in the C and SLEEF too, if clang is installed.
func TestEntrantsAgree(t *testing.T) {
	o, err := parse([]string{"-n", "1,80"}, io.Discard)
	require.NoError(t, err)
	for _, s := range suites(1) {
		if s.estimate == nil {
			for _, r := range o.rows(s) {
				r.Check()
				assert.Empty(t, r.Rejected, "%s: %s", s.name, r)
				if r.Op == "Gather" || r.Is(trial.Drifts) { // these panic if their input goes astray
					r.Pass()
				}
			}
		}
	}
	assert.NoError(t, clang.Err())
}

func TestCommand(t *testing.T) {
	chart := filepath.Join(t.TempDir(), "chart.svg")
	o, err := parse([]string{"-suite", "slices", "-op", "add", "-type", "float32", "-n", "7,4K", "-passes", "1", "-markdown", "-chart", chart}, io.Discard)
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, run(o, &out))
	for _, text := range []string{"| Add float32 n=7 |", "| Add float32 n=4096 |", "| slice functions × best peer |"} {
		assert.Contains(t, out.String(), text)
	}
	assert.NotContains(t, out.String(), "AddScalar")
	svg, err := os.ReadFile(chart)
	require.NoError(t, err)
	assert.Contains(t, string(svg), "<circle")
}

func TestBadArguments(t *testing.T) {
	for _, args := range []string{"-suite nothing", "-op (", "-n 0", "-n 1G", "-n 999M", "-backend sse", "-top -1", "extra"} {
		var messages strings.Builder
		_, err := parse(strings.Fields(args), &messages)
		assert.Error(t, err, args)
		assert.NotEmpty(t, messages.String(), args)
	}
	o, err := parse([]string{"-op", "Nothing"}, io.Discard)
	require.NoError(t, err)
	assert.EqualError(t, run(o, io.Discard), "no row matches")
}
