// Package lanetest helps to test lane-wise code: awkward inputs, comparison
// by bits, guarded memory, OpenCL's expected values and a run on every back end.
package lanetest

import (
	"testing"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/choice"
)

// EachBackend runs test as a subtest on every supported back end. The choice
// holds for the whole process, so neither test nor its caller may be parallel.
func EachBackend(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, b := range choice.Tested(backend.Supported()) {
		t.Run(b.String(), func(t *testing.T) {
			t.Cleanup(choice.Override(b))
			test(t)
		})
	}
}
