package citizen

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// build returns the file that a program under testdata is built into.
func build(t *testing.T, name, mode string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the go command")
	}
	file := filepath.Join(t.TempDir(), name)
	output(t, "go", "build", "-buildmode="+mode, "-o", file, "./testdata/"+name)
	return file
}

func TestLinkerDropsUnusedKernels(t *testing.T) {
	size := func(name string) int64 {
		info, err := os.Stat(build(t, name, "default"))
		require.NoError(t, err)
		return info.Size()
	}
	growth := size("add") - size("loop")
	t.Logf("lanes.Add on float32 adds %d bytes", growth)
	require.Less(t, growth, int64(100_000))
}

// A literal that Go leaves as a function shows that a wrapper has outgrown the limit of inlining.
func TestWrappersInline(t *testing.T) {
	symbols := output(t, "go", "tool", "nm", build(t, "inline", "default"))
	require.Contains(t, symbols, " main.main\n")
	require.NotRegexp(t, `(?m) (main\.main\.\S+|\S+/lanes\.[A-Z]\w*\[\S+)$`, symbols)
}
