// Bench times Lanes beside plain Go, other libraries, C and the machine's own
// limits, and sets the results beside the project's targets.
// docs/performance.md describes the method. Run it with -h for the flags.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/internal/ondemand"
)

//go:generate go run ./internal/generate

type options struct {
	suites   []string
	op, elem *regexp.Regexp
	sizes    []int
	backends []backend.Backend
	peers    bool
	passes   int
	top      int
	seed     uint64
	markdown bool
	chart    string
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	o, err := parse(os.Args[1:], os.Stderr)
	if errors.Is(err, flag.ErrHelp) {
		return
	} else if err != nil {
		os.Exit(2) // the flag package has said why
	}
	ondemand.Require(o.generated()...)
	if err := run(o, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func parse(args []string, messages io.Writer) (*options, error) {
	o := new(options)
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(messages)
	var names []string
	help := "run only these `suites`, separated by commas:"
	for _, s := range suites(0) {
		names, help = append(names, s.name), help+fmt.Sprintf("\n  %-11s%s", s.name, s.about)
	}
	flags.Func("suite", help, list(&o.suites, func(name string) (string, error) {
		return oneOf(name, names, func(s string) string { return s })
	}))
	flags.Func("op", "run only the operations that match this `regexp` in full, such as 'Add|Sum'", pattern(&o.op))
	flags.Func("type", "run only the types that match this `regexp` in full; a conversion's is like int8:float32", pattern(&o.elem))
	flags.Func("n", "use these `lengths`, such as 7,1000,64K,8M", list(&o.sizes, parseSize))
	flags.Func("backend", "use these back `ends` (default: each native one, up to LANES_BACKEND)", list(&o.backends, func(name string) (backend.Backend, error) {
		return oneOf(name, backend.Supported(), backend.Backend.String)
	}))
	flags.BoolVar(&o.peers, "peers", false, "run only the rows that a peer has")
	flags.IntVar(&o.passes, "passes", 0, "go over the rows at least this many times (default: 3, and more if there are few)")
	flags.IntVar(&o.top, "top", 15, "list this many of the worst rows in each table, or with 0 all rows")
	flags.Uint64Var(&o.seed, "seed", 0, "repeat the fresh lengths of an earlier run")
	flags.BoolVar(&o.markdown, "markdown", false, "print the tables as Markdown")
	flags.StringVar(&o.chart, "chart", "", "draw a chart in this SVG `file`")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if flags.NArg() > 0 || o.passes < 0 || o.top < 0 {
		flags.Usage()
		return nil, errors.New("bad arguments")
	}
	if o.seed == 0 {
		o.seed = 1 + rand.Uint64N(1e6)
	}
	if o.backends == nil {
		o.backends = slices.DeleteFunc(backend.Supported(), func(b backend.Backend) bool {
			return b > backend.Active() || b == backend.Generic && b != backend.Active()
		})
	}
	return o, nil
}

func list[T any](values *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			value, err := parse(item)
			if err != nil {
				return err
			}
			*values = append(*values, value)
		}
		return nil
	}
}

func oneOf[T any](name string, choices []T, nameOf func(T) string) (choice T, err error) {
	if i := slices.IndexFunc(choices, func(c T) bool { return nameOf(c) == name }); i >= 0 {
		return choices[i], nil
	}
	return choice, fmt.Errorf("%q is not one of %v", name, choices)
}

func pattern(re **regexp.Regexp) func(string) error {
	return func(text string) (err error) {
		*re, err = regexp.Compile("(?i)^(?:" + text + ")$")
		return err
	}
}

func parseSize(text string) (int, error) {
	unit := 1
	for suffix, size := range map[string]int{"K": 1 << 10, "M": 1 << 20} {
		if digits, ok := strings.CutSuffix(text, suffix); ok {
			text, unit = digits, size
			break
		}
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > 1<<27/unit {
		return 0, errors.New("a length is from 1 to 128M")
	}
	return n * unit, nil
}

// extraPasses go over the rows whose passes have not agreed.
const extraPasses = 2

func run(o *options, out io.Writer) error {
	available := runtime.GOMAXPROCS(0)
	defer runtime.GOMAXPROCS(available)

	var all, timed []*trial.Row
	cores := map[*trial.Row]int{}
	for _, s := range suites(o.seed) {
		rows := o.rows(s)
		all = append(all, rows...)
		for _, r := range rows {
			if cores[r] = 1; s.allCores {
				cores[r] = available
			}
			if runtime.GOMAXPROCS(cores[r]); s.estimate == nil {
				r.Check()
				timed = append(timed, r)
			} else if err := s.estimate(r); err != nil {
				return err
			}
		}
	}
	if len(all) == 0 {
		return errors.New("no row matches")
	}
	passes := o.passes
	if passes == 0 {
		passes = min(max(3, 1000/len(all)), 20)
	}
	for pass := range passes + extraPasses {
		if pass >= passes {
			timed = slices.DeleteFunc(timed, (*trial.Row).Settled)
		}
		if len(timed) > 2000 {
			log.Printf("pass %d, over %d rows", pass+1, len(timed))
		}
		for _, r := range timed {
			runtime.GOMAXPROCS(cores[r])
			r.Pass()
		}
	}
	return errors.Join(o.print(out, all), clang.Err(), wrongResults(all))
}

func (o *options) selects(s suite) bool { return o.suites == nil || slices.Contains(o.suites, s.name) }

// generated returns the import paths of the packages whose kernels the selected suites need.
func (o *options) generated() (paths []string) {
	for _, s := range suites(o.seed) {
		if o.selects(s) {
			for _, folder := range s.generates {
				paths = append(paths, "github.com/lanes/lanes/bench/suite/"+folder)
			}
		}
	}
	return paths
}

// rows returns those of the suite's rows that the options select.
func (o *options) rows(s suite) []*trial.Row {
	if !o.selects(s) {
		return nil
	}
	sizes, backends := s.sizes, o.backends
	if o.sizes != nil && !s.fixedSize {
		sizes = o.sizes
	}
	if s.backends != nil {
		backends = s.backends
	}
	var rows []*trial.Row
	for _, c := range s.cases() {
		if o.op != nil && !o.op.MatchString(c.Op) || o.elem != nil && !o.elem.MatchString(c.Type) || o.peers && !c.Has(trial.Peer) {
			continue
		}
		for _, b := range backends {
			for _, n := range sizes {
				r := &trial.Row{Suite: s.name, Case: c, Setting: trial.Setting{N: cmp.Or(c.Length, n), Layout: s.layout, Backend: b}}
				// Unless they are asked for, the longest rows run only where a target needs them.
				if n == pastCache && o.sizes == nil && (!c.Has(trial.Peer) || b != slices.Max(backends)) {
					continue
				}
				if r.Lowered() && b == backend.AVX2 {
					// It would use AVX-512, which we are denied.
					r.Entrants = slices.DeleteFunc(slices.Clone(r.Entrants), func(e trial.Entrant) bool { return strings.Contains(e.Name, "tphakala") })
				}
				rows = append(rows, r)
			}
		}
	}
	return rows
}

// wrongResults fails the run if any entrant but a peer was rejected.
func wrongResults(rows []*trial.Row) error {
	for _, r := range rows {
		for _, rejected := range r.Rejected {
			if rejected.Role != trial.Peer {
				return fmt.Errorf("%s: %s: %s is wrong: %s", r.Suite, r, rejected.Role, rejected.Reason)
			}
		}
	}
	return nil
}
