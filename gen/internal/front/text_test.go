package front_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/flatten"
	"github.com/lanes/lanes/gen/internal/ir"
)

var update = flag.Bool("update", false, "rewrite testdata/text/text.golden")

func TestTextOfEachStage(t *testing.T) {
	const golden = "testdata/text/text.golden"
	pkg, program := load(t, "text", "")
	var text string
	for _, k := range pkg.Kernels {
		f, err := program.Kernel(k)
		require.NoError(t, err)
		text += "portable " + f.Clone().String()
		flatten.Func(f)
		text += "flat " + f.Clone().String()
	}
	if *update {
		require.NoError(t, os.WriteFile(golden, []byte(text), 0o644))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll(string(want), "\r", ""), text)
}

func TestPositionsAndNames(t *testing.T) {
	pkg, program := load(t, "empty", `package empty
import "encoding/binary"
//lanes:kernel K
func k(b []byte, n int) (total uint16) {
	for range n {
		for range n {
			word := binary.BigEndian.Uint16(b)
			total += word
		}
	}
	for n > 0 {
		n /= 2
	}
	for _, c := range b {
		total /= uint16(c)
	}
	return total
}`)
	f, err := program.Kernel(pkg.Kernels[0])
	require.NoError(t, err)
	var loops []int
	for _, l := range f.Loops().All {
		loops = append(loops, f.Fset.Position(l.Header.Pos).Line)
	}
	assert.ElementsMatch(t, []int{5, 6, 11, 14}, loops)

	var names []string
	for v := range f.Values {
		if v.Op == ir.Load {
			at := f.Fset.Position(v.Pos)
			assert.Equal(t, "more.go", filepath.Base(at.Filename))
			assert.Contains(t, []int{7, 14}, at.Line)
		}
		names = append(names, v.Name)
	}
	assert.True(t, slices.Contains(names, "word") && slices.Contains(names, "total"), "%v", names)
}
