package main

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var generatedHeader = regexp.MustCompile(`\A// Code generated .* DO NOT EDIT\.`)

// Everyone who uses Lanes downloads these files, so their growth must be a decision.
func TestGeneratedCodeStaysSmall(t *testing.T) {
	root := os.DirFS("../../..")
	var allLines, saxpyLines, assemblyBytes int
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(root, name)
		if generatedHeader.Match(text) {
			lines := bytes.Count(text, []byte("\n"))
			allLines += lines
			if path.Dir(name) == "examples/saxpy" {
				saxpyLines += lines
			} else if name == "vec_amd64.s" {
				assemblyBytes = len(text)
			}
		}
		return err
	}))
	within := func(size, limit int, what string) {
		assert.Positive(t, size, what)
		assert.LessOrEqual(t, size, limit, what)
		t.Log(size, what)
	}
	within(allLines, 750_000, "generated lines in all")
	within(assemblyBytes, 7_000_000, "bytes in vec_amd64.s")
	within(saxpyLines, 700, "lines for a kernel of one line")
}
