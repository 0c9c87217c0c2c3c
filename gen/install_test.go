//go:build install

package main

import (
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/terse"
)

// These tests build all of Lanes again, so they run only with "-tags install".
// They use no network: the other modules come from the module cache.

const (
	version = "v0.1.0"
	tool    = gofile.Root + "/gen"
	squares = "Float6{ 1, 4, 9, 16, 25, 36 }\n" // what user prints
	user    = `package main

//go:generate go tool gen

//lanes:types Float6

//lanes:kernel Square
func square(v []Float6) {
	for i := range v {
		v[i] = v[i].Mul(v[i])
	}
}

func main() {
	v := []Float6{NewFloat6(1, 2, 3, 4, 5, 6)}
	Square(v)
	println(v[0].String())
}
`
)

// release copies the files that git does not ignore to a new folder.
func release(t *testing.T) module {
	lanes, copied := checkout(t), module{t, t.TempDir()}
	for name := range strings.SplitSeq(lanes.exec("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if info, err := os.Stat(filepath.Join(lanes.dir, name)); err == nil && info.Mode().IsRegular() {
			copied.write(files{name: lanes.read(name)})
		}
	}
	return copied
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

// cacheProxy serves the module cache as a GOPROXY.
func cacheProxy(m module) string {
	return fileURL(filepath.Join(strings.TrimSpace(m.exec("go", "env", "GOMODCACHE")), "cache", "download"))
}

// TestInstallFromCheckout types the README's commands.
func TestInstallFromCheckout(t *testing.T) {
	lanes := checkout(t)
	block := regexp.MustCompile("(?s)## Installing.*?```sh\n(.*?)```").FindStringSubmatch(lanes.read("README.md"))
	require.NotNil(t, block)
	// Tidying also needs what the tests of dependencies import, which no build brings into the cache.
	lanes.exec("go", "mod", "tidy", "-diff")
	m := module{t, t.TempDir()}
	settings := []string{"GOPROXY=" + cacheProxy(m), "GOSUMDB=off", "GOWORK=off"}
	m.exec("go", "mod", "init", "example.com/user")
	m.write(files{"main.go": user})
	for line := range strings.Lines(block[1]) {
		words := strings.Fields(line)
		for i, word := range words {
			words[i] = strings.Replace(word, "/path/to/checkout", lanes.dir, 1)
		}
		m.exec(slices.Concat(settings, words)...)
	}
	require.Equal(t, squares, m.exec("go", "run", "."))
}

func TestInstallFromGit(t *testing.T) {
	repository := release(t)
	repository.exec("git", "init", "-q")
	repository.exec("git", "add", ".")
	repository.exec("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Release")
	repository.exec("git", "tag", version)
	install(t, "", true, "GONOPROXY="+gofile.Root, "GIT_ALLOW_PROTOCOL=file:https", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url."+fileURL(repository.dir)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+gofile.Root)
}

// publish returns the GOPROXY that serves this checkout as a module zip, with a comma after it.
func publish(t *testing.T) string {
	lanes, proxy := release(t), module{t, t.TempDir()}
	var archive strings.Builder
	require.NoError(t, zip.CreateFromDir(&archive, gomodule.Version{Path: gofile.Root, Version: version}, lanes.dir))
	require.Less(t, archive.Len(), 8<<20)
	proxy.in(gofile.Root + "/@v").write(files{
		"list": version + "\n", version + ".info": `{"Version":"` + version + `"}`,
		version + ".mod": lanes.read("go.mod"), version + ".zip": archive.String(),
	})
	return fileURL(proxy.dir) + ","
}

func TestInstallFromProxy(t *testing.T) { install(t, publish(t), false) }

var (
	oldGo  = flag.String("oldgo", "go", "the go `command` that builds standalone kernels")
	oldSys = flag.String("oldsys", "v0.15.0", "the `version` of golang.org/x/sys that they get, which must be in the module cache")
)

// TestInstallStandalone runs gen from a module zip, in a module that never hears of Lanes.
func TestInstallStandalone(t *testing.T) {
	m := oldModule(t)
	settings := []string{"GOPROXY=" + publish(t) + cacheProxy(m), "GONOPROXY=", "GOPRIVATE=", "GOSUMDB=off", "GOMODCACHE=" + t.TempDir(), "GOWORK=off", "GOTOOLCHAIN=local"}
	exec := func(words ...string) string {
		return m.exec(slices.Concat(settings, []string{"GOFLAGS=-modcacherw -trimpath"}, words)...)
	}
	before := m.read("go.mod")
	exec("go", "run", tool+"@"+version, "-standalone")
	require.Equal(t, before, m.read("go.mod"))
	m.requireNoLanes()

	exec(*oldGo, "get", "golang.org/x/sys@"+*oldSys)
	require.Contains(t, m.read("go.mod"), "go 1.20\n")
	exec(*oldGo, "vet", ".")
	exec("GOARCH=arm64", *oldGo, "build", "-o", os.DevNull, ".")
	require.Equal(t, terse.If(backend.Active() == backend.Generic, "ok in Go\n", "ok in assembly\n"), exec(*oldGo, "run", "."))
}

// install does what a new user does, and vendors either before anything is generated or after.
func install(t *testing.T, proxies string, vendorFirst bool, settings ...string) {
	m := module{t, t.TempDir()}
	settings = append([]string{
		"GOPROXY=" + proxies + cacheProxy(m), "GONOPROXY=", "GOPRIVATE=", "GOSUMDB=off",
		"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -trimpath", "GOWORK=off", "GOTOOLCHAIN=local",
	}, settings...)
	goCommand := func(args ...string) string { return m.exec(slices.Concat(settings, []string{"go"}, args)...) }

	goCommand("mod", "init", "example.com/user")
	m.write(files{"main.go": user})
	goCommand("get", "-tool", tool+"@"+version)
	if vendorFirst {
		goCommand("mod", "vendor")
	}
	goCommand("generate")
	if !vendorFirst {
		goCommand("mod", "vendor")
	}
	settings = append(settings, "GOPROXY=off", "GOMODCACHE="+t.TempDir())
	require.Equal(t, squares, goCommand("run", "."))
	require.Contains(t, goCommand("test", "-short", "-v"), "PASS: TestLanesKernel_Square")
}
