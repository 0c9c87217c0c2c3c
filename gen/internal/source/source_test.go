package source_test

import (
	"fmt"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/source"
)

type files map[string]string

// module writes a user's module that requires this checkout.
func module(t *testing.T, contents files) string {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	t.Parallel()
	root, err := filepath.Abs("../../..")
	require.NoError(t, err)
	all := files{}
	for _, name := range []string{"go.mod", "go.sum"} {
		src, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		all[name] = string(src)
	}
	all["go.mod"] = strings.Replace(all["go.mod"], gofile.Root, "example.com/user", 1) +
		fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", gofile.Root, root)
	maps.Copy(all, contents)
	dir := filepath.Join(t.TempDir(), "my café")
	for name, src := range all {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(src), 0o644))
	}
	return dir
}

// requireErrors checks that the lines of err start as given, after the folder.
func requireErrors(t *testing.T, err error, want ...string) {
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, len(want), "%v", err)
	for i, line := range lines {
		_, line, _ = strings.Cut(line, "café"+string(filepath.Separator))
		assert.Equal(t, want[i], line[:min(len(line), len(want[i]))])
	}
}

func TestPackageThatDoesNotCompileYet(t *testing.T) {
	dir := module(t, files{
		"a.go": "\ufeffpackage p\r\n\r\nimport (\r\n\"net/http\"\r\n\"example.com/absent\"\r\n)\r\n//lanes:types float6\r\n\r\n" +
			"// sum adds.\r\n//\r\n//lanes:kernel Sum reorder\r\nfunc sum(v Float6) float32 { return v.Sum() }\r\n" +
			"func serve() { http.Get(absent.URL(Sum(NewFloat6(1, 2, 3, 4, 5, 6)))) }\r\n",
		"a_test.go":     "package p\nvar fixture int\n",
		"tool.go":       "//go:build ignore\n\npackage main\n",
		"old_lanes.go":  "//go:build amd64\n\n" + gofile.Header + "\r\n\npackage old\nfunc Sum( {",
		"old_lanes.s":   gofile.Header + "\n",
		"by_hand_amd.s": "// Code of the user's own.\n",
	})
	pkg, err := source.Load(dir, map[string][]byte{"b.go": []byte("package p\n//lanes:kernel One\nfunc one() float32 { return Sum(Float6{}) }")})
	require.NoError(t, err)
	assert.Equal(t, []string{"p", "example.com/user"}, []string{pkg.Name, pkg.Path})
	assert.Equal(t, []string{"one", "serve", "sum"}, pkg.Declared)
	assert.Equal(t, []string{"fixture"}, pkg.InTests)
	assert.Equal(t, []string{"old_lanes.go", "old_lanes.s"}, pkg.Generated)
	assert.Contains(t, pkg.TypeFiles, "lanes_float6.go")
	require.Len(t, pkg.Kernels, 2)
	assert.True(t, pkg.Kernels[0].Reorder)
	assert.Equal(t, "func(v example.com/user.Float6) float32", pkg.Kernels[0].Func.Type().String())
	assert.False(t, slices.ContainsFunc(slices.Collect(maps.Keys(pkg.Syntax)), func(p *types.Package) bool { return p.Name() == "http" }))
}

func TestEveryMistakeIsReported(t *testing.T) {
	dir := module(t, files{"a.go": `package p
//lanes:types Float6 Float1
//lanes:kernel Apart

func apart() {
	//lanes:types Int6
}
type Mask6 int
//lanes:kernel method
func (Mask6) method() {}
//lanes:kernel Plain int32
func plain() {}
//lanes:kernel same
func same() {}
//lanes:kernel Good
func good() {}
//lanes:kernel Good
func again() {}
`, "a_test.go": "package p\n//lanes:kernel Test\nfunc test() {}", "c.go": "package p\nimport \"C\""})
	pkg, err := source.Load(dir, nil)
	requireErrors(t, err,
		`a.go:2:22: bad vector type "Float1"`,
		"a.go:3:1: //lanes:kernel must be directly above",
		"a.go:6:2: //lanes:types is inside a declaration",
		"a.go:8:6: //lanes:types also declares Mask6",
		"a.go:9:1: Mask6.method is already declared at a.go:10",
		"a.go:11:1: plain is not generic",
		"a.go:13:1: same is already declared at a.go:14",
		"a.go:17:1: Good is already declared at a.go:15",
		"a_test.go:2:1: //lanes:kernel has no effect in a test file",
		"c.go:2:8: a package that uses cgo")
	require.Len(t, pkg.Kernels, 1)
}

