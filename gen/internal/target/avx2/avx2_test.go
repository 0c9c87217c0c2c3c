package avx2_test

import (
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/target/avx2"
	"github.com/lanes/lanes/gen/internal/target/conform"
)

// The lines of the assembler's listing that hold an instruction and a run of code.
var (
	instructionLine = regexp.MustCompile(`^\t0x[0-9a-f]+ (\d+) \(.*?\)\t([A-Z].*)`)
	codeLine        = regexp.MustCompile(`^\t0x[0-9a-f]+((?: [0-9a-f]{2})+)  `)
)

// foreign assembles a file, and lists its instructions that have an EVEX prefix or are legacy SSE.
func foreign(t *testing.T, source []byte) (found []string) {
	if testing.Short() {
		t.Skip("needs the go command")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "code.s"), source, 0o666))
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	include := filepath.Join(strings.TrimSpace(string(root)), "pkg", "include")
	cmd := exec.Command("go", "tool", "asm", "-S", "-p", "main", "-I", include, "code.s")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOARCH=amd64")
	listing, err := cmd.CombinedOutput()
	require.NoError(t, err, "%.2000s", listing)

	const evexPrefix = 0x62
	vectorOperand := regexp.MustCompile(`\b[XYZ]\d+\b`)
	var instructions map[int]string // of the current function, by offset
	offset := 0
	for line := range strings.Lines(string(listing)) {
		if !strings.HasPrefix(line, "\t") {
			instructions, offset = map[int]string{}, 0
		} else if m := instructionLine.FindStringSubmatch(line); m != nil {
			at, _ := strconv.Atoi(m[1])
			instructions[at] = m[2]
		} else if m := codeLine.FindStringSubmatch(line); m != nil {
			code, _ := hex.DecodeString(strings.ReplaceAll(m[1], " ", ""))
			for _, b := range code {
				if text := instructions[offset]; text != "" && (b == evexPrefix || text[0] != 'V' && vectorOperand.MatchString(text)) {
					found = append(found, text)
				}
				offset++
			}
		}
	}
	return found
}

func TestForeignEncodingsAreNoticed(t *testing.T) {
	source := "TEXT ·f(SB), $0\nVPADDQ Y0, Y1, Y2\nVPMULLQ Y0, Y1, Y2\nMOVL $0x62, AX\nADDPS X0, X1\nVPSRLD $1, (AX), Y0\nRET\n"
	assert.Equal(t, []string{"VPMULLQ\tY0, Y1, Y2", "ADDPS\tX0, X1", "VPSRLD\t$1, (AX), Y0"}, foreign(t, []byte(source)))
}

func TestEveryVectorInstructionIsVEX(t *testing.T) {
	file := emit.NewAssembly()
	for i, c := range conform.Cases() {
		if !c.Sampled(11) {
			continue
		}
		if f := c.Func(); conform.AppliesTo(f, avx2.Target) {
			require.NoError(t, legalize.Func(f, avx2.Target), c.Name)
			routine, err := emit.Assemble(f, avx2.Target)
			require.NoError(t, err, c.Name)
			file.Add("case"+strconv.Itoa(i), routine)
		}
	}
	assert.Empty(t, foreign(t, file.Bytes("")))
}
