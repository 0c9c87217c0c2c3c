package backend

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestString(t *testing.T) {
	for b, want := range []string{"generic", "neon", "avx2", "avx512", "Backend(4)"} {
		assert.Equal(t, want, Backend(b).String())
	}
}

func TestChoose(t *testing.T) {
	iceLake, haswell := []Backend{Generic, AVX2, AVX512}, []Backend{Generic, AVX2}
	arm, other := []Backend{Generic, NEON}, []Backend{Generic}
	for _, c := range []struct {
		request   string
		supported []Backend
		want      Backend
	}{
		{"", iceLake, AVX512},
		{" ", haswell, AVX2},
		{"avx2", iceLake, AVX2},
		{" AVX2\t", iceLake, AVX2},
		{"Generic", arm, Generic},
		{"avx512", haswell, AVX2},
		{"avx2", arm, NEON},
		{"neon", iceLake, AVX512},
		{"avx512", other, Generic},
	} {
		got, warning := choose(c.request, c.supported)
		assert.Equal(t, c.want, got, "%q of %v", c.request, c.supported)
		assert.Empty(t, warning)
	}
}

func TestUnknownNameWarnsOnOneLine(t *testing.T) {
	got, warning := choose("sse\n2", []Backend{Generic, AVX2})
	assert.Equal(t, AVX2, got)
	assert.Equal(t, `lanes: LANES_BACKEND="sse\n2" is not one of generic, neon, avx2, avx512; using avx2`+"\n", warning)
}

func TestSupported(t *testing.T) {
	supported := Supported()
	assert.Equal(t, Generic, supported[0])
	assert.Contains(t, supported, Active())
	assert.True(t, slices.Contains(supported, NEON) || !HasDotProduct())
}

// TestExpectedBackend lets a run on an emulated CPU prove that it tested the
// back end that it was meant to.
func TestExpectedBackend(t *testing.T) {
	want := os.Getenv("LANES_TEST_EXPECT")
	if want == "" {
		t.Skip("LANES_TEST_EXPECT names no back end")
	}
	assert.Equal(t, want, Active().String())
}

func TestEnvironmentIsReadAtInit(t *testing.T) {
	if testing.Short() {
		t.Skip("starts processes")
	}
	supported := Supported()
	best := supported[len(supported)-1]
	for _, c := range []struct {
		request  string
		want     Backend
		warnings int
	}{{"", best, 0}, {"GENERIC", Generic, 0}, {"mmx", best, 1}} {
		child := exec.Command(os.Args[0], "-test.run=^TestExpectedBackend$")
		child.Env = append(os.Environ(), "LANES_BACKEND="+c.request, "LANES_TEST_EXPECT="+c.want.String())
		var stderr strings.Builder
		child.Stderr = &stderr
		stdout, err := child.Output()
		require.NoError(t, err, "%s", stdout)
		assert.Equal(t, c.warnings, strings.Count(stderr.String(), "LANES_BACKEND"), c.request)
	}
}
