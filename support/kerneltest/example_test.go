package kerneltest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lanes/lanes/support/kerneltest"
)

// printer stands in for the *testing.T that a generated test passes.
type printer struct{ testing.TB }

func (printer) Helper() {}

func (printer) Fatalf(format string, args ...any) {
	difference, _, _ := strings.Cut(fmt.Sprintf(format, args...), "\n")
	panic(difference)
}

func ExampleKernel_Compare() {
	defer func() { fmt.Println(recover()) }()
	source := func(x []int32) bool { return len(x) > 64 }
	kernel := func(x []int32) bool { return len(x) >= 64 }
	kerneltest.Kernel{Compiled: kernel, Source: source}.Compare(printer{})
	// Output: result 0 (bool) is true on generic, but false in the source
}
