// Package backend reports the instruction set that Lanes runs on.
//
// The choice is made once, at init: the best back end that the CPU and the
// operating system support. Every back end gives the same results.
//
// The environment variable LANES_BACKEND lowers the choice to the back end
// that it names, in any letter case. Naming one that the machine lacks changes
// nothing, and an unknown name gets a line on standard error. The purego build
// tag leaves only [Generic], as does -race, whose detector cannot see assembly.
package backend

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/internal/choice"
)

// A Backend is an instruction set that kernels are compiled for.
type Backend uint8

const (
	// Generic is plain Go, and runs everywhere.
	Generic Backend = iota
	// NEON runs on every arm64 CPU.
	NEON
	// AVX2 needs the x86-64-v3 level: Haswell, Zen or later.
	AVX2
	// AVX512 needs Ice Lake, Zen 4 or later. Older AVX-512 CPUs run AVX2.
	AVX512
)

var names = [...]string{Generic: "generic", NEON: "neon", AVX2: "avx2", AVX512: "avx512"}

// String returns the name that LANES_BACKEND uses for b.
func (b Backend) String() string {
	if int(b) >= len(names) {
		return "Backend(" + strconv.Itoa(int(b)) + ")"
	}
	return names[b]
}

// Active returns the back end in use. A call inlines to the load of one byte,
// or to a constant in a build that has only [Generic].
func Active() Backend {
	if !hasAssembly {
		return Generic
	}
	return Backend(choice.Current)
}

// Supported returns the back ends that this build can run on this machine,
// from [Generic] to the best. LANES_BACKEND does not affect it.
func Supported() []Backend {
	return append([]Backend{Generic}, detect()...)
}

// HasDotProduct reports whether [NEON] kernels may use the sdot and udot
// instructions, which baseline arm64 lacks. It is false wherever NEON is not
// supported.
func HasDotProduct() bool {
	return hasDotProduct()
}

func init() {
	chosen, warning := choose(os.Getenv("LANES_BACKEND"), Supported())
	if warning != "" {
		_, _ = os.Stderr.WriteString(warning) // Not fmt, which every program would then link.
	}
	choice.Choose(uint8(chosen))
}

// choose returns the back end that request names if it is supported, and
// otherwise the best. The warning is empty unless the name is unknown.
func choose(request string, supported []Backend) (chosen Backend, warning string) {
	best := supported[len(supported)-1]
	name := strings.ToLower(strings.TrimSpace(request))
	switch i := slices.Index(names[:], name); {
	case i >= 0 && slices.Contains(supported, Backend(i)):
		return Backend(i), ""
	case i >= 0 || name == "":
		return best, ""
	}
	return best, "lanes: LANES_BACKEND=" + strconv.Quote(request) + " is not one of " +
		strings.Join(names[:], ", ") + "; using " + best.String() + "\n"
}
