package macro

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newRoutine(name, signature, code string) Routine {
	return Routine{name, signature, "TEXT ·" + name + "(SB), NOSPLIT, $0-8\n" + code}
}

func combine(name, op, sum string) Routine {
	return newRoutine(name, "(n int64)", fmt.Sprintf(`	MOVQ n+0(FP), BX

loop1:
	// a.go:1: x = %[1]s(x, y)
	%[1]s Y1, %[2]s, %[2]s
	// a.go:1: x = %[1]s(x, y)
	SUBQ $1, BX
	JNE loop1
	RET
`, op, sum))
}

func TestRoutinesThatAreAlikeShareAMacro(t *testing.T) {
	got := Share([]Routine{combine("add", "VPADDB", "Y0"), combine("sub", "VPSUBB", "Y2")})
	assert.Equal(t, `TEXT ·add(SB), NOSPLIT, $0-8
#define LIKE_add(op1, reg1) \
	MOVQ	n+0(FP), BX \
loop1: \
	op1	Y1, reg1, reg1 \
	SUBQ	$1, BX \
	JNE	loop1 \
	RET

	// a.go:1: x = VPADDB(x, y)
	LIKE_add(VPADDB, Y0)

TEXT ·sub(SB), NOSPLIT, $0-8
	// a.go:1: x = VPSUBB(x, y)
	LIKE_add(VPSUBB, Y2)

`, got)
}

func TestVetSeesEachLayoutOfArguments(t *testing.T) {
	other := combine("sub", "VPSUBB", "Y0")
	other.Signature = "(n int32)"
	assert.Equal(t, 2, strings.Count(Share([]Routine{combine("add", "VPADDB", "Y0"), other}), "n+0(FP)"))
}

// The routines differ in a first block, and have in common a second that takes one of their parameters.
func TestTheMachineCodeStaysTheSame(t *testing.T) {
	for arch, lines := range map[string]struct{ first, second string }{
		"amd64": {"\tADDQ $1, AX\n", "\tMOVQ n+0(FP), R9\n\tVPADDB -%[1]d(R9)(SI*4), Y%[1]d, Y1\n\tVMOVDQU8.Z (DI), K%[1]d, Z0\n\tMOVQ R9, 8(SP)\n\tJNE block1\n"},
		"arm64": {"\tADD $1, R0, R0\n", "\tMOVD n+0(FP), R9\n\tWORD $0x4e21d44%[1]d // fadd v%[1]d.4s, v2.4s, v1.4s\n\tADD R%[1]d<<2, R2, R3\n\tVMOV V%[1]d.B16, V0.B16\n\tBNE block1\n"},
	} {
		t.Run(arch, func(t *testing.T) {
			var routines []Routine
			var plain string
			for length := range 6 {
				for variant := 1; variant <= 3; variant++ {
					code := strings.Repeat(lines.first, length) + "block1:\n" + fmt.Sprintf(lines.second, variant) + "\tRET\n"
					r := newRoutine(fmt.Sprintf("f%d_%d", length, variant), "(n int64)", code)
					routines, plain = append(routines, r), plain+r.Text
				}
			}
			shared := Share(routines)
			require.Regexp(t, `\tBLOCK_1\(.*reg1`, shared, "no macro passes a parameter on to another")
			assert.Equal(t, machineCode(t, arch, plain), machineCode(t, arch, shared))
		})
	}
}

var listedBytes = regexp.MustCompile(`(?m)^\t0x[0-9a-f]+(?: [0-9a-f]{2})+  `)

func machineCode(t *testing.T, arch, text string) []string {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "code.s"), []byte("#include \"textflag.h\"\n"+text), 0o600))
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	include := filepath.Join(strings.TrimSpace(string(root)), "pkg", "include")
	assemble := exec.Command("go", "tool", "asm", "-S", "-p", "p", "-I", include, "code.s")
	assemble.Dir, assemble.Env = dir, append(os.Environ(), "GOARCH="+arch)
	listing, err := assemble.CombinedOutput()
	require.NoError(t, err, "%s", listing)
	code := listedBytes.FindAllString(string(listing), -1)
	require.NotEmpty(t, code)
	return code
}
