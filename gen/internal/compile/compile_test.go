package compile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source"
)

// eachKernel compiles the kernels of a folder, each in a subtest.
func eachKernel(t *testing.T, dir string, check func(t *testing.T, f *ir.Func, r *compile.Result, err error)) {
	pkg, err := source.Load(dir, nil)
	require.NoError(t, err)
	require.NotEmpty(t, pkg.Kernels)
	program := front.New(pkg)
	for _, k := range pkg.Kernels {
		t.Run(k.Name, func(t *testing.T) {
			f, err := program.Kernel(k)
			require.NoError(t, err)
			r, err := compile.Kernel(f, program, emit.Targets())
			check(t, f, r, err)
		})
	}
}

func TestEveryShapeOfLoopFillsTheRegisters(t *testing.T) {
	eachKernel(t, "../../../internal/loops", func(t *testing.T, _ *ir.Func, r *compile.Result, err error) {
		require.NoError(t, err)
		for _, loop := range r.Loops {
			assert.True(t, loop.Vectorized, "%s: %s", loop.Target, loop.Text)
		}
		for i, f := range r.Native {
			widest, polls := 0, 0
			for v := range f.Values {
				widest = max(widest, v.Type.Size())
				if v.Op == ir.Poll {
					polls++
				}
			}
			assert.Equal(t, emit.Targets()[i].Traits().VectorBytes, widest)
			assert.Positive(t, polls)
		}
	})
}

func TestALoopThatOnlyGathersIsAcceptedAsScalarCode(t *testing.T) {
	eachKernel(t, "testdata/scalar", func(t *testing.T, _ *ir.Func, r *compile.Result, err error) {
		require.NoError(t, err)
		require.NotEmpty(t, r.Loops)
		for _, loop := range r.Loops {
			assert.False(t, loop.Vectorized, loop.Target)
			assert.Contains(t, loop.Text, "scalar code")
		}
	})
}

func TestRefusalsBlameTheRightLine(t *testing.T) {
	eachKernel(t, "testdata/sequential", func(t *testing.T, f *ir.Func, _ *compile.Result, err error) {
		var refusal *compile.Refusal
		require.ErrorAs(t, err, &refusal)
		at := f.Fset.Position(refusal.Pos)
		text, err := os.ReadFile(at.Filename)
		require.NoError(t, err)
		_, want, found := strings.Cut(strings.Split(string(text), "\n")[at.Line-1], " // ")
		require.True(t, found, "%v: %s", at, refusal.Reason)
		assert.Contains(t, refusal.Reason, want)
	})
}
