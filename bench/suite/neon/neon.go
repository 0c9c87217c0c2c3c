// Package neon estimates, with llvm-mca, the cycles that our inner loops and
// clang's take for an element on Arm. It runs no Arm code.
package neon

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/bench/suite/examples"
	"github.com/lanes/lanes/bench/suite/kernels"
	"github.com/lanes/lanes/bench/suite/loops"
	"github.com/lanes/lanes/intrinsic"
)

// cpus are the models of llvm-mca to use: Graviton 2 and Graviton 4.
var cpus = []string{"neoverse-n1", "neoverse-v2"}

// A subject is a loop that is both a kernel and a C function.
type subject struct {
	name, folder string // the folder is below the root of Lanes
	kernel, c    string // the name of both functions, and the C file
	gauge        gauge
}

// subjects leaves out the loops in which no instruction tells how many elements a pass takes.
var subjects = sync.OnceValue(func() []subject {
	example := func(name, kernel string, g gauge) subject {
		return subject{name, "examples/" + name, kernel, examples.C, g}
	}
	loop := func(name string, g gauge) subject { return subject{name, "bench/suite/loops", name, loops.C, g} }
	return append([]subject{
		example("saxpy", "Saxpy", gauge{stores, 4}), example("mandelbrot", "Row", gauge{"fsub", 4}),
		example("nbody", "Step", gauge{"fsqrt", 4}), example("rays", "Intersect", gauge{stores, 4}),
		example("particles", "Update", gauge{stores, 32}), example("hash", "Sum", gauge{loads, 8}),
		example("grey", "FromRGBA", gauge{stores, 1}), example("blur", "Box", gauge{stores, 1}),
		example("search", "NeedsEscape", gauge{loads, 1}),

		loop("Mix", gauge{stores, 2}), loop("FIR", gauge{"fmul", 4}), loop("Over", gauge{stores, 4}),
		loop("Sobel", gauge{stores, 1}), loop("Lower", gauge{stores, 1}), loop("Checksum", gauge{loads, 2}),
		loop("Unmask", gauge{stores, 1}), loop("Deltas", gauge{stores, 8}), loop("Buckets", gauge{stores, 4}),
		loop("Quantize", gauge{stores, 1}), loop("Adam", gauge{"fsqrt", 4}), loop("Heat", gauge{stores, 8}),
		loop("Complement", gauge{stores, 1}), loop("Knapsack", gauge{stores, 4}),
	}, operators()...)
})

// operators returns the one-operation kernels for which C has an operator too.
func operators() []subject {
	var all []subject
	var c strings.Builder
	c.WriteString("#include <stdint.h>\ntypedef float float32_t;\ntypedef double float64_t;\n")
	for _, k := range kernels.Cases() {
		r, _ := intrinsic.Lookup(k.Op)
		for _, e := range r.Types.Elems() {
			if e.String() != k.Type || !r.HasOperator(e) {
				continue
			}
			name, result, size := k.Op+strings.ToUpper(k.Type[:1])+k.Type[1:], k.Type+"_t", e.Size()
			if r.Result == intrinsic.Bool {
				result, size = "_Bool", 1
			}
			fmt.Fprintf(&c, "void %s(%s *dst, const %s_t *a, const %[3]s_t *b, long n) { for (long i = 0; i < n; i++) dst[i] = %s; }\n",
				name, result, k.Type, expression(r, e))
			all = append(all, subject{name: k.Op + " " + k.Type, folder: "bench/suite/kernels", kernel: name, gauge: gauge{stores, size}})
		}
	}
	for i := range all {
		all[i].c = c.String()
	}
	return all
}

// expression spells a lane in C.
func expression(r intrinsic.Record, e intrinsic.Elem) string {
	switch {
	case (r.Operator == "min" || r.Operator == "max") && e.IsFloat():
		return "__builtin_elementwise_" + r.Operator + "imum(a[i], b[i])"
	case r.Operator == "min" || r.Operator == "max":
		return "__builtin_elementwise_" + r.Operator + "(a[i], b[i])"
	case len(r.Args) == 1:
		return strings.ReplaceAll(r.Operator, "^", "~") + "a[i]"
	}
	return "a[i] " + strings.ReplaceAll(r.Operator, "&^", "& ~") + " b[i]"
}

// Cases returns each loop on each CPU, or nothing if there is no clang.
func Cases() []trial.Case {
	if clang.Version() == "" {
		return nil
	}
	var cases []trial.Case
	for _, s := range subjects() {
		for _, cpu := range cpus {
			cases = append(cases, trial.Case{Op: s.name, Type: cpu})
		}
	}
	return cases
}

// Estimate fills in the cycles that r.N elements take.
func Estimate(r *trial.Row) error {
	s := subjects()[slices.IndexFunc(subjects(), func(s subject) bool { return s.name == r.Op })]
	for role, code := range map[trial.Role]func(subject, string) ([]byte, error){trial.Ours: ourCode, trial.Clang: clangCode} {
		cycles, err := s.cycles(code, r.Type)
		if err != nil {
			return fmt.Errorf("neon: %s: %s: %w", s.name, role, err)
		}
		r.Times = append(r.Times, trial.Time{Role: role, Cost: cycles * float64(r.N)})
	}
	return nil
}

func (s subject) cycles(machineCode func(subject, string) ([]byte, error), cpu string) (float64, error) {
	code, err := machineCode(s, cpu)
	if err != nil {
		return 0, err
	}
	instructions, err := disassemble(code)
	if err != nil {
		return 0, err
	}
	loop, elements := s.gauge.widestLoop(instructions)
	if elements == 0 {
		return 0, fmt.Errorf("no inner loop has an instruction like %s", s.gauge.mnemonics)
	}
	cycles, err := simulate(loop, cpu)
	if err != nil {
		return 0, err
	}
	apart, err := simulate(splitPostIndex(loop), cpu)
	return min(cycles, apart) / elements, err
}
