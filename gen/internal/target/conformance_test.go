package target_test

import (
	"bytes"
	"encoding/gob"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/avx2"
	"github.com/lanes/lanes/gen/internal/target/avx512"
	"github.com/lanes/lanes/gen/internal/target/conform"
	"github.com/lanes/lanes/gen/internal/target/neon"
	"github.com/lanes/lanes/gen/internal/target/x86"
)

var (
	chosen = flag.String("target", "", "test the target with this `name`, not those that this machine runs")
	runner = flag.String("runner", "", "run the code under this `command`, such as an emulator")
	filter = flag.String("cases", "", "run every case whose name matches this `regexp`")
	sample = flag.Int("sample", 0, "run one case in `n`; by default 16, or 1 with -cases")
	keep   = flag.String("keep", "", "write the program into this `folder`, and leave it there")
)

var targets = map[string]target.Target{
	"avx2": avx2.Target, "avx2-cramped": cramped(avx2.Target),
	"avx512": avx512.Target, "avx512-cramped": cramped(avx512.Target),
	"neon": neon.Target, "neon-dot": neon.DotProduct, "neon-carryless": neon.Carryless,
	"avx2-carryless": avx2.Carryless, "avx2-galois": avx2.GaloisField,
}

// cramped is an x86 target with only its last few vector registers, so that
// operands are often in memory and, with AVX-512, always need an EVEX prefix.
func cramped(t target.Target) target.Target {
	traits := t.Traits()
	traits.VectorRegisters = 4
	return x86.New(traits)
}

// TestConformance compiles the cases of package conform for real, and compares
// what they compute with the interpreter's answers.
func TestConformance(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("needs the go command, and Linux's guard pages")
	}
	names := []string{*chosen}
	if *chosen == "" {
		names = nil
		for _, b := range backend.Supported() {
			if targets[b.String()] != nil {
				names = append(names, b.String())
			}
			for name, has := range map[string]bool{"-carryless": backend.HasCarrylessMultiply(), "-galois": backend.HasGaloisField()} {
				if has && targets[b.String()+name] != nil {
					names = append(names, b.String()+name)
				}
			}
		}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			require.Contains(t, targets, name)
			p := program{target: targets[name], assembly: emit.NewAssembly()}
			for _, c := range chosenCases(t, p.target.Traits().Adds) {
				assert.NoError(t, p.add(c), c.Name)
			}
			require.NotEmpty(t, p.cases)
			output := p.run(t)
			if !strings.Contains(output, fmt.Sprintf("ran %d, failed 0\n", len(p.cases))) {
				t.Fatal(output)
			}
			t.Log(output)
		})
	}
}

// chosenCases has every case of the operations that a variant adds, and then no others.
func chosenCases(t *testing.T, adds []ir.Op) (cases []conform.Case) {
	names, err := regexp.Compile(*filter)
	require.NoError(t, err)
	n := *sample
	if n == 0 {
		n = map[bool]int{true: 16, false: 1}[*filter == ""]
	}
	for _, c := range conform.Cases() {
		op, _, _ := strings.Cut(c.Name, "/")
		if (adds == nil && c.Sampled(n) || slices.Contains(adds, ir.Op(op))) && names.MatchString(c.Name) {
			cases = append(cases, c)
		}
	}
	return cases
}

// program is the cases that have been compiled for one target.
type program struct {
	target   target.Target
	assembly *emit.Assembly
	symbols  []string
	cases    []compiledCase
}

type compiledCase struct {
	Name   string
	Trials []conform.Trial
}

func (p *program) add(c conform.Case) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("panic: %v\n%s", thrown, debug.Stack())
		}
	}()
	f := c.Func()
	if !conform.AppliesTo(f, p.target) {
		return nil
	}
	if err := legalize.Func(f, p.target); err != nil {
		return err
	}
	opt.AfterLegal(f)
	routine, err := emit.Assemble(f, p.target)
	if err != nil {
		return err
	}
	trials, err := c.Trials()
	if err != nil {
		return err
	}
	p.symbols = append(p.symbols, p.assembly.Add(strings.ReplaceAll(c.Name, "/", "_"), routine))
	p.cases = append(p.cases, compiledCase{c.Name, trials})
	return nil
}

func (p *program) files(t *testing.T) map[string][]byte {
	pkg := gofile.NewPackage("main", "runner", nil)
	table := fmt.Sprintf("\nconst blank = %d\n\nvar routines = []routine{\n%s,\n}\n", conform.Blank, strings.Join(p.symbols, ",\n"))
	routines, err := pkg.File("", p.assembly.Declarations(pkg)+table)
	require.NoError(t, err)
	main, err := os.ReadFile("testdata/runner/main.go")
	require.NoError(t, err)
	var cases bytes.Buffer
	require.NoError(t, gob.NewEncoder(&cases).Encode(p.cases))
	return map[string][]byte{
		"go.mod": []byte("module runner\n\ngo 1.26\n"), "main.go": main, "cases.gob": cases.Bytes(),
		"routines.go": routines, "routines.s": p.assembly.Bytes(""),
	}
}

// run builds and runs the program, and returns what it prints.
func (p *program) run(t *testing.T) string {
	dir := *keep
	if dir == "" {
		dir = t.TempDir()
	}
	require.NoError(t, os.MkdirAll(dir, 0o777))
	for name, data := range p.files(t) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	command := func(words ...string) string {
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOARCH="+p.target.Traits().Arch, "CGO_ENABLED=0", "GOWORK=off")
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, output)
		}
		return string(output)
	}
	command("go", "build", "-ldflags=-s -w", "-o", "runner", ".")
	return command(append(strings.Fields(*runner), "./runner")...)
}
