package generic_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/gofile"
)

var (
	programs = flag.Int("programs", 40, "the number of random functions")
	seed     = flag.Uint64("seed", 1, "of the random functions")
)

// An author writes functions with tangled control flow, in which the order of
// every load, store and panic shows.
type author struct {
	*rand.Rand
	labels int
}

func (a *author) pick(options ...string) string { return options[a.IntN(len(options))] }

func (a *author) variable() string { return a.pick("p", "q", "r") }

func (a *author) element() string {
	return fmt.Sprintf("%s[%s&%s]", a.pick("s", "t"), a.variable(), a.pick("3", "3", "3", "63"))
}

func (a *author) value(depth int) string {
	switch n := a.IntN(8); {
	case depth > 0 && n < 4:
		return fmt.Sprintf("(%s %s %s)", a.value(depth-1), a.pick("+", "-", "*", "^"), a.value(depth-1))
	case n < 6:
		return a.variable()
	}
	return a.element()
}

func (a *author) condition(depth int) string {
	if depth > 0 && a.IntN(3) == 0 {
		return fmt.Sprintf("(%s %s %s)", a.condition(depth-1), a.pick("&&", "||"), a.condition(depth-1))
	}
	return fmt.Sprintf("%s&7 %s %d", a.value(1), a.pick("<", ">", "<=", ">="), 1+a.IntN(6))
}

func (a *author) block(depth int, loops []string) string {
	var out strings.Builder
	for range 1 + a.IntN(3) {
		out.WriteString(a.statement(depth, loops) + "\n")
	}
	return "{\n" + out.String() + "}"
}

func (a *author) statement(depth int, loops []string) string {
	switch n := a.IntN(12); {
	case n < 2 && depth > 0:
		return "if " + a.condition(2) + a.block(depth-1, loops) + a.pick("", " else "+a.block(depth-1, loops))
	case n < 5 && depth > 0:
		return a.loop(depth-1, loops)
	case n < 7 && loops != nil:
		jump := a.pick("return p, q", "break "+a.pick(loops...), "continue "+a.pick(loops...), "continue")
		return fmt.Sprintf("if %s {\n%s\n%s\n}", a.condition(1), a.statement(0, nil), jump)
	case n < 9:
		return a.element() + " = " + a.value(2)
	case n < 10:
		return a.pick("p, q = q, p", "p, q, r = q, r, p", "p, r = r+1, p", "q /= r", "p = min(q, r)")
	}
	return a.variable() + a.pick(" = 1 + ", " += ", " -= ") + a.value(2)
}

func (a *author) loop(depth int, loops []string) string {
	a.labels++
	label := fmt.Sprint("loop", a.labels)
	head := a.pick("i := range 3", "i := range int(p & 3)", "i := range s[:min(len(s), 3)]", "i := 4; i > 0; i--")
	body := strings.Replace(a.block(depth, append(loops, label)), "{", "{\nr += int32(i)", 1)
	if strings.Contains(body, label+"\n") {
		return label + ":\nfor " + head + " " + body
	}
	return "for " + head + " " + body
}

// harness turns a panic into text, so that it matters which one comes first.
const harness = `package empty

import (
	"testing"

	%q
)

type function = func(s, t []int32, p, q, r int32) (int32, int32)

func strict(f function) function {
	return func(s, t []int32, p, q, r int32) (int32, int32) {
		defer func() {
			if err, ok := recover().(error); ok {
				panic(err.Error())
			}
		}()
		return f(s, t, p, q, r)
	}
}
`

func TestRandomFunctionsMatchTheirSource(t *testing.T) {
	a := &author{Rand: rand.New(rand.NewPCG(*seed, 0))}
	src := "package empty\n"
	test := fmt.Sprintf(harness, gofile.KernelTest)
	for i := range *programs {
		src += fmt.Sprintf("\n//lanes:kernel F%d\nfunc f%[1]d(s, t []int32, p, q, r int32) (int32, int32) {\n%s\nreturn p + r, q\n}\n", i, a.block(4, nil))
		test += fmt.Sprintf("func Test%d(t *testing.T) { kerneltest.Kernel{Compiled: strict(F%[1]d), Source: strict(f%[1]d)}.Compare(t) }\n", i)
	}
	fallback, _ := translate(t, src)

	dir, replace := t.TempDir(), map[string]string{}
	for name, text := range map[string]string{"source.go": src, "fallback.go": fallback, "all_test.go": test} {
		path := filepath.Join(dir, name)
		replace[filepath.Join(folder, name)] = path
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	require.NoError(t, err)
	overlayFile := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(overlayFile, overlay, 0o600))
	out, err := exec.Command("go", "test", "-short", "-vet=off", "-overlay", overlayFile, "./"+folder).CombinedOutput()
	require.NoError(t, err, "%s", out)
}
