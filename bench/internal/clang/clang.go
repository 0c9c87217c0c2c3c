// Package clang builds C at run time and calls it, so that the benchmark itself needs no C toolchain.
package clang

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/bench/internal/trial"
)

// Path returns the compiler that the variable CLANG names, or else the one on the PATH.
var Path = sync.OnceValues(func() (string, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("CLANG"), "clang"))
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
})

// Version returns the first line of the compiler's version, or "" if there is no compiler.
var Version = sync.OnceValue(func() string {
	text, _ := Output("", "--version")
	version, _, _ := strings.Cut(text, "\n")
	version, _, _ = strings.Cut(version, " (")
	return version
})

// Output runs the compiler with the source as its standard input.
func Output(source string, args ...string) (string, error) {
	path, err := Path()
	if err != nil {
		return "", err
	}
	var messages strings.Builder
	command := exec.Command(path, args...)
	command.Stdin, command.Stderr = strings.NewReader(source), &messages
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("clang: %w\n%s", err, &messages)
	}
	return string(text), nil
}

// Optimise holds the flags for every target. Like Go, the C sets no errno, which would keep sqrt scalar.
var Optimise = []string{"-O3", "-ffp-contract=off", "-fno-math-errno"}

// machine gives C the instructions that the setting gives us.
func machine(s trial.Setting) []string {
	switch {
	case s.Backend == backend.NEON:
		return []string{"-mcpu=native"}
	case s.Lowered():
		return []string{"-march=x86-64-v3", "-mtune=native"}
	}
	return []string{"-march=native", "-mprefer-vector-width=512"}
}

// repeat calls any function with up to ten integer or pointer arguments and
// eight float ones. Both ABIs pass the two kinds apart, and ignore extra ones.
const repeat = `
typedef long function(long, long, long, long, long, long, long, long, long, long,
	double, double, double, double, double, double, double, double);
long repeat(long reps, function *f, const long *i, const double *d) {
	long result = 0;
	while (reps--)
		result = f(i[0], i[1], i[2], i[3], i[4], i[5], i[6], i[7], i[8], i[9], d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7]);
	return result;
}`

// A Source is a C file, and its own flags.
type Source struct {
	Text  string
	Flags []string
}

var (
	libraries = map[string]uintptr{}
	failures  []error
)

// Err returns what has kept a compiler that is there from building or loading a source.
func Err() error { return errors.Join(failures...) }

// Bind returns a run of the named function, or nil if there is no compiler or
// it fails. A slice is passed as its address alone. An integer result goes to
// result[0], if result is not empty.
func (s Source) Bind(x *trial.Operands, name string, result []int64, args ...any) trial.Run {
	library := s.load(x.Setting)
	if library == 0 {
		return nil
	}
	function, err := symbol(library, name)
	loop, loopErr := symbol(library, "repeat")
	if err := cmp.Or(err, loopErr); err != nil {
		failures = append(failures, err)
		return nil
	}
	integers, floats := make([]uint64, 0, 10), make([]uint64, 0, 8)
	for _, arg := range args {
		switch v := reflect.ValueOf(arg); {
		case v.Kind() == reflect.Float32:
			floats = append(floats, uint64(math.Float32bits(float32(v.Float()))))
		case v.CanFloat():
			floats = append(floats, math.Float64bits(v.Float()))
		case v.CanInt():
			integers = append(integers, uint64(v.Int()))
		case v.CanUint():
			integers = append(integers, v.Uint())
		default:
			integers = append(integers, uint64(v.Pointer()))
		}
	}
	return func(reps int) {
		r := call(loop, reps, function, &integers[:1][0], &floats[:1][0])
		if len(result) > 0 {
			result[0] = r
		}
		runtime.KeepAlive(args)
	}
}

// Entrant returns clang's entrant for the named function, as [Source.Bind] calls it.
func (s Source) Entrant(name string, result []int64, args ...any) trial.Entrant {
	return trial.Entrant{Role: trial.Clang, Bind: func(x *trial.Operands) trial.Run { return s.Bind(x, name, result, args...) }}
}

func (s Source) load(setting trial.Setting) uintptr {
	if Version() == "" || setting.Backend == backend.Generic {
		return 0
	}
	flags := slices.Concat(Optimise, machine(setting), s.Flags)
	key := strings.Join(flags, " ") + "\n" + s.Text
	library, ok := libraries[key]
	if !ok {
		var err error
		if library, err = build(s.Text+repeat, flags); err != nil {
			failures = append(failures, err)
		}
		libraries[key] = library
	}
	return library
}

// nativeMacros tells CPUs apart, in case machines share a cache.
var nativeMacros = sync.OnceValue(func() string {
	text, _ := Output("", "-march=native", "-dM", "-E", "-xc", "-")
	return text
})

// build keeps what it compiles in the user's cache folder.
func build(source string, flags []string) (uintptr, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return 0, err
	}
	sum := sha256.Sum256(fmt.Append(nil, Version(), nativeMacros(), flags, source))
	file := filepath.Join(cache, "lanes-bench", fmt.Sprintf("%x.so", sum[:12]))
	if _, err := os.Stat(file); err != nil {
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return 0, err
		}
		// clang's linker may leave half a file if it is stopped.
		partial := fmt.Sprint(file, os.Getpid())
		if _, err := Output(source, slices.Concat([]string{"-shared", "-fPIC", "-o", partial, "-xc", "-"}, flags)...); err != nil {
			return 0, err
		}
		if err := os.Rename(partial, file); err != nil {
			return 0, err
		}
	}
	return open(file)
}
