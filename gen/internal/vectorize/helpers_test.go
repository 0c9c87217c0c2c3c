package vectorize_test

import (
	"errors"
	"flag"
	"go/token"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/flatten"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/avx2"
	"github.com/lanes/lanes/gen/internal/target/avx512"
	"github.com/lanes/lanes/gen/internal/target/neon"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var targets = []target.Traits{avx512.Target.Traits(), avx2.Target.Traits(), neon.Target.Traits()}

// eachKernel checks the flat code of each kernel of a folder in a subtest.
func eachKernel(t *testing.T, dir string, check func(t *testing.T, f *ir.Func)) {
	pkg, err := source.Load(dir, nil)
	require.NoError(t, err)
	require.NotEmpty(t, pkg.Kernels)
	program := front.New(pkg)
	for _, k := range pkg.Kernels {
		t.Run(k.Name, func(t *testing.T) {
			f, err := program.Kernel(k)
			require.NoError(t, err)
			if f = f.Clone(); f.Reorder {
				vectorize.MarkSums(f)
			}
			flatten.Func(f)
			check(t, f)
		})
	}
}

// vectorized is a copy of flat code after the vectoriser, and what became of its loops.
func vectorized(t *testing.T, f *ir.Func, traits target.Traits) (*ir.Func, []vectorize.Outcome) {
	f = f.Clone()
	pass.Must(f, opt.BeforeVectors)
	outcomes := vectorize.Loops(f, traits)
	require.NoError(t, f.Verify())
	require.NotEmpty(t, outcomes)
	return f, outcomes
}

// commentAt is the comment that ends a line of the source.
func commentAt(t *testing.T, f *ir.Func, pos token.Pos) string {
	at := f.Fset.Position(pos)
	text, err := os.ReadFile(at.Filename)
	require.NoError(t, err)
	_, comment, found := strings.Cut(strings.Split(string(text), "\n")[at.Line-1], " // ")
	require.True(t, found, "%v has no comment", at)
	return comment
}
