package main

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
)

func needsAssembly(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" || slices.Max(backend.Supported()) == backend.Generic {
		t.Skip("needs the go command, Linux's guard pages and an assembly back end")
	}
}

func TestRegressionsAndRandomKernels(t *testing.T) {
	needsAssembly(t)
	var failures strings.Builder
	err := fuzz(parseFlags(strings.Fields("-cases testdata/regressions.txtar -programs 30")), &failures)
	require.NoError(t, err, failures.String())
}

// The files of the grammar share their names, so a rule of one may be taken where another's variables are not bound.
func TestEveryRuleThatIsReachedExists(t *testing.T) {
	needsAssembly(t)
	w, err := newWorkshop(parseFlags([]string{"-keep", t.TempDir()}))
	require.NoError(t, err)
	for seed := range uint64(3000) {
		require.NotPanics(t, func() { w.grammar.Kernel(seed, 0) }, "seed %d", seed)
	}
}

// The reference of this kernel leaves out a store.
const faulty = `//lanes:kernel Kernel
func kernel(
	n int,
	x0 []int32,
	in []int32,
	out []int32,
) {
	for i := range x0 {
		v := in[i]; _ = v
		out[i] = v + 1
		/*reference continue;*/ x0[i]++
	}
}
`

func TestFindsAndReducesADifference(t *testing.T) {
	needsAssembly(t)
	o := parseFlags([]string{"-keep", t.TempDir(), "-inputs", "5"})
	w, err := newWorkshop(o)
	require.NoError(t, err)
	found, err := w.stillFailing(&verdict{stage: running}, []string{faulty})
	require.NoError(t, err)
	require.Len(t, found, 1)
	require.ErrorContains(t, found[0].err, "x0+")

	reduced, err := w.reduce(found[0])
	require.NoError(t, err)
	require.Contains(t, reduced.text, "x0[i]++")
	require.NotContains(t, reduced.text, "out")
}
