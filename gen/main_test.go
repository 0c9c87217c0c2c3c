package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const double = `
//lanes:kernel Double
func double(x []int32) {
	for i := range x {
		x[i] *= 2
	}
}
`

// program calls a kernel that is yet to be generated, and prints "6".
const program = `package main

func main() {
	x := []int32{1, 2, 3}
	Double(x)
	println(x[2])
}
` + double

func TestUsage(t *testing.T) {
	for args, want := range map[string]int{"-h": success, "-chek": badUsage, "a -check": badUsage, "no-such-folder": failure} {
		var stdout, stderr bytes.Buffer
		require.Equal(t, want, run(strings.Fields(args), &stdout, &stderr), args)
		require.Empty(t, stdout.String())
		require.NotEmpty(t, stderr.String())
	}
}

func TestCorpus(t *testing.T) {
	m := copied(t, "corpus")
	m.gen(success)
	m.gen(success, "-check")
	m.exec("go", "vet", ".")
	require.Contains(t, m.exec("go", "test", "-v", "-vet=off", "-bench=Saxpy/generic", "-benchtime=1x", "."), "BenchmarkLanesKernel_Saxpy/generic")
}

func TestLifeOfAKernel(t *testing.T) {
	m := newModule(t, files{"main.go": program})
	require.Contains(t, m.refuses("-check"), "main_lanes_amd64.s: missing or out of date: run go generate")
	require.Empty(t, m.gen(success))
	all := []string{
		"main_lanes.go", "main_lanes_amd64.go", "main_lanes_amd64.s", "main_lanes_arm64.go", "main_lanes_arm64.s",
		"main_lanes_other.go", "main_lanes_test.go",
	}
	require.Equal(t, all, m.generated())
	require.Regexp(t, `#line 12 "main.go" // x\[i\] \*= 2`, m.read("main_lanes_amd64.s"))
	require.Equal(t, "6\n", m.exec("go", "run", "."))
	require.Regexp(t, `^main.go:11:2: Double \(avx512`, m.gen(success, "-check", "-explain"))

	// The old output now calls a function that is gone, and is broken besides.
	renamed := strings.NewReplacer("Double", "Triple", "double", "triple", "*= 2", "*= 3").Replace(program)
	require.NoError(t, os.Remove(filepath.Join(m.dir, "main.go")))
	m.write(files{"new.go": renamed, "main_lanes.go": m.read("main_lanes.go") + "}{"})
	require.Contains(t, m.refuses("-check"), "main_lanes.go: no longer needed")
	m.gen(success, "-notests")
	require.Equal(t, strings.ReplaceAll(strings.Join(all[:6], " "), "main", "new"), strings.Join(m.generated(), " "))
	require.Contains(t, m.read("new_lanes.go"), "var _ = triple")
	require.Equal(t, "9\n", m.exec("go", "run", "."))

	m.write(files{"new.go": "package main\n"})
	require.Contains(t, m.gen(success), "no //lanes:kernel")
	require.Empty(t, m.generated())
}

func TestOutputDoesNotDependOnTheFolderOrLineEnds(t *testing.T) {
	m := newModule(t, files{"a/main.go": program, "b/deeper/main.go": "\ufeff" + strings.ReplaceAll(program, "\n", "\r\n")})
	a, b := m.in("a"), m.in("b/deeper")
	a.gen(success)
	b.gen(success)
	for _, name := range a.generated() {
		require.Equal(t, a.read(name), b.read(name), name)
	}
}

func TestReportsEveryErrorInOneRun(t *testing.T) {
	m := newModule(t, files{"main.go": program})
	m.gen(success)
	m.write(files{"bad.go": `package main

import "math"

//lanes:types Float1

//lanes:kernal Typo
func typo() {}

//lanes:kernel Grow
func grow(x []float64) {
	for i := range x {
		x[i] = math.Exp(x[i])
	}
}

//lanes:kernel Sum
func sum(x []float32) (s float32) {
	for _, v := range x {
		s += v
	}
	return s
}

//lanes:kernel Plain
func plain(a int) int { return a + 1 }

//lanes:kernel Misplaced
var misplaced int
`})
	require.Regexp(t, `^bad.go:5:\d+: .*Float1.*
bad.go:7:\d+: .*kernal.*
bad.go:13:\d+: .*scalar.Exp.*
bad.go:(19|20):\d+: .*reorder.*
bad.go:26:\d+: .*vector.*
bad.go:28:1: .*above.*
$`, m.refuses())
}

