package generate

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/rewrite"
	"github.com/lanes/lanes/gen/internal/target"
)

type brokenTarget struct{ target.Target }

func (brokenTarget) Traits() target.Traits { panic("no traits") }

func TestAPanicNamesTheKernelAndBlamesGen(t *testing.T) {
	pkg, err := load("testdata/double", rewrite.Tested)
	require.NoError(t, err)
	_, err = compileKernels(pkg, []target.Target{brokenTarget{}})
	require.Regexp(t, `(?s)double.go:4:6: Double: internal error: no traits\nThis is a bug in gen, not in your code.*brokenTarget.Traits`, err)
}
