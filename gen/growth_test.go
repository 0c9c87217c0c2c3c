package main

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/source"
)

var scale = flag.Int("scale", 1, "multiply the sizes in TestWorkGrowsInProportion by this")

func allocatedBy(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// Bytes allocated stand for time and memory alike, and do not depend on the machine's load.
func TestWorkGrowsInProportion(t *testing.T) {
	shapes, err := txtar.ParseFile("testdata/growth.txtar")
	require.NoError(t, err)
	for _, shape := range shapes.Files {
		var name string
		var usual int
		_, err := fmt.Sscan(shape.Name, &name, &usual)
		require.NoError(t, err)
		t.Run(name, func(t *testing.T) {
			m := newSerialModule(t, nil)
			work := func(size int) float64 {
				var text strings.Builder
				require.NoError(t, template.Must(template.New(name).Parse(string(shape.Data))).Execute(&text, size))
				m.write(files{"k.go": "package p\n\n" + text.String()})
				start := time.Now()
				bytes := allocatedBy(func() { m.gen(success) })
				t.Logf("size %d: %.0f MB in %v", size, bytes/1e6, time.Since(start))
				return bytes
			}
			small := work(usual * *scale)
			fixed := allocatedBy(func() { _, err = source.Load(m.dir, nil) })
			require.NoError(t, err)
			require.Less(t, (work(10*usual**scale)-fixed)/(small-fixed), 14.0)
		})
	}
}

func TestRefusesWhatIsPastItsLimits(t *testing.T) {
	numbered := func(n int, format string) (text string) {
		for i := range n {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	kernel := func(params, body string) string {
		return "//lanes:kernel K\nfunc k(" + params + "x []float64) {\nfor i, v := range x {\n" + body + "\nx[i] = v\n}\n}\n"
	}
	for reason, text := range map[string]string{
		"the kernel has 201 loops after inlining, and the limit is 200": kernel("", strings.Repeat("for v > 1 { v /= 2 }\n", 200)),
		"blocks are nested more than 500 deep":                          kernel("", strings.Repeat("{", 500)+strings.Repeat("}", 500)),
		"operators or statements are nested more than 5000 deep":        kernel("", "v = v"+strings.Repeat("+v", 5000)),
		"k has more than 200000 names":                                  kernel("", strings.Repeat("v++\n", 100_000)),
		"the kernel has more than 2000 parameters":                      kernel(numbered(2000, "a%d, "), ""),
		"it has more than 1024 stores":                                  kernel("y, ", numbered(1024, "y[i+%d] = v\n")),
		"more than 1024 pairs of its accesses need a test for overlap":  kernel(numbered(50, "y%d, "), numbered(50, "y%d[i] = v\n")),
		"the kernel grows to more than 1000000 operations":              "import \"" + gofile.Scalar + "\"\n" + kernel("", strings.Repeat("v = scalar.Pow(v, v)\n", 5000)),
	} {
		t.Run(reason, func(t *testing.T) {
			out := newModule(t, files{"k.go": "package p\n" + text}).refuses()
			require.Regexp(t, `^k\.go:\d+:\d+: .*`+reason, out)
			require.Equal(t, 1, strings.Count(out, "\n"), out)
		})
	}
}

func TestTooManyInstancesAreRefusedBeforeTheyAreBuilt(t *testing.T) {
	m := newSerialModule(t, files{"k.go": "package p\n//lanes:kernel K\nfunc k[A, B, C any](a []A, b []B, c []C) { clear(a) }"})
	var err error
	loading := allocatedBy(func() { _, err = source.Load(m.dir, nil) })
	require.NoError(t, err)
	refusing := allocatedBy(func() { require.Contains(t, m.refuses(), "the kernel has more than 200 instances") })
	require.Less(t, refusing, 5*loading)
}