func TestRefusesPackages(t *testing.T) {
	m := newModule(t, files{
		"cgo/c.go":           "package c\n\nimport \"C\"\n" + double,
		"mine/a.go":          "package a\n" + double,
		"mine/a_lanes.go":    "package a\n",
		"hides/a.go":         "package a\n\ntype float64 int\n" + double,
		"copies/a.go":        "package a\n\n//lanes:types Int5\nfunc copy() {}\n",
		"twice/a.go":         "package a\n\nvar Double int\n" + double,
		"illtyped/a.go":      "package a\n" + strings.Replace(double, "2\n", "two\n", 1),
		"empty/notes.txt":    "",
		"unfinished/main.go": strings.TrimSuffix(program, "}\n"),
	})
	for dir, want := range map[string]string{
		"cgo": "c.go:3:8: a package that uses cgo", "mine": "a_lanes.go: gen needs this name, and will not overwrite",
		"hides": "declares its own float64", "twice": "Double is already declared at a.go:3", "illtyped": "a.go:6:11: undefined: two",
		"copies":  "a.go:4:6: the types of //lanes:types need Go's own copy",
		"missing": "is not a folder", "cgo/c.go": "is not a folder",
		"empty": "no hand-written Go package", "unfinished": "main.go:13:",
	} {
		before := m.snapshot()
		require.Contains(t, m.in(dir).gen(failure), want)
		require.Equal(t, before, m.snapshot())
	}
}

func TestNotesASequentialLoop(t *testing.T) {
	m := newModule(t, files{"a.go": `package a

//lanes:kernel Mixed
func mixed(x []uint32) {
	for i := range x {
		x[i]++
	}
	for i := 1; i < len(x); i++ {
		x[i] ^= x[i-1] * 31
	}
}
`})
	require.Regexp(t, `^a.go:8:2: note: Mixed: stays sequential: .+
a.go:8:2: note: Mixed: this is the kernel's main loop, and it has no vector code; only lesser parts have, such as line 5
$`, m.gen(success))
}

func TestAwkwardNamesAndConstraints(t *testing.T) {
	m := newModule(t, files{
		"größe v1.2.go": `package a

var scalar, support, backend, testing, kerneltest, math, lanesGrößeGo, lanesGrößeAVX2, result = 1, 2, 3, 4, 5, 6, 7, 8, 9

func min(a, b int) int { return a + b }

func max() {}

// größe has names that mean something else */ elsewhere. \
//
//lanes:kernel Größe
func größe(g, AX []int32, R1, ret, r0, unsafe, fault, t, b, kernel, int64, π, SB, g_len int32, cap ...float32) (r1 [2]int32, _ int32) {
	for i := range g {
		g[i] = AX[i] + R1 + ret + r0 + unsafe + fault + t + b + kernel + int64 + π + SB + g_len // "*/ \
	}
	for len, x := range cap {
		g[len] = int32(x) + int32(min(result, 1))
	}
	r1[1] = r0
	return r1, ret
}
`,
		"a_test.go":  "package a\n\nfunc lanesGrößePanic() {}\n",
		"b_plan9.go": "package a\n" + double,
		"tagged.go":  "//go:build fast || faster\n\npackage a\n" + strings.NewReplacer("Double", "Fast", "double", "fast").Replace(double),
	})
	m.gen(success)
	require.Contains(t, m.read("b_plan9_lanes_amd64.s"), "//go:build plan9 && !purego && !race\n")
	require.Contains(t, m.read("tagged_lanes.go"), "//go:build fast || faster\n")
	m.exec("go", "vet", ".")
	out := m.exec("go", "test", "-v", "-short", "-vet=off", "-tags=faster", ".")
	require.Contains(t, out, "PASS: TestLanesKernel_Größe")
	require.Contains(t, out, "PASS: TestLanesKernel_Fast")
	require.NotContains(t, out, "Double")
}

func TestTypesThatTheCodeAlreadyUses(t *testing.T) {
	m := newModule(t, files{"main.go": `package main

//lanes:types float6

//lanes:kernel Square
func square(v Float6) Float6 { return v.Mul(v) }

func min(a, b int) int { return a + b }

var scalar, bits = NewFloat6(1, 2, 3, 4, 5, 6), min(10, 20)

func main() { println(Square(scalar).MinScalar(float32(bits)).String()) }
`})
	m.gen(success)
	require.Equal(t, "Float6{ 1, 4, 9, 16, 25, 30 }\n", m.exec("go", "run", "."))
	m.write(files{"main.go": "package main\n"})
	m.gen(success)
	require.Empty(t, m.generated())
}

func TestWorkspace(t *testing.T) {
	m := newModule(t, files{
		"go.work":        "go 1.26.0\n\nuse (\n\t.\n\t./helper\n)\n",
		"helper/go.mod":  "module example.com/helper\n\ngo 1.26.0\n",
		"helper/help.go": "package helper\n\nfunc Twice[T ~int32](x T) T { return x + x }\n",
		"main.go":        strings.NewReplacer("*= 2", "= helper.Twice(x[i])", "func main", "import \"example.com/helper\"\n\nfunc main").Replace(program),
	})
	m.gen(success)
	require.Equal(t, "6\n", m.exec("go", "run", "."))
}
