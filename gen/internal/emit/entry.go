package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/gen/internal/gofile"
)

// An entry point picks a back end in assembly, and jumps to its routine. That
// spares the library's generic wrappers a call for each back end and type. It
// reads the library's internals, so users' kernels have none.

// byteTests has, for each architecture, how an entry point loads the number of
// the back end in use, compares it, and compares a flag with true.
var byteTests = map[string]struct{ load, compare, flag, skip string }{
	"amd64": {"MOVQ ·activeBackend(SB), AX", "CMPB (AX), $%d", "CMPB ·%s(SB), $1", "JNE"},
	"arm64": {"MOVD ·activeBackend(SB), R0\n\tMOVBU (R0), R0", "CMP $%d, R0", "MOVBU ·%s(SB), R1\n\tCMP $1, R1", "BNE"},
}

// A Choice is a routine that is in a file.
type Choice struct {
	Symbol string
	*Routine
}

// AddChoices puts the routines of one kernel and architecture into the file, and
// returns them with the best first. It leaves out a variant that is the same as its base.
func (a *Assembly) AddChoices(arch string, routines []*Routine, name func(suffix string) string) (choices []Choice) {
	for _, r := range slices.Backward(routines) {
		if r.Traits.Arch != arch {
			continue
		}
		symbol := a.Add(name(strings.ToUpper(r.Traits.Name)+strings.TrimPrefix(r.Traits.Needs, "Has")), r)
		if r.Traits.Needs == "" || symbol != choices[0].Symbol {
			choices = slices.Insert(choices, 0, Choice{symbol, r})
		}
	}
	return choices
}

// AddEntry puts a kernel's routines for arch into the file, and an entry point
// that jumps to one of them, or to a Go function with the same signature.
func (a *Assembly) AddEntry(symbol, arch string, routines []*Routine, fallback string) {
	choices, tests := a.AddChoices(arch, routines, func(suffix string) string { return symbol + suffix }), byteTests[arch]
	var text strings.Builder
	fmt.Fprintf(&text, "TEXT ·%s(SB), NOSPLIT|NOFRAME, $0\n\t%s\n", symbol, tests.load)
	for _, c := range choices {
		next := "not" + strings.ToUpper(c.Traits.Name) + c.Traits.Needs
		fmt.Fprintf(&text, "\t"+tests.compare+"\n\t%s %s\n", number(c.Traits.Name), tests.skip, next)
		if c.Traits.Needs != "" {
			fmt.Fprintf(&text, "\t"+tests.flag+"\n\t%s %s\n", flagName(c.Traits.Needs), tests.skip, next)
		}
		fmt.Fprintf(&text, "\tJMP ·%s(SB)\n%s:\n", c.Symbol, next)
	}
	fmt.Fprintf(&text, "\tJMP ·%s(SB)\n", fallback)
	a.place(symbol, routines[0], text.String())
}

// number returns the back end with the given name.
func number(name string) (b backend.Backend) {
	for b.String() != name {
		if b++; b == 0 {
			panic("package backend has no " + name)
		}
	}
	return b
}

func flagName(needs string) string { return "cpu" + needs }

// EntryVariables returns the Go declarations of what the entry points of arch read.
func EntryVariables(pkg *gofile.Package, arch string) string {
	// Assembly cannot spell a variable of a package whose path has a hyphen.
	out := fmt.Sprintf("// What the entry points read.\nvar (\nactiveBackend = &%s\n_ = %s // Its package makes the choice.\n",
		pkg.Qualify(gofile.Root+"/internal/choice", "Current"), pkg.Qualify(gofile.Backend, "Generic"))
	for _, t := range Targets() {
		if traits := t.Traits(); traits.Arch == arch && traits.Needs != "" {
			out += fmt.Sprintf("%s = %s()\n", flagName(traits.Needs), pkg.Qualify(gofile.Backend, traits.Needs))
		}
	}
	return out + ")\n"
}
