package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/bench/suite/functions"
	"github.com/lanes/lanes/bench/suite/operations"
	"github.com/lanes/lanes/intrinsic"
)

// A suite is some cases, and the settings that they run in.
type suite struct {
	name, about string
	cases       func() []trial.Case
	sizes       []int
	fixedSize   bool // -n does not apply
	allCores    bool // other suites get one, since some peers would use them all
	layout      trial.Layout
	backends    []backend.Backend // nil for those of -backend
	against     []trial.Role      // what its rows are ranked by
	generates   []string          // the folders of suite whose kernels are generated when it runs

	// estimate, if it is set, fills in a row's cycles instead of timing it.
	estimate func(*trial.Row) error
}

// pastCache is the length that no cache holds.
const pastCache = 8 << 20

func suites(seed uint64) []suite {
	ranking := []trial.Role{trial.Peer, trial.Plain, trial.Limit}
	return append([]suite{
		{name: "slices", about: "every slice function", cases: withLimits, against: ranking,
			sizes: []int{7, 64, 1000, 4096, 65536, pastCache}},
		{name: "small", about: "slice functions on 1 to 16 elements", cases: plainOnly, against: []trial.Role{trial.Plain},
			sizes: []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
		{name: "tails", about: "71 elements against 64", cases: withEven, against: []trial.Role{trial.Even},
			sizes: []int{71}, fixedSize: true},
		{name: "fresh", about: "lengths drawn afresh in each run", cases: withLimits, against: ranking[:2],
			sizes: freshSizes(seed)},
		{name: "unaligned", about: "slices that start off a cache line", cases: withLimits, against: ranking[:2],
			sizes: []int{4096}, layout: trial.Unaligned},
		{name: "inplace", about: "dst equal to an input", cases: reusable, against: ranking[:2],
			sizes: []int{4096}, layout: trial.InPlace},
		{name: "math", about: "math functions against SLEEF", cases: withSleef, against: []trial.Role{trial.Sleef, trial.Peer},
			sizes: []int{4096}},
		{name: "sort", about: "Sort against slices.Sort and VQSort", cases: operations.Sorts, against: ranking[:2],
			sizes: []int{10, 100, 1000, 1_000_000}},
		{name: "operations", about: "TopK, DotRows, Transpose, CRC-32, Reed-Solomon, Ldexp and Frexp", cases: operations.Cases,
			against: []trial.Role{trial.Peer, trial.Plain, trial.Sleef},
			sizes:   []int{0}, fixedSize: true},
		{name: "fallback", about: "the Go fallback", cases: plainOnly, against: []trial.Role{trial.Plain},
			sizes: []int{4096}, backends: []backend.Backend{backend.Generic}},
	}, otherSuites()...)
}

// freshSizes draws a length from each decade.
func freshSizes(seed uint64) []int {
	random := rand.New(rand.NewPCG(seed, 0))
	var sizes []int
	for _, least := range []float64{17, 170, 1700} {
		sizes = append(sizes, int(least*math.Pow(10, random.Float64())))
	}
	return sizes
}

func mapCases(change func(trial.Case) trial.Case) []trial.Case {
	cases := slices.Clone(functions.Cases())
	for i, c := range cases {
		cases[i] = change(c)
	}
	return cases
}

func withLimits() []trial.Case {
	return mapCases(func(c trial.Case) trial.Case { return c.With(functions.Limits(c)...) })
}

func plainOnly() []trial.Case {
	return mapCases(func(c trial.Case) trial.Case { return c.Only(trial.Ours, trial.Plain) })
}

func withEven() []trial.Case {
	return mapCases(func(c trial.Case) trial.Case {
		even := func(x *trial.Operands) trial.Run { return c.Entrants[0].Bind(x.Shorter(64)) }
		return c.With(trial.Entrant{Role: trial.Even, Bind: even})
	})
}

func reusable() []trial.Case {
	return slices.DeleteFunc(withLimits(), func(c trial.Case) bool { return !c.Is(trial.Reusable) })
}

func withSleef() []trial.Case {
	cases := mapCases(func(c trial.Case) trial.Case { return c.With(functions.Sleef(c)...) })
	return slices.DeleteFunc(cases, func(c trial.Case) bool {
		_, plainForm := intrinsic.Lookup(c.Op)
		return c.Group != intrinsic.Math || !plainForm
	})
}
