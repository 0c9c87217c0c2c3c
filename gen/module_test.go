package main

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/gofile"
)

// files holds text by slash-separated path.
type files map[string]string

// A module is a user's module in a temporary folder.
type module struct {
	*testing.T
	dir string
}

// newModule makes example.com/user, which gets Lanes from this checkout.
func newModule(t *testing.T, content files) module {
	t.Parallel()
	return newSerialModule(t, content)
}

// newSerialModule is for a test that must run alone.
func newSerialModule(t *testing.T, content files) module {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	lanes := checkout(t)
	m := module{t, filepath.Join(t.TempDir(), "a földer")}
	m.write(files{
		"go.mod": strings.Replace(lanes.read("go.mod"), "module "+gofile.Root, "module example.com/user", 1) +
			"\nrequire " + gofile.Root + " v0.0.0\nreplace " + gofile.Root + " => \"" + filepath.ToSlash(lanes.dir) + "\"\n",
		"go.sum": lanes.read("go.sum"),
	})
	m.write(content)
	return m
}

func checkout(t *testing.T) module {
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	return module{t, root}
}

func (m module) in(dir string) module { return module{m.T, filepath.Join(m.dir, dir)} }

func (m module) write(content files) {
	for name, text := range content {
		path := filepath.Join(m.dir, name)
		require.NoError(m, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(m, os.WriteFile(path, []byte(text), 0o600))
	}
}

func (m module) read(name string) string {
	text, err := os.ReadFile(filepath.Join(m.dir, name))
	require.NoError(m, err)
	return string(text)
}

// snapshot is all the files of the module.
func (m module) snapshot() files {
	all := files{}
	require.NoError(m, fs.WalkDir(os.DirFS(m.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[path] = m.read(path)
		}
		return err
	}))
	return all
}

// generated is the names of the files that gen has written.
func (m module) generated() []string {
	all := m.snapshot()
	maps.DeleteFunc(all, func(_, text string) bool { return !strings.HasPrefix(text, gofile.Header) })
	return slices.Sorted(maps.Keys(all))
}

// gen runs the command, expects a status, and returns what it has printed, with short paths.
func (m module) gen(status int, args ...string) string {
	m.Helper()
	var out bytes.Buffer
	got := run(append(args, m.dir), &out, &out)
	require.Equal(m, status, got, out.String())
	return strings.ReplaceAll(out.String(), m.dir+string(filepath.Separator), "")
}

// refuses expects gen to fail and to change nothing.
func (m module) refuses(args ...string) string {
	m.Helper()
	before := m.snapshot()
	out := m.gen(failure, args...)
	require.Equal(m, before, m.snapshot())
	return out
}

// exec runs a command line that may start with NAME=value words, and returns its output.
func (m module) exec(words ...string) string {
	m.Helper()
	out, err := m.command(words).CombinedOutput()
	require.NoError(m, err, "%s\n%s", words, out)
	return string(out)
}

// fails is exec for a command that must fail.
func (m module) fails(words ...string) string {
	m.Helper()
	out, err := m.command(words).CombinedOutput()
	require.Error(m, err, "%s\n%s", words, out)
	return string(out)
}

func (m module) command(words []string) *exec.Cmd {
	i := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	cmd := exec.Command(words[i], words[i+1:]...)
	cmd.Dir = m.dir
	cmd.Env = append(cmd.Environ(), words[:i]...)
	return cmd
}

// edit replaces text in a file.
func (m module) edit(name, old, replacement string) {
	m.Helper()
	require.Contains(m, m.read(name), old)
	m.write(files{name: strings.Replace(m.read(name), old, replacement, 1)})
}

// copied returns a module with the files of a folder of testdata.
func copied(t *testing.T, folder string) module {
	m := newModule(t, nil)
	require.NoError(t, os.CopyFS(m.dir, os.DirFS("testdata/"+folder)))
	return m
}
