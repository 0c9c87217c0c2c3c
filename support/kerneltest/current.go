package kerneltest

import (
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/lanes/lanes/internal/digest"
)

// sources holds, by import path, a function that reads a package once.
var sources sync.Map

// RequireCurrent fails t if the declarations with the given names no longer have the digest that gen
// found. The path is "." for the package under test. Where the source is not at hand, it only logs that.
func RequireCurrent(t testing.TB, path, names, want string) {
	t.Helper()
	read, _ := sources.LoadOrStore(path, sync.OnceValues(func() (digest.Package, error) {
		if path == "." {
			return digest.Read(path)
		}
		dir, err := exec.Command("go", "list", "-find", "-f", "{{.Dir}}", path).Output()
		if err != nil {
			return nil, err
		}
		return digest.Read(strings.TrimSpace(string(dir)))
	}))
	switch declarations, err := read.(func() (digest.Package, error))(); {
	case len(declarations) == 0:
		t.Logf("cannot tell whether the kernel is up to date, as the source of %s is not here: %v", path, err)
	case declarations.Of(strings.Fields(names)) != want:
		t.Fatalf("the kernel is out of date: run go generate\nSomething has changed in package %s among: %s", path, names)
	}
}
