package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/fuzz/random"
	"github.com/lanes/lanes/gen/internal/fuzz/trial"
	"github.com/lanes/lanes/gen/internal/generate"
	"github.com/lanes/lanes/gen/internal/rewrite"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/yields"
)

// A stage is how far a program has come.
type stage string

const (
	refused   stage = "refused" // for a float sum, or for having no vector code; that is no failure
	compiling stage = "compiling"
	building  stage = "building"
	running   stage = "running"
)

// A verdict is what became of a program.
type verdict struct {
	program
	stage      stage
	err        error
	vectorized bool // a loop of it runs its iterations side by side

	index  int
	kernel *choose.Kernel
}

func (v *verdict) failed() bool { return v.err != nil && v.stage != refused }

// A batch is programs that share a package.
type batch struct {
	*workshop
	pkg                    *source.Package
	callees                []*choose.Kernel
	verdicts               []*verdict
	calls, panicked, moved int
}

func (b *batch) folder() string { return filepath.Join(b.dir, "batch") }

// compile runs gen's stages on each program by itself, so that a failure costs no other.
func (w *workshop) compile(programs []program) (*batch, error) {
	b := &batch{workshop: w}
	for i, p := range programs {
		b.verdicts = append(b.verdicts, &verdict{program: p, stage: compiling, index: i})
	}
	if err := b.writeSources(b.verdicts); err != nil {
		return nil, err
	}
	var err error
	if b.pkg, err = source.Load(b.folder(), nil); err != nil {
		return nil, err
	}
	watchdog := time.AfterFunc(10*time.Minute, func() { panic("the compiler does not end") })
	kernels, errs := choose.Kernels(b.pkg)
	watchdog.Stop()
	if err := errors.Join(errs[len(b.verdicts):]...); err != nil {
		return nil, err
	}
	b.callees = kernels[len(b.verdicts):]
	for i, v := range b.verdicts {
		v.kernel, v.err = kernels[i], errs[i]
		if _, ok := errors.AsType[*compile.Refusal](v.err); ok || v.err != nil && strings.Contains(v.err.Error(), "the kernel has no vector code") {
			v.stage = refused
		} else if v.err == nil {
			v.stage, v.vectorized = building, slices.ContainsFunc(v.kernel.Notes, func(note choose.Note) bool {
				return strings.Contains(note.Text, "iterations at a time")
			})
		}
	}
	return b, nil
}

func (b *batch) writeSources(verdicts []*verdict) error {
	kernels := []byte(header + random.Prelude)
	for _, v := range verdicts {
		kernels = append(kernels, "\n"+v.numbered(v.index)...)
	}
	kernels = append(kernels, random.Callees...)
	return errors.Join(os.RemoveAll(b.folder()), write(b.folder(), map[string][]byte{"kernels.go": kernels}))
}

// run builds the programs that compiled into one binary, and runs that.
func (b *batch) run() error {
	return b.runSome(slices.DeleteFunc(slices.Clone(b.verdicts), func(v *verdict) bool { return v.err != nil }))
}

func (b *batch) runSome(verdicts []*verdict) error {
	if len(verdicts) == 0 {
		return nil
	}
	err := b.build(verdicts)
	if err == nil {
		return b.execute(verdicts)
	}
	if i := b.culprit(verdicts, err); i >= 0 {
		verdicts[i].err = err
		return b.runSome(slices.Delete(slices.Clone(verdicts), i, i+1))
	}
	half := len(verdicts) / 2
	return errors.Join(b.runSome(verdicts[:half]), b.runSome(verdicts[half:]))
}

var (
	place      = regexp.MustCompile(`(kernels\w*\.\w+):(\d+)`)
	definition = regexp.MustCompile(`^(?:func (?:\(.*?\) )?|TEXT ·)(?:lanes)?(?:Holder)?[kK]ernel(\d+)`)
)

// culprit is the position of the program in whose generated code a build has failed, or -1.
func (b *batch) culprit(verdicts []*verdict, failure error) int {
	at := place.FindStringSubmatch(failure.Error())
	if len(verdicts) == 1 {
		return 0
	} else if at == nil {
		return -1
	}
	file, _ := os.ReadFile(filepath.Join(b.folder(), at[1])) // Without it, there is no culprit.
	line, _ := strconv.Atoi(at[2])
	lines := strings.Split(string(file), "\n")
	for _, text := range slices.Backward(lines[:min(line, len(lines))]) {
		if name := definition.FindStringSubmatch(text); name != nil {
			return slices.IndexFunc(verdicts, func(v *verdict) bool { return strconv.Itoa(v.index) == name[1] })
		}
	}
	return -1
}

func (b *batch) build(verdicts []*verdict) (err error) {
	defer emit.Recover(&err, "writing the files")
	kernels := terse.Map(verdicts, func(v *verdict) *choose.Kernel { return v.kernel })
	files, err := generate.Files(b.pkg, append(kernels, b.callees...), rewrite.Mentioned)
	if err != nil {
		return err
	}
	yields.Force("fuzzed", files)
	files["kernels_test.go"] = testFile(verdicts)
	if err := errors.Join(b.writeSources(b.verdicts), write(b.folder(), files)); err != nil {
		return err
	}
	// Inlining and debug information would only slow the build.
	commands := [][]string{{"test", "-c", "-vet=off", "-gcflags=-l -dwarf=false", "-ldflags=-s -w", "-o", "../kernels.test"}}
	if b.vets {
		commands = append(commands, []string{"vet", "-asmdecl", "-framepointer"})
	}
	for _, args := range commands {
		command := exec.Command("go", args...)
		command.Dir, command.Env = b.folder(), b.environment()
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
	}
	return nil
}

// execute runs the binary, and starts it again after each kernel that crashes it.
func (b *batch) execute(verdicts []*verdict) error {
	for next := 0; next < len(verdicts); {
		words := append(strings.Fields(b.runner), filepath.Join(b.dir, "kernels.test"),
			fmt.Sprint("-first=", next), fmt.Sprint("-inputs=", b.inputs), fmt.Sprint("-stress=", b.stress), fmt.Sprint("-long=", b.long),
			"-backends="+b.backends)
		command := exec.Command(words[0], words[1:]...)
		command.Dir = filepath.Join(b.dir, "odd") // An emulator may copy the folder, and this one is small.
		output, err := command.CombinedOutput()
		var current *verdict
		var crash []string
		for line := range strings.Lines(string(output)) {
			switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
			case trial.Started:
				i, _ := strconv.Atoi(rest)
				current, next, crash = verdicts[i], i+1, nil
				current.stage = running
			case trial.Failed:
				current.err = errors.New(rest)
			case trial.Finished:
				var calls, panicked, moved int
				_, err := fmt.Sscan(rest, &calls, &panicked, &moved)
				b.calls, b.panicked, b.moved = b.calls+calls, b.panicked+panicked, b.moved+moved
				return err
			default:
				crash = append(crash, line)
			}
		}
		if current == nil {
			return fmt.Errorf("running the kernels: %w: %s", err, output)
		}
		current.err = fmt.Errorf("it crashed: %s", strings.Join(crash[:min(len(crash), 20)], ""))
	}
	return nil
}
