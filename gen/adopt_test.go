package main

import (
	"bytes"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/gofile"
)

func TestPatterns(t *testing.T) {
	m := newModule(t, files{
		// The first package calls a kernel of the last, so that must be generated before it.
		"a/a.go":          "package a\n\nimport \"example.com/user/z\"\n" + strings.Replace(double, "\tfor i", "\tz.Double(x)\n\tfor i", 1),
		"plain/plain.go":  "package plain\n\nfunc broken( {\n",
		"testdata/t/t.go": "package t\n//lanes:kernal Typo\n",
		"z/z.go":          "package z\n" + double,
	})
	all := m.in("...")
	require.Contains(t, all.gen(failure, "-check"), "z_lanes.go: missing or out of date")
	require.Empty(t, all.gen(success))
	require.Empty(t, all.gen(success, "-check"))
	m.exec("go", "build", "./a", "./z")

	m.edit("z/z.go", "*= 2", "*= 3")
	require.Empty(t, m.in("a").gen(success, "-check"))
	require.Contains(t, m.in("a").gen(failure, "-check", filepath.Join(m.dir, "z")), "z_lanes_amd64.s: missing or out of date")
	require.Contains(t, m.in("plain/...").gen(success), "there is no //lanes:kernel")
}

func TestSuggest(t *testing.T) {
	m := newModule(t, files{"go.mod": "module example.com/user\n\ngo 1.24\n", "a.go": `package a

import "math"

type image struct{ pix []uint8 }

func (m *image) invert() {
	for i := range m.pix {
		m.pix[i] = ^m.pix[i]
	}
}

func mean(x []float64) (sum float64) {
	for _, v := range x {
		sum += v
	}
	return sum / float64(len(x))
}

func decay(x []float32) {
	for i, v := range x {
		x[i] = float32(math.Exp(float64(v)))
	}
}

func hash(s string) (h uint32) {
	for i := range len(s) {
		h = (h ^ uint32(s[i])) * 16777619
	}
	return h
}

func tiny(x *[4]int32) {
	for i := range x {
		x[i]++
	}
}
` + double})
	before := m.snapshot()
	lines := strings.Split(strings.TrimSpace(m.in("...").gen(success, "-suggest")), "\n")
	require.Equal(t, before, m.snapshot())
	require.Len(t, lines, 3)
	require.Regexp(t, `a.go:7:17: image.invert, about \d+ times as fast: //lanes:kernel invertFast$`, lines[0])
	require.Contains(t, strings.Join(lines, "\n")+"\n", "//lanes:kernel meanFast reorder\n")
	require.Contains(t, strings.Join(lines, "\n")+"\n", "//lanes:kernel decayFast approx\n")
}

// oldModule returns one at Go 1.20 that does not require Lanes, with the files of testdata/standalone.
func oldModule(t *testing.T) module {
	m := copied(t, "standalone")
	m.write(files{"go.mod": "module example.com/user\n\ngo 1.20\n", "go.sum": ""})
	return m
}

// requireNoLanes fails if any file of the module mentions a package of Lanes.
func (m module) requireNoLanes() {
	for name, text := range m.snapshot() {
		require.NotContains(m, text, gofile.Root, name)
	}
}

func TestStandalone(t *testing.T) {
	m := oldModule(t)
	before := m.snapshot()
	m.gen(success, "-standalone")
	m.gen(success, "-standalone", "-check")
	require.Equal(t, before["go.mod"], m.read("go.mod"))
	require.NotContains(t, m.generated(), "main_lanes_test.go")
	m.requireNoLanes()

	// The module cache has this release of package cpu, and the flag holds the language to Go 1.20.
	lanes := checkout(t)
	m.write(files{"go.sum": lanes.read("go.sum"), "go.mod": strings.Replace(lanes.read("go.mod"), "module "+gofile.Root, "module example.com/user", 1)})
	build := []string{"go", "build", "-gcflags=-lang=go1.20", "-o", "program"}
	m.exec(build...)
	require.Contains(t, m.exec("./program"), "ok")
	if runtime.GOARCH == "amd64" {
		require.Equal(t, "ok in Go\n", m.exec("GODEBUG=cpu.avx2=off", "./program"))
	}
	m.exec(append([]string{"GOARCH=arm64"}, build...)...)
	m.exec(append([]string{"GOARCH=386"}, build...)...)
}

func TestSaysWhatCannotBeStandalone(t *testing.T) {
	m := oldModule(t)
	m.write(files{"types.go": "package main\n\n//lanes:types Float6\n"})
	require.Contains(t, m.refuses("-standalone"), "types.go:3:15: vector types cannot be standalone")
	m.write(files{"types.go": "package main\n", "go.mod": "module example.com/user\n\ngo 1.19\n"})
	require.Contains(t, m.refuses("-standalone"), "standalone kernels need go 1.20 or later")

	var out bytes.Buffer
	m.write(files{"go.mod": "module example.com/user\n\ngo 1.20\n"})
	require.Equal(t, failure, run([]string{m.dir}, &out, &out))
	require.Contains(t, out.String(), "-standalone")
}

func TestAOneLineKernelIsLittleToCommit(t *testing.T) {
	m := newModule(t, nil)
	for _, kernel := range []string{
		"func k(y, x []float32, a float32) {\nfor i := range y {\ny[i] += a * x[i]\n}\n}",
		"func k(d, x, y []byte) {\nfor i := range d {\nd[i] = x[i] + y[i]\n}\n}",
	} {
		m.write(files{"k.go": "package p\n\n//lanes:kernel K\n" + kernel + "\n"})
		m.gen(success)
		lines := 0
		for _, name := range m.generated() {
			lines += strings.Count(m.read(name), "\n")
		}
		require.LessOrEqual(t, lines, 600, kernel)
	}
}
