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
	refused   stage = "refused" // for a float sum, or for having no vector code or no loop for several cores; that is no failure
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

	leaks  bool // it may keep an argument on the heap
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

var excused = regexp.MustCompile("the kernel has no vector code|remove the word parallel")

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
	kernels, errs := choose.Kernels(b.pkg, b.targets())
	watchdog.Stop()
	if err := errors.Join(errs[len(b.verdicts):]...); err != nil {
		return nil, err
	}
	b.callees = kernels[len(b.verdicts):]
	for i, v := range b.verdicts {
		v.kernel, v.err = kernels[i], errs[i]
		if _, ok := errors.AsType[*compile.Refusal](v.err); ok || v.err != nil && excused.MatchString(v.err.Error()) {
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

// culprit is the position of the program in whose code a build has failed, or -1.
func (b *batch) culprit(verdicts []*verdict, failure error) int {
	if len(verdicts) == 1 {
		return 0
	}
	if at := place.FindStringSubmatch(failure.Error()); at != nil {
		return b.programsAt(verdicts, at[1], at[2])[0]
	}
	return -1
}

// programsAt returns, for some lines of a file, the position of the program that each belongs to, or -1.
func (b *batch) programsAt(verdicts []*verdict, name string, lines ...string) []int {
	file, _ := os.ReadFile(filepath.Join(b.folder(), name)) // Without it, no line belongs to any.
	owners, owner := []int{-1}, -1
	for text := range strings.Lines(string(file)) {
		if name := definition.FindStringSubmatch(text); name != nil {
			owner = slices.IndexFunc(verdicts, func(v *verdict) bool { return strconv.Itoa(v.index) == name[1] })
		} else if strings.HasPrefix(text, "func ") {
			owner = -1
		}
		owners = append(owners, owner)
	}
	return terse.Map(lines, func(line string) int {
		n, _ := strconv.Atoi(line)
		return owners[min(n, len(owners)-1)]
	})
}

var (
	leak       = regexp.MustCompile(`kernels\.go:(\d+)\S* (?:leaking param|moved to heap)`)
	escapeNote = regexp.MustCompile(`(?m)^.*(escape|leaking param|moved to heap|inlin|devirtualiz|zero-copy).*\n`)
)

// noteLeaks reads what the Go compiler has said of escapes. The arguments of a kernel that
// lets any out must not be on the stack, since the heap would then point into that.
func (b *batch) noteLeaks(verdicts []*verdict, output string) {
	lines := terse.Map(leak.FindAllStringSubmatch(output, -1), func(match []string) string { return match[1] })
	for _, i := range b.programsAt(verdicts, "kernels.go", lines...) {
		if i >= 0 {
			verdicts[i].leaks = true
		}
	}
}

var keepsInMemory = regexp.MustCompile(`/\*reference ; trial\.OnStack\((&\w+)\); trial\.OnStack\((&\w+)\)\*/`)

// keepStores gives the parts of a kernel that stay in Go the reference's protection from
// the Go compiler, which can lose a store through a pointer to one of two local variables.
func keepStores(files map[string][]byte) {
	const name = "kernels" + rewrite.Suffix + ".go"
	files[name] = append(keepsInMemory.ReplaceAll(files[name], []byte("; inMemory($1, $2)")), "\n//go:noinline\nfunc inMemory[T any](_, _ *T) {}\n"...)
}

func (b *batch) build(verdicts []*verdict) (err error) {
	defer emit.Recover(&err, "writing the files")
	kernels := terse.Map(verdicts, func(v *verdict) *choose.Kernel { return v.kernel })
	files, err := generate.Files(b.pkg, append(kernels, b.callees...), rewrite.Mentioned)
	if err != nil {
		return err
	}
	if !b.times {
		yields.Force("fuzzed", files)
		reversePieces(files)
		keepStores(files)
	}
	files["kernels_test.go"] = testFile(verdicts, b.times)
	if err := errors.Join(b.writeSources(b.verdicts), write(b.folder(), files)); err != nil {
		return err
	}
	// Inlining and debug information would only slow the build.
	commands := [][]string{{"test", "-c", "-vet=off", "-gcflags=-l -m -dwarf=false", "-ldflags=-s -w", "-o", "../kernels.test"}}
	if b.times {
		commands[0] = []string{"test", "-c", "-vet=off", "-gcflags=-m -dwarf=false", "-ldflags=-s -w -funcalign=64", "-o", "../kernels.test"}
	}
	if b.vets {
		commands = append(commands, []string{"vet", "-asmdecl", "-framepointer"})
	}
	for _, args := range commands {
		command := exec.Command("go", args...)
		command.Dir, command.Env = b.folder(), b.environment()
		output, err := command.CombinedOutput()
		if err != nil {
			return fmt.Errorf("%w: %s", err, escapeNote.ReplaceAll(output, nil))
		}
		b.noteLeaks(verdicts, string(output))
	}
	return nil
}

// The time after which a kernel is held to be in an endless loop. A second of Bochs has only 50 million instructions.
const patience, emulatedPatience = 30 * time.Second, 5 * time.Minute

// execute runs the binary, and starts it again after each kernel that crashes it.
func (b *batch) execute(verdicts []*verdict) error {
	for next := 0; next < len(verdicts); {
		words := append(strings.Fields(b.runner), filepath.Join(b.dir, "kernels.test"),
			fmt.Sprint("-first=", next), fmt.Sprint("-inputs=", b.inputs), fmt.Sprint("-stress=", b.stress), fmt.Sprint("-long=", b.long),
			fmt.Sprint("-patience=", terse.If(b.runner == "", patience, emulatedPatience)), fmt.Sprint("-time=", b.times), "-backends="+b.backends, "-leaks="+strings.Join(terse.Map(verdicts, func(v *verdict) string { return terse.If(v.leaks, "1", "0") }), ""))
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
			case trial.Timed:
				t, err := parseTiming(current.program, rest)
				if b.timings = append(b.timings, t); err != nil {
					return err
				}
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
