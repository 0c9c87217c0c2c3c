// Package source reads a folder of Go: its directives, and the types of
// whatever its kernels reach.
//
// The package need not compile. Old output is ignored, the new vector types
// and kernels take its place, and only the declarations that a kernel can reach
// are type-checked, in the package and in its imports alike. So loading costs
// little however large the imports are, and builds nothing.
package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/lanes/lanes/gen/internal/gofile"
)

// Package is a folder of Go.
type Package struct {
	Dir, Name, Path string
	ModuleGoVersion string // such as go1.26
	Fset            *token.FileSet
	Declared        []string          // the top-level names of hand-written files, but for tests
	InTests         []string          // those of the package's own tests
	Generated       []string          // the base names of the files that bear the [gofile.Header]
	TypeFiles       map[string][]byte // the source of the vector types, by base name
	Kernels         []*Kernel
	Vectorize       map[token.Position]bool // the loops that have a vectorize directive

	// The rest is set only if there are kernels, and holds only what they reach.

	Types   *types.Package
	Scalar  *types.Package // whole, for the bodies of derived operations
	Support *types.Package // with the arithmetic on complex numbers
	Info    *types.Info    // of all of Syntax
	// Syntax has every package that was checked. A function that is never
	// inlined has no body.
	Syntax map[*types.Package][]*ast.File

	files        []*file // hand-written
	typeList     []word  // the operands of the types directives
	units        map[*types.Package]*unit
	usesBundle   bool // the module need not require Lanes
	errs         []*Error
	texts        map[string][]byte // by path
	declarations map[types.Object]ast.Decl
}

// Kernel is a function with a kernel directive.
type Kernel struct {
	Name string // of the function to write
	Words
	Pos        token.Pos // of the directive
	Decl       *ast.FuncDecl
	Func       *types.Func
	Stub       *types.Func     // what the name of the function to write refers to, if any kernel uses it
	Constraint constraint.Expr // from its file's name and build line; nil if there is none

	file *file
	stub *ast.FuncDecl
}

// FullName is the name of the function to write, after that of its receiver's type if it has one.
func (k *Kernel) FullName() string {
	if k.Decl.Recv == nil {
		return k.Name
	}
	return receiverName(k.Decl) + "." + k.Name
}

// TopLevel returns the top-level names of the package outside its tests, with those that kernels are yet to get.
func (p *Package) TopLevel() []string {
	names := slices.Clone(p.Declared)
	for _, k := range p.Kernels {
		if k.Decl.Recv == nil {
			names = append(names, k.Name)
		}
	}
	return names
}

// Error is a fault in the user's source.
type Error struct {
	Pos    token.Position
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("%v: %s", e.Pos, e.Reason) }

// Join returns the errors as one, in the order of the source and without repeats.
func Join(errs []*Error) error {
	slices.SortStableFunc(errs, func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.Pos.Filename, b.Pos.Filename), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
	var all []error
	for i, e := range errs {
		if i == 0 || *e != *errs[i-1] {
			all = append(all, e)
		}
	}
	return errors.Join(all...)
}

// Load reads the package in dir, with the files of overlay, by base name, added
// to it. If only some directives are at fault, it returns both their errors and
// the package without them, so that one run can report everything.
func Load(dir string, overlay map[string][]byte) (*Package, error) { return load(dir, overlay, false) }

// LoadStandalone is [Load] for a package whose module need not require Lanes.
func LoadStandalone(dir string) (*Package, error) { return load(dir, nil, true) }

func load(dir string, overlay map[string][]byte, usesBundle bool) (*Package, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := newPackage(dir)
	p.usesBundle = usesBundle
	if err := p.read(overlay); err != nil {
		return nil, err
	}
	p.scan()
	listed, err := p.list()
	if err != nil {
		return nil, errors.Join(Join(p.errs), err)
	}
	if usesBundle && p.typeList != nil {
		p.errorf(p.typeList[0].pos, "vector types cannot be standalone, since they are built on package vec: leave out -standalone, or //lanes:types")
		return nil, Join(p.errs)
	}
	typeFiles, err := p.generateTypes()
	if err != nil {
		return nil, err
	}
	p.checkNames(typeFiles)
	if len(p.Kernels) > 0 && !p.check(listed, typeFiles) {
		return nil, Join(p.errs)
	}
	return p, Join(p.errs)
}

func newPackage(dir string) *Package {
	return &Package{Dir: dir, Fset: token.NewFileSet(), Vectorize: map[token.Position]bool{}}
}

func (p *Package) errorf(pos token.Pos, format string, args ...any) {
	p.errs = append(p.errs, &Error{p.Fset.Position(pos), fmt.Sprintf(format, args...)})
}

// IsGenerated reports whether the [gofile.Header] is among the comments that open a file.
func IsGenerated(src []byte) bool {
	for line := range bytes.Lines(bytes.TrimPrefix(src, []byte("\ufeff"))) {
		line = bytes.TrimSpace(line)
		if string(line) == gofile.Header {
			return true
		}
		if len(line) > 0 && !bytes.HasPrefix(line, []byte("//")) {
			break
		}
	}
	return false
}
