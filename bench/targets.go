package main

import (
	"math"
	"slices"
	"strings"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/bench/internal/report"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/intrinsic"
)

type row = *trial.Row

var none = math.NaN()

func speedup(over trial.Role) func(row) float64 {
	return func(r row) float64 { return r.Speedup(over) }
}

func slowdown(against trial.Role) func(row) float64 {
	return func(r row) float64 { return 1 / r.Speedup(against) }
}

// extraTime leaves out MakeAligned, whose time is the allocator's.
func extraTime(r row) float64 {
	if r.Is(trial.Allocates) {
		return none
	}
	return r.Best(trial.Ours).Cost - r.Best(trial.Plain).Cost
}

func allocations(r row) float64 {
	if r.Allocated {
		return 1
	}
	return 0
}

func overAVX2Peers(r row) float64 {
	avx2 := *r
	avx2.Times = slices.DeleteFunc(slices.Clone(r.Times), func(t trial.Time) bool {
		return t.Role == trial.Peer && t.Name != "vek" && t.Name != "kelindar"
	})
	return avx2.Speedup(trial.Peer)
}

// bound reports whether the hardware bounds a row, and its limit was measured.
func bound(r row) bool { return r.Is(trial.Bound) && !math.IsNaN(r.Speedup(trial.Limit)) }

// headroom is what code that ran at the limit would gain over the best peer.
func headroom(r row) float64 { return r.Speedup(trial.Peer) / r.Speedup(trial.Limit) }

func in(names ...string) []string { return names }

func length(sizes ...int) func(row) bool {
	return func(r row) bool { return slices.Contains(sizes, r.N) }
}

