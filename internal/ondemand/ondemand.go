// Package ondemand generates the kernels of tests and benchmarks when those run,
// so that their assembly need not be committed.
//
// In its place, such a package holds a stand-in for each kernel, which has the
// right signature and panics. That is enough to build, vet and lint it. A program
// that was built with stand-ins generates the real kernels in a temporary folder,
// builds itself again with those as an overlay, and runs the result.
package ondemand

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// standIns holds the import paths of the packages that were built with stand-ins.
var standIns []string

// Register is called by the stand-ins of the package with the given import path.
func Register(path string) { standIns = append(standIns, path) }

// Refuse panics, for the stand-in of the kernel with the given source. It is a
// variable so that linters do not take what follows a kernel's call for dead code.
var Refuse = func(source any) {
	name := runtime.FuncForPC(reflect.ValueOf(source).Pointer()).Name()
	panic("the kernel of " + name + " has not been generated: see package ondemand")
}

// Require returns at once if the packages with the given import paths have their
// kernels. Otherwise it runs the command again with them, and exits as that does.
func Require(paths ...string) {
	missing := slices.DeleteFunc(slices.Clone(standIns), func(path string) bool { return !slices.Contains(paths, path) })
	if len(missing) > 0 {
		fmt.Fprintf(os.Stderr, "generating the kernels of %s\n", strings.Join(missing, ", "))
		os.Exit(rerun([]string{"build"}, missing, os.Args[1:]))
	}
}

// Test is the whole of a TestMain. It runs the tests with every kernel generated, and returns their exit status.
func Test(m interface{ Run() int }) int {
	if len(standIns) == 0 {
		return m.Run()
	}
	if os.Getenv("LANES_TEST_EXPECT") != "" {
		fmt.Fprintln(os.Stderr, "the tests would run outside the emulator, if there is one: give go test the -overlay that gen/internal/overlay writes")
		return 1
	}
	// Without its log, go test caches no result, which is right: it cannot tell that the
	// tests depend on the compiler. The new binary has no counters for coverage.
	args := slices.DeleteFunc(slices.Clone(os.Args[1:]), func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains([]string{"-test.testlogfile", "-test.gocoverdir", "-test.coverprofile"}, name)
	})
	return rerun([]string{"test", "-c"}, standIns, args)
}
