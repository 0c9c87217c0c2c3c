package nests_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/flatten"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/nests"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target/avx2"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

var methodNames = map[nests.Method]string{
	nests.Interchanged: "Interchanged", nests.Tiled: "Tiled", nests.InStrips: "InStrips",
	nests.Transposed: "Transposed", nests.Folded: "Folded", nests.Totalled: "Totalled", nests.Grouped: "Grouped", nests.Scanned: "Scanned",
	nests.Columnar: "Columnar",
}

func TestEachNestBecomesWhatItsNameSays(t *testing.T) {
	pkg, err := source.Load("testdata/shapes", nil)
	require.NoError(t, err)
	require.NotEmpty(t, pkg.Kernels)
	program := front.New(pkg)
	for _, k := range pkg.Kernels {
		t.Run(k.Name, func(t *testing.T) {
			f, err := program.Kernel(k)
			require.NoError(t, err)
			f = f.Clone()
			if f.Reorder {
				vectorize.MarkSums(f)
			}
			flatten.Func(f)
			pass.Must(f, opt.BeforeVectors)
			before := f.String()
			changes := nests.Rearrange(f, avx2.Target.Traits())
			if strings.HasPrefix(k.Name, "Kept") {
				assert.Empty(t, changes)
				assert.Equal(t, before, f.String())
				return
			}
			require.Len(t, changes, 1)
			assert.Regexp(t, "^"+methodNames[changes[0].Method], k.Name)
		})
	}
}
