package vectorize_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/vectorize"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/recipe"
)

var update = flag.Bool("update", false, "rewrite the golden plans")

// The golden plans make a lost optimisation show in a diff. They say nothing of what is right.
func TestThePlansOfTheTestLoopsAreAsRecorded(t *testing.T) {
	listings := make([]strings.Builder, len(targets))
	eachKernel(t, "../../../internal/loops", func(t *testing.T, f *ir.Func) {
		for i, traits := range targets {
			_, outcomes := vectorized(t, f, traits)
			for _, o := range outcomes {
				fmt.Fprintf(&listings[i], "%s: %s\n", f.Name, o.Plan)
			}
		}
	})
	for i, traits := range targets {
		path := filepath.Join("testdata", "plans_"+traits.Name+".txt")
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(listings[i].String()), 0o644))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), listings[i].String(), "if the change is meant, run this test with -update")
	}
}

func TestEachRecipeMatchesItsKindAndComputesWhatScalarCodeDoes(t *testing.T) {
	eachKernel(t, "testdata/recipes", func(t *testing.T, f *ir.Func) {
		_, outcomes := vectorized(t, f, targets[0])
		require.Contains(t, outcomes[0].Plan, commentAt(t, f, outcomes[0].Pos))
		agreesWithScalarCode(t, f)
	})
}

func TestLegalityFindsTheDependences(t *testing.T) {
	eachKernel(t, "testdata/dependences", func(t *testing.T, f *ir.Func) {
		g := f.Clone()
		pass.Must(g, opt.BeforeVectors)
		nest := g.SimplifyLoops()
		want := commentAt(t, f, nest.All[0].Header.Pos)
		if a, err := legality.Analyze(nest.All[0], nest, g.Dominators(), recipe.All); err != nil {
			assert.ErrorContains(t, err, want)
		} else {
			assert.Equal(t, want, fmt.Sprintf("%d lanes, %d checks", a.SafeLanes, len(a.AliasChecks)))
		}
		agreesWithScalarCode(t, f)
	})
}

// agreesWithScalarCode runs f in the interpreter, before and after the vectoriser.
func agreesWithScalarCode(t *testing.T, f *ir.Func) {
	for _, traits := range targets {
		vector, _ := vectorized(t, f, traits)
		rapid.Check(t, func(t *rapid.T) {
			seed, n := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 600).Draw(t, "n")
			wantArgs, gotArgs := arguments(f, seed, n), arguments(f, seed, n)
			want, got := interpret(t, f, wantArgs), interpret(t, vector, gotArgs)
			require.Equal(t, want.Values, got.Values)
			require.Equal(t, want.Fault, got.Fault)
			require.Equal(t, wantArgs, gotArgs)
		})
	}
}

func TestTheDirectiveOverridesTheCostsButNoDependence(t *testing.T) {
	eachKernel(t, "testdata/demanded", func(t *testing.T, f *ir.Func) {
		_, unasked := vectorized(t, f, targets[0])
		for _, l := range f.Loops().All {
			l.Header.Vectorize = strings.HasPrefix(commentAt(t, f, l.Header.Pos), "demanded")
		}
		_, outcomes := vectorized(t, f, targets[0])
		for _, o := range outcomes {
			comment := commentAt(t, f, o.Pos)
			assert.Equal(t, strings.HasPrefix(comment, "demanded"), o.Demanded)
			assert.Equal(t, comment == "demanded", o.Gain > 0, o.Text)
		}
		for _, o := range unasked {
			assert.False(t, o.Gain > 0 && commentAt(t, f, o.Pos) == "demanded", "the loop needs no directive")
		}
		agreesWithScalarCode(t, f)
	})
}

func TestALoopWithStridesAsArgumentsIsVectorisedWhereTheyAreOne(t *testing.T) {
	eachKernel(t, "testdata/strides", func(t *testing.T, f *ir.Func) {
		vector, outcomes := vectorized(t, f, targets[0])
		assert.True(t, slices.ContainsFunc(outcomes, func(o vectorize.Outcome) bool { return o.Gain > 4 }))
		for _, stride := range []uint64{1, 2} {
			wantArgs, gotArgs := arguments(f, 1, 500), arguments(f, 1, 500)
			for i, p := range f.Params {
				if strings.HasPrefix(p.Name, "inc") || strings.HasPrefix(p.Name, "step") {
					wantArgs[i].Bits, gotArgs[i].Bits = stride, stride
				}
			}
			require.Nil(t, interpret(t, f, wantArgs).Fault)
			interpret(t, vector, gotArgs)
			assert.Equal(t, wantArgs, gotArgs)
		}
	})
}