// targets returns the project's goals for a back end. Those that were set for
// AVX-512 alone are shown for the others too, and say so.
func targets(b backend.Backend) []report.Target {
	inCache, functions := length(1000, 4096), in("slices", "fresh", "unaligned", "inplace")
	basic := func(r row) bool {
		return inCache(r) && slices.Contains(in("Add", "Mul", "Floor", "Sum", "Dot"), r.Op) && slices.Contains(in("int32", "uint32", "float32"), r.Type)
	}
	arithmetic := func(r row) bool { return r.Group == intrinsic.Arithmetic }
	independent := func(r row) bool { return !r.Is(trial.Recurrent) }
	examplesOverGo := 12.0
	if b == backend.AVX2 {
		examplesOverGo = 6
	}
	return []report.Target{
		{Name: "slice functions × best peer", Suites: functions, Figure: speedup(trial.Peer), Mean: 2, Each: 0.95},
		{Name: "  where hardware bounds", Suites: functions, Where: bound, Figure: speedup(trial.Peer), Mean: none, Each: none},
		{Name: "  the limit itself × best peer, there", Suites: functions, Where: bound, Figure: headroom, Mean: none, Each: none},
		{Name: "  at 1000 and 4096", Suites: in("slices"), Where: inCache, Figure: speedup(trial.Peer), Mean: none, Each: 1},
		{Name: "  element-wise, past the last cache", Suites: in("slices"), Figure: speedup(trial.Peer), Mean: 1.3, Each: none,
			Where: func(r row) bool { return r.N >= pastCache && r.Is(trial.ElementWise) }},
		{Name: "  int32 Div", Suites: in("slices"), Figure: speedup(trial.Peer), Mean: none, Each: 5,
			Where: func(r row) bool { return inCache(r) && r.Op == "Div" && r.Type == "int32" }},
		{Name: "slice functions × vek and kelindar", Suites: functions, Figure: overAVX2Peers, Mean: none, Each: 1,
			Where: func(r row) bool { return r.Backend == backend.AVX2 }},
		{Name: "slice functions × plain loop at 4096", Suites: in("slices"), Where: length(4096), Figure: speedup(trial.Plain), Mean: none, Each: none},
		{Name: "  32-bit Add Mul Floor Sum Dot (for AVX-512)", Suites: in("slices"), Where: basic, Figure: speedup(trial.Plain), Mean: none, Each: 8},
		{Name: "share of the limit, where hardware bounds", Suites: in("slices"), Where: bound, Figure: speedup(trial.Limit), Mean: none, Each: 0.9},
		{Name: "ns over a plain loop at 7", Suites: in("slices"), Where: length(7), Figure: extraTime, Cost: true, Mean: none, Each: 2},
		{Name: "ns over a plain loop at 1 to 16", Suites: in("small"), Figure: extraTime, Cost: true, Mean: none, Each: 2},
		{Name: "  at 8 to 16", Suites: in("small"), Where: func(r row) bool { return r.N >= 8 }, Figure: extraTime, Cost: true, Mean: none, Each: 2},
		{Name: "time at 71 ÷ time at 64", Suites: in("tails"), Figure: slowdown(trial.Even), Cost: true, Mean: none, Each: 1.5},
		{Name: "calls that allocate", Suites: append(functions, "small", "array"), Figure: allocations, Cost: true, Mean: none, Each: 0},

		{Name: "math × best peer (for AVX-512)", Suites: in("math"), Figure: speedup(trial.Peer), Mean: 2, Each: 1},
		{Name: "math × SLEEF (for AVX-512)", Suites: in("math"), Figure: speedup(trial.Sleef), Mean: 1.5, Each: none},
		{Name: "math × package math (for AVX2)", Suites: in("math"), Figure: speedup(trial.Plain), Mean: none, Each: 5},
		{Name: "fallback ÷ plain loop, arithmetic", Suites: in("fallback"), Where: arithmetic, Figure: slowdown(trial.Plain), Cost: true, Mean: none, Each: 1.2},
		{Name: "fallback ÷ package math", Suites: in("fallback"), Figure: slowdown(trial.Plain), Cost: true, Mean: none, Each: 3,
			Where: func(r row) bool { return r.Group == intrinsic.Math }},

		{Name: "methods ÷ scalar code, up to 4 lanes", Suites: in("expression"), Where: width(func(lanes, _ int) bool { return lanes <= 4 }),
			Figure: slowdown(trial.Plain), Cost: true, Mean: none, Each: 1.25},
		{Name: "methods ÷ scalar code, 8 lanes in 32 bytes", Suites: in("expression"), Where: width(func(lanes, bytes int) bool { return lanes == 8 && bytes <= 32 }),
			Figure: slowdown(trial.Plain), Cost: true, Mean: none, Each: 1.7},
		{Name: "wider methods ÷ flat struct", Suites: in("expression"), Where: width(func(lanes, bytes int) bool { return lanes > 8 || bytes > 32 }),
			Figure: slowdown(trial.Flat), Cost: true, Mean: none, Each: 1},
		{Name: "methods × mathgl", Suites: in("methods", "expression"), Figure: speedup(trial.Peer), Mean: none, Each: none},

		{Name: "array ÷ slice function at 1000", Suites: in("array"), Where: length(1000), Figure: slowdown(trial.Slice), Cost: true, Mean: none, Each: 1.05},
		{Name: "complex Mul × plain loop", Suites: in("complex"), Where: named("Mul"), Figure: speedup(trial.Plain), Mean: none, Each: 4},
		{Name: "complex Mul × best peer", Suites: in("complex"), Where: named("Mul"), Figure: speedup(trial.Peer), Mean: none, Each: 1},

		{Name: "one-operation kernels × slice function", Suites: in("kernels"), Figure: speedup(trial.Slice), Mean: none, Each: none},
		{Name: "examples × plain Go", Suites: in("examples"), Figure: speedup(trial.Plain), Mean: examplesOverGo, Each: none},
		{Name: "examples × clang (for AVX-512)", Suites: in("examples"), Figure: speedup(trial.Clang), Mean: 1.5, Each: 0.8},
		{Name: "examples × archsimd", Suites: in("examples"), Figure: speedup(trial.Archsimd), Mean: none, Each: 1},
		{Name: "examples and loops × plain Go", Suites: in("examples", "loops"), Figure: speedup(trial.Plain), Mean: 15, Each: none},
		{Name: "examples and loops × clang", Suites: in("examples", "loops"), Figure: speedup(trial.Clang), Mean: 2, Each: none},
		{Name: "practice loops × plain Go", Suites: in("practice"), Figure: speedup(trial.Plain), Mean: none, Each: none},
		{Name: "  without a true recurrence", Suites: in("practice"), Where: independent, Figure: speedup(trial.Plain), Mean: none, Each: 1.5, Share: 0.9},
		{Name: "practice loops × clang", Suites: in("practice"), Figure: speedup(trial.Clang), Mean: 2, Each: 0.8},
		{Name: "unseen loops × plain Go", Suites: in("unseen"), Figure: speedup(trial.Plain), Mean: none, Each: none},
		{Name: "  without a true recurrence", Suites: in("unseen"), Where: independent, Figure: speedup(trial.Plain), Mean: none, Each: 1.5, Share: 0.9},
		{Name: "unseen loops × clang", Suites: in("unseen"), Figure: speedup(trial.Clang), Mean: 2, Each: 0.8},
		{Name: "matrix products × clang", Suites: in("nests"), Figure: speedup(trial.Clang), Mean: none, Each: 2,
			Where: func(r row) bool { return strings.HasPrefix(r.Op, "Product") }},
		{Name: "FFT × plain Go", Suites: in("nests"), Where: named("FFT"), Figure: speedup(trial.Plain), Mean: none, Each: 4},
		{Name: "bank of biquads × plain Go", Suites: in("nests"), Where: named("Biquads"), Figure: speedup(trial.Plain), Mean: none, Each: 6},
		{Name: "hard loops × their source", Suites: in("hard"), Figure: speedup(trial.Plain), Mean: none, Each: 0.9},
		{Name: "special paths × their source", Suites: in("special"), Where: func(r row) bool { return r.N >= 64 }, Figure: speedup(trial.Plain), Mean: none, Each: 0.9},
		{Name: "  where one element in 2,000 is special", Suites: in("special"), Figure: speedup(trial.Plain), Mean: none, Each: 4,
			Where: func(r row) bool { return strings.HasSuffix(r.Op, " 1 in 2000") }},
		{Name: "parallel × the same kernel on one core", Suites: in("parallel"), Figure: speedup(trial.Plain), Mean: none, Each: 0.95},
		{Name: "  long, on two cores or more", Suites: in("parallel"), Figure: speedup(trial.Plain), Mean: none, Each: 1.8,
			Where: func(r row) bool { return strings.HasSuffix(r.Op, ", long") }},
		{Name: "untouched memory × plain Go", Suites: in("untouched"), Figure: speedup(trial.Plain), Mean: none, Each: 0.9},
		{Name: "programs × independent implementation", Suites: in("programs"), Figure: speedup(trial.Peer), Mean: none, Each: 2},
		{Name: "NEON cycles ÷ clang's (an estimate)", Suites: in("neon"), Figure: slowdown(trial.Clang), Cost: true, Mean: none, Each: 1.15},
	}
}

