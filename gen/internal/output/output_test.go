package output

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/gofile"
)

func ours(text string) []byte { return []byte(gofile.Header + "\n" + text) }

func folder(t *testing.T, files map[string][]byte) string {
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, data := range files {
		tree[name] = &fstest.MapFile{Data: data}
	}
	require.NoError(t, os.CopyFS(dir, tree))
	return dir
}

func contents(t *testing.T, dir string) map[string][]byte {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
	}
	return files
}

func TestApply(t *testing.T) {
	crlf := []byte(gofile.Header + "\r\nsame")
	dir := folder(t, map[string][]byte{"stale": ours("old"), "gone": ours(""), "crlf": crlf, "user": []byte("mine")})
	plan, err := NewPlan(dir, map[string][]byte{"stale": ours("new"), "new": ours(""), "crlf": ours("same")}, []string{"stale", "gone", "crlf"})
	require.NoError(t, err)
	require.Regexp(t, `^.*new: missing or out of date.*\n.*stale: missing or out of date.*\n.*gone: no longer needed.*$`, plan.Check())
	require.NoError(t, plan.Apply())
	require.Equal(t, map[string][]byte{"stale": ours("new"), "new": ours(""), "crlf": crlf, "user": []byte("mine")}, contents(t, dir))
}

func TestFailedWriteChangesNothing(t *testing.T) {
	before := map[string][]byte{"a": ours("old"), "gone": ours("")}
	dir := folder(t, before)
	plan, err := NewPlan(dir, map[string][]byte{"a": ours("new"), "b": ours(""), "no/such/folder": ours("")}, []string{"gone"})
	require.NoError(t, err)
	require.Error(t, plan.Apply())
	require.Equal(t, before, contents(t, dir))
}
