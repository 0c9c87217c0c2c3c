package front_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/source"
)

func TestRefusals(t *testing.T) {
	pkg, program := load(t, "refused", "")
	reasons := map[int]string{}
	for _, k := range pkg.Kernels {
		_, err := program.Kernel(k)
		require.Error(t, err, k.Name)
		errs := []error{err}
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			errs = joined.Unwrap()
		}
		for _, err := range errs {
			refusal, _ := errors.AsType[*source.Error](err)
			assert.Equal(t, "refused.go", filepath.Base(refusal.Pos.Filename))
			assert.Positive(t, refusal.Pos.Column)
			reasons[refusal.Pos.Line] = refusal.Reason
		}
	}
	src, err := os.ReadFile("testdata/refused/refused.go")
	require.NoError(t, err)
	for i, line := range strings.Split(string(src), "\n") {
		if _, want, ok := strings.Cut(line, "// want "); ok {
			assert.Contains(t, reasons[i+1], strings.TrimSpace(want), "line %d", i+1)
		} else {
			assert.Empty(t, reasons[i+1], "line %d", i+1)
		}
	}
}
