package vectorize_test

import (
	"errors"
	"flag"
	"go/token"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/flatten"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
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

// arguments gives each slice of f n elements, and fills all else with numbers that follow from the seed.
func arguments(f *ir.Func, seed uint64, n int) []interp.Arg {
	random, args := rand.New(rand.NewPCG(seed, 0)), make([]interp.Arg, len(f.Params))
	for i, p := range f.Params {
		args[i].Bits = p.Type.Kind.Wrap(random.Uint64N(40))
	}
	for i, p := range f.Params {
		if p.Type.Kind != ir.Ptr {
			continue
		}
		args[i].Memory = make([]byte, p.Size)
		if p.Len > 0 {
			args[i].Memory, args[p.Len].Bits, args[p.Cap].Bits = make([]byte, p.Size*n), uint64(n), uint64(n)
		}
		for at := range args[i].Memory {
			args[i].Memory[at] = byte(random.Uint32()) &^ 0x40 // Without that bit, no float is a NaN.
		}
	}
	return args
}

func interpret(t require.TestingT, f *ir.Func, args []interp.Arg) interp.Result {
	result, err := interp.Run(f, args...)
	require.NoError(t, err)
	return result
}