func named(op string) func(row) bool { return func(r row) bool { return r.Op == op } }

// width selects rows by the shape of their vector type.
func width(wanted func(lanes, bytes int) bool) func(row) bool {
	return func(r row) bool { return wanted(r.Lanes, r.Bytes) }
}

// charted holds the lines of the chart.
var charted = []report.Target{
	{Name: "slice functions, 4096 · plain loop", Suites: in("slices"), Where: length(4096), Figure: speedup(trial.Plain)},
	{Name: "slice functions, 7 · best peer", Suites: in("slices"), Where: length(7), Figure: speedup(trial.Peer)},
	{Name: "slice functions, 64 · best peer", Suites: in("slices"), Where: length(64), Figure: speedup(trial.Peer)},
	{Name: "slice functions, 1000 and 4096 · best peer", Suites: in("slices"), Where: length(1000, 4096), Figure: speedup(trial.Peer)},
	{Name: "slice functions, 8M · best peer", Suites: in("slices"), Where: length(pastCache), Figure: speedup(trial.Peer)},
	{Name: "math · package math", Suites: in("math"), Figure: speedup(trial.Plain)},
	{Name: "math · best peer", Suites: in("math"), Figure: speedup(trial.Peer)},
	{Name: "math · SLEEF", Suites: in("math"), Figure: speedup(trial.Sleef)},
	{Name: "unseen loops · plain Go", Suites: in("unseen"), Figure: speedup(trial.Plain)},
	{Name: "unseen loops · clang -O3", Suites: in("unseen"), Figure: speedup(trial.Clang)},
	{Name: "tuned kernels · plain Go", Suites: in("examples", "loops"), Figure: speedup(trial.Plain)},
	{Name: "tuned kernels · clang -O3", Suites: in("examples", "loops"), Figure: speedup(trial.Clang)},
	{Name: "programs · other implementations", Suites: in("programs"), Figure: speedup(trial.Peer)},
}
