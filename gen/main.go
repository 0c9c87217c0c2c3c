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
//	go tool gen [flags] [packages]
//
// The packages are folders, or patterns such as ./..., and by default the current one. The flags are:
//
//	-check       write nothing, and fail if the generated files are out of date
//	-explain     say how each loop was compiled for each back end
//	-notests     do not write a test and a benchmark for each kernel
//	-standalone  write kernels that import nothing of Lanes, and no test
//	-suggest     write nothing, and list the unmarked functions that would gain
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
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/suggest"
	"github.com/lanes/lanes/gen/internal/target/avx2"
	"github.com/lanes/lanes/gen/internal/terse"
)

const usage = `usage: go tool gen [flags] [packages]

Gen acts on these directives in the given folders or patterns, such as ./..., or else in the current package:

  //lanes:types Float6 ULong32
      write these vector types
  //lanes:kernel Name [reorder] [approx] [parallel] [type ...]
      compile the function below to SIMD code, as Name
  //lanes:vectorize
      put the iterations of the loop below in the lanes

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
	c := &command{stdout: stdout, stderr: stderr}
	flags.BoolVar(&c.check, "check", false, "write nothing, and fail if the generated files are out of date")
	flags.BoolVar(&c.explain, "explain", false, "say how each loop was compiled for each back end")
	noTests := flags.Bool("notests", false, "do not write a test and a benchmark for each kernel")
	standalone := flags.Bool("standalone", false, "write kernels that import nothing of Lanes, and no test")
	suggests := flags.Bool("suggest", false, "write nothing, and list the unmarked functions that would gain")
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
	case slices.ContainsFunc(flags.Args(), func(arg string) bool { return strings.HasPrefix(arg, "-") }):
		say(stderr, "gen takes its flags before the packages, but got %q", flags.Args())
		return badUsage
	}
	patterns := terse.If(flags.NArg() == 0, []string{"."}, flags.Args())
	switch {
	case *standalone:
		c.link = rewrite.Standalone
	case *noTests:
		c.link = rewrite.Mentioned
	}
	if err := terse.If(*suggests, c.suggest, c.generate)(patterns); err != nil {
		say(stderr, "%v", err)
		return failure
	}
	return success
}

// A command is one run of gen.
type command struct {
	stdout, stderr io.Writer
	check, explain bool
	link           rewrite.Link
}

// generate takes the packages in turn, since one may call the kernels of another. An error in one stops no other.
func (c *command) generate(patterns []string) error {
	dirs, err := source.Folders(patterns)
	errs, idle := []error{err}, err == nil
	for _, dir := range dirs {
		result, err := generate.Package(dir, c.link)
		if idle = idle && err == nil && result.Idle; err == nil {
			err = c.finish(result)
		}
		errs = append(errs, err)
	}
	if idle {
		say(c.stderr, "note: there is no //lanes:kernel or //lanes:types directive in %s", strings.Join(patterns, " "))
	}
	return errors.Join(errs...)
}

func (c *command) finish(result *generate.Result) error {
	if c.explain {
		report(c.stdout, result.Notes, "")
	} else {
		report(c.stderr, slices.DeleteFunc(result.Notes, func(note generate.Note) bool { return note.Vectorized }), "note: ")
	}
	return terse.If(c.check, result.Check, result.Apply)()
}

func (c *command) suggest(patterns []string) error {
	findings, err := suggest.Packages(patterns, avx2.Target)
	findings = slices.DeleteFunc(findings, func(f suggest.Finding) bool { return f.Gain < suggest.Worthwhile })
	for _, finding := range findings {
		say(c.stdout, "%v", finding)
	}
	if len(findings) == 0 && err == nil {
		say(c.stderr, "note: no unmarked function in %s would gain", strings.Join(patterns, " "))
	}
	return err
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