func TestFaultySource(t *testing.T) {
	const kernel = "\n//lanes:kernel K\nfunc k() int { return "
	for want, contents := range map[string]files{
		"a.go:3:27: expected":                     {"a.go": "package p" + kernel + "1 + }"},
		"a.go:3:23: undefined: missing":           {"a.go": "package p" + kernel + "missing }"},
		"a.go:1:19: cannot import example.com/no": {"a.go": `package p; import "example.com/no"` + kernel + "no.X }"},
		"b.go:1:9: package q, but":                {"a.go": "package p", "b.go": "package q"},
	} {
		t.Run(want, func(t *testing.T) {
			pkg, err := source.Load(module(t, contents), nil)
			assert.Nil(t, pkg)
			assert.ErrorContains(t, err, want)
		})
	}
}

func TestKernelsOfEveryPlatform(t *testing.T) {
	kernel := func(name string) string { return fmt.Sprintf("package p\n//lanes:kernel K%s\nfunc %[1]s() {}\n", name) }
	pkg, err := source.Load(module(t, files{
		"a_plan9_arm.go": "//go:build fast || !slow\n\n" + kernel("a"),
		"b_x_s390x.go":   kernel("b"),
		"linux.go":       kernel("c"),
	}), nil)
	require.NoError(t, err)
	var constraints []string
	for _, k := range pkg.Kernels {
		constraints = append(constraints, fmt.Sprint(k.Constraint))
	}
	assert.Equal(t, []string{"(fast || !slow) && plan9 && arm", "s390x", "<nil>"}, constraints)
}

func TestInitializer(t *testing.T) {
	uses := map[string]bool{ // whether each leaves the variable constant
		"_ = $[0].n + len($)":        true,
		"for range $ {}":             true,
		"copy(make([]T, 1), $[:])":   true,
		"x := $; x[0].n++":           true,
		"$[0].get()":                 true,
		"($[1]).n = 2":               false,
		"$[0].n++":                   false,
		"_ = &$[0]":                  false,
		"x := $[:]; x[0].n++":        false,
		"copy($[:], make([]T, 1))":   false,
		"clear($[:])":                false,
		"$[0].set()":                 false,
		"for $[0].n = range 3 {}":    false,
		"var x int; x, $[0].n = 1,x": false,
	}
	src, test, names := "package p\ntype T struct{ n int }\nfunc (T) get() {}\nfunc (*T) set() {}\n", "package p\n", map[string]string{}
	for use := range uses {
		name := fmt.Sprint("v", len(names))
		names[name] = use
		src += fmt.Sprintf("var %s = [2]T{}\n//lanes:kernel K%[1]s\nfunc k%[1]s() { %[1]s[0].get() }\n", name)
		test += fmt.Sprintf("func _() { %s }\n", strings.ReplaceAll(use, "$", name))
	}
	pkg, err := source.Load(module(t, files{"a.go": src, "a_test.go": test}), nil)
	require.NoError(t, err)
	for name, use := range names {
		assert.Equal(t, uses[use], pkg.Initializer(pkg.Types.Scope().Lookup(name).(*types.Var)) != nil, use)
	}
}

func TestWorkspace(t *testing.T) {
	dir := module(t, files{
		"go.work":     "go 1.26.0\nuse .\nuse ./lib\n",
		"lib/go.mod":  "module example.com/lib\ngo 1.22\n",
		"lib/lib.go":  "package helpers\nfunc One() int { return 1 }",
		"sub/main.go": "package main\nimport \"example.com/lib\"\n//lanes:kernel K\nfunc k() int { return helpers.One() }",
	})
	pkg, err := source.Load(filepath.Join(dir, "sub"), nil)
	require.NoError(t, err)
	assert.Equal(t, "example.com/user/sub", pkg.Path)
}

// Unless gen is a tool of the module, a vendor folder has no vec until generated code imports it.
func TestVendorFolderWithoutVec(t *testing.T) {
	const src = "package p\nimport (_ %q; _ %q)\n//lanes:types Float6\n\n//lanes:kernel K\nfunc k(v Float6) float32 { return v.Lo.Sum() }\n"
	dir := module(t, files{"a.go": fmt.Sprintf(src, gofile.Scalar, gofile.Support)})
	for _, args := range [][]string{{"mod", "edit", "-droptool", gofile.Root + "/gen"}, {"mod", "vendor"}} {
		cmd := exec.Command("go", args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	_, err := os.Stat(filepath.Join(dir, "vendor", gofile.Vec))
	require.ErrorIs(t, err, fs.ErrNotExist)

	_, err = source.Load(dir, nil)
	require.NoError(t, err)
	late := fmt.Appendf(nil, "package p\nimport %q\n//lanes:kernel L\nfunc l() { _ = intrinsic.All }", gofile.Root+"/intrinsic")
	_, err = source.Load(dir, map[string][]byte{"b.go": late})
	assert.ErrorContains(t, err, "run go mod vendor again")
}
