// Gen compiles Go functions to SIMD assembly, and writes new vector types.
//
// Add it to a module once, with
//
//	go get -tool github.com/lanes/lanes/gen
//
// and put this line in each package that needs it:
//
//	//go:generate go tool gen
//
// It acts on two directives. "//lanes:types Float6 ULong32" writes those vector
// types into the package. "//lanes:kernel Saxpy", directly above a function,
// writes Saxpy, which does what that function does with AVX-512, AVX2 or NEON.
//
// Usage:
//
//	go tool gen [-check] [-explain] [-notests] [folder]
//
// The flags are:
//
//	-check    write nothing, and fail if the generated files are out of date
//	-explain  say how each loop was compiled for each back end
//	-notests  do not write a test and a benchmark for each kernel
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/generate"
	"github.com/lanes/lanes/gen/internal/rewrite"
	"github.com/lanes/lanes/gen/internal/terse"
)

const usage = `usage: go tool gen [-check] [-explain] [-notests] [folder]

Gen acts on these directives in the package in folder, or the current one:

  //lanes:types Float6 ULong32     write these vector types
  //lanes:kernel Name [reorder]    compile the function below to SIMD code, as Name

`

// The exit statuses.
const (
	success = iota
	failure
	badUsage
)

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200) // Little of what a compiler allocates lives long.
	}
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("gen", flag.ContinueOnError)
	check := flags.Bool("check", false, "write nothing, and fail if the generated files are out of date")
	explain := flags.Bool("explain", false, "say how each loop was compiled for each back end")
	noTests := flags.Bool("notests", false, "do not write a test and a benchmark for each kernel")
	flags.SetOutput(stderr)
	flags.Usage = func() {
		say(stderr, "%s", strings.TrimSuffix(usage, "\n"))
		flags.PrintDefaults()
	}
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return success
	case err != nil:
		return badUsage
	case flags.NArg() > 1:
		say(stderr, "gen takes one folder, after the flags, but got %q", flags.Args())
		return badUsage
	}

	result, err := generate.Package(cmp.Or(flags.Arg(0), "."), terse.If(*noTests, rewrite.Mentioned, rewrite.Tested))
	if err != nil {
		say(stderr, "%v", err)
		return failure
	}
	switch {
	case result.Idle:
		say(stderr, "note: this package has no //lanes:kernel or //lanes:types directive")
	case *explain:
		report(stdout, result.Notes, "")
	default:
		report(stderr, slices.DeleteFunc(result.Notes, func(l generate.Note) bool { return l.Vectorized }), "note: ")
	}
	finish := result.Apply
	if *check {
		finish = result.Check
	}
	if err := finish(); err != nil {
		say(stderr, "%v", err)
		return failure
	}
	return success
}

// report prints a line for each loop, and names together the back ends for which it is the same.
func report(w io.Writer, loops []generate.Note, label string) {
	var order []generate.Note
	targets := map[generate.Note][]string{}
	for _, l := range loops {
		target := l.Target
		if l.Target = ""; targets[l] == nil {
			order = append(order, l)
		}
		if !slices.Contains(targets[l], target) {
			targets[l] = append(targets[l], target)
		}
	}
	slices.SortStableFunc(order, func(a, b generate.Note) int {
		return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename), a.Position.Offset-b.Position.Offset)
	})
	for _, l := range order {
		subject := l.Kernel
		if names := strings.Join(targets[l], ", "); names != "" {
			subject += " (" + names + ")"
		}
		say(w, "%v: %s%s: %s", l.Position, label, subject, l.Text)
	}
}

// say prints a line. There is nowhere to report that it could not.
func say(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format+"\n", args...) }
