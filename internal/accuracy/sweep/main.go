// Sweep measures the largest error of each math function, through the slice
// functions on the active back end, and prints a Markdown table:
//
//	go run ./internal/accuracy/sweep [-samples n] [-stride n] [function ...]
//
// It tries every float32 on the functions of one argument, and seeded samples
// otherwise. It fails if any function exceeds its bound.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/lanes/lanes/internal/accuracy"
)

func main() {
	log.SetFlags(0)
	var s sweep
	flag.UintVar(&s.samples, "samples", 2_000_000, "the number of seeded arguments to check against math/big")
	flag.UintVar(&s.stride, "stride", 1, "try every `n`th float32")
	flag.Parse()
	if err := s.report(os.Stdout, flag.Args()); err != nil {
		log.Fatal("sweep: ", err)
	}
}

// report measures the named functions, or all of them if there are no names.
func (s sweep) report(w io.Writer, names []string) error {
	if s.samples == 0 || s.stride == 0 {
		return errors.New("-samples and -stride must be at least 1")
	}
	singles, doubles := accuracy.Functions[float32](), accuracy.Functions[float64]()
	for _, name := range names {
		if !slices.ContainsFunc(singles, func(f accuracy.Function[float32]) bool { return f.Name == name }) {
			return fmt.Errorf("there is no math function %q", name)
		}
	}
	if _, err := fmt.Fprintln(w, "| Function | Bound | float32 | At | float64 | At |\n|---|---|---|---|---|---|"); err != nil {
		return err
	}
	var failed []string
	for i, f := range singles {
		if len(names) > 0 && !slices.Contains(names, f.Name) {
			continue
		}
		single, double := s.single(f, doubles[i]), sample(doubles[i], s.samples)
		if max(single.ULP, double.ULP) > f.Bound() {
			failed = append(failed, f.Name)
		}
		if _, err := fmt.Fprintf(w, "| %s | %v | %.3f | %s | %.3f | %s |\n",
			f.Name, f.Bound(), single.ULP, single.Arguments(f), double.ULP, double.Arguments(doubles[i])); err != nil {
			return err
		}
	}
	if failed != nil {
		return fmt.Errorf("over the bound: %v", failed)
	}
	return nil
}
