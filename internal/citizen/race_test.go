//go:build race

package citizen

import (
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes"
)

// A race fails the test that has it, so each happens in another process.
func TestRacesAreReported(t *testing.T) {
	dst, src := make([]uint32, 100), make([]uint32, 100)
	for name, write := range map[string]func(){
		"lanes.Add":     func() { lanes.Add(dst, src, src) },
		"citizen.Relay": func() { Relay(src, dst, 1) },
	} {
		switch os.Getenv("LANES_TEST_RACE") {
		case name:
			var both sync.WaitGroup
			both.Go(write)
			both.Go(write)
			both.Wait()
		case "":
			child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(child.Environ(), "LANES_TEST_RACE="+name)
			out, err := child.CombinedOutput()
			require.Error(t, err, "%s", out)
			require.Contains(t, string(out), "WARNING: DATA RACE")
			require.Contains(t, string(out), name)
		}
	}
}
