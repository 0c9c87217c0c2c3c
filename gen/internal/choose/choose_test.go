package choose_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
)

// partsOf returns the only part of each kernel of a folder.
func partsOf(t *testing.T, dir string) map[string]*choose.Part {
	pkg, err := source.Load(dir, nil)
	require.NoError(t, err)
	kernels, errs := choose.Kernels(pkg, emit.Targets())
	require.NoError(t, errors.Join(errs...))
	parts := map[string]*choose.Part{}
	for _, k := range kernels {
		require.Len(t, k.Parts, 1, k.Name)
		parts[k.Name] = k.Parts[0]
	}
	return parts
}

func TestGoTakesOverWhereAssemblyWouldLose(t *testing.T) {
	parts := partsOf(t, "testdata/yielding")
	least := func(name, target string) int {
		if length := parts[name].Versions[0].Length; length != nil {
			return length.Least[target]
		}
		return 0
	}

	t.Run("a loop retreats if its speed rests on the data", func(t *testing.T) {
		for name, part := range parts {
			retreats := name == "TopTwo" || name == "Fields"
			assert.Equal(t, retreats, part.Retreats, name)
			assert.Equal(t, retreats, part.Kind == region.Iterations, name)
		}
	})
	t.Run("a short input stays in Go", func(t *testing.T) {
		assert.Equal(t, "len($0)", parts["Double"].Versions[0].Length.Expr)
		assert.InDelta(t, 20, least("Double", "avx2"), 16)
		assert.Equal(t, 4*least("Double", "avx2"), least("DoubleFourths", "avx2"))
		assert.Zero(t, least("Double", "avx512"))
	})
	t.Run("no length is tested that might hide a long loop", func(t *testing.T) {
		for _, name := range []string{"DoubleBoth", "DoubleRows", "DoubleRest", "DoubleAsAsked"} {
			assert.Zero(t, least(name, "avx2"), name)
		}
	})
}

func TestWhatALoopSeldomComesToIsLeftToGo(t *testing.T) {
	reasons := map[string][]string{}
	for name, part := range partsOf(t, "testdata/seldom") {
		assert.Equal(t, region.Iterations, part.Kind, name)
		for _, why := range part.Versions[0].Code.HandBacks {
			reasons[name] = append(reasons[name], why.Reason)
		}
	}
	// A search through the input itself may be long, and keeps its vector code.
	assert.Equal(t, map[string][]string{
		"Capitals":         {"it comes to an inner loop"},
		"CapitalsInString": {region.NotASCII},
		"Escape":           {"it meets a character that is treated apart"},
	}, reasons)
}
