package compile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/ir"
)

func TestLikeOperationsBecomeWhatTheirCommentSays(t *testing.T) {
	eachKernel(t, "testdata/straight", func(t *testing.T, f *ir.Func, r *compile.Result, err error) {
		require.NoError(t, err)
		at := f.Fset.Position(f.Pos)
		text, err := os.ReadFile(at.Filename)
		require.NoError(t, err)
		_, want, found := strings.Cut(strings.Split(string(text), "\n")[at.Line-1], " // ")
		require.True(t, found)
		var said []string
		for _, loop := range r.Loops {
			if loop.Target == "avx2" {
				said = append(said, loop.Text)
			}
		}
		assert.Contains(t, strings.Join(said, "\n"), want)
	})
}
