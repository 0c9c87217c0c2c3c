package vectorize_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/gen/internal/ir"
)

func TestOutcomesSayWhatBecameOfEachLoop(t *testing.T) {
	eachKernel(t, "testdata/explained", func(t *testing.T, f *ir.Func) {
		_, outcomes := vectorized(t, f, targets[0])
		for _, o := range outcomes {
			assert.Contains(t, o.Text, commentAt(t, f, o.Pos))
		}
	})
}
