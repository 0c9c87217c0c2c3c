//go:build stdlib

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/suggest"
)

// These tests try gen on code that was not written for it. They take minutes, so they run only with "-tags stdlib".

var (
	trees   = flag.String("trees", "image/... encoding/... hash/... compress/... unicode/... math/big", "the `patterns` of the packages to compile")
	runners = flag.String("runners", "", "also test the packages on each `GOARCH=command` in this list, which has ; between them")
	keep    = flag.String("keep", "", "work in this `folder`, and leave the copies there")
)

func TestSurveyOfTheStandardLibrary(t *testing.T) {
	findings, err := suggest.Packages([]string{"std"}, emit.Targets()...)
	require.NoError(t, err)
	require.Greater(t, len(findings), 500)
}

// A standard is a package of the standard library, as a machine without assembly builds it.
type standard struct {
	ImportPath, Dir                    string
	GoFiles, TestGoFiles, XTestGoFiles []string
	Imports, TestImports, XTestImports []string
}

const copiedRoot = "example.com/user/"

// shims stand in for the internal packages that are tied to the runtime or to the Go project's builders.
var shims = files{
	"internal/testenv/testenv.go": `package testenv
import ("os/exec"; "testing")
func skip(t testing.TB) { t.Helper(); t.Skip("this needs Go's own builders") }
var MustHaveGoBuild, MustHaveGoRun, MustHaveExec, MustHaveExternalNetwork, MustHaveCGO, MustHaveSource = skip, skip, skip, skip, skip, skip
func Builder() string { return "" }
func SkipIfOptimizationOff(testing.TB) {}
func OptimizationOff() bool { return false }
func SkipIfShortAndSlow(testing.TB) {}
func HasExec() bool { return false }
func GoToolPath(t testing.TB) string { skip(t); return "" }
func Executable(t testing.TB) string { skip(t); return "" }
func Command(t testing.TB, _ string, _ ...string) *exec.Cmd { skip(t); return nil }
func CleanCmdEnv(c *exec.Cmd) *exec.Cmd { return c }
`,
	"internal/race/race.go": "package race\nconst Enabled = false\n",
	"internal/asan/asan.go": "package asan\nconst Enabled = false\n",
	"internal/msan/msan.go": "package msan\nconst Enabled = false\n",
}

// conversions mends the two tests that pass a value between their package and one that is not copied.
var conversions = strings.NewReplacer(
	"strings.ToLowerSpecial(SpecialCase([]CaseRange{noChangeForCapitalA}),", "strings.Map(SpecialCase{noChangeForCapitalA}.ToLower,",
	"prime{n}", "prime{new(big.Int).SetBytes(n.Bytes())}",
)

// family is the set of packages that import the copies of one another. They must, where they share types.
func family(path string) string {
	if strings.HasPrefix(path, "image") {
		return "image"
	}
	return path
}

func isInternal(path string) bool { return strings.Contains("/"+path+"/", "/internal/") }

func (m module) listStandard(patterns ...string) (all []standard) {
	command := m.command(slices.Concat(strings.Fields("GOARCH=mips64le CGO_ENABLED=0 go list -json -tags=purego,math_big_pure_go"), patterns))
	out, err := command.Output()
	require.NoError(m, err)
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		all = append(all, standard{})
		require.NoError(m, decoder.Decode(&all[len(all)-1]))
	}
	return all
}

var (
	buildLine  = regexp.MustCompile(`(?m)^//go:(build|linkname|generate) .*$`)
	importLine = regexp.MustCompile(`(?m)^(import |\t)([\w.]+ )?"([\w/]+)"( +//.*)?$`)
)

