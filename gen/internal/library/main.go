// Library writes the generated files of the root package, and the reference
// page of the operations, from the intrinsic table and internal/kernel. The
// root's go:generate line runs it.
//
// Each slice function is a generic wrapper that checks its arguments and calls
// the entry point for its element type. That jumps to the routine of the back
// end in use, so a call takes one Go frame.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/output"
	"github.com/lanes/lanes/gen/internal/source"
)

const (
	kernelDir     = "internal/kernel"
	referencePath = "docs/operations.md"
)

var explain = flag.String("explain", "", "write nothing, but print the loops and assembly of the kernels that match this `regexp`")

func main() {
	debug.SetGCPercent(400)
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	written, err := parseKernels(kernelDir)
	if err != nil {
		return err
	}
	functions := slices.Concat(laneWise(), written)
	kernels := instantiate(functions)
	if *explain != "" {
		return explainKernels(kernels, *explain)
	}
	if err := compileKernels(kernels); err != nil {
		return err
	}
	files, err := rootFiles(functions, kernels)
	if err != nil {
		return err
	}
	page, err := referencePage(kernels)
	if err != nil {
		return err
	}
	plan, err := output.NewPlan(".", files, generatedFiles())
	if err != nil {
		return err
	}
	return errors.Join(plan.Apply(), os.WriteFile(referencePath, []byte(page), 0o666))
}

// generatedFiles lists the root's files that an earlier run wrote.
func generatedFiles() []string {
	names, _ := filepath.Glob("vec*") // Only a bad pattern is an error.
	return slices.DeleteFunc(names, func(name string) bool {
		text, err := os.ReadFile(name)
		return err != nil || !source.IsGenerated(text)
	})
}

func explainKernels(kernels []*kernel, pattern string) error {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	if kernels = slices.DeleteFunc(kernels, func(k *kernel) bool { return !wanted.MatchString(k.Name) }); len(kernels) == 0 {
		return fmt.Errorf("no kernel matches %q; they have names such as addFloat32", pattern)
	}
	if err := compileKernels(kernels); err != nil {
		return err
	}
	assembly := emit.NewAssembly()
	for _, k := range kernels {
		for _, l := range k.Loops {
			fmt.Printf("// %s (%s): %s\n", k.Name, l.Target, l.Text)
		}
		for _, r := range k.Routines {
			assembly.Add(k.Name+strings.ToUpper(r.Traits.Name), r)
		}
	}
	_, err = os.Stdout.Write(assembly.Bytes(""))
	return err
}
