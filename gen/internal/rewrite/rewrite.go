// Package rewrite writes the Go of compiled kernels.
//
// The function that a directive asks for is a copy of the user's source, under line directives.
// In it, what Go leaves to the machine is pinned down, and each region that gains
// is a call of assembly, with the source beside it for when that cannot run.
package rewrite

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/types"
	"go/version"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target/generic"
	"github.com/lanes/lanes/internal/digest"
)

// Suffix follows the stem of a source file in the names of the files made from it.
const Suffix = "_lanes"

// Reserved lists the names that generated code needs to have their usual meaning.
var Reserved = strings.Fields(`bool byte string uintptr float32 float64 int int8 int16 int32 int64
	uint uint8 uint16 uint32 uint64 true false nil len cap panic unsafe`)

// A Link is how generated files refer to the source of their kernels.
type Link uint8

// The links.
const (
	Tested     Link = iota // by a test and a benchmark
	Mentioned              // by name, so that linters do not call it unused
	Standalone             // as Mentioned, and the files do not import Lanes
	Detached               // not at all, since the files go to another package; that suits kernels on vector types only
)

// A Writer writes the files of one package.
type Writer struct {
	pkg     *source.Package
	names   *gofile.Package
	link    Link
	inlined map[*types.Func]bool      // the package's own functions that any kernel has inlined
	sources map[string]digest.Package // by folder
}

// NewWriter prepares to write the given kernels.
func NewWriter(pkg *source.Package, kernels []*choose.Kernel, link Link) *Writer {
	w := &Writer{pkg, gofile.NewPackage(pkg.Name, pkg.Path, pkg.TopLevel(), pkg.InTests...), link, map[*types.Func]bool{}, map[string]digest.Package{}}
	w.names.Standalone = link == Standalone
	for _, k := range kernels {
		w.names.Reserve(w.localNames(k.Decl)...)
		for _, inlined := range k.Inlined {
			if decl := pkg.Body(inlined.Func); decl != nil && inlined.Pkg() == pkg.Types && pkg.KernelOf(inlined.Func) == nil {
				w.inlined[inlined.Func] = true
				w.names.Reserve(w.localNames(decl)...)
			}
		}
	}
	return w
}

// localNames returns the names that a function declares, in order.
func (w *Writer) localNames(decl *ast.FuncDecl) (names []string) {
	seen := map[string]bool{}
	for node := range ast.Preorder(decl) {
		if id, ok := node.(*ast.Ident); ok && w.isLocalName(id) && !seen[id.Name] {
			seen[id.Name], names = true, append(names, id.Name)
		}
	}
	return names
}

func (w *Writer) isLocalName(id *ast.Ident) bool {
	obj, declares := w.pkg.Info.Defs[id]
	_, isLabel := w.pkg.Info.ObjectOf(id).(*types.Label)
	// The name in a type switch stands for a variable in each clause, and has no object of its own.
	return id.Name != "_" && !isLabel && (declares && obj == nil || region.IsLocal(w.pkg.Info.ObjectOf(id)))
}

// A file collects what is written for the kernels of one source file.
type file struct {
	*Writer
	decls    strings.Builder
	portable *generic.Writer
	routines []*routine
	pending  []func() string // declarations that others have asked for

	// The names of what has been declared.
	versions, portables map[*choose.Version]string
	twins               map[twin]string
	raisers             map[*routine]string
	linked              map[*types.Var]string
	fits                map[string]string // by value
}

// Files returns, by name, the files of the kernels of one source file.
func (w *Writer) Files(stem string, kernels []*choose.Kernel) (map[string][]byte, error) {
	stem += Suffix
	f := &file{
		Writer: w, portable: generic.NewWriter(w.names),
		versions: map[*choose.Version]string{}, portables: map[*choose.Version]string{},
		twins: map[twin]string{}, raisers: map[*routine]string{}, linked: map[*types.Var]string{}, fits: map[string]string{},
	}
	if w.link != Standalone {
		fmt.Fprintf(&f.decls, "// This fails to build with a release of Lanes that has another contract with generated code.\nvar _ %s = [%d]struct{ Stale bool %s }{}\n",
			f.support("Contract"), contract, staleTag)
	}
	var tests strings.Builder
	for _, k := range kernels {
		if k.Parallel && w.link == Standalone {
			return nil, &source.Error{Pos: w.pkg.Fset.Position(k.Pos), Reason: "a kernel cannot be standalone with the word parallel, since all such kernels share one pool of cores"}
		}
		pinned := f.writeKernel(k)
		for ; len(f.pending) > 0; f.pending = f.pending[1:] {
			declaration := f.pending[0]()
			f.decls.WriteString(declaration)
		}
		if w.link == Tested {
			tests.WriteString(w.tests(k, pinned))
		}
	}

	files, own := map[string][]byte{}, kernels[0].Constraint
	var errs []error
	goFile := func(name, builds, body string) {
		src, err := w.names.File(both(own, builds), strings.TrimSuffix(body, ownLines))
		if err == nil {
			src, err = placeLineDirectives(name, src)
		}
		files[name], errs = src, append(errs, err)
	}
	goFile(stem+".go", "", f.decls.String()+f.portable.Tables())
	if w.link == Tested {
		goFile(stem+"_test.go", "", tests.String())
	}
	if f.routines == nil {
		return files, errors.Join(errs...)
	}
	for _, arch := range emit.Architectures() {
		assembly := emit.NewAssembly()
		assembly.NamesLines = w.link != Detached
		assembly.Unaligned = w.link == Standalone && version.Compare(w.pkg.ModuleGoVersion, "go1.22") < 0
		var body strings.Builder
		for _, r := range f.routines {
			body.WriteString(f.dispatcher(r, assembly, arch))
		}
		goFile(stem+"_"+arch+".go", emit.AssemblyBuilds, body.String()+assembly.Declarations(w.names))
		files[stem+"_"+arch+".s"] = assembly.Bytes(both(own, emit.AssemblyBuilds))
	}
	var other strings.Builder
	for _, r := range f.routines {
		other.WriteString(f.absent(r))
	}
	goFile(stem+"_other.go", emit.FallbackBuilds(), other.String())
	return files, errors.Join(errs...)
}

// contract is the length of support.Contract.
const contract = 2

// staleTag is a struct tag, which the Go compiler quotes when it reports a type that does not match.
const staleTag = "`stale:\"run go generate\"`"

func (w *Writer) support(name string) string { return w.names.Qualify(gofile.Support, name) }

// declareLater adds a declaration after the one that is being written.
func (f *file) declareLater(format string, args ...any) {
	f.pending = append(f.pending, func() string { return "\n" + fmt.Sprintf(format, args...) + "\n" })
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

// all joins conditions, of which some may be empty.
func all(conditions ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(conditions), func(c string) bool { return c == "" }), " && ")
}

func list(items []string) string { return strings.Join(items, ", ") }
