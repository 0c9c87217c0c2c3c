package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lanes/lanes/gen/internal/fuzz/random"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/vectype"
)

// The module of the kernels takes a path from which it may import package trial.
const (
	trialPath  = gofile.Root + "/gen/internal/fuzz/trial"
	modulePath = gofile.Root + "/gen/internal/fuzzed"
	oddPath    = modulePath + "/odd"
)

// oddTypes are the generated widths that kernels use, beside those of package vec.
var oddTypes = []string{"Float6", "Short5", "UChar12", "ULong5"}

// imported gives a value from each package that kernels may use.
var imported = map[string]string{
	"cmp": "cmp.Less[int]", "encoding/binary": "binary.Size", "image": "image.Pt", "image/color": "color.Black",
	"errors": "errors.New", "math/rand/v2": "rand.New", "strconv": "strconv.Itoa", "strings": "strings.Clone", "sync": "sync.OnceFunc",
	"math": "math.Pi", "math/bits": "bits.Len", "slices": "slices.Max[[]int]", "unicode": "unicode.IsUpper", "unicode/utf8": "utf8.RuneLen", "unsafe": "unsafe.Pointer(nil)",
	gofile.Scalar: "scalar.Abs[int8]", gofile.Vec: "vec.Int2{}", oddPath: "odd.Float6{}",
}

// header starts a file of kernels.
var header = func() string {
	var imports, uses string
	for _, path := range slices.Sorted(maps.Keys(imported)) {
		imports, uses = imports+fmt.Sprintf("\t%q\n", path), uses+fmt.Sprintf("var _ = %s\n", imported[path])
	}
	return fmt.Sprintf("package fuzzed\n\nimport (\n%s)\n\n%s\n", imports, uses)
}()

// A workshop is a module in which kernels are built and run.
type workshop struct {
	options
	imports map[string]*types.Package
	grammar *random.Grammar
	timings []timing
}

func newWorkshop(o options) (*workshop, error) {
	w := &workshop{options: o, imports: map[string]*types.Package{}}
	listed, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", gofile.Root).Output()
	if err != nil {
		return nil, fmt.Errorf("finding the source of Lanes: %w", err)
	}
	root := strings.TrimSpace(string(listed))
	mod, modErr := os.ReadFile(filepath.Join(root, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(root, "go.sum"))
	mod = fmt.Appendf(nil, "%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n",
		strings.Replace(string(mod), gofile.Root, modulePath, 1), gofile.Root, root)
	odd, oddErr := vectype.Generate("odd", oddPath, oddTypes)
	if err := errors.Join(modErr, sumErr, oddErr, write(filepath.Join(w.dir, "odd"), odd),
		write(w.dir, map[string][]byte{"go.mod": mod, "go.sum": sum})); err != nil {
		return nil, err
	}
	config := &packages.Config{Dir: w.dir, Mode: packages.NeedName | packages.NeedTypes, Env: w.environment()}
	loaded, err := packages.Load(config, append(slices.Collect(maps.Keys(imported)), trialPath)...)
	for _, p := range loaded {
		if w.imports[p.PkgPath] = p.Types; len(p.Errors) > 0 {
			err = p.Errors[0]
		}
	}
	if err != nil {
		return nil, err
	}
	w.grammar = random.New(w.imports[gofile.Vec], w.imports[oddPath])
	return w, nil
}

func (w *workshop) environment() []string {
	return append(os.Environ(), "GOARCH="+w.arch, "CGO_ENABLED=0", "GOWORK=off", "GOGC=400")
}

func write(dir string, files map[string][]byte) error {
	errs := []error{os.MkdirAll(dir, 0o700)}
	for name, content := range files {
		errs = append(errs, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return errors.Join(errs...)
}

// Import makes the workshop a [types.Importer].
func (w *workshop) Import(path string) (*types.Package, error) { return w.imports[path], nil }

// A program is the source of func kernel, with its directive.
type program struct {
	title, text string
}

var referenceOnly = regexp.MustCompile(`/\*reference (.*?)\*/`)

// opening matches the start of a program's function: any receiver, and any type parameter with its type.
var opening = regexp.MustCompile(`func (\(holder\) )?kernel(\[E ~(\w+)\])?\(`)

// numbered is the text with names of its own.
func (p program) numbered(i int) string {
	text := strings.Replace(p.text, "kernel Kernel", fmt.Sprint("kernel Kernel", i), 1)
	return opening.ReplaceAllString(text, fmt.Sprintf("func ${1}kernel%d$2(", i))
}

// function spells a function that is declared as the program's is, but with the given name.
func (p program) function(name string, i int) string {
	switch parts := opening.FindStringSubmatch(p.text); {
	case parts[1] != "":
		return fmt.Sprintf("holder{}.%s%d", name, i)
	case parts[2] != "":
		return fmt.Sprintf("%s%d[%s]", name, i, parts[3])
	}
	return fmt.Sprint(name, i)
}

var inexact = regexp.MustCompile(`math\.(Exp|Log|Tanh|Atan)\(`)

// reference is the function that the kernel must agree with, if that is not its source.
func (p program) reference(i int) (text string, differs bool) {
	source := p.text[opening.FindStringIndex(p.text)[0]:]
	text = inexact.ReplaceAllString(referenceOnly.ReplaceAllString(source, "$1"), "scalar.$1[float64](")
	return opening.ReplaceAllString(text, fmt.Sprintf("func ${1}reference%d$2(", i)), text != source
}

// calleeNames gives the callees the names that gen is yet to write.
var calleeNames = strings.NewReplacer("ordered", "Ordered", "inTurn", "InTurn", "shifted", "Shifted", "filled", "Filled")

// parsed is a program that is valid Go.
type parsed struct {
	file *token.File
	decl *ast.FuncDecl
	info *types.Info
}

func (w *workshop) parse(text string) (*parsed, error) {
	fset := token.NewFileSet()
	prelude, preludeErr := parser.ParseFile(fset, "prelude.go", header+random.Prelude+calleeNames.Replace(random.Callees), parser.SkipObjectResolution)
	file, err := parser.ParseFile(fset, "kernel.go", header+text, parser.SkipObjectResolution)
	if err := errors.Join(preludeErr, err); err != nil {
		return nil, err
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if _, err := (&types.Config{Importer: w}).Check(modulePath, fset, []*ast.File{prelude, file}, info); err != nil {
		return nil, err
	}
	return &parsed{fset.File(file.Pos()), file.Decls[len(file.Decls)-1].(*ast.FuncDecl), info}, nil
}

const (
	longestProgram = 4000 // bytes; longer ones would take most of the time
	attempts       = 100  // to write a valid one from a seed
)

// program returns the valid kernel of a seed.
func (w *workshop) program(seed uint64) (_ program, err error) {
	for attempt := range uint64(attempts) {
		if text := w.grammar.Kernel(seed, attempt); len(text) <= longestProgram {
			if _, err = w.parse(text); err == nil {
				return program{fmt.Sprint("seed ", seed), text}, nil
			}
		}
	}
	return program{}, fmt.Errorf("seed %d gives no valid kernel: %w", seed, err)
}
