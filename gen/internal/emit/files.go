package emit

import (
	"errors"
	"fmt"
	"go/build/constraint"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/target/generic"
)

// Suffix follows the stem of a source file in the names of the files made from it.
const Suffix = "_lanes"

// AssemblyBuilds is the build constraint of assembly files. The race detector
// does not see into assembly, so a build with it runs the fallback.
const AssemblyBuilds = "!purego && !race"

// FallbackBuilds returns the constraint of the builds that have no assembly.
func FallbackBuilds() string {
	return "purego || race || !(" + strings.Join(Architectures(), " || ") + ")"
}

// Architectures returns the GOARCH of each target, once.
func Architectures() (archs []string) {
	for _, t := range Targets {
		archs = append(archs, t.Traits().Arch)
	}
	return slices.Compact(archs)
}

// A Link is how generated files refer to the source of their kernels.
type Link uint8

// The links.
const (
	Tested    Link = iota // by a test and a benchmark
	Mentioned             // by name alone, so that linters do not call it unused
	Detached              // not at all, since the files go to another package
)

// Files returns, by name, the files of the compiled kernels of one source file.
func Files(stem string, wrappers []*Wrapper, link Link) (map[string][]byte, error) {
	pkg, own := wrappers[0].pkg, wrappers[0].Kernel.Constraint
	stem += Suffix
	files := map[string][]byte{}
	var errs []error
	goFile := func(name, builds, body string) {
		src, err := pkg.File(both(own, builds), body)
		files[name], errs = src, append(errs, err)
	}

	for _, arch := range Architectures() {
		assembly := NewAssembly()
		var body strings.Builder
		for _, w := range wrappers {
			body.WriteString(w.function(assembly.addChoices(arch, w.Routines, w.declare)) + w.raiser())
		}
		goFile(stem+"_"+arch+".go", AssemblyBuilds, body.String()+assembly.Declarations(pkg))
		files[stem+"_"+arch+".s"] = assembly.Bytes(both(own, AssemblyBuilds))
	}

	var other strings.Builder
	for _, w := range wrappers {
		other.WriteString(w.function(nil))
	}
	goFile(stem+"_other.go", FallbackBuilds(), other.String())
	goFile(stem+".go", "", fallbacks(pkg, wrappers, link))

	if link == Tested {
		var body strings.Builder
		for _, w := range wrappers {
			errs = append(errs, w.writeTests(&body))
		}
		goFile(stem+"_test.go", "", body.String())
	}
	return files, errors.Join(errs...)
}

func fallbacks(pkg *gofile.Package, wrappers []*Wrapper, link Link) string {
	var out strings.Builder
	writer := generic.NewWriter(pkg)
	for _, w := range wrappers {
		fmt.Fprintf(&out, "\n// %s is %s in plain Go.\n%s", w.fallback, w.Kernel.Name, writer.Func(w.fallback, w.Portable))
		if link == Mentioned {
			fmt.Fprintf(&out, "\nvar _ = %s // the source of %s\n", w.Kernel.Func.Name(), w.Kernel.Name)
		}
	}
	return out.String() + writer.Tables()
}

// both is the build constraint that holds where a source file's, if any, and extra do.
func both(own constraint.Expr, extra string) string {
	if own == nil {
		return extra
	}
	if extra == "" {
		return own.String()
	}
	parsed, _ := constraint.Parse("//go:build " + extra) // It is one of ours.
	return (&constraint.AndExpr{X: own, Y: parsed}).String()
}
