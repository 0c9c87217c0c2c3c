package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTestsRunWithRealKernelsInThePlaceOfStandIns(t *testing.T) {
	const dir = "../../../vec/internal/inkernel"
	program := filepath.Join(t.TempDir(), "test.exe")
	out, err := exec.Command("go", "test", "-c", "-o", program, dir).CombinedOutput()
	require.NoError(t, err, "%s", out)
	run := func(expectedBackend string, args ...string) (string, error) {
		c := exec.Command(program, args...)
		c.Dir, c.Env = dir, append(os.Environ(), "LANES_TEST_EXPECT="+expectedBackend)
		out, err := c.CombinedOutput()
		return string(out), err
	}

	text, err := run("", "-test.v", "-test.short")
	require.NoError(t, err, text)
	assert.Contains(t, text, "--- PASS: TestLanesKernel_")
	assembly, err := filepath.Glob(dir + "/*.s")
	require.NoError(t, err)
	assert.Empty(t, assembly)

	text, err = run("", "-unknown")
	assert.EqualError(t, err, "exit status 2")
	assert.Contains(t, text, "not defined: -unknown")

	text, err = run("avx2")
	assert.Error(t, err)
	assert.Contains(t, text, "outside the emulator")
}
