// Package bundle holds a copy of the packages that generated code calls. With it, gen
// works in a module that does not require Lanes, and can write kernels that need nothing of it.
package bundle

import (
	_ "embed" // for the copy
	"path"
	"sync"

	"golang.org/x/tools/txtar"

	"github.com/lanes/lanes/gen/internal/gofile"
)

//go:embed runtime.txtar
var packed []byte

var archive = sync.OnceValue(func() *txtar.Archive { return txtar.Parse(packed) })

// Files returns the source of a package by file name, or nil if it is not in the bundle.
func Files(importPath string) (files map[string][]byte) {
	for _, file := range archive().Files {
		if gofile.Root+"/"+path.Dir(file.Name) == importPath {
			if files == nil {
				files = map[string][]byte{}
			}
			files[path.Base(file.Name)] = file.Data
		}
	}
	return files
}
