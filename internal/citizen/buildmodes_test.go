//go:build buildmodes

package citizen

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
)

// These modes change how assembly reaches its constants and its goroutine. Each
// builds Lanes and the standard library again, hence the build tag.
func TestBuildModes(t *testing.T) {
	executable, host, plugin := build(t, "guest", "pie"), build(t, "host", "default"), build(t, "guest", "plugin")
	for _, b := range backend.Supported() {
		t.Setenv("LANES_BACKEND", b.String())
		want := b.String() + " 1 1024 true\n"
		require.Equal(t, want, output(t, executable))
		require.Equal(t, want, output(t, host, plugin))
	}
}
