// Arrays writes the generated files of package array: its complex kernels, and
// the methods that come from the intrinsic table. The root's go:generate line runs it.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/lanes/lanes/gen/internal/generate"
	"github.com/lanes/lanes/gen/internal/output"
	"github.com/lanes/lanes/gen/internal/rewrite"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/intrinsic"
)

func main() {
	err := errors.Join(
		writeKernels("array/internal/products", "array/internal/products/source"),
		writeKernels("array/internal/cplx", "array/internal/cplx"),
		writeMethods("array"),
	)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func writeKernels(dir, sourceDir string) error {
	result, err := generate.Package(sourceDir, terse.If(dir == sourceDir, rewrite.Tested, rewrite.Detached))
	if err != nil {
		return err
	}
	return write(dir, result.Files)
}

func writeMethods(dir string) error {
	src, err := methods(intrinsic.All())
	if err != nil {
		return err
	}
	return write(dir, map[string][]byte{"methods.go": src})
}

func write(dir string, files map[string][]byte) error {
	plan, err := output.NewPlan(dir, files, nil)
	if err != nil {
		return err
	}
	return plan.Apply()
}
