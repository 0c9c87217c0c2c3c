// Fuzz looks for kernels that gen miscompiles. It writes random ones, compiles
// them, and compares each on every back end with its source as the Go compiler
// builds it. A program depends only on its seed.
//
//	go run ./gen/internal/fuzz -seed 1 -programs 20000
//	go run ./gen/internal/fuzz -arch arm64 -runner 'qemu-aarch64 -cpu neoverse-n1'
//	go run ./gen/internal/fuzz -seed 1234 -programs 1 -reduce
//
// It prints failures as a txtar archive. The reduced ones belong in
// testdata/regressions.txtar, which the tests run, as does -cases.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/yields"
)

// options are the command's flags.
type options struct {
	seed                               uint64
	programs, batchSize, inputs        int
	stress, long                       int
	arch, runner, backends, cases, dir string
	reduces, vets, times               bool
}

// targets returns the instruction sets that the flags ask for.
func (o options) targets() []target.Target {
	return slices.DeleteFunc(emit.Targets(), func(t target.Target) bool {
		return t.Traits().Arch != o.arch || o.backends != "" && !strings.Contains(o.backends, t.Traits().Name)
	})
}

func parseFlags(args []string) (o options) {
	flags := flag.NewFlagSet("fuzz", flag.ExitOnError)
	flags.Uint64Var(&o.seed, "seed", 1, "the `seed` of the first program; the others follow it")
	flags.IntVar(&o.programs, "programs", 200, "how `many` random programs to try")
	flags.StringVar(&o.cases, "cases", "", "also try the programs in this txtar `file`")
	flags.IntVar(&o.batchSize, "batch", 200, "how `many` programs share a build")
	flags.IntVar(&o.inputs, "inputs", 60, "how `many` inputs each program gets")
	flags.IntVar(&o.stress, "stress", 4, "give one program in `n` long inputs; none if 0")
	flags.IntVar(&o.long, "long", 150_000, "the `bytes` in a long input")
	flags.StringVar(&o.arch, "arch", runtime.GOARCH, "the `GOARCH` to build for")
	flags.StringVar(&o.runner, "runner", "", "run the programs under this `command`, such as an emulator")
	flags.StringVar(&o.backends, "backends", "", "compile and run only the back ends in this `list`, such as generic,avx2")
	flags.StringVar(&o.dir, "keep", "", "build in this `folder`, and leave the last batch there")
	flags.BoolVar(&o.reduces, "reduce", false, "shrink each program that fails")
	flags.BoolVar(&o.times, "time", false, "time each program beside its source, and list those that lose to it")
	flags.BoolVar(&o.vets, "vet", false, "also check the assembly with go vet, which doubles the time")
	_ = flags.Parse(args) // It exits on an error.
	return o
}

func main() {
	log.SetFlags(0)
	debug.SetGCPercent(400)
	if err := fuzz(parseFlags(os.Args[1:]), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// A tally counts what has been tried.
type tally struct {
	clean, vectorized, refused, failed int
	calls, panicked, moved             int
}

func (t tally) String() string {
	return fmt.Sprintf("%d clean (%d with a vectorised loop), %d refused, %d failed; %d inputs (%d panic), %d stack moves in a call",
		t.clean, t.vectorized, t.refused, t.failed, t.calls, t.panicked, t.moved)
}

// fuzz tries the programs, logs its progress, and writes those that fail to out.
func fuzz(o options, out io.Writer) (err error) {
	if o.dir == "" {
		if o.dir, err = os.MkdirTemp("", "lanes-fuzz"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(o.dir)) }()
	}
	if o.dir, err = filepath.Abs(o.dir); err != nil {
		return err
	}
	if len(o.targets()) == 0 {
		return fmt.Errorf("no assembly back end for %s is among %q", o.arch, o.backends)
	}
	if !o.times { // Timed code polls no more often than a user's.
		defer yields.ShortenStrips()()
	}
	w, err := newWorkshop(o)
	if err != nil {
		return err
	}
	programs, err := readCases(o.cases)
	if err != nil {
		return err
	}
	var total tally
	for seed, end := o.seed, o.seed+uint64(o.programs); seed < end || len(programs) > 0; programs = nil {
		for ; seed < end && len(programs) < o.batchSize; seed++ {
			p, err := w.program(seed)
			if err != nil {
				return err
			}
			programs = append(programs, p)
		}
		if err := w.try(programs, &total, out); err != nil {
			return err
		}
		log.Printf("to seed %d: %v", seed-1, total)
	}
	if err := writeLosers(out, w.timings); err != nil {
		return err
	}
	if total.failed > 0 {
		return fmt.Errorf("%d programs failed", total.failed)
	}
	return nil
}

func readCases(path string) (programs []program, err error) {
	if path == "" {
		return nil, nil
	}
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	for _, file := range archive.Files {
		programs = append(programs, program{file.Name, string(file.Data)})
	}
	return programs, nil
}

func (w *workshop) try(programs []program, total *tally, out io.Writer) error {
	b, err := w.compile(programs)
	if err != nil {
		return err
	}
	if err := b.run(); err != nil {
		return err
	}
	total.calls, total.panicked, total.moved = total.calls+b.calls, total.panicked+b.panicked, total.moved+b.moved
	for _, v := range b.verdicts {
		switch {
		case v.failed():
			total.failed++
			if err := w.report(v, out); err != nil {
				return err
			}
		case v.stage == refused:
			total.refused++
		case v.vectorized:
			total.vectorized++
			fallthrough
		default:
			total.clean++
		}
	}
	return nil
}

func (w *workshop) report(v *verdict, out io.Writer) (err error) {
	if w.reduces {
		if v, err = w.reduce(v); err != nil {
			return err
		}
	}
	_, text, _ := strings.Cut(v.text, "//lanes:")
	reason := strings.ReplaceAll(strings.TrimSpace(v.err.Error()), "\n", "\n// ")
	_, err = fmt.Fprintf(out, "-- %s --\n// %s: %s\n//\n//lanes:%s", v.title, v.stage, reason, text)
	return err
}