// copyStandard copies a package into the module, with its tests if asked, and the internal packages that it needs.
func (m module) copyStandard(p standard, tested bool) {
	names, imports := p.GoFiles, p.Imports
	if tested {
		names, imports = slices.Concat(names, p.TestGoFiles, p.XTestGoFiles), slices.Concat(imports, p.TestImports, p.XTestImports)
	}
	for _, name := range names {
		text := buildLine.ReplaceAllString(module{m.T, p.Dir}.read(name), "//")
		text = conversions.Replace(text)
		text = importLine.ReplaceAllStringFunc(text, func(line string) string {
			if path := importLine.FindStringSubmatch(line)[3]; slices.Contains(imports, path) && (isInternal(path) || family(path) == family(p.ImportPath)) {
				return strings.Replace(line, `"`, `"`+copiedRoot, 1)
			}
			return line
		})
		m.in(p.ImportPath).write(files{strings.Replace(name, "_mips64le.", "_any.", 1): text})
	}
	// Some tests read the data of a neighbour.
	for dir := p.ImportPath; dir != "."; dir = filepath.Dir(dir) {
		for _, data := range []string{filepath.Join(dir, "testdata"), "testdata"} {
			from := filepath.Join(strings.TrimSuffix(p.Dir, filepath.FromSlash(p.ImportPath)), data)
			if _, err := os.Stat(from); err == nil && tested {
				_ = os.Symlink(from, filepath.Join(m.dir, data)) // It may be there already.
			}
		}
	}
	for _, path := range imports {
		if _, err := os.Stat(filepath.Join(m.dir, path)); err != nil && isInternal(path) {
			m.copyStandard(m.listStandard(path)[0], false)
		}
	}
}

// mark makes each function the source of a kernel that takes its name, and so its place.
func (m module) mark(path string, findings []suggest.Finding) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
	require.NoError(m, err)
	text := module{m.T, ""}.read(path)
	for _, decl := range slices.Backward(file.Decls) {
		fn, ok := decl.(*ast.FuncDecl)
		if ok && slices.ContainsFunc(findings, func(f suggest.Finding) bool { return f.Position == fset.Position(fn.Name.Pos()) }) {
			start, end := fset.Position(fn.Pos()).Offset, fset.Position(fn.Name.End()).Offset
			text = text[:start] + "//lanes:kernel " + fn.Name.Name + "\n" + strings.TrimSuffix(text[start:end], fn.Name.Name) + "source" + fn.Name.Name + text[end:]
		}
	}
	require.NoError(m, os.WriteFile(path, []byte(text), 0o600))
}

// unrelated matches the test that fails in any copy of its package, since it spells that package's path.
const unrelated = `^TestRegistrationNaming$`

func TestStandardPackagesPassTheirOwnTests(t *testing.T) {
	m := newModule(t, shims)
	if *keep != "" {
		require.NoError(t, os.CopyFS(*keep, os.DirFS(m.dir)))
		m.dir = *keep
	}
	for _, p := range m.listStandard(strings.Fields(*trees)...) {
		if p.ImportPath != "hash" && p.ImportPath != "hash/maphash" { // One has only interfaces, and the other is the runtime's.
			m.copyStandard(p, true)
		}
	}
	findings, err := suggest.Packages([]string{m.dir + "/..."}, emit.Targets()...)
	require.NoError(t, err)
	// The words would change the bits that the tests expect.
	findings = slices.DeleteFunc(findings, func(f suggest.Finding) bool { return f.Words.Reorder || f.Words.Approx })
	var marked, packages []string
	for _, f := range findings {
		if path := f.Position.Filename; !slices.Contains(marked, path) {
			m.mark(path, findings)
			marked, packages = append(marked, path), append(packages, filepath.Dir(path))
		}
	}
	packages = slices.Compact(slices.Sorted(slices.Values(packages)))
	t.Logf("%d kernels in %d packages", len(findings), len(packages))
	require.Greater(t, len(findings), 100)
	m.in("...").gen(success, "-notests")

	test := slices.Concat([]string{"go", "test", "-short", "-vet=off", "-skip", unrelated}, packages)
	for _, b := range backend.Supported() {
		m.exec(slices.Concat([]string{"LANES_BACKEND=" + b.String()}, slices.Insert(slices.Clone(test), 2, "-count=1"))...)
	}
	for runner := range strings.FieldsFuncSeq(*runners, func(r rune) bool { return r == ';' }) {
		arch, command, _ := strings.Cut(runner, "=")
		m.exec(slices.Concat([]string{"GOARCH=" + arch, "CGO_ENABLED=0"}, slices.Insert(slices.Clone(test), 2, "-exec", command))...)
	}
}
