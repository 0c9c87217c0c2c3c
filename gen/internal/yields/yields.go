// Package yields rewrites generated files for tests, so that every poll of a
// kernel yields. In a real program that is rare, and so its faults hide well.
//
// The routines keep their instructions. They set the goroutine's stack guard to
// the value with which the runtime's own tests ask it to move a stack, and each
// yield sets it again. A yield also overwrites every register, and a canary in
// the caller's frame shows any store above the routine's own.
package yields

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/gofile"
)

// Switch names a bool of the rewritten package, which starts as true. While it is false, no yield is forced.
const Switch = "lanesForcesYields"

// forceMove is the runtime's stackForceMove.
const forceMove = -275

// ShortenStrips makes light loops poll after every pass, so that short inputs reach their polls too.
func ShortenStrips() (restore func()) {
	usual := compile.StripLength
	compile.StripLength = 8
	return func() { compile.StripLength = usual }
}

// An architecture holds the assembly that differs from one to another.
type architecture struct {
	arm, clobber string
}

var architectures = map[string]architecture{
	"amd64": {
		arm: fmt.Sprintf("\tCMPB ·%s(SB), $0\n\tJEQ 3(PC)\n\tMOVQ (TLS), AX\n\tMOVQ $%d, 16(AX)\n", Switch, forceMove),
		clobber: each("MOVQ $-1, %s", strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14")) +
			each("VPCMPEQD Y%d, Y%[1]d, Y%[1]d", upTo(16)),
	},
	"arm64": {
		arm:     fmt.Sprintf("\tMOVBU ·%s(SB), R0\n\tCBZ R0, 3(PC)\n\tMOVD $%d, R0\n\tMOVD R0, 16(g)\n", Switch, forceMove),
		clobber: each("MOVD $-1, R%d", append(upTo(18), 19, 20, 21, 22, 23, 24, 25, 26)) + each("VMOVI $255, V%d.B16", upTo(32)),
	},
}

var clobberAVX512 = each("VPTERNLOGD $255, Z%d, Z%[1]d, Z%[1]d", upTo(32)) + each("KXNORQ K%d, K%[1]d, K%[1]d", upTo(8))

func each[T any](format string, operands []T) (lines string) {
	for _, operand := range operands {
		lines += "\t" + fmt.Sprintf(format, operand) + "\n"
	}
	return lines
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// Force rewrites the generated files of the package with the given name, and adds one.
func Force(pkg string, files map[string][]byte) {
	for name, content := range files {
		for arch, a := range architectures {
			switch {
			case strings.HasSuffix(name, "_"+arch+".s"):
				files[name] = []byte(a.rewrite(string(content)))
			case strings.HasSuffix(name, "_"+arch+".go"):
				files[name] = []byte(declaration.ReplaceAllStringFunc(string(content), withCanary))
			}
		}
	}
	files["lanes_yields.go"] = fmt.Appendf(nil, canaryFile, gofile.Header, pkg, Switch)
}

var routine = regexp.MustCompile(`(?ms)^TEXT ·(\w+)(\(SB\)[^\n]*\n)(.*?)(^// func |^// yield |\z)`)

func (a architecture) rewrite(assembly string) string {
	used := map[string]string{}
	assembly = routine.ReplaceAllStringFunc(assembly, func(text string) string {
		parts := routine.FindStringSubmatch(text)
		symbol, flags, body, next := parts[1], parts[2], parts[3], parts[4]
		yield, clobber := "forcedYield<>", a.clobber
		if strings.Contains(symbol, "AVX512") {
			yield, clobber = "forcedYieldAVX512<>", clobber+clobberAVX512
		}
		if strings.Contains(body, "yield<>") {
			used[yield] = fmt.Sprintf("\nTEXT %s(SB), NOSPLIT, $8-0\n\tNO_LOCAL_POINTERS\n\tCALL yield<>(SB)\n%s%s\tRET\n", yield, a.arm, clobber)
		}
		return "TEXT ·" + symbol + "Bare" + flags + a.arm + strings.ReplaceAll(body, "yield<>", yield) + next
	})
	return assembly + used["forcedYield<>"] + used["forcedYieldAVX512<>"]
}

var (
	declaration = regexp.MustCompile(`(?m)^//go:noescape\nfunc (\w+)(\((.*?)\)( \(.*\))?)$`)
	typeAfter   = regexp.MustCompile(` [\w.]+(,|$)`)
)

// withCanary puts a Go function between a routine and its callers.
func withCanary(text string) string {
	parts := declaration.FindStringSubmatch(text)
	symbol, signature, arguments, result := parts[1], parts[2], typeAfter.ReplaceAllString(parts[3], "$1"), ""
	if parts[4] != "" {
		result = typeAfter.ReplaceAllString(strings.Trim(parts[4], " ()"), "$1") + " = "
	}
	return fmt.Sprintf(`//go:noescape
func %[1]sBare%[2]s

//go:noinline
func %[1]s%[2]s {
	var canary lanesCanary
	canary.fill()
	%[4]s%[1]sBare(%[3]s)
	canary.check()
	return
}`, symbol, signature, arguments, result)
}

const canaryFile = `%s

package %s

var %s = true

type lanesCanary [128]uint32

//go:noinline
func (c *lanesCanary) fill() {
	for i := range c {
		c[i] = 0xc0ffee
	}
}

//go:noinline
func (c *lanesCanary) check() {
	for _, word := range c {
		if word != 0xc0ffee {
			panic("a kernel has overwritten its caller's frame")
		}
	}
}
`
