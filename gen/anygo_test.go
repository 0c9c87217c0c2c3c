package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
)

func TestAnyGo(t *testing.T) {
	m := copied(t, "anygo")
	explained := m.gen(success, "-explain")
	for _, text := range m.snapshot() {
		for _, directive := range regexp.MustCompile(`(?m)^//lanes:kernel (\w+)`).FindAllStringSubmatch(text, -1) {
			if name := directive[1]; name != "CallsPlain" { // That one only calls another kernel.
				require.Regexp(t, `[ .]`+name+`(\[.*\])?( \(.*\): \d+ lanes|: these vector operations)`, explained)
			}
		}
	}
	m.exec("go", "vet", ".")
	m.exec("go", "test", "-c", "-vet=off", "-o", "anygo.test", ".")
	require.Contains(t, m.exec("./anygo.test", "-test.v", "-test.run=Lanes"), "RawAdd cannot be called with made-up arguments, since it takes a value of type unsafe.Pointer")
	for _, b := range backend.Supported() {
		m.exec("LANES_BACKEND="+b.String(), "./anygo.test", "-test.skip=Lanes")
	}
}

func TestOnlyTheInstancesInUseAreLinked(t *testing.T) {
	m := newModule(t, files{"main.go": `package main

import "time"

//lanes:kernel Negate
func negate[T ~int16 | ~int32 | ~uint32 | ~int64 | ~float32](x []T) {
	for i := range x {
		x[i] = -x[i]
	}
}

func main() {
	Negate(make([]time.Duration, 100))
	Negate(make([]int32, 100))
}
`})
	m.gen(success, "-notests")
	m.exec("GOARCH=amd64", "go", "build", "-o", "program", ".")
	linked := regexp.MustCompile(`lanesNegate(\w+)AVX2`).FindAllStringSubmatch(m.exec("go", "tool", "nm", "-sort=name", "program"), -1)
	require.Len(t, linked, 2)
	require.Equal(t, []string{"Int32", "Int64"}, []string{linked[0][1], linked[1][1]})
}

func TestSaysWhatStaysInGo(t *testing.T) {
	const vectorised = "\nfor i := range x { x[i]++ }\n"
	m := newModule(t, files{"n_linux.go": "package a\nconst n = 1", "n_windows.go": "package a\nconst n = 2"})
	for body, want := range map[string]string{
		"for i := range x { x[i] = math.Exp(x[i]) }":      "it calls math.Exp, whose bits differ from machine to machine; to compute that as scalar.Exp, add the word approx",
		"for i := range x { x[i] += n }":                  "it uses n, which differs from build to build",
		"for _, v := range x { println(v) }":              "stays in Go: it calls println",
		"logged(x)":                                       "logged holds a loop, and cannot be inlined since it calls println: mark it with //lanes:kernel",
		"for i := range x[1:] { x[i+1] = x[i] * x[i+1] }": "sequential",
	} {
		source := "package a\nimport \"math\"\nvar _ = math.Pi\nfunc logged(x []float64) { println(); clear(x); for i := range x { x[i]-- } }\n" +
			"//lanes:kernel K\nfunc k(x []float64) {\n" + body + "\n}\n"
		m.write(files{"a.go": source})
		refusal := m.refuses()
		require.Contains(t, refusal, "a.go:7:")
		require.Contains(t, refusal, "the kernel has no vector code")
		require.Contains(t, refusal, want)

		m.write(files{"a.go": strings.Replace(source, body, body+vectorised, 1)})
		require.Regexp(t, `(?m)^a.go:7:\d+: note: K: .*`+regexp.QuoteMeta(want), m.gen(success))
	}
}

func TestRefusesWhatAWordWouldMend(t *testing.T) {
	for source, want := range map[string]string{
		"//lanes:kernel K\nfunc k(x []float32) (s float32, _ error) { for _, v := range x { s += v }; return }":                    "add the word reorder",
		"//lanes:kernel K\nfunc k[T int32 | float32](x []T) (s T) { for _, v := range x { s += v }; return }":                      "add the word reorder",
		"//lanes:kernel K\nfunc k[T ~string](x []T) { for i := range x { x[i] = x[0] } }":                                          "allow no number type",
		"//lanes:kernel K\nfunc k[A, B, C any](a []A, b []B, c []C) { clear(a) }":                                                  "list the types that need vector code",
		"//lanes:kernel K\nfunc k(x []int) { for i := range x { x[i]++ }\n//lanes:vectorize\nfor range x { println() } }":          "has //lanes:vectorize, but stays in Go",
		"//lanes:kernel K\nfunc k(x []int) {\n//lanes:vectorize\n\nfor i := range x { x[i]++ } }":                                  "must be directly above a for",
		"type T struct{ K int }\n//lanes:kernel K\nfunc (T) k(x []int) { for i := range x { x[i]++ } }":                            "T.K is already declared",
		"//lanes:kernel K\nfunc k(x []int) {\n//lanes:vectorize\nfor i := range x[1:] { x[i+1] = x[i]*x[i] ^ x[i+1] }; clear(x) }": "vectorize",
	} {
		t.Run(want, func(t *testing.T) {
			require.Contains(t, newModule(t, files{"a.go": "package a\n" + source}).refuses(), want)
		})
	}
}

func TestFilesThatAreNeverBuiltWithThePackage(t *testing.T) {
	content := files{"a.go": "package a\nconst two = 2\n" + strings.Replace(double, "*= 2", "*= two", 1)}
	for name, line := range map[string]string{
		"tools": "//go:build tools", "mage": "//go:build mage", "none": "//go:build none",
		"both": "//go:build ignore && linux", "old": "// +build ignore",
	} {
		content["0"+name+".go"] = line + "\n\npackage main\n\nimport \"example.com/missing\"\n\nfunc main() { missing.F() }\n"
	}
	content["template.go"] = "//go:build template\n\npackage {{.Name}}\n"
	content["other.go"] = "//go:build none\n\npackage a\n\nconst two = 3\n\nfunc Double() {}\n"
	m := newModule(t, content)
	require.Empty(t, m.gen(success))
	m.exec("go", "build", ".")
}

func TestNamesInTestFilesChangeNothing(t *testing.T) {
	m := newModule(t, files{"a.go": "package a\n//lanes:kernel Amplify reorder\nfunc amplify(x []float32, gain float32) (sum float32) {\n" +
		"for i := range x { sum += x[i] * gain }\nreturn sum\n}\n"})
	m.gen(success)
	m.write(files{"a_test.go": "package a\n\nconst gain, i, sum, result, t = 2, 3, 4, 5, 6\n"})
	m.gen(success, "-check")
	require.Contains(t, m.read("a_lanes.go"), "func Amplify(x []float32, gain float32) (sum float32)")
	m.exec("go", "test", "-short", ".")
}

func TestTheGeneratedTestAllowsForPayloads(t *testing.T) {
	m := newModule(t, files{"a.go": `package a

import (
	"math"

	"github.com/lanes/lanes/scalar"
)

//lanes:kernel Peak
func peak(x []float32, bits []uint32) uint16 {
	var m float32
	for i, v := range x {
		m = max(m, v)
		bits[i] = math.Float32bits(min(scalar.Sqrt(v), scalar.Log(v)))
	}
	return scalar.Float32ToFloat16(m)
}
`})
	m.gen(success)
	m.exec("go", "test", ".")
}
