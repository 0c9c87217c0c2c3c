//go:build unix

package output

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// folderVariable makes the test binary a process that writes to that folder.
const folderVariable = "LANES_TEST_FOLDER"

func version(word string) map[string][]byte {
	files := map[string][]byte{}
	for i := range 20 {
		files[fmt.Sprint("file", i)] = ours(word)
	}
	return files
}

// stalled is more than a pipe holds.
var stalled = ours(strings.Repeat("new", 1<<20))

// TestMain lets a child apply a plan in which one draft is a pipe, so that it stays
// in the middle of that write until it gets a signal.
func TestMain(m *testing.M) {
	dir := os.Getenv(folderVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	pipe, signals := filepath.Join(dir, "..", "pipe"), make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	go func() {
		<-signals
		signal.Stop(signals) // It waits until every channel has the signal.
		_, _ = os.ReadFile(pipe)
	}()
	files := version("new")
	files["file7"] = stalled
	plan, err := NewPlan(dir, files, nil)
	if err == nil {
		err = os.Symlink(pipe, plan.draft("file7"))
	}
	if err == nil {
		err = plan.Apply()
	}
	fmt.Print(err)
}

// signalInMidWrite returns a folder of old files, and what the process that was replacing them has printed.
func signalInMidWrite(t *testing.T, sent syscall.Signal) (dir, printed string) {
	dir = folder(t, version("old"))
	name := filepath.Join(dir, "..", "pipe")
	require.NoError(t, syscall.Mkfifo(name, 0o600))
	var out strings.Builder
	child := exec.Command(os.Args[0])
	child.Env, child.Stdout = append(child.Environ(), folderVariable+"="+dir), &out
	require.NoError(t, child.Start())

	pipe, err := os.Open(name) // It returns once the child has begun to write.
	require.NoError(t, err)
	require.NoError(t, child.Process.Signal(sent))
	require.Equal(t, sent == syscall.SIGKILL, child.Wait() != nil)
	require.NoError(t, pipe.Close())
	return dir, out.String()
}

func TestInterruptChangesNothing(t *testing.T) {
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(sent.String(), func(t *testing.T) {
			dir, printed := signalInMidWrite(t, sent)
			require.Equal(t, "interrupted; no file was changed", printed)
			require.Equal(t, version("old"), contents(t, dir))
		})
	}
}

func TestKillLeavesOnlyDraftsThatTheNextRunRemoves(t *testing.T) {
	dir, _ := signalInMidWrite(t, syscall.SIGKILL)
	for name, want := range version("old") {
		got, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	all, allErr := filepath.Glob(filepath.Join(dir, "*"))
	hidden, hiddenErr := filepath.Glob(filepath.Join(dir, ".*"))
	require.NoError(t, errors.Join(allErr, hiddenErr))
	require.NotEmpty(t, hidden)
	require.Len(t, all, len(version("old"))+len(hidden))

	plan, err := NewPlan(dir, version("old"), nil)
	require.NoError(t, err)
	require.NoError(t, plan.Apply())
	require.Equal(t, version("old"), contents(t, dir))
}
