//go:build !slices

package main

import (
	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/bench/suite/arrays"
	"github.com/lanes/lanes/bench/suite/cores"
	"github.com/lanes/lanes/bench/suite/examples"
	"github.com/lanes/lanes/bench/suite/hard"
	"github.com/lanes/lanes/bench/suite/kernels"
	"github.com/lanes/lanes/bench/suite/loops"
	"github.com/lanes/lanes/bench/suite/methods"
	"github.com/lanes/lanes/bench/suite/neon"
	"github.com/lanes/lanes/bench/suite/nests"
	"github.com/lanes/lanes/bench/suite/practice"
	"github.com/lanes/lanes/bench/suite/special"
	"github.com/lanes/lanes/bench/suite/unseen"
	"github.com/lanes/lanes/bench/suite/untouched"
)

func otherSuites() []suite {
	type roles = []trial.Role
	own := []int{0} // each case has its own length
	return []suite{
		{name: "methods", about: "every operation as a method of a four-lane type", cases: methods.Cases, against: roles{trial.Plain},
			sizes: []int{methods.Length}, fixedSize: true},
		{name: "expression", about: "a chain of methods on every vector type", cases: methods.Expressions, against: roles{trial.Plain, trial.Flat},
			sizes: own, fixedSize: true},
		{name: "array", about: "package array on real vectors", cases: arrays.Real, against: roles{trial.Slice}, sizes: []int{1000}},
		{name: "complex", about: "package array on complex vectors", cases: arrays.Complex, against: roles{trial.Peer, trial.Plain},
			sizes: own, fixedSize: true},
		{name: "kernels", about: "a user's kernel for each lane-wise operation", cases: kernels.Cases, against: roles{trial.Slice},
			sizes: []int{64, 4096}, generates: []string{"kernels"}},
		{name: "examples", about: "ten examples against Go, C and archsimd", cases: examples.Cases, against: roles{trial.Clang, trial.Plain},
			sizes: own, fixedSize: true},
		{name: "loops", about: "twenty loops from varied fields against Go and C", cases: loops.Cases, against: roles{trial.Clang, trial.Plain},
			sizes: own, fixedSize: true, generates: []string{"loops"}},
		{name: "practice", about: "30 loops and 8 nests that the compiler may be tuned on, against Go and C", cases: practice.Cases, against: roles{trial.Clang, trial.Plain},
			sizes: own, fixedSize: true, generates: []string{"practice"}},
		{name: "unseen", about: "30 loops and 7 nests that the compiler was not tuned on, against Go and C", cases: unseen.Cases, against: roles{trial.Clang, trial.Plain},
			sizes: own, fixedSize: true, generates: []string{"unseen"}},
		{name: "nests", about: "matrix products, an FFT and a bank of filters, against Go and C", cases: nests.Cases, against: roles{trial.Clang, trial.Plain},
			sizes: own, fixedSize: true, generates: []string{"nests"}},
		{name: "hard", about: "loops and data on which vector code easily loses", cases: hard.Cases, against: roles{trial.Plain},
			sizes: own, fixedSize: true, generates: []string{"hard"}},
		{name: "special", about: "kernels of which Go runs a part", cases: special.Cases, against: roles{trial.Plain, trial.Peer},
			sizes: own, fixedSize: true, generates: []string{"special"}},
		{name: "parallel", about: "kernels on all cores against the same on one", cases: cores.Cases, against: roles{trial.Plain},
			sizes: own, fixedSize: true, allCores: true, generates: []string{"cores"}},
		{name: "untouched", about: "stores to memory that was never written", cases: untouched.Cases, against: roles{trial.Plain},
			sizes: own, fixedSize: true, generates: []string{"untouched"}},
		{name: "programs", about: "the other examples against independent implementations", cases: examples.Programs, against: roles{trial.Peer},
			sizes: own, fixedSize: true},
		{name: "neon", about: "an estimate of our NEON loops against clang's", cases: neon.Cases, against: roles{trial.Clang},
			sizes: []int{64}, fixedSize: true, backends: []backend.Backend{backend.NEON}, estimate: neon.Estimate, generates: []string{"kernels", "loops"}},
	}
}
